//! packline's bincode dialects against bincode 1.3.3 and 2.0.1, each in both configurations.

mod differential;
mod drop_in;
mod model;
