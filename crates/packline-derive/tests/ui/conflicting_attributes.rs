use packline::{Deserialize, Serialize};

#[derive(Deserialize)]
struct DefaultWithoutSkip(#[packline(default = "u8::default")] u8);

#[derive(Serialize)]
struct SkipAndFixed(#[packline(skip, fixed)] u32);

#[derive(Serialize)]
struct FixedAndWith(#[packline(fixed, with = "module")] u32);

#[derive(Deserialize)]
struct BorrowAndWith<'a>(#[packline(borrow, with = "module")] &'a str);

fn main() {}
