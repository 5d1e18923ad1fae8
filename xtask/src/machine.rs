//! What a measurement was made on.

use crate::Result;
use crate::shell::{self, command, output};

/// The compiler, its target and the C library: `rustc 1.95.0, x86_64-unknown-linux-gnu, glibc 2.36`.
pub fn toolchain() -> Result<String> {
    let rustc = output(command("rustc").arg("-vV"))?;
    let field = |name| {
        let value = rustc.lines().find_map(|line| line.strip_prefix(name));
        value.ok_or(format!("`rustc -vV` has no `{name}`"))
    };
    let libc = output(command("getconf").arg("GNU_LIBC_VERSION"));
    let libc = libc.map_or(String::new(), |version| format!(", {version}"));
    Ok(format!("rustc {}, {}{libc}", field("release: ")?, field("host: ")?))
}

/// All that instruction counts depend on. valgrind shows a program the same CPU on every host that
/// has AVX2, so the model does not matter.
pub fn platform() -> Result<String> {
    #[cfg(target_arch = "x86_64")]
    let vectors = if is_x86_feature_detected!("avx2") { ", AVX2" } else { ", no AVX2" };
    #[cfg(not(target_arch = "x86_64"))]
    let vectors = "";
    Ok(toolchain()? + vectors)
}

/// The CPU's model and its number of threads.
pub fn cpu() -> String {
    let linux = shell::read("/proc/cpuinfo".as_ref()).ok().and_then(|info| {
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    });
    let macos = || output(command("sysctl").args(["-n", "machdep.cpu.brand_string"])).ok();
    let model = linux.or_else(macos).unwrap_or("unknown model".into());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{model}, {threads} threads")
}
