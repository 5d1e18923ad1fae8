//! The modules of a crate, and the paths that each names, found in its tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

use proc_macro2::{TokenStream, TokenTree};

pub type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// The path behind each name that a `use` declares.
    uses: BTreeMap<String, Vec<String>>,
    /// The paths in its code and in its private `use` declarations. A re-export is no import.
    paths: Vec<Vec<String>>,
}

#[derive(Default)]
pub struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    /// The crate whose root is in the directory `src`.
    pub fn read(src: &Path) -> Self {
        let mut this = Self::default();
        this.scan(&[], read_any(&[src.join("lib.rs"), src.join("main.rs")]), src);
        this
    }

    /// The crate that is all in `text`.
    pub fn parse(text: &str) -> Self {
        let mut this = Self::default();
        this.scan(&[], text.parse().unwrap(), Path::new(""));
        this
    }

    /// Each module, with each other one that defines something it names.
    pub fn imports(&self) -> BTreeSet<(ModulePath, ModulePath)> {
        let imports = self.0.iter().flat_map(|(from, module)| {
            module.paths.iter().filter_map(|path| Some((from.clone(), self.resolve(from, path)?)))
        });
        imports.filter(|(from, to)| from != to).collect()
    }

    /// The module that defines what `path` names in the module `from`, or `None` for another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<ModulePath> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let (child, rest) = ([&at[..], &path[index..=index]].concat(), &path[index + 1..]);
            // `use other::{other}` names a crate, and must not lead to itself.
            let used = self.0[&at].uses.get(name).filter(|it| it[0] != *name || rest.is_empty());
            match (name.as_str(), used.filter(|it| it.len() > 1)) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                (_, Some(used)) if rest.is_empty() || !self.0.contains_key(&child) => {
                    let next = [used, rest].concat();
                    // A macro's body may import from the module that it is written in.
                    let is_own = at == from && next == path;
                    return if is_own { Some(at) } else { self.resolve(&at, &next) };
                }
                _ if path.len() > 1 && self.0.contains_key(&child) => at = child,
                _ => return (index > 0).then_some(at),
            }
        }
        Some(at)
    }

    fn scan(&mut self, here: &[String], tokens: TokenStream, src: &Path) {
        self.0.entry(here.to_vec()).or_default();
        let tokens: Vec<_> = tokens.into_iter().collect();
        let words: Vec<_> = tokens.iter().map(word).collect();
        let (mut index, mut is_public, mut is_test) = (0, false, false);
        while index < tokens.len() {
            let module = self.0.get_mut(here).unwrap();
            let mut len = 1;
            match (&tokens[index], words[index].as_str(), tokens.get(index + 1)) {
                (_, "#", Some(TokenTree::Group(attribute))) => {
                    is_test |= attribute.stream().to_string().replace(' ', "") == "cfg(test)";
                    index += 2;
                    continue;
                }
                (_, "pub", next) => {
                    is_public = true;
                    index += 1 + usize::from(matches!(next, Some(TokenTree::Group(_))));
                    continue;
                }
                (_, "mod", Some(TokenTree::Ident(name))) => {
                    len = 3;
                    let child = [here, &[name.to_string()]].concat();
                    let stem = src.join(child.join("/"));
                    let files = [stem.with_extension("rs"), stem.join("mod.rs")];
                    match &tokens[index + 2] {
                        _ if is_test => {}
                        TokenTree::Group(body) => self.scan(&child, body.stream(), src),
                        _ => self.scan(&child, read_any(&files), src),
                    }
                }
                (_, "use", Some(TokenTree::Ident(_))) => {
                    len = words[index..].iter().position(|it| it == ";").unwrap();
                    module.add_use(Vec::new(), &tokens[index + 1..index + len], is_public);
                }
                // A method, a field, or a variable of a macro.
                (_, "." | "$", Some(TokenTree::Ident(_))) => {
                    len = path_len(&words[index + 1..]) + 1
                }
                (TokenTree::Ident(_), ..) => {
                    len = path_len(&words[index..]);
                    module.paths.push(words[index..][..len].iter().step_by(3).cloned().collect());
                }
                (TokenTree::Group(group), ..) => self.scan(here, group.stream(), src),
                _ => {}
            }
            (index, is_public, is_test) = (index + len, false, false);
        }
    }
}

impl Module {
    /// Adds the `use` tree `tokens`, which stands under `path`.
    fn add_use(&mut self, mut path: Vec<String>, tokens: &[TokenTree], is_public: bool) {
        let mut name = None;
        for (index, token) in tokens.iter().enumerate() {
            match (token, word(token).as_str()) {
                (TokenTree::Group(group), _) => {
                    let inner: Vec<_> = group.stream().into_iter().collect();
                    for tree in inner.split(|it| word(it) == ",").filter(|it| !it.is_empty()) {
                        self.add_use(path.clone(), tree, is_public);
                    }
                    return;
                }
                (_, "as") => {
                    name = tokens.get(index + 1).map(word);
                    break;
                }
                (_, ":") => {}
                (_, "self") if !path.is_empty() => {}
                (_, segment) => path.push(segment.to_owned()),
            }
        }
        self.uses.extend(name.or(path.last().cloned()).map(|name| (name, path.clone())));
        self.paths.extend((!is_public).then_some(path));
    }
}

/// The text of a token that is not a group.
fn word(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

/// The number of words in the path that `words` start with. A `::` is two.
fn path_len(words: &[String]) -> usize {
    let is_segment =
        |it: &&[String; 3]| it[..2] == [":", ":"] && it[2].starts_with(char::is_alphabetic);
    1 + 3 * words[1..].as_chunks().0.iter().take_while(is_segment).count()
}

fn read_any(files: &[std::path::PathBuf]) -> TokenStream {
    let text = files.iter().find_map(|file| fs::read_to_string(file).ok());
    text.unwrap_or_else(|| panic!("none of {files:?} can be read")).parse().unwrap()
}
