//! The line over the viewport while fields are taking up a large surface.

use crate::widgets;
use fyrox::{
    core::{color::Color, pool::Handle},
    gui::{
        border::{Border, BorderBuilder},
        brush::Brush,
        text::{Text, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        HorizontalAlignment, Thickness, VerticalAlignment,
    },
};
use fyroxed_base::Editor;

pub(crate) struct SurfaceProgress {
    root: Handle<Border>,
    text: Handle<Text>,
    shown: Option<u32>,
}

impl SurfaceProgress {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let text = widgets::label(ctx, "");
        ctx[text].set_margin(Thickness::uniform(8.0));
        let widget = WidgetBuilder::new()
            .with_name("Grass Surface Progress")
            .with_width(260.0)
            .with_height(34.0)
            .with_visibility(false)
            .with_hit_test_visibility(false)
            .with_background(Brush::Solid(Color::from_rgba(0, 0, 0, 190)).into())
            .with_horizontal_alignment(HorizontalAlignment::Center)
            .with_vertical_alignment(VerticalAlignment::Bottom)
            .with_margin(Thickness::uniform(12.0))
            .with_child(text);
        let root = BorderBuilder::new(widget).build(ctx);
        ui.send(root, WidgetMessage::link_with(editor.scene_viewer.frame()));
        Self { root, text, shown: None }
    }

    /// `progress` is from 0 to 1.
    pub fn show(&mut self, editor: &Editor, progress: Option<f32>) {
        // It stays at 0 during a drag, however small the surface.
        let percent = progress.filter(|it| *it > 0.0).map(|it| (it * 99.0) as u32);
        if std::mem::replace(&mut self.shown, percent) == percent {
            return;
        }
        let ui = editor.engine.user_interfaces.first();
        widgets::show(ui, self.root, percent.is_some());
        if let Some(percent) = percent {
            let text = format!("Covering surfaces with plants: {percent}%");
            ui.send(self.text, TextMessage::Text(text));
        }
    }
}
