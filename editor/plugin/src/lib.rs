//! The editor's side of `fyrox-grass`: a live preview, a brush, and a palette of species.
//!
//! ```no_run
//! let mut editor = fyroxed_base::Editor::new(None);
//! fyrox_grass_editor::install(&mut editor);
//! ```

#![warn(missing_docs)]

mod area;
mod assets;
mod brush;
mod climate;
mod commands;
mod create;
mod curves;
mod disk;
mod echo;
mod gizmos;
mod glb;
mod guard;
mod header;
mod inspector;
mod ivy;
mod keep;
mod layers;
mod lines;
mod mix;
mod moves;
mod palette;
mod paste;
mod plant_files;
mod plant_table;
mod plugin;
mod pointer;
mod preview;
mod progress;
mod renaming;
mod ripple;
mod selection;
mod target;
mod widgets;

use fyroxed_base::Editor;
use plugin::GrassEditorPlugin;

/// Adds the grass scripts and tools to an editor. Calling it twice is harmless.
pub fn install(editor: &mut Editor) {
    if editor.plugins.try_get::<GrassEditorPlugin>().is_none() {
        editor.add_game_plugin(fyrox_grass::GrassPlugin::default());
        editor.plugins.0.insert(0, Some(Box::new(echo::UndoEchoFilter)));
        editor.add_editor_plugin(GrassEditorPlugin::default());
    }
}
