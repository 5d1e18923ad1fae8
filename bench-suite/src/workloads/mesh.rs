//! A triangle mesh: nothing but floats.

use crate::random::Random;
use crate::scale::Scale;

// `repr(C)` lets wincode, speedy and savefile copy the whole mesh at once.
owned_types! {
    #[derive(Default)]
    pub struct Mesh {
        pub triangles: Vec<Triangle>,
    }

    #[derive(Copy, packline::Fields)]
    #[repr(C)]
    pub struct Triangle {
        pub a: Vector,
        pub b: Vector,
        pub c: Vector,
        pub normal: Vector,
    }

    #[derive(Copy)]
    #[repr(C)]
    pub struct Vector {
        pub x: f32,
        pub y: f32,
        pub z: f32,
    }
}

/// 125,000 triangles, times `scale`.
pub fn generate(scale: Scale) -> Mesh {
    Mesh { triangles: Random::new(7).many(scale.of(125_000), triangle) }
}

fn triangle(random: &mut Random) -> Triangle {
    Triangle { a: vector(random), b: vector(random), c: vector(random), normal: vector(random) }
}

fn vector(random: &mut Random) -> Vector {
    Vector { x: random.f32(), y: random.f32(), z: random.f32() }
}
