//! The window that shows the brush's settings while a field or a strip is selected.

use super::{
    actions::{Action, FileAction},
    figures::Figures,
    ground::GroundRows,
    painter::Painter,
};
use crate::widgets::{self, is_click};
use fyrox::{
    core::{color::Color, pool::Handle},
    gui::{
        brush::Brush as Fill,
        button::Button,
        check_box::CheckBox,
        color::{ColorField, ColorFieldBuilder, ColorFieldMessage},
        decorator::DecoratorMessage,
        dropdown_list::{DropdownList, DropdownListMessage},
        formatted_text::WrapMode,
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownMessage},
        stack_panel::{StackPanel, StackPanelBuilder},
        text::{Text, TextBuilder, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment,
    },
};
use fyrox_grass::{Brush, BrushTool, GrassPreset, PaintLayer};
use fyroxed_base::Editor;

const WIDTH: f32 = 290.0;
const TITLE_HEIGHT: f32 = 26.0;
const LABEL_WIDTH: f32 = 84.0;
const WARNING_COLOR: Color = Color::opaque(255, 176, 64);

const TOOLS: [(BrushTool, &str, &str); 5] = [
    (
        BrushTool::Paint,
        "Paint",
        "Adds plants. Past the edge, it grows the field.\nWith Shift it erases.",
    ),
    (BrushTool::Erase, "Erase", "Removes plants.\nWith Shift it paints."),
    (
        BrushTool::Smooth,
        "Smooth",
        "Softens the edges of what is painted.\nWith Shift it sharpens them.",
    ),
    (
        BrushTool::Height,
        "Height",
        "Makes plants taller or shorter.\nWith Shift it restores their height.",
    ),
    (BrushTool::Tint, "Tint", "Colours plants.\nWith Shift it removes the colour."),
];
const LAYERS: [(PaintLayer, &str); 3] =
    [(PaintLayer::Density, "Density"), (PaintLayer::Height, "Height"), (PaintLayer::Tint, "Tint")];

pub(super) enum Request {
    StartPainting,
    Action(Action),
}

/// One of the brush's numbers.
struct Dial {
    control: Handle<NumericUpDown<f32>>,
    value: fn(&mut Brush) -> &mut f32,
}

/// What a button asks for, given the layer that is chosen.
type ActionOf = fn(PaintLayer) -> Action;

#[derive(Default)]
pub(super) struct Panel {
    window: Handle<Window>,
    pub ground: GroundRows,
    content: Handle<StackPanel>,
    height: f32,
    tools: Vec<(BrushTool, Handle<Button>)>,
    dials: Vec<Dial>,
    color: Handle<ColorField>,
    erase_all: Handle<CheckBox>,
    /// Rows that only one tool uses.
    tool_rows: Vec<(BrushTool, Handle<UiNode>)>,
    /// The rows that a 2D strip has no use for.
    field_rows: Vec<Handle<UiNode>>,
    buttons: Vec<(Handle<Button>, ActionOf)>,
    preset: Handle<DropdownList>,
    layer: Handle<DropdownList>,
    figures: Handle<Text>,
    warnings: Handle<Text>,
    is_open: bool,
    shown_brush: Option<(Brush, bool)>,
}

impl Panel {
    pub fn new(ui: &mut UserInterface, brush: &Brush) -> Self {
        let ctx = &mut ui.build_ctx();
        let mut panel = Self::default();
        let rows = [panel.build_brush_rows(ctx, brush), panel.build_field_rows(ctx)].concat();
        panel.content = StackPanelBuilder::new(
            WidgetBuilder::new().with_margin(Thickness::uniform(3.0)).with_children(rows),
        )
        .build(ctx);
        panel.window = WindowBuilder::new(
            WidgetBuilder::new().with_name("Grass Panel").with_width(WIDTH).with_height(WIDTH),
        )
        .with_title(WindowTitle::text("Grass"))
        .with_content(panel.content)
        .can_close(false)
        .can_maximize(false)
        .can_resize(false)
        .open(false)
        .build(ctx);
        panel
    }

