use packline::{Deserialize, Fields, Serialize};

#[derive(Deserialize)]
#[packline(from = "u8", try_from = "u8")]
struct Both(u8);

#[derive(Serialize)]
#[packline(into = "u8", from = "u8", version = 1)]
struct Unused(#[packline(fixed)] u32);

#[derive(Fields)]
#[packline(from = "u8")]
struct NoPlaces(u8);

#[derive(Serialize)]
#[packline(version = 2, upgrade = "Self::a", try_upgrade = "Self::b")]
struct TwoUpgrades(u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct NoUpgrade(#[packline(untouched)] u8);

#[derive(packline::Describe)]
struct Foreign(std::time::Instant);

fn main() {}
