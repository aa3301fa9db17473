//! The palette's last line: what the scene's grass costs, or why the selected species is missing under the cursor.

use crate::{layers::display_name, pointer::Pointer, selection, target::Target, widgets};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    gui::{text::Text, BuildContext},
};
use fyrox_grass::{FieldId, GrassScene, Species};
use fyroxed_base::Editor;
use std::time::{Duration, Instant};

/// Figures that change more often cannot be read.
const REFRESH: Duration = Duration::from_millis(500);

pub(super) struct Status {
    pub text: Handle<Text>,
    timings: String,
    timed_at: Instant,
}

fn why_bare(editor: &Editor, field: FieldId, species: &Species) -> Option<String> {
    let (ui, graph) = (editor.engine.user_interfaces.first(), selection::graph(editor)?);
    let frame = Some(editor.scene_viewer.frame_bounds(ui))
        .filter(|it| it.contains(ui.cursor_position()))?;
    let pointer = Pointer::new(
        selection::game_scene(editor)?,
        ui.cursor_position() - frame.position,
        frame.size,
    );
    let hit = Target::Field(field).hit(graph, &pointer.ray(graph, Vector2::zeros()))?;
    let cause = GrassScene::find(graph)?.field(field)?.why_bare(species.id(), hit)?;
    Some(format!("No {} here: {cause}.", display_name(species)))
}

fn timings(grass: &GrassScene) -> String {
    let stats = grass.stats();
    if stats.chunks_waiting > 0 && stats.progress < 1.0 {
        return format!("Growing plants: {:.0}%", (100.0 * stats.progress).floor());
    }
    let mut steps: Vec<_> = stats.stage_times().collect();
    steps.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    let describe = |(name, time): &(&str, Duration)| {
        format!("{} {:.2}", name.replace('_', " "), time.as_secs_f32() * 1e3)
    };
    format!(
        "CPU {:.2} ms, {} draws, {:.1} MB: {}",
        stats.cpu_time.as_secs_f32() * 1e3,
        stats.draw_calls,
        stats.bytes as f32 / 1e6,
        steps.iter().take(3).map(describe).collect::<Vec<_>>().join(", ")
    )
}

impl Status {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let text = widgets::small_note(ctx, "Grass Status");
        let tooltip = "What all the scene's grass takes of the CPU in a frame of this view,\nand the three steps that take the most, in milliseconds.";
        widgets::set_tooltip(ctx, text.to_base(), tooltip);
        // Room for two lines, so that the rows above it do not jump.
        ctx[text].set_height(30.0);
        Self { text, timings: String::new(), timed_at: Instant::now() }
    }

    /// Returns whether figures are due.
    pub fn update(&mut self, editor: &Editor, selected: Option<(FieldId, &Species)>) -> bool {
        let is_due = self.timed_at.elapsed() > REFRESH;
        if let Some(grass) = selection::graph(editor).filter(|_| is_due).and_then(GrassScene::find)
        {
            (self.timings, self.timed_at) = (timings(grass), Instant::now());
        }
        let cause = selected.and_then(|(field, species)| why_bare(editor, field, species));
        widgets::set_text(
            editor.engine.user_interfaces.first(),
            self.text,
            cause.unwrap_or_else(|| self.timings.clone()),
        );
        is_due
    }
}
