//! The Fyrox editor, with the grass tools and the demo's scripts. An argument names the scene to
//! open instead of the demo's.

use fyroxed_base::{fyrox::event_loop::EventLoop, Editor, StartupData};
use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let events = EventLoop::new()?;
    let scene = env::args_os().nth(1).map_or(PathBuf::from(grass_demo::SCENE), PathBuf::from);
    let mut editor = Editor::new(Some(StartupData {
        working_directory: env::current_dir()?,
        scenes: vec![scene],
        named_objects: false,
    }));
    fyrox_grass_editor::install(&mut editor);
    editor.add_game_plugin(grass_demo::DemoPlugin::default());
    editor.run(events);
    Ok(())
}
