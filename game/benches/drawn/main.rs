//! The benchmarks that draw. Name some to run only those: `cargo bench --bench drawn -- wood`.

mod climate;
#[path = "../common/mod.rs"]
mod common;
mod edits;
mod extremes;
mod flight;
mod foliage;
mod forest;
mod horizon;
mod lasting;
mod level;
mod planet;
mod plants;
mod shimmer;
mod thinning;
mod wood;

use std::{
    env,
    process::{Command, ExitCode},
};

const ALL: [(&str, fn()); 14] = [
    ("climate", climate::main),
    ("extremes", extremes::main),
    ("edits", edits::main),
    ("flight", flight::main),
    ("foliage", foliage::main),
    ("forest", forest::main),
    ("horizon", horizon::main),
    ("lasting", lasting::main),
    ("level", level::main),
    ("shimmer", shimmer::main),
    ("planet", planet::main),
    ("plants", plants::main),
    ("thinning", thinning::main),
    ("wood", wood::main),
];

fn main() -> ExitCode {
    // `scripts/pack-for-gpu` has room for only two copies of the engine, so this program is also its lab.
    if env::args().next().is_some_and(|it| it.ends_with("grass-lab")) {
        return grass_lab::cli::main();
    }
    let names: Vec<_> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| it == name);
    match ALL.iter().filter(|it| is_wanted(it.0)).collect::<Vec<_>>()[..] {
        [(_, run)] => run(),
        // A process can open only one window.
        ref several => {
            for (name, _) in several {
                let mut own = Command::new(env::current_exe().unwrap());
                assert!(own.arg(name).status().unwrap().success());
            }
        }
    }
    ExitCode::SUCCESS
}
