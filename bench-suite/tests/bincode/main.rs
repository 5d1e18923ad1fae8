//! packline's bincode dialects against bincode 1.3.3 and 2.0.1.

mod differential;
mod drop_in;
mod model;
mod settings;
