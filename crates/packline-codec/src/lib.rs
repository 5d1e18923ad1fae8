//! The traits, impls, limits and errors of packline. Depend on packline instead.
