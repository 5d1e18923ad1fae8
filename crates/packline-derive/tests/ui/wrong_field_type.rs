use packline::{Deserialize, Serialize};

#[derive(Serialize)]
struct FixedText(#[packline(fixed)] String);

#[derive(Deserialize)]
struct BorrowedNumber(#[packline(borrow)] u32);

struct Handle;

#[derive(Deserialize)]
struct SkipWithoutDefault(#[packline(skip)] Handle);

fn main() {}
