//! Starts the demo's executor as a player would.

use std::process::Command;

#[test]
fn away_from_its_data_the_game_names_the_missing_path_and_opens_no_window() {
    let folder = tempfile::tempdir().unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_executor")).current_dir(&folder).output().unwrap();
    let missing = folder.path().canonicalize().unwrap().join(grass_demo::SCENE);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains(missing.to_str().unwrap()), "{message}");
}
