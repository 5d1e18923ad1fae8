//! Identifiers for the names in a schema, which may be any text.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Letters that every version of both languages takes in an identifier, and that Python's
/// normalization leaves as they are. Unicode's own list grows, so older tools refuse some of it.
const LETTERS: &[RangeInclusive<char>] = &[
    'A'..='Z',
    'a'..='z',
    'À'..='Ö',
    'Ø'..='ö',
    'ø'..='ı',
    'Ĵ'..='ľ',
    'Ł'..='ň',
    'Ŋ'..='ž',
    'ƀ'..='ƿ',
    'Ǎ'..='ǰ',
    'Ǵ'..='ȟ',
    'Ḁ'..='ẙ',
    'Ạ'..='ỹ',
    // Greek, Cyrillic, Armenian and Georgian
    '\u{388}'..='\u{38a}',
    '\u{38e}'..='\u{3a1}',
    '\u{3a3}'..='\u{3ce}',
    '\u{400}'..='\u{481}',
    '\u{48a}'..='\u{4ff}',
    '\u{531}'..='\u{556}',
    '\u{561}'..='\u{586}',
    '\u{10d0}'..='\u{10f6}',
    // Hebrew and Arabic
    '\u{5d0}'..='\u{5ea}',
    '\u{621}'..='\u{63a}',
    '\u{641}'..='\u{64a}',
    // Kana, Han and Hangul
    '\u{3041}'..='\u{3096}',
    '\u{30a1}'..='\u{30fa}',
    '\u{30fc}'..='\u{30fe}',
    '\u{4e00}'..='\u{9fa5}',
    '\u{ac00}'..='\u{d7a3}',
];

/// Whether `letter` can stand in an identifier after its start.
fn continues(letter: char) -> bool {
    letter == '_' || letter.is_ascii_digit() || LETTERS.iter().any(|it| it.contains(&letter))
}

/// Whether both languages read `name` as one identifier or keyword.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(continues)
}

/// An identifier that resembles `name`: `Page<Name#2>` gives `Page_Name_2`.
///
/// It never starts with two underscores, which mean something in both languages.
pub fn identifier(name: &str) -> String {
    let spell = |letter: char| match letter {
        _ if continues(letter) => letter.to_string(),
        _ if letter.is_ascii() => " ".into(),
        _ => format!("u{:04x}", u32::from(letter)),
    };
    let spaced: String = name.chars().map(spell).collect();
    let joined = spaced.split_whitespace().collect::<Vec<_>>().join("_");
    let start = joined.strip_prefix("__").map(|rest| rest.trim_start_matches('_'));
    match start {
        Some(rest) => format!("_{rest}"),
        None if is_identifier(&joined) => joined,
        None => format!("_{joined}"),
    }
}

/// Hands out identifiers that differ from each other and from reserved words.
#[derive(Clone, Default)]
pub struct Scope {
    taken: BTreeSet<String>,
}

impl Scope {
    /// A scope in which the `reserved` words are taken.
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(String::from).collect() }
    }

    /// The [`identifier`] of `name`. If that is taken it gets `_`, and then `_2`, `_3` and so on.
    pub fn claim(&mut self, name: &str) -> String {
        let plain = identifier(name);
        let stem = plain.trim_end_matches('_');
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut candidates = [plain.clone(), format!("{stem}_")].into_iter().chain(numbered);
        candidates.find(|it| self.taken.insert(it.clone())).expect("the candidates never end")
    }

    /// An identifier for each of `names`. Those that need no change choose first, so that adding an
    /// odd name to a schema never renames an ordinary one.
    pub fn claim_all<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let keep =
            |name: &'a str| (name, identifier(name) == name && self.taken.insert(name.into()));
        let names: Vec<_> = names.into_iter().map(keep).collect();
        let claim =
            |(name, is_kept): (&str, _)| if is_kept { name.into() } else { self.claim(name) };
        names.into_iter().map(claim).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_become_identifiers() {
        let pairs = [
            ("Page<Name#2>", "Page_Name_2"),
            ("Größe", "Größe"),
            ("__proto__", "_proto__"),
            ("\"*/", "_"),
            ("0", "_0"),
            ("ﬁ🦀", "ufb01u1f980"),
        ];
        for (name, expected) in pairs {
            assert_eq!(identifier(name), expected);
        }
    }

    #[test]
    fn ordinary_names_choose_first() {
        let names = Scope::new(["class"]).claim_all(["A#2", "A_2", "A 2", "class", "class_"]);
        assert_eq!(names, ["A_2_", "A_2", "A_2_2", "class_2", "class_"]);
    }
}
