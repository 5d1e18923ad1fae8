//! packline's bincode dialects against bincode 1.3.3 and 2.0.1, and its postcard dialect against postcard.

mod differential;
mod drop_in;
mod model;
mod postcard;
mod settings;
