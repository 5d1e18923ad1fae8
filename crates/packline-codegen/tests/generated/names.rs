//! A schema whose names mean something in a language, or in the generated code.

use crate::sample::Spelling;
use crate::schemas::with_defaults;
use packline::schema::Schema;
use serde_json::{Value, json};

const NAMES: &str = r#"class default if None self type async await string number object undefined
    __proto__ __class__ __x _ constructor toString then length name kind value
    Name Name#2 Name_2 Name<2> a-b a_b a.b a" b' c\ `${d}` */ </script> {e} %s
    é Größe 名前 ﬁ fi 🦀
    Array Error Map Set Object Record Promise Uint8Array Symbol NaN Root root encode decode exports
    Cursor Fault Seconds JsonValue PacklineError FrameReader codec invalid readChar T r w v error
    int str bytes list dict Enum Exception Limits dataclass Any"#;

/// Each name is that of a type, of a field in each kind of struct, and of a variant of each kind.
pub fn schema() -> Schema {
    let names = || NAMES.split_whitespace().chain(["two words", " "]);
    let field = |name: &str| json!({ "name": name, "type": "u8" });
    let variants = |fields: fn(Value) -> Value| {
        let variant = |(name, tag): (_, u32)| {
            let fields = fields(field(name));
            json!({ "tag": tag, "name": name, "fields": fields })
        };
        json!({ "enum": Vec::from_iter(names().zip(0..).map(variant)) })
    };
    let removed = |name| json!({ "name": name, "type": "u8", "removed": 2 });
    let removed: Vec<_> = names().map(removed).collect();
    let typed = |name| json!({ "name": name, "type": { "ref": name } });
    let mut types = json!({
        "Fields": { "struct": Vec::from_iter(names().map(typed)) },
        "Removed": { "version": 2, "upgrade": false, "struct": removed },
        "Plain": variants(|_| json!([])),
        "Holding": variants(|field| json!([field])),
    });
    names().for_each(|name| types[name] = json!({ "struct": [field("a")] }));
    let parts = ["Plain", "Holding", "Removed"].map(|name| json!({ "seq": { "ref": name } }));
    let root = json!({ "tuple": [{ "tuple": parts }, { "ref": "Fields" }, "json", "duration"] });
    let file = json!({ "root": root, "types": types });
    with_defaults(file, &mut fastrand::Rng::with_seed(0), Spelling::Zero)
}