    fn build_brush_rows(&mut self, ctx: &mut BuildContext, brush: &Brush) -> Vec<Handle<UiNode>> {
        self.tools = TOOLS
            .iter()
            .map(|(tool, label, tooltip)| (*tool, widgets::button(ctx, label, tooltip)))
            .collect();
        let tools: Vec<_> = self.tools.iter().map(|(_, button)| button.to_base()).collect();
        let mut dial = |label, tooltip, range, value: fn(&mut Brush) -> &mut f32| {
            let control = widgets::number(ctx, label, range, 0.1, *value(&mut { *brush }));
            self.dials.push(Dial { control, value });
            widgets::labelled(ctx, label, LABEL_WIDTH, tooltip, control.to_base())
        };
        let size = dial(
            "Size",
            "The brush's diameter, in metres. [ and ] change it.",
            Brush::SIZES,
            |brush| &mut brush.size,
        );
        let strength =
            dial("Strength", "How much one stroke does, from 0 to 1.", 0.0..=1.0, |brush| {
                &mut brush.strength
            });
        let hardness =
            dial("Hardness", "From 0 (a soft edge) to 1 (a crisp one).", 0.0..=1.0, |brush| {
                &mut brush.hardness
            });
        let height =
            dial("Factor", "Multiplies the plants' height, from 0 to 2.", 0.0..=2.0, |brush| {
                &mut brush.height
            });

        self.color =
            ColorFieldBuilder::new(widgets::control("Color")).with_color(brush.color).build(ctx);
        let color = widgets::labelled(
            ctx,
            "Color",
            LABEL_WIDTH,
            "The colour that Tint paints.",
            self.color.to_base(),
        );
        self.erase_all = widgets::check_box(ctx, "All Fields", false);
        let tooltip =
            "Erases every field on this floor, or every strip, and not only the selected one.";
        let erase_all =
            widgets::labelled(ctx, "All Fields", LABEL_WIDTH, tooltip, self.erase_all.to_base());
        self.tool_rows = vec![
            (BrushTool::Height, height),
            (BrushTool::Tint, color),
            (BrushTool::Erase, erase_all),
        ];
        vec![widgets::side_by_side(ctx, &tools), size, strength, hardness, height, color, erase_all]
    }

    fn build_field_rows(&mut self, ctx: &mut BuildContext) -> Vec<Handle<UiNode>> {
        let mut buttons =
            |buttons: &[(&str, &str, ActionOf)]| {
                let first = self.buttons.len();
                self.buttons.extend(buttons.iter().map(|(label, tooltip, action)| {
                    (widgets::button(ctx, label, tooltip), *action)
                }));
                let controls: Vec<_> =
                    self.buttons[first..].iter().map(|(button, _)| button.to_base()).collect();
                widgets::side_by_side(ctx, &controls)
            };
        let fills = buttons(&[
            ("Fill", "Covers the whole field with plants.", |_| Action::Fill),
            ("Clear", "Removes every plant, ready for painting.", |_| Action::Clear),
        ]);
        let preset_files = buttons(&[
            ("Load Preset", "Applies a preset file.", |_| Action::File(FileAction::LoadPreset)),
            ("Save Preset", "Saves this field's settings as a file.", |_| {
                Action::File(FileAction::SavePreset)
            }),
        ]);
        let layer_files = buttons(&[
            (
                "Import PNG",
                "Replaces this layer with an image, stretched over the square.",
                |layer| Action::File(FileAction::Import(layer)),
            ),
            ("Export PNG", "Saves this layer as an image.", |layer| {
                Action::File(FileAction::Export(layer))
            }),
            ("Reset", "Removes all that is painted on this layer.", Action::ResetLayer),
        ]);
        self.preset = widgets::dropdown(
            ctx,
            "Preset",
            ["Choose..."].into_iter().chain(GrassPreset::built_in().map(|(name, _)| name)),
        );
        let tooltip =
            "Changes the plant and its density.\nThe area, surfaces, rules and paint stay.";
        let preset = widgets::labelled(ctx, "Preset", LABEL_WIDTH, tooltip, self.preset.to_base());
        self.layer = widgets::dropdown(ctx, "Layer", LAYERS.map(|(_, name)| name));
        let layer = widgets::labelled(
            ctx,
            "Paint Layer",
            LABEL_WIDTH,
            "The layer of paint that the buttons below use.",
            self.layer.to_base(),
        );

        let note =
            |name: &str| WidgetBuilder::new().with_name(name).with_margin(Thickness::uniform(4.0));
        self.figures = TextBuilder::new(note("Grass Figures")).build(ctx);
        let warning = note("Grass Warnings")
            .with_width(WIDTH - 20.0)
            .with_foreground(Fill::Solid(WARNING_COLOR).into());
        self.warnings = TextBuilder::new(warning).with_wrap(WrapMode::Word).build(ctx);
        self.field_rows =
            [vec![preset, preset_files], self.ground.build(ctx), vec![layer, layer_files]].concat();
        [&[fills, self.figures.to_base()], &self.field_rows[..], &[self.warnings.to_base()]]
            .concat()
    }

