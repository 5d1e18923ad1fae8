use packline::Serialize;
use packline::schema::Unknown;

#[derive(Serialize)]
struct NoVersion(#[packline(unknown)] Unknown);

#[derive(Serialize)]
#[packline(version = 1)]
struct NotLast(#[packline(unknown)] Unknown, u8);

#[derive(Serialize)]
#[packline(version = 2)]
struct WithHistory(#[packline(unknown, since = 2)] Unknown);

#[derive(Serialize)]
#[packline(version = 1)]
struct WrongType(#[packline(unknown)] Vec<u8>);

#[derive(Serialize, packline::Deserialize)]
#[packline(version = 1)]
struct Unmarked(u8, Unknown);

fn main() {}
