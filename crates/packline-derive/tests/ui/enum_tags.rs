use packline::{Deserialize, Serialize};

#[derive(Serialize)]
enum Undecided {
    Low = -2,
    X = 2,
    Y,
}

#[derive(Deserialize)]
enum SameIndex {
    #[packline(index = 1)]
    A,
    #[packline(index = 1)]
    B,
}

#[derive(Serialize)]
enum CountsIntoAnother {
    #[packline(index = 1)]
    A,
    #[packline(index = 0)]
    B,
    C,
}

#[derive(Serialize)]
enum IndexTooLarge {
    #[packline(index = 4294967296)]
    A,
}

#[derive(Serialize)]
enum CountsPastTheEnd {
    #[packline(index = 4294967295)]
    A,
    B,
}

#[derive(Serialize)]
#[packline(tag = "name")]
enum UnknownMode {
    A,
}

#[derive(Serialize)]
#[packline(tag = "discriminant")]
enum IndexAndDiscriminant {
    #[packline(index = 1)]
    A = 2,
}

fn main() {}
