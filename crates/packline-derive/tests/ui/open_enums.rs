use packline::Serialize;
use packline::schema::UnknownVariant;

#[derive(Serialize)]
#[packline(version = 1)]
enum Versioned {
    A,
}

#[derive(Serialize)]
#[packline(open)]
struct OpenStruct(u8);

#[derive(Serialize)]
#[packline(open)]
enum HistoryInVariant {
    A(#[packline(since = 2)] u8),
}

#[derive(Serialize)]
enum Closed {
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize)]
#[packline(open)]
enum TwoOthers {
    #[packline(other)]
    A(UnknownVariant),
    #[packline(other)]
    B(UnknownVariant),
}

#[derive(Serialize)]
#[packline(open)]
enum KeepsTwo {
    #[packline(other)]
    Other(u32, Vec<u8>),
}

#[derive(Serialize)]
#[packline(open)]
enum Decorated {
    #[packline(other, index = 9)]
    Other(#[packline(skip)] UnknownVariant),
}

fn main() {}
