//! The inspector's sliders for the year, the snow and the rain. A drag shows at once, and is one undo step.

use crate::{
    commands::{Change, FieldCommand},
    selection, widgets,
};
use fyrox::{
    core::{pool::Handle, variable::InheritableVariable},
    graph::SceneGraph,
    gui::{
        message::UiMessage,
        scroll_bar::{ScrollBar, ScrollBarBuilder, ScrollBarMessage},
        widget::WidgetMessage,
        UiNode,
    },
    scene::node::Node,
};
use fyrox_grass::GrassClimate;
use fyroxed_base::{plugins::inspector::InspectorPlugin, Editor};

const LABEL_WIDTH: f32 = 150.0;

type Setting = fn(&mut GrassClimate) -> &mut InheritableVariable<f32>;

const SLIDERS: [(&str, &str, Setting); 3] = [
    ("Year", "From midwinter, through midsummer in the middle, to midwinter.", |it| &mut it.year),
    ("Snow", "From none to 0.3 m.", |it| &mut it.snow),
    ("Rain", "From dry to soaked.", |it| &mut it.rain),
];

pub(crate) struct ClimateSliders {
    root: Handle<UiNode>,
    sliders: [Handle<ScrollBar>; 3],
    /// The node that a drag is changing, and its script before that.
    before: Option<(Handle<Node>, GrassClimate)>,
}

impl ClimateSliders {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let ctx = &mut ui.build_ctx();
        let sliders = SLIDERS.map(|(name, ..)| {
            ScrollBarBuilder::new(widgets::control(&format!("{name} Slider")))
                .with_max(1.0)
                .with_step(0.02)
                .build(ctx)
        });
        let rows = SLIDERS
            .iter()
            .zip(sliders)
            .map(|((name, tooltip, _), slider)| {
                widgets::labelled(ctx, name, LABEL_WIDTH, tooltip, slider.to_base())
            })
            .collect();
        let root = widgets::column(ctx, rows);
        ui.send(root, WidgetMessage::Visibility(false));
        if let Some(inspector) = editor.plugins.try_get::<InspectorPlugin>() {
            ui.send(root, WidgetMessage::link_with(inspector.head));
        }
        Self { root, sliders, before: None }
    }

    pub fn refresh(&self, editor: &Editor) {
        let mut climate = selection::inspected_node(editor)
            .and_then(|it| it.try_get_script::<GrassClimate>())
            .cloned();
        let ui = editor.engine.user_interfaces.first();
        ui.send(self.root, WidgetMessage::Visibility(climate.is_some()));
        if let Some(climate) = climate.as_mut().filter(|_| self.before.is_none()) {
            for ((.., setting), slider) in SLIDERS.iter().zip(self.sliders) {
                ui.send_sync(slider, ScrollBarMessage::Value(shown(setting(climate))));
            }
        }
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor) {
        for ((.., setting), slider) in SLIDERS.iter().zip(self.sliders) {
            let Some(&ScrollBarMessage::Value(value)) = message.data_from(slider) else { continue };
            let Some(node) = selection::inspected_node(editor).map(|it| it.handle()) else {
                return;
            };
            let script = selection::scene_mut(editor).and_then(|it| {
                it.graph.try_get_node_mut(node).ok()?.try_get_script_mut::<GrassClimate>()
            });
            // A slider reports the place that it was given, too.
            if let Some(climate) = script.filter(|it| shown(setting(&mut (**it).clone())) != value)
            {
                self.before.get_or_insert_with(|| (node, climate.clone()));
                **setting(climate) = value;
            }
        }
    }

    /// Ends a drag once the mouse has let go, or `at_once`.
    pub fn finish(&mut self, editor: &mut Editor, at_once: bool) {
        let is_over = at_once || editor.engine.user_interfaces.first().captured_node().is_none();
        let changes = self
            .before
            .take_if(|_| is_over)
            .map(|(node, script)| Change::Climate(node, script.into()));
        if let Some(command) = FieldCommand::new("Set Climate", changes.into_iter().collect()) {
            command.record(editor);
        }
    }
}

fn shown(value: &InheritableVariable<f32>) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        value.clamp(0.0, 1.0)
    }
}
