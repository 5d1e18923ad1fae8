//! Searching and rewriting tokens.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;

/// Whether `tokens` have the identifier `word`, or the lifetime of that name.
pub fn has_word(tokens: &dyn ToTokens, word: &str) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Group(group) => has_word(&group.stream(), word),
        TokenTree::Ident(ident) => ident == word,
        _ => false,
    })
}

/// `tokens` with `replacement` in the place of each `word`.
pub fn replace_word(tokens: &dyn ToTokens, word: &str, replacement: &TokenStream) -> TokenStream {
    let each = |token| match token {
        TokenTree::Ident(ident) if ident == word => replacement.clone(),
        TokenTree::Group(group) => {
            let inside = replace_word(&group.stream(), word, replacement);
            TokenTree::from(Group::new(group.delimiter(), inside)).into()
        }
        other => other.into(),
    };
    tokens.to_token_stream().into_iter().map(each).collect()
}

/// `tokens` as text without spaces, to compare.
pub fn compact(tokens: &dyn ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}
