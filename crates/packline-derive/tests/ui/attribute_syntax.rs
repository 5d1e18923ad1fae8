use packline::{Deserialize, Serialize};

#[derive(Serialize)]
#[packline(rename = "x")]
struct UnknownOnType(u8);

#[derive(Deserialize)]
struct UnknownOnField(#[packline(fixd)] u32, #[packline(flatten)] u8);

#[derive(Serialize)]
struct Repeated(#[packline(fixed, fixed)] u32);

#[derive(Serialize)]
struct NeedsValue(#[packline(with)] u32);

#[derive(Serialize)]
struct TakesNoValue(#[packline(skip = true)] u32);

#[derive(Serialize)]
struct NotAString(#[packline(with = 3)] u32);

#[derive(Serialize)]
#[packline(crate = "not a path")]
struct NotAPath(u32);

#[derive(Serialize)]
#[packline(bound = "T Serialize")]
struct NotABound<T>(T);

#[derive(Serialize)]
#[packline]
struct NoList(u32);

fn main() {}
