//! Varints, cursors, text checks and copies for packline. Depend on packline instead.
