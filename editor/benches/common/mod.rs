//! Starts the real editor for a benchmark. The driver draws nothing, so times are the CPU's alone.

#[allow(dead_code)]
#[path = "../../tests/real_editor/artist.rs"]
pub mod artist;
#[allow(dead_code)]
#[path = "../../tests/real_editor/driver.rs"]
pub mod driver;

use driver::*;
use fyrox::event_loop::EventLoop;
use fyroxed_base::Editor;
use grass_lab::testing::*;
use std::env;

/// `start` runs in an empty project.
pub fn run(start: impl FnOnce() -> Editor, work: fn(&Artist)) {
    if is_drawn() {
        return run_again_undrawn();
    }
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let project = empty_project();
    env::set_current_dir(&project).unwrap();
    let (events, mut editor) = (EventLoop::new().unwrap(), start());
    editor.settings.general.keep_editor_active = true;
    hand_over(editor, |editor| editor.run(events), work);
}
