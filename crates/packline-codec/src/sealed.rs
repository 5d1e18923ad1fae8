/// The type of a constant that only packline's own impls of a trait can give.
pub struct Sealed;
