//! The palette's lines on what the scene's grass costs, and where that time goes.

use crate::{selection, widgets};
use fyrox::{
    core::pool::Handle,
    gui::{
        text::{Text, TextMessage},
        BuildContext,
    },
};
use fyrox_grass::GrassScene;
use fyroxed_base::Editor;
use std::time::{Duration, Instant};

/// Figures that change more often cannot be read.
const REFRESH: Duration = Duration::from_millis(500);

pub(super) struct Timings {
    pub text: Handle<Text>,
    shown_at: Instant,
}

impl Timings {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let text = widgets::note(ctx, "Grass Timings", "");
        let tooltip = "What all the scene's grass takes of the CPU in a frame of this view,\nand the three steps that take the most, in milliseconds.";
        widgets::set_tooltip(ctx, text.to_base(), tooltip);
        // A fixed height, so that the rows above it do not jump.
        ctx[text].set_height(34.0);
        Self { text, shown_at: Instant::now() }
    }

    pub fn update(&mut self, editor: &Editor) {
        let grass = || selection::graph(editor).and_then(GrassScene::find);
        let Some(stats) =
            (self.shown_at.elapsed() > REFRESH).then(grass).flatten().map(GrassScene::stats)
        else {
            return;
        };
        let mut steps: Vec<_> = stats.stage_times().collect();
        steps.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
        let describe = |(name, time): &(&str, Duration)| {
            format!("{} {:.2}", name.replace('_', " "), time.as_secs_f32() * 1e3)
        };
        let text = format!(
            "CPU {:.2} ms, {} draws, {:.1} MB\n{}",
            stats.cpu_time.as_secs_f32() * 1e3,
            stats.draw_calls,
            stats.bytes as f32 / 1e6,
            steps.iter().take(3).map(describe).collect::<Vec<_>>().join(", ")
        );
        editor.engine.user_interfaces.first().send(self.text, TextMessage::Text(text));
        self.shown_at = Instant::now();
    }
}