    /// A window cannot size itself, and rows come and go.
    pub fn fit_height(&mut self, ui: &UserInterface) {
        let rows = ui[self.content].children().iter().map(|row| ui[*row].desired_size().y);
        let height = TITLE_HEIGHT + rows.sum::<f32>() + 6.0;
        if self.is_open && std::mem::replace(&mut self.height, height) != height {
            ui.send(self.window, WidgetMessage::Height(height));
        }
    }

    /// `is_active` says whether the viewport is in the brush's mode.
    pub fn show_brush(&mut self, ui: &UserInterface, brush: &Brush, is_active: bool) {
        if self.shown_brush.replace((*brush, is_active)) == Some((*brush, is_active)) {
            return;
        }
        for (tool, button) in &self.tools {
            ui.send(
                *ui[*button].decorator,
                DecoratorMessage::Select(is_active && *tool == brush.tool),
            );
        }
        for dial in &self.dials {
            ui.send_sync(dial.control, NumericUpDownMessage::Value(*(dial.value)(&mut { *brush })));
        }
        for (tool, row) in &self.tool_rows {
            ui.send(*row, WidgetMessage::Visibility(*tool == brush.tool));
        }
    }

    /// Without figures, the panel closes.
    pub fn show_field(&mut self, editor: &Editor, figures: Option<Figures>) {
        let ui = editor.engine.user_interfaces.first();
        let was_open = std::mem::replace(&mut self.is_open, figures.is_some());
        let Some(Figures { is_field, summary, warnings }) = figures else {
            if was_open {
                ui.send(self.window, WindowMessage::Close);
            }
            return;
        };
        self.field_rows.iter().for_each(|row| ui.send(*row, WidgetMessage::Visibility(is_field)));
        ui.send(self.figures, TextMessage::Text(summary));
        ui.send(self.preset, DropdownListMessage::Selection(Some(0)));
        self.show_error(ui, warnings);
        if !was_open {
            let alignment = WindowAlignment::Relative {
                relative_to: editor.scene_viewer.frame().to_base(),
                horizontal_alignment: HorizontalAlignment::Left,
                vertical_alignment: VerticalAlignment::Top,
                margin: Thickness::uniform(6.0),
            };
            ui.send(
                self.window,
                WindowMessage::Open { alignment, modal: false, focus_content: false },
            );
        }
    }

    pub fn show_error(&self, ui: &UserInterface, text: String) {
        ui.send(self.warnings, WidgetMessage::Visibility(!text.is_empty()));
        ui.send(self.warnings, TextMessage::Text(text));
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        ui: &UserInterface,
        painter: &mut Painter,
    ) -> Option<Request> {
        for dial in &self.dials {
            match message.data_from(dial.control) {
                Some(&NumericUpDownMessage::<f32>::Value(value)) if value.is_nan() => {
                    painter.error =
                        Some("A brush setting must be a number, so it stays as it was.".into());
                    self.shown_brush = None;
                }
                Some(&NumericUpDownMessage::Value(value)) => {
                    *(dial.value)(&mut painter.brush) = value
                }
                _ => (),
            }
        }
        if let Some(ColorFieldMessage::Color(color)) = message.data_from(self.color) {
            painter.brush.color = *color;
        }
        painter.erases_all =
            widgets::checked(message, self.erase_all).unwrap_or(painter.erases_all);
        if let Some((tool, _)) = self.tools.iter().find(|(_, button)| is_click(message, *button)) {
            painter.brush.tool = *tool;
            return Some(Request::StartPainting);
        }
        if let Some(DropdownListMessage::Selection(Some(choice))) = message.data_from(self.preset) {
            let (_, preset) = GrassPreset::built_in().nth(choice.checked_sub(1)?)?;
            return Some(Request::Action(Action::ApplyPreset(Box::new(preset))));
        }
        let (_, action) = self.buttons.iter().find(|(button, _)| is_click(message, *button))?;
        Some(Request::Action(action(LAYERS.get(ui[self.layer].selection.unwrap_or(0))?.0)))
    }
}
