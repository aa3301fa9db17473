//! Warns at start-up if the project has the plugin in only one of its editor and executor.
//!
//! The half that lacks it runs none of this crate, so the other half looks at its source, where
//! `fyrox-template` puts it. A shipped game has no such folders.

use fyrox::core::log::Log;
use std::{fs, sync::Once};

/// A folder, the name that its source must hold, and what to do if it does not.
const HALVES: [(&str, &str, &str); 2] = [
    (
        "editor/src",
        "fyrox_grass_editor",
        "Call `fyrox_grass_editor::install(&mut editor)` there. Without it the editor has no grass \
         tools, and cannot open a level that has grass.",
    ),
    (
        "executor/src",
        "GrassPlugin",
        "Call `executor.add_plugin(fyrox_grass::GrassPlugin::default())` there. Without it the \
         game cannot load a level that has grass.",
    ),
];

pub(crate) fn check_once() {
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| {
        for (folder, _, advice) in HALVES.iter().filter(|(folder, name, _)| lacks(folder, name)) {
            Log::warn(format!("fyrox-grass is not installed in {folder}. {advice}"));
        }
    });
}

/// Whether a folder has Rust files, and none of them uses `name` outside a comment.
fn lacks(folder: &str, name: &str) -> bool {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let files =
        files.map(|file| file.path()).filter(|path| path.extension() == Some("rs".as_ref()));
    let sources: Vec<_> = files.filter_map(|path| fs::read_to_string(path).ok()).collect();
    let uses_it = |line: &str| line.split("//").next().is_some_and(|code| code.contains(name));
    !sources.is_empty() && !sources.iter().flat_map(|source| source.lines()).any(uses_it)
}
