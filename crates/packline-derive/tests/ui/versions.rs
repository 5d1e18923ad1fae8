use packline::{Deserialize, Serialize};

#[derive(Serialize)]
#[packline(version = 0)]
struct VersionZero(u8);

#[derive(Serialize)]
struct NoVersion(#[packline(since = 2)] u8);

#[derive(Deserialize)]
#[packline(upgrade = "fill")]
struct UpgradeWithoutVersion(u8);

#[derive(Deserialize)]
#[packline(version = 1, upgrade = "fill")]
struct UpgradeOfTheFirst(u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct SinceZero(#[packline(since = 0)] u8);

#[derive(Serialize)]
#[packline(version = 1)]
struct AheadOfTheStruct(
    #[packline(retired = 2)] u8,
    #[packline(removed = 3)] u8,
    #[packline(since = 2)] u8,
);

#[derive(Serialize)]
#[packline(version = 3)]
struct OutOfOrder(
    #[packline(retired = 1)] u8,
    #[packline(retired = 3, removed = 2)] u8,
    #[packline(since = 2, removed = 2)] u8,
);

#[derive(Serialize)]
#[packline(version = 2)]
struct NewBeforeOld {
    #[packline(since = 2)]
    new: u8,
    old: u8,
}

#[derive(Serialize)]
#[packline(version = 2)]
struct InsertedAtTheEnd(u8, #[packline(since = 2, inserted)] u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct PackIoSpelling(#[packline(deprecated = 2)] u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct SkippedWithHistory(#[packline(skip, since = 2)] u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct UnusedDefault(#[packline(default = "zero")] u8);

#[derive(Serialize)]
#[packline(describe_defaults)]
struct NoDefaults(u8);

fn main() {}
