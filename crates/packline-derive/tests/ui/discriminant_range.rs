use packline::{Deserialize, Serialize};

#[derive(Serialize)]
#[packline(tag = "discriminant")]
enum Negative {
    Low = -2,
    X = 2,
}

#[derive(Deserialize)]
#[packline(tag = "discriminant")]
#[repr(u64)]
enum TooLarge {
    High = 1 << 32,
}

fn main() {}
