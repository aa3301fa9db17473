//! The keys, the frame time and the blade counts, over the game.

use crate::{Guard, Player};
use fyrox::{
    core::{color::Color, instant::Instant, pool::Handle},
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{FieldId, GrassScene};
use fyrox_ui::{
    border::BorderBuilder,
    brush::Brush,
    text::{Text, TextBuilder, TextMessage},
    widget::WidgetBuilder,
    Thickness, UserInterface,
};

const KEYS: &str = "WASD  walk     Shift  run     Space  jump     C  crouch     F  mow\n\
    Drag or arrows  look     1  meadow     2  squish     3  platformer     Esc  quit";
const REFRESH_SECONDS: f32 = 0.5;

/// The scene's caption, and what the player has achieved.
fn news(graph: &Graph) -> String {
    let line = |node: &Node| {
        if let Some(guard) = node.try_get_script::<Guard>() {
            let verdict = if guard.sees_target() {
                "The guard sees you. Crouch in the tall grass"
            } else {
                "You are hidden"
            };
            Some(format!("\n{verdict}  ({:.0}% cover)", 100.0 * guard.blocked))
        } else if let Some(player) = node.try_get_script::<Player>() {
            Some(format!("\nBlades cut  {}", player.blades_cut))
        } else {
            (node.name() == "Caption").then(|| format!("\n{}", node.tag()))
        }
    };
    format!("\n{}", graph.linear_iter().filter_map(line).collect::<String>())
}

#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    text: Handle<Text>,
    since: Instant,
    frames: u32,
    /// Counting takes some milliseconds, so it is done once.
    blades_total: u64,
}

impl Overlay {
    pub fn new(ui: &mut UserInterface) -> Self {
        let ctx = &mut ui.build_ctx();
        let white = Brush::Solid(Color::WHITE).into();
        let text = TextBuilder::new(
            WidgetBuilder::new().with_margin(Thickness::uniform(10.0)).with_foreground(white),
        )
        .with_font_size(15.0.into())
        .with_text("Loading...")
        .build(ctx);
        let shade = Brush::Solid(Color::from_rgba(10, 20, 10, 150)).into();
        BorderBuilder::new(
            WidgetBuilder::new()
                .with_desired_position([12.0, 12.0].into())
                .with_background(shade)
                .with_child(text),
        )
        .with_stroke_thickness(Thickness::zero().into())
        .with_corner_radius(6.0.into())
        .with_pad_by_corner_radius(false)
        .build(ctx);
        Self { text, since: Instant::now(), frames: 0, blades_total: 0 }
    }

    pub fn show(&self, ui: &UserInterface, text: String) {
        ui.send(self.text, TextMessage::Text(text));
    }

    pub fn recount(&mut self) {
        self.blades_total = 0;
    }

    pub fn count_frame(&mut self, ui: &UserInterface, graph: &Graph) {
        self.frames += 1;
        let seconds = self.since.elapsed().as_secs_f32();
        if seconds < REFRESH_SECONDS {
            return;
        }
        let mut text = format!("{KEYS}\n\nFrame  {:.1} ms", 1000.0 * seconds / self.frames as f32);
        if let Some(grass) = GrassScene::find(graph) {
            if self.blades_total == 0 {
                self.blades_total =
                    FieldId::all(graph).filter_map(|id| Some(grass.field(id)?.blade_count())).sum();
            }
            let stats = grass.stats();
            text += &format!(
                "     Grass on the CPU  {:.2} ms\nBlades  {:.1} million, {} thousand drawn in {} calls",
                stats.cpu_time.as_secs_f32() * 1000.0,
                self.blades_total as f32 / 1e6,
                stats.blades_drawn / 1000,
                stats.draw_calls
            );
        }
        self.show(ui, text + &news(graph));
        (self.since, self.frames) = (Instant::now(), 0);
    }
}
