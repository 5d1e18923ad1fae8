#[derive(packline::Fields)]
enum Shape {
    Circle { radius: f32 },
}

fn main() {}
