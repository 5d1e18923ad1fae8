//! Running Python's driver. The package's own tests are in `crates/packline-python`.

use crate::languages::output;
use crate::suite::Suite;
use std::env;
use std::path::Path;
use std::process::Command;

/// An interpreter that has the package and mypy.
fn python() -> Command {
    let mut python = Command::new(env::var_os("PACKLINE_PYTHON").unwrap_or("python3".into()));
    python.args(["-B", "-W", "error"]);
    python
}

/// Checks the types of the modules in `dir`, and gives what the driver prints for them.
pub fn answer(dir: &Path, suite: &Suite) -> String {
    let modules = (0..suite.modules.len()).map(|index| dir.join(format!("m{index}.py")));
    let mut mypy = python();
    mypy.args(["-m", "mypy", "--strict", "--python-version", "3.10", "--cache-dir"]);
    output(mypy.arg(dir.with_extension("mypy")).args(modules));
    output(python().arg("crates/packline-codegen/drivers/driver.py").arg(dir))
}
