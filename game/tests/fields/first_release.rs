//! Runs a frozen program that was written against the first release. If it fails to compile or to
//! pass, users' programs do too: undo the change.

#[rustfmt::skip]
#[path = "../fixtures/format-1/program.rs"]
mod program;

use grass_lab::Studio;

#[test]
fn the_first_releases_program_still_compiles_and_gets_its_answers() {
    let (studio, folder) = (Studio::empty(), tempfile::tempdir().unwrap());
    program::use_the_traits();
    program::use_the_settings();
    program::use_the_plain_types();
    program::use_the_brush().unwrap();
    program::use_presets(&studio.engine.resource_manager, folder.path()).unwrap();
    program::use_a_field().unwrap();
    program::use_2d_and_actors().unwrap();
}

#[test]
fn the_first_releases_program_and_shader_are_unedited() {
    let files: [&[u8]; 2] = [
        include_bytes!("../fixtures/format-1/program.rs"),
        include_bytes!("../fixtures/format-1/custom.shader"),
    ];
    assert_eq!(files.map(crc32fast::hash), [3858948676, 3852837935]);
}
