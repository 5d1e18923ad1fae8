//! The JSON in which a driver shows a decoded value, so that two mistakes cannot cancel out.
//!
//! It is the form of `spec/schema-files.md`, but simpler to make. Times and decimals are arrays of
//! their parts, `json` is `[tag, field]`, `Some` is an array of one, every map is an array of pairs,
//! and a UUID is hex. A versioned struct needs only `$version`, its required fields and `$unknown`.

use serde_json::Value;

#[derive(Clone, Debug)]
pub enum Shown {
    Exactly(Value),
    /// As a number or in a string.
    Integer(String),
    F32(f32),
    F64(f64),
    List(Vec<Shown>),
    /// A list in any order.
    Bag(Vec<Shown>),
    /// An object with these members at least.
    Object(Vec<(String, Shown)>),
}

impl Shown {
    pub fn integer(number: impl ToString) -> Self {
        Self::Integer(number.to_string())
    }

    pub fn member(name: &str, value: Self) -> Self {
        Self::Object(vec![(name.into(), value)])
    }

    pub fn matches(&self, found: &Value) -> bool {
        let float = || found.as_f64().or_else(|| found.as_str()?.parse().ok());
        // serde_json's parser may miss the nearest double.
        let is_near = |wanted: f64| {
            float().is_some_and(|it| it == wanted || (it / wanted - 1.0).abs() < 1e-15)
        };
        match (self, found) {
            (Self::Exactly(wanted), _) => wanted == found,
            (Self::Integer(digits), Value::String(found)) => digits == found,
            (Self::Integer(digits), _) if found.is_f64() => is_near(digits.parse().unwrap()),
            (Self::Integer(digits), Value::Number(found)) => digits.parse().ok() == found.as_i128(),
            (Self::F32(wanted), _) if wanted.is_nan() => found == "NaN",
            (Self::F64(wanted), _) if wanted.is_nan() => found == "NaN",
            (Self::F32(wanted), _) => float().is_some_and(|it| it as f32 == *wanted),
            (Self::F64(wanted), _) => is_near(*wanted),
            (Self::List(wanted), Value::Array(found)) => {
                wanted.len() == found.len() && wanted.iter().zip(found).all(|(a, b)| a.matches(b))
            }
            (Self::Bag(wanted), Value::Array(found)) => {
                let mut left: Vec<_> = found.iter().collect();
                let mut take = |wanted: &Self| {
                    left.iter()
                        .position(|it| wanted.matches(it))
                        .map(|at| left.remove(at))
                        .is_some()
                };
                wanted.iter().all(&mut take) && left.is_empty()
            }
            (Self::Object(members), Value::Object(found)) => (members.iter())
                .all(|(name, wanted)| found.get(name).is_some_and(|it| wanted.matches(it))),
            _ => false,
        }
    }
}
