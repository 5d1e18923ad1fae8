use packline::{Deserialize, Serialize};

#[derive(Serialize)]
#[packline(skip)]
struct FieldAttributeOnType(u8);

#[derive(Deserialize)]
struct TypeAttributeOnField(#[packline(bound = "")] u8);

#[derive(Serialize)]
struct VariantAttributeOnField(#[packline(index = 1)] u8);

#[derive(Serialize)]
enum FieldAttributeOnVariant {
    #[packline(skip)]
    A,
}

#[derive(Serialize)]
#[packline(tag = "position")]
struct TagOnStruct(u8);

#[derive(Serialize)]
union Union {
    a: u8,
}

fn main() {}
