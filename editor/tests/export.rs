//! The export command deletes nothing that it did not write.

use grass_lab::testing::in_own_project;
use std::{fs, process::Command};

/// The project has no manifest, so the engine's export fails once it has emptied its destination.
fn export(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_export")).args(arguments).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn a_folder_with_other_files_is_refused_and_one_with_only_an_export_is_not() {
    in_own_project(|| {
        for (folder, arguments) in [
            ("build", &[][..]),
            ("a b", &["--destination-folder", "a b"]),
            ("c", &["--destination-folder=c"]),
        ] {
            let notes = format!("{folder}/data/notes.txt");
            fs::create_dir_all(format!("{folder}/data")).unwrap();
            fs::write(&notes, "mine").unwrap();
            fs::write(format!("{folder}/.exported"), "data").unwrap();
            assert!(export(arguments).contains("notes.txt\", which no export wrote"));
            assert_eq!(fs::read_to_string(&notes).unwrap(), "mine");

            fs::remove_file(notes).unwrap();
            assert!(!export(arguments).contains("no export wrote"));
        }
    });
}
