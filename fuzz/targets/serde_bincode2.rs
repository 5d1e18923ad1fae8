//! The `bincode2` dialect equals a plain encoder, and its slice and stream decoders agree.

#![no_main]

packline_fuzz::fuzz_bincode!(bincode2, Bincode2, standard);
