use packline::{Deserialize, Serialize};

struct Handle;

#[derive(Serialize)]
struct Written {
    id: u8,
    handle: Handle,
}

#[derive(Deserialize)]
struct Read {
    id: u8,
    handle: Handle,
}

fn main() {}
