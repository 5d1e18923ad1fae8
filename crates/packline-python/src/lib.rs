//! The native part of the Python package `packline`. `python/packline` has the rest.
//!
//! `types` lowers a schema once, with the classes of a generated module or with none. `decode` and
//! `encode` follow that between bytes and objects. Frames, batches and logs are the other crates'.

#[allow(unsafe_code)]
mod arrow;
mod budget;
mod codec;
mod decode;
mod encode;
mod failure;
mod frames;
mod logs;
#[allow(unsafe_code)]
mod object;
mod package;
mod types;

/// glibc gives the memory of a freed table back at once, and the next scan pays for its page faults. Not on
/// macOS, where a second mimalloc beside pyarrow's has crashed programs.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// `object` counts on the GIL to keep other threads from an object that it reads or fills.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::arrow::{Plan, write_arrow};
    #[pymodule_export]
    use crate::codec::{Codec, Types};
    #[pymodule_export]
    use crate::frames::{FrameReader, encode_frame};
    #[pymodule_export]
    use crate::logs::{Appender, Records};
}
