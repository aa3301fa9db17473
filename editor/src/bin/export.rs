//! Exports the demo from the command line, as the editor's Export window does.
//!
//! The engine's export deletes its destination first. So this leaves a list of what it wrote there, and refuses
//! a folder that holds anything else.

use fyroxed_base::fyrox::{engine::executor::Executor, walkdir::WalkDir};
use std::{
    env,
    error::Error,
    fs,
    panic::{catch_unwind, AssertUnwindSafe},
    path::{Path, PathBuf},
    process::ExitCode,
};

const LIST: &str = ".exported";
const FLAG: &str = "--destination-folder";

/// The engine keeps its parser of the arguments private.
fn destination() -> PathBuf {
    let arguments: Vec<_> = env::args_os().collect();
    let apart = arguments.windows(2).find(|it| it[0] == FLAG).map(|it| it[1].clone().into());
    let joined = arguments
        .iter()
        .find_map(|it| Some(it.to_str()?.strip_prefix(FLAG)?.strip_prefix('=')?.into()));
    apart.or(joined).unwrap_or("build".into())
}

/// All that lies under a folder but the list, by its path from there.
fn contents(folder: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter(|_| folder.exists())
    {
        found.push(entry?.path().strip_prefix(folder)?.to_string_lossy().into_owned());
    }
    found.retain(|it| it != LIST);
    Ok(found)
}

fn export(folder: &Path) -> Result<(), Box<dyn Error>> {
    let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let written: std::collections::HashSet<_> = list.lines().collect();
    if let Some(other) = contents(folder)?.iter().find(|it| !written.contains(it.as_str())) {
        return Err(format!(
            "it holds \"{other}\", which no export wrote, and exporting would delete that. Empty the folder, \
             or name another with {FLAG}."
        )
        .into());
    }
    let executor = Executor::new(None);
    // It panics where it fails, and has written the data by then.
    let exported = catch_unwind(AssertUnwindSafe(|| {
        fyrox_build_tools::export::cli_export(executor.resource_manager.clone())
    }));
    fs::write(folder.join(LIST), contents(folder)?.join("\n"))?;
    exported.map_err(|_| "the engine's export failed.".into())
}

fn main() -> ExitCode {
    let folder = destination();
    match export(&folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("Cannot export to {}: {cause}", folder.display());
            ExitCode::FAILURE
        }
    }
}
