use packline::{Deserialize, Fields, Serialize};

#[derive(Serialize, Deserialize, Fields)]
struct User {
    name: String,
    score: f64,
}

fn main() {
    let _ = packline::set(&mut [], User::FIELDS.score, &1u64);
    let _ = packline::set(&mut [], User::FIELDS.name, b"Ada");
}
