//! The rows for the brush: its tools and their settings.

use super::tips::TipList;
use crate::{
    brush::Painter,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        check_box::CheckBox,
        color::{ColorField, ColorFieldBuilder, ColorFieldMessage},
        message::{KeyCode, UiMessage},
        numeric::{NumericUpDown, NumericUpDownMessage},
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::{Brush, BrushTool};

const TOOLS: [(BrushTool, &str, KeyCode, &str); 5] = [
    (
        BrushTool::Paint,
        "Paint",
        KeyCode::KeyB,
        "Adds plants. Past the edge, it grows the field.\nWith Shift it erases.",
    ),
    (BrushTool::Erase, "Erase", KeyCode::KeyX, "Removes plants.\nWith Shift it paints."),
    (
        BrushTool::Smooth,
        "Smooth",
        KeyCode::KeyM,
        "Softens the edges of what is painted.\nWith Shift it sharpens them.",
    ),
    (
        BrushTool::Height,
        "Height",
        KeyCode::KeyH,
        "Makes plants taller or shorter.\nWith Shift it restores their height.",
    ),
    (BrushTool::Tint, "Tint", KeyCode::KeyT, "Colours plants.\nWith Shift it removes the colour."),
];

/// One of the brush's numbers.
struct Dial {
    control: Handle<NumericUpDown<f32>>,
    value: fn(&mut Brush) -> &mut f32,
}

/// One of the painter's switches.
struct Switch {
    control: Handle<CheckBox>,
    value: fn(&mut Painter) -> &mut bool,
}

pub(super) struct BrushRows {
    pub root: Handle<UiNode>,
    /// The rows under its tools.
    pub settings: Handle<UiNode>,
    tools: Vec<(BrushTool, Handle<Button>)>,
    dials: Vec<Dial>,
    switches: Vec<Switch>,
    color: Handle<ColorField>,
    pick: Handle<Button>,
    pub tips: TipList,
    /// Rows that only one tool uses. Paint's are for ticked species alone.
    tool_rows: Vec<(BrushTool, Handle<UiNode>)>,
    /// A biome's edge is set by its blend, and not by the brush.
    hardness: Handle<UiNode>,
    shown: Option<(Brush, [bool; 4])>,
}

impl BrushRows {
    /// `fills` are the buttons that follow its tools.
    pub fn new(ctx: &mut BuildContext, fills: &[Handle<UiNode>]) -> Self {
        let tools: Vec<_> = TOOLS
            .iter()
            .map(|(tool, label, key, tip)| {
                (*tool, widgets::small_button(ctx, label, &widgets::with_key(label, *key, tip)))
            })
            .collect();
        let buttons: Vec<_> =
            tools.iter().map(|(_, button)| button.to_base()).chain(fills.iter().copied()).collect();

        let mut dials = Vec::new();
        let mut dial = |label, width, tooltip, range, value: fn(&mut Brush) -> &mut f32| {
            let control = widgets::number(ctx, label, range, 0.1, *value(&mut Brush::default()));
            dials.push(Dial { control, value });
            widgets::labelled(ctx, label, width, tooltip, control.to_base())
        };
        let tip = "The brush's diameter, in metres. [ and ] change it.";
        let size = dial("Size, m", 50.0, tip, Brush::SIZES, |brush| &mut brush.size);
        let tip = "How much one stroke does, from 0 to 1.";
        let strength = dial("Strength", 62.0, tip, 0.0..=1.0, |brush| &mut brush.strength);
        let tip = "From 0 (a soft edge) to 1 (a crisp one).";
        let hardness = dial("Hardness", 66.0, tip, 0.0..=1.0, |brush| &mut brush.hardness);
        let tip = "Multiplies the plants' height, from 0 to 2.";
        let height = dial("Factor", 62.0, tip, 0.0..=2.0, |brush| &mut brush.height);

        let tip = "Breaks the stroke up, from 0 (not at all) to 1 (into scattered patches).";
        let noise = dial("Noise", 42.0, tip, 0.0..=1.0, |brush| &mut brush.noise);
        let tip = "The width of the noise's patches, in metres.";
        let noise_size = dial("Patch, m", 60.0, tip, Brush::SIZES, |brush| &mut brush.noise_size);
        let tips = TipList::new(ctx);
        let pick = widgets::button(
            ctx,
            "Pick Color",
            "The next click in the viewport takes the colour of the plants there.",
        );

        let mut switches = Vec::new();
        let mut switch = |label, tooltip, value: fn(&mut Painter) -> &mut bool| {
            let control = widgets::check_box(ctx, label, false);
            switches.push(Switch { control, value });
            widgets::labelled(ctx, label, 104.0, tooltip, control.to_base())
        };
        let tip =
            "Erases every field on this floor, or every strip, and not only the selected one.";
        let all_fields = switch("All Fields", tip, |painter| &mut painter.erases_all);
        let tip = "The ticked species grow in their natural drifts and clusters,\nand not all over the stroke.";
        let keep_drifts = switch("Keep Drifts", tip, |painter| &mut painter.brush.keeps_drifts);
        let tip = "Erases the unticked species of the same kind from under the stroke:\nground cover replaces ground cover, shrubs replace shrubs, and trees trees.";
        let replace = switch("Replace Others", tip, |painter| &mut painter.replaces_others);

        let color = ColorFieldBuilder::new(widgets::control("Color"));
        let color = color.with_color(Brush::default().color).build(ctx);
        let tip = "The colour that Tint paints.";
        let color_row = widgets::labelled(ctx, "Color", 62.0, tip, color.to_base());
        let tool_rows = vec![
            (BrushTool::Paint, widgets::side_by_side(ctx, &[keep_drifts, replace])),
            (BrushTool::Erase, all_fields),
            (BrushTool::Height, height),
            (BrushTool::Tint, widgets::side_by_side(ctx, &[color_row, pick.to_base()])),
        ];
        let mut rows = vec![
            widgets::side_by_side(ctx, &[size, strength, hardness]),
            widgets::side_by_side(ctx, &[tips.root, noise, noise_size]),
        ];
        rows.extend(tool_rows.iter().map(|(_, row)| *row));
        let (buttons, settings) =
            (widgets::side_by_side(ctx, &buttons), widgets::column(ctx, rows));
        let root = widgets::column(ctx, vec![buttons, settings]);
        Self {
            root,
            settings,
            tools,
            dials,
            switches,
            color,
            pick,
            tips,
            tool_rows,
            hardness,
            shown: None,
        }
    }

    /// `is_active` says whether the viewport is in the brush's mode.
    pub fn show(&mut self, ui: &UserInterface, painter: &Painter, is_active: bool) {
        let (brush, has_ticks) = (painter.brush, !painter.species.is_empty());
        let paints_biome = painter.biome.is_some();
        let state = Some((brush, [is_active, has_ticks, painter.is_picking_color, paints_biome]));
        if std::mem::replace(&mut self.shown, state) == state {
            return;
        }
        for (tool, button) in &self.tools {
            widgets::highlight(ui, *button, is_active && *tool == brush.tool);
        }
        widgets::highlight(ui, self.pick, painter.is_picking_color);
        ui.send_sync(self.color, ColorFieldMessage::Color(brush.color));
        for dial in &self.dials {
            widgets::set_number(ui, dial.control, *(dial.value)(&mut { brush }));
        }
        for (tool, row) in &self.tool_rows {
            widgets::show(
                ui,
                *row,
                *tool == brush.tool && !paints_biome && (has_ticks || *tool != BrushTool::Paint),
            );
        }
        widgets::show(ui, self.hardness, !paints_biome);
    }

    /// Returns whether a tool was picked.
    pub fn handle(
        &mut self,
        message: &UiMessage,
        ui: &UserInterface,
        painter: &mut Painter,
    ) -> bool {
        for dial in &self.dials {
            match message.data_from(dial.control) {
                Some(&NumericUpDownMessage::<f32>::Value(value)) if value.is_nan() => {
                    painter.error =
                        Some("A brush setting must be a number, so it stays as it was.".into());
                    self.shown = None;
                }
                Some(&NumericUpDownMessage::Value(value)) => {
                    *(dial.value)(&mut painter.brush) = value
                }
                _ => (),
            }
        }
        for switch in &self.switches {
            if let Some(is_on) = widgets::checked(message, switch.control) {
                *(switch.value)(painter) = is_on;
            }
        }
        if let Some(ColorFieldMessage::Color(color)) = message.data_from(self.color) {
            painter.brush.color = *color;
        }
        let is_picked =
            |((_, button), (_, _, key, _)): &(&(_, Handle<Button>), (_, _, KeyCode, _))| {
                is_click(message, *button)
                    || painter.target.is_some() && widgets::is_key(message, ui, *key)
            };
        let picked = self.tools.iter().zip(TOOLS).find(is_picked).map(|it| it.0);
        let picks_color = is_click(message, self.pick);
        if picks_color || picked.is_some() {
            painter.is_picking_color = picks_color;
        }
        picked.inspect(|(tool, _)| painter.brush.tool = *tool).is_some() || picks_color
    }
}
