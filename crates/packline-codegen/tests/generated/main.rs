//! The generated code of each language against Rust. `cargo xtask conformance` runs these tests,
//! once it has installed the languages' tools.
//!
//! A suite is some schemas, and cases of bytes for each. A language's driver, in `drivers`, decodes
//! each case and encodes the value again. `verdict` compares that with what Rust does.

mod bytes;
mod languages;
mod names;
mod python;
mod reference;
mod sample;
mod schemas;
mod shown;
mod suite;
mod typed;
mod vectors;
mod verdict;

use languages::Driver;
use std::env;
use std::sync::LazyLock;
use suite::Suite;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |number| number.parse().expect(name))
}

static SUITE: LazyLock<Suite> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(setting("CONFORMANCE_SEED", 1));
    let mut suite = Suite::default();
    vectors::add(&mut suite);
    typed::add(&mut suite, &mut random);
    suite.add_sampled(names::schema(), &mut random, 20);
    for _ in 0..setting("CONFORMANCE_COUNT", 200).div_ceil(10) {
        suite.add_sampled(schemas::random_schema(&mut random), &mut random, 16);
    }
    suite
});

fn conforms(driver: &Driver) {
    let answers = driver.answer(&SUITE);
    let answers: Vec<_> = answers.lines().collect();
    assert_eq!(answers.len(), SUITE.cases.len(), "the driver must answer each case");
    let judged = SUITE.cases.iter().zip(&answers).filter_map(|(case, answer)| {
        let fault = verdict::judge(&SUITE.modules[case.module], case, answer).err()?;
        Some(format!(
            "{fault:.400}\n  case {:.400}\n  gave {answer:.400}",
            case.to_json().to_string()
        ))
    });
    let faults: Vec<_> = judged.collect();
    let (count, first) = (faults.len(), faults[..faults.len().min(12)].join("\n"));
    assert!(count == 0, "{count} cases differ; see {}\n{first}", driver.dir().display());

    let refused = answers.iter().filter(|answer| answer.starts_with("{\"error\"")).count();
    let (cases, schemas) = (answers.len(), SUITE.modules.len());
    assert!((cases / 5..cases * 4 / 5).contains(&refused), "{refused} of {cases} were refused");
    println!("{}: {cases} cases of {schemas} schemas agree, {refused} as refusals", driver.name);
}

#[test]
#[ignore = "needs Node and tsc; run `cargo xtask conformance`"]
fn typescript_agrees_with_rust() {
    conforms(&languages::TYPESCRIPT);
}

#[test]
#[ignore = "needs Python and some packages; run `cargo xtask conformance`"]
fn python_agrees_with_rust() {
    conforms(&languages::PYTHON);
}
