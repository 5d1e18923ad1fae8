//! The derive macros of packline. Depend on packline instead.
