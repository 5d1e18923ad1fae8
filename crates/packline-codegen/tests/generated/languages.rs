//! Generating the modules of a suite, checking their types, and running a driver on them.

use crate::python;
use crate::suite::Suite;
use packline::schema::Schema;
use packline_codegen::{Language, generate};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Driver {
    pub name: &'static str,
    language: Language,
    extension: &'static str,
    /// Checks the modules in a directory, and gives what the driver prints.
    run: fn(&Path, &Suite) -> String,
}

pub const TYPESCRIPT: Driver =
    Driver { name: "typescript", language: Language::TypeScript, extension: "ts", run: typescript };

pub const PYTHON: Driver =
    Driver { name: "python", language: Language::Python, extension: "py", run: python::answer };

impl Driver {
    pub fn dir(&self) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name)
    }

    /// A line for each case.
    pub fn answer(&self, suite: &Suite) -> String {
        let dir = self.dir();
        if dir.exists() {
            fs::remove_dir_all(&dir).unwrap();
        }
        fs::create_dir_all(&dir).unwrap();
        for (index, module) in suite.modules.iter().enumerate() {
            let (path, code) =
                (dir.join(format!("m{index}")), generate(&module.schema, self.language));
            fs::write(path.with_extension("json"), module.schema.to_json()).unwrap();
            fs::write(path.with_extension(self.extension), code.unwrap()).unwrap();
        }
        let cases = suite.cases.iter().map(|case| case.to_json().to_string() + "\n");
        fs::write(dir.join("cases.jsonl"), cases.collect::<String>()).unwrap();
        (self.run)(&dir, suite)
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[track_caller]
pub fn output(command: &mut Command) -> String {
    let ran = command.current_dir(repository()).stderr(Stdio::inherit()).output();
    let ran = ran.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = String::from_utf8(ran.stdout).unwrap();
    assert!(ran.status.success(), "{command:?} failed\n{text:.4000}");
    text
}

/// Compiles with the strictest settings, and also runs the tests that are written in JavaScript.
fn typescript(dir: &Path, _: &Suite) -> String {
    let tests = repository().join("crates/packline-codegen/tests/typescript");
    let shop = Schema::from_json(fs::read(tests.join("shop.json")).unwrap()).unwrap();
    fs::write(dir.join("shop.ts"), generate(&shop, Language::TypeScript).unwrap()).unwrap();
    for name in ["shop.test.mjs", "shop.types.ts"] {
        fs::copy(tests.join(name), dir.join(name)).unwrap();
    }
    let config = json!({
        "extends": repository().join("crates/packline-codegen/tsconfig.json"),
        "compilerOptions": { "noEmit": false, "allowImportingTsExtensions": false },
        "include": ["*.ts"],
    });
    fs::write(dir.join("tsconfig.json"), config.to_string()).unwrap();
    fs::write(dir.join("package.json"), r#"{ "type": "module" }"#).unwrap();
    let node = || {
        let mut node = Command::new("node");
        node.arg("--disallow-code-generation-from-strings");
        node
    };
    let tsc = "crates/packline-codegen/node_modules/typescript/bin/tsc";
    output(Command::new("node").args([tsc, "--project"]).arg(dir));
    output(node().arg("--test-reporter=spec").arg(dir.join("shop.test.mjs")));
    output(node().arg("crates/packline-codegen/drivers/driver.mjs").arg(dir))
}
