//! Adds the plugin's guard to each scene and prefab with grass that the editor saves, so that a program
//! without this release refuses the file, and does not drop its scripts.
//!
//! The editor saves only what is in the tree, and the guard is kept out of that. So its record is added to
//! the text afterwards.

use crate::disk::write_whole;
use fyrox::{
    core::{log::Log, visitor::prelude::*, TypeUuidProvider},
    scene::graph::Graph,
};
use fyrox_grass::{
    Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
    GrassPlugin, GrassWind, GroundRipple, Squishable,
};
use fyroxed_base::{Editor, Message, Mode};
use std::{
    error::Error,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    time::SystemTime,
};

const RECORDS: &str = "Records[Length<u32:";

/// The files that the editor has been told to save.
#[derive(Default)]
pub(crate) struct SaveGuard {
    saved: Vec<PathBuf>,
    /// Play saves the scene once it has built the game, and sends no message. This is its file, and when that was written.
    played: Option<(PathBuf, Option<SystemTime>)>,
}

fn written_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

impl SaveGuard {
    /// Runs before the editor applies `message`.
    pub fn before_message(&mut self, message: &Message) {
        self.finish();
        if let Message::SaveScene { path, .. } | Message::SaveSelectionAsPrefab(path) = message {
            self.saved.push(path.clone());
        }
    }

    /// Runs whenever the editor's mode changes, and in each update.
    pub fn follow_play(&mut self, editor: &Editor) {
        if let Some((path, _)) = self.played.take_if(|(path, time)| written_at(path) != *time) {
            self.saved.push(path);
            self.finish();
        }
        let path = matches!(editor.mode, Mode::Build { .. })
            .then(|| editor.scenes.current_scene_entry_ref().path.clone());
        self.played = path.flatten().map(|path| (path.clone(), written_at(&path)));
    }

    /// Runs after it has.
    pub fn finish(&mut self) {
        for path in self.saved.drain(..) {
            if let Err(error) = guard_file(&path) {
                let path = path.display();
                Log::warn(format!("Cannot guard {path}, so an editor without fyrox-grass would drop its grass: {error}"));
            }
        }
    }
}

/// In a text scene: where the number of its graph's records stands, and the start of the line that closes them.
fn find_records(text: &str) -> Option<(Range<usize>, usize)> {
    let start = text.find(RECORDS)?;
    let indent = &text[text[..start].rfind('\n')?..start];
    let digits = start + RECORDS.len();
    let close = start + text[start..].find(&format!("{indent}}}\n"))? + 1;
    Some((digits..digits + text[digits..].find('>')?, close))
}

/// The lines of a guard's record, as the engine writes them at the depth that a scene has its graph.
fn guard_record() -> Result<String, Box<dyn Error>> {
    let (mut graph, mut visitor) = (Graph::new(), Visitor::new());
    GrassPlugin::guard(&mut graph);
    graph.visit("Graph", &mut *visitor.enter_region("Scene")?)?;
    let text = visitor.save_ascii_to_string();
    let start = text.find("Item1[Generation").and_then(|it| text[..it].rfind('\n'));
    let (start, (_, close)) =
        start.zip(find_records(&text)).ok_or("the engine's text format has changed")?;
    Ok(text[start + 1..close].into())
}

fn guard_file(path: &Path) -> Result<(), Box<dyn Error>> {
    // The editor has said so if it could not write the file.
    let Ok(mut text) = fs::read_to_string(path) else { return Ok(()) };
    let scripts = [
        GrassField::type_uuid(),
        GrassArea::type_uuid(),
        GrassActor::type_uuid(),
        GrassWind::type_uuid(),
        GrassAtmosphere::type_uuid(),
        GrassClimate::type_uuid(),
        GrassIvy::type_uuid(),
        Squishable::type_uuid(),
        Foliage2d::type_uuid(),
        GroundRipple::type_uuid(),
    ];
    if !scripts.iter().any(|id| text.contains(&format!("TypeUuid<uuid:{id}>"))) {
        return Ok(());
    }
    let record = guard_record()?;
    if record.lines().find(|it| it.contains("TypeUuid")).is_some_and(|it| text.contains(it)) {
        return Ok(());
    }
    let (digits, close) = find_records(&text).ok_or("it has no graph")?;
    let count: u32 = text[digits.clone()].parse()?;
    text.insert_str(close, &record.replacen("Item1[", &format!("Item{count}["), 1));
    text.replace_range(digits, &(count + 1).to_string());
    Ok(write_whole(path, text.as_bytes())?)
}
