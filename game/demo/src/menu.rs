//! The panel of scenes and settings, at the top right.

use crate::{prelude::*, Daylight, FollowCamera, SCENES};
use fyrox::core::color::Color;
use fyrox_grass::{DebugView, GrassScene, GrassTier, GrassWind, WindZoneKind};
use fyrox_ui::{
    border::BorderBuilder,
    brush::Brush,
    button::{Button, ButtonBuilder, ButtonMessage},
    message::UiMessage,
    scroll_bar::{ScrollBar, ScrollBarBuilder, ScrollBarMessage},
    stack_panel::StackPanelBuilder,
    text::{Text, TextBuilder, TextMessage},
    widget::{WidgetBuilder, WidgetMessage},
    BuildContext, Orientation, Thickness, UiNode, UserInterface,
};

const WIDTH: f32 = 270.0;
const FOLDED_WIDTH: f32 = 64.0;
const SPACING: f32 = 3.0;
const SCENE_NAMES: [&str; SCENES.len()] =
    ["Meadow", "Squish", "Platformer", "Planet", "Top-Down", "Farm"];
const TIERS: [GrassTier; 3] = [GrassTier::Low, GrassTier::Medium, GrassTier::High];
const VIEWS: [DebugView; 4] =
    [DebugView::Off, DebugView::Chunks, DebugView::Detail, DebugView::Trampling];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice {
    Scene(&'static str),
    Daylight(Daylight),
    Isometric(bool),
    Fold,
}

#[derive(Clone, Debug)]
struct Slider {
    bar: Handle<ScrollBar>,
    label: Handle<Text>,
    value: f32,
    describe: fn(f32) -> String,
}

#[derive(Clone, Debug)]
pub(crate) struct Menu {
    pub panel: Handle<UiNode>,
    rows: Handle<UiNode>,
    fold: Handle<Button>,
    buttons: Vec<(Handle<Button>, Choice)>,
    wind: Slider,
    quality: Slider,
    view: Slider,
    pub is_isometric: bool,
}

/// The entry of a list that a slider is nearest to.
fn nearest<T: Copy>(list: &[T], value: f32) -> T {
    list[(value.round() as usize).min(list.len() - 1)]
}

fn spaced() -> WidgetBuilder {
    WidgetBuilder::new().with_margin(Thickness::uniform(SPACING))
}

impl Slider {
    fn new(
        ctx: &mut BuildContext,
        [value, max, step]: [f32; 3],
        describe: fn(f32) -> String,
    ) -> Self {
        let white = Brush::Solid(Color::WHITE).into();
        let label = TextBuilder::new(spaced().with_foreground(white)).with_text(describe(value));
        let bar = ScrollBarBuilder::new(spaced().with_height(20.0)).with_max(max).with_step(step);
        Self { label: label.build(ctx), bar: bar.with_value(value).build(ctx), value, describe }
    }
}

impl Menu {
    pub fn new(ui: &mut UserInterface) -> Self {
        let (ctx, mut buttons) = (&mut ui.build_ctx(), Vec::new());
        let mut row = |choices: &[(&str, Choice)]| -> Handle<UiNode> {
            let mut row = WidgetBuilder::new();
            for (name, choice) in choices {
                let width = WIDTH / choices.len() as f32 - 6.0;
                let button = ButtonBuilder::new(spaced().with_width(width).with_height(26.0));
                let button = button.with_text(name).build(ctx);
                // A button with the focus would take the space bar from the player.
                ctx[button].accepts_input = false;
                buttons.push((button, *choice));
                row = row.with_child(button);
            }
            StackPanelBuilder::new(row)
                .with_orientation(Orientation::Horizontal)
                .build(ctx)
                .to_base()
        };
        let mut rows = vec![
            row(&[0, 1, 2].map(|scene| (SCENE_NAMES[scene], Choice::Scene(SCENES[scene])))),
            row(&[3, 4, 5].map(|scene| (SCENE_NAMES[scene], Choice::Scene(SCENES[scene])))),
            row(&[
                ("Noon", Choice::Daylight(Daylight::Noon)),
                ("Sunset", Choice::Daylight(Daylight::Sunset)),
                ("Night", Choice::Daylight(Daylight::Night)),
            ]),
            row(&[("Follow", Choice::Isometric(false)), ("Isometric", Choice::Isometric(true))]),
        ];
        let wind = Slider::new(ctx, [1.0, 3.0, 0.25], |value| format!("Wind: {value:.2}"));
        let quality =
            Slider::new(ctx, [1.0, 2.0, 1.0], |at| format!("Quality: {:?}", nearest(&TIERS, at)));
        let view = Slider::new(ctx, [0.0, 3.0, 1.0], |at| {
            format!("Debug view: {:?}", nearest(&VIEWS, at))
        });
        for slider in [&wind, &quality, &view] {
            rows.extend([slider.label.to_base(), slider.bar.to_base()]);
        }

        let rows =
            StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base();
        let fold = ButtonBuilder::new(spaced().with_height(32.0)).with_text("Menu").build(ctx);
        ctx[fold].accepts_input = false;
        buttons.push((fold, Choice::Fold));
        let content = StackPanelBuilder::new(spaced().with_child(fold).with_child(rows)).build(ctx);
        let panel = shaded(ctx, WidgetBuilder::new().with_child(content));
        Self { panel, rows, fold, buttons, wind, quality, view, is_isometric: false }
    }

    /// Returns the width that it then has.
    pub fn show(&self, ui: &UserInterface, has_button: bool, has_rows: bool) -> f32 {
        let width = if has_rows { WIDTH } else { FOLDED_WIDTH } + 2.0 * SPACING;
        ui.send(self.fold, WidgetMessage::Visibility(has_button));
        ui.send(self.rows, WidgetMessage::Visibility(has_rows));
        ui.send(self.panel, WidgetMessage::Width(width));
        width
    }

    pub fn handle(&mut self, message: &UiMessage, ui: &UserInterface) -> Option<Choice> {
        for slider in [&mut self.wind, &mut self.quality, &mut self.view] {
            if let Some(ScrollBarMessage::Value(value)) = message.data_from(slider.bar) {
                slider.value = *value;
                ui.send(slider.label, TextMessage::Text((slider.describe)(*value)));
            }
        }
        let is_clicked = |button| matches!(message.data_from(button), Some(ButtonMessage::Click));
        self.buttons.iter().find(|(button, _)| is_clicked(*button)).map(|(_, choice)| *choice)
    }

    pub fn apply_to(&self, graph: &mut Graph) {
        let winds =
            graph.pair_iter_mut().flat_map(|(_, node)| node.try_get_scripts_mut::<GrassWind>());
        for wind in winds.filter(|wind| *wind.zone.kind == WindZoneKind::WholeScene) {
            *wind.intensity = self.wind.value;
        }
        let cameras =
            graph.pair_iter_mut().flat_map(|(_, node)| node.try_get_scripts_mut::<FollowCamera>());
        cameras.for_each(|camera| *camera.is_isometric = self.is_isometric);
        let grass = GrassScene::of(graph);
        let mut quality = grass.quality();
        quality.tier = nearest(&TIERS, self.quality.value);
        grass.set_quality(quality);
        grass.set_debug_view(nearest(&VIEWS, self.view.value));
    }
}

/// A dark, rounded backing.
pub(crate) fn shaded(ctx: &mut BuildContext, widget: WidgetBuilder) -> Handle<UiNode> {
    BorderBuilder::new(
        widget.with_background(Brush::Solid(Color::from_rgba(10, 20, 10, 150)).into()),
    )
    .with_stroke_thickness(Thickness::zero().into())
    .with_corner_radius(6.0.into())
    .with_pad_by_corner_radius(false)
    .build(ctx)
    .to_base()
}
