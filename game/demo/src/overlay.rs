//! The keys, the frame time and the blade counts, over the game.

use crate::{menu::shaded, Farmer, Guard, Hopper, Player, Stroller};
use fyrox::{
    core::{color::Color, instant::Instant, pool::Handle},
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{FieldId, GrassScene, GrassStats};
use fyrox_ui::{
    brush::Brush,
    formatted_text::WrapMode,
    text::{Text, TextBuilder, TextMessage},
    widget::{WidgetBuilder, WidgetMessage},
    Thickness, UiNode, UserInterface,
};

const KEYS: &str = "WASD  walk     Shift  run     Space  jump     C  crouch     F  mow\n\
    Drag or arrows  look     1 to 6  scenes\n\
    Hold Y  the year     N  snow     M  rain     G  torch";
const KEYS_2D: &str =
    "A D  run     Space  jump     F  slash     Hold Y  the year     1 to 6  scenes";
const KEYS_TOP_DOWN: &str = "WASD  walk     F  slash     Hold Y  the year     1 to 6  scenes";
const KEYS_FARM: &str = "Q  sow wheat     T  plant a bush     Z  sleep     E  reap     R  chop";
/// A page has nothing to quit to.
pub(crate) const CAN_QUIT: bool = !cfg!(target_arch = "wasm32");
const REFRESH_SECONDS: f32 = 0.5;
const PADDING: f32 = 10.0;
/// That of the longest line, in logical pixels.
const WIDTH: f32 = 560.0;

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
        } else if let Some(farmer) = node.try_get_script::<Farmer>() {
            Some(format!("\n{KEYS_FARM}\n{}", farmer.news))
        } else if let Some(player) = node.try_get_script::<Player>() {
            Some(format!("\nBlades cut  {}", player.blades_cut))
        } else {
            (node.name() == "Caption").then(|| format!("\n{}", node.tag()))
        }
    };
    format!("\n{}", graph.linear_iter().filter_map(line).collect::<String>())
}

/// Where most of the grass's time goes.
fn dearest_steps(stats: &GrassStats) -> String {
    let mut steps: Vec<_> = stats.stage_times().collect();
    steps.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    let steps = steps.iter().take(4);
    steps
        .map(|(name, time)| {
            format!("{}  {:.2}     ", name.replace('_', " "), time.as_secs_f32() * 1e3)
        })
        .collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub panel: Handle<UiNode>,
    text: Handle<Text>,
    since: Instant,
    frames: u32,
    /// Counting takes some milliseconds, so it is done once.
    blades_total: u64,
    /// A small window has no room for the steps' times.
    is_small: bool,
}

impl Overlay {
    pub fn new(ui: &mut UserInterface) -> Self {
        let ctx = &mut ui.build_ctx();
        let white = Brush::Solid(Color::WHITE).into();
        let text = TextBuilder::new(
            WidgetBuilder::new().with_margin(Thickness::uniform(PADDING)).with_foreground(white),
        )
        .with_wrap(WrapMode::Word)
        .with_text("Loading...")
        .build(ctx);
        let panel = shaded(ctx, WidgetBuilder::new().with_child(text));
        Self { panel, text, since: Instant::now(), frames: 0, blades_total: 0, is_small: false }
    }

    /// Wraps the text to take at most `room` across.
    pub fn fit(&mut self, ui: &UserInterface, room: f32, is_small: bool) {
        self.is_small = is_small;
        let font_size: f32 = if is_small { 11.0 } else { 15.0 };
        let width = room.min(WIDTH * font_size / 15.0) - 2.0 * PADDING;
        ui.send(self.text, TextMessage::FontSize(font_size.into()));
        ui.send(self.text, WidgetMessage::Width(width.max(0.0)));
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
        let keys_of = |node: &Node| {
            node.has_script::<Hopper>()
                .then_some(KEYS_2D)
                .or(node.has_script::<Stroller>().then_some(KEYS_TOP_DOWN))
        };
        let keys_2d = graph.linear_iter().find_map(keys_of);
        let (is_2d, keys) = (keys_2d.is_some(), keys_2d.unwrap_or(KEYS));
        let quit = if CAN_QUIT { "     Esc  quit" } else { "" };
        let mut text =
            format!("{keys}{quit}\n\nFrame  {:.1} ms", 1000.0 * seconds / self.frames as f32);
        if let Some(grass) = GrassScene::find(graph) {
            if self.blades_total == 0 {
                self.blades_total =
                    FieldId::all(graph).filter_map(|id| Some(grass.field(id)?.blade_count())).sum();
            }
            let stats = grass.stats();
            let plants = match is_2d {
                true => format!("Plants  {}", stats.blades_drawn),
                false => format!(
                    "Blades  {:.1} million, {} thousand",
                    self.blades_total as f32 / 1e6,
                    stats.blades_drawn / 1000
                ),
            };
            text += &format!(
                "     Grass on the CPU  {:.2} ms\n{}{plants} drawn in {} calls",
                stats.cpu_time.as_secs_f32() * 1000.0,
                if self.is_small { String::new() } else { dearest_steps(&stats) + "\n" },
                stats.draw_calls
            );
        }
        self.show(ui, text + &news(graph));
        (self.since, self.frames) = (Instant::now(), 0);
    }
}
