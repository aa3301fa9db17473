//! A row for each of some settings of a generated plant, with the range, the unit and the tooltip that it declares.

use crate::widgets;
use fyrox::{
    core::{color::Color, pool::Handle},
    gui::{
        button::Button,
        color::{ColorField, ColorFieldBuilder, ColorFieldMessage},
        dropdown_list::{DropdownList, DropdownListMessage},
        grid::Column,
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownBuilder},
        scroll_bar::{ScrollBar, ScrollBarBuilder, ScrollBarMessage},
        text::Text,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass_core::generator::{Control, ControlValue, PlantDesign, Rgb};

const LABEL_WIDTH: f32 = 112.0;
const NUMBER_WIDTH: f32 = 70.0;
const UNIT_WIDTH: f32 = 32.0;

/// A slider whose greatest value is this many times its least has a logarithmic scale.
const WIDE_RANGE: f32 = 50.0;

/// What the artist has done in a row.
pub(super) enum RowEdit {
    Set(String, ControlValue),
    PickPicture(String),
}

enum Widgets {
    Number(Handle<ScrollBar>, Handle<NumericUpDown<f32>>),
    Color(Handle<ColorField>),
    Choice(Handle<DropdownList>),
    /// Its name, and the buttons that pick and clear it.
    Path(Handle<Text>, [Handle<Button>; 2]),
}

struct Row {
    root: Handle<UiNode>,
    widgets: Widgets,
    /// With the value that it shows.
    control: Control,
}

/// `leaves.sprig_width` gives `Leaves sprig width`.
fn label_of(path: &str) -> String {
    let words = path.replace(['.', '_'], " ");
    words[..1].to_uppercase() + &words[1..]
}

/// A slider's place for a number, from 0 to 1.
fn share_of([least, most, _]: [f32; 3], number: f32) -> f32 {
    match least > 0.0 && most > WIDE_RANGE * least {
        true => (number / least).ln() / (most / least).ln(),
        false => (number - least) / (most - least),
    }
}

/// Rounded to three figures, which keeps a file tidy.
fn number_at([least, most, _]: [f32; 3], share: f32) -> f32 {
    let number = match least > 0.0 && most > WIDE_RANGE * least {
        true => least * (most / least).powf(share),
        false => (100.0 * (least + share * (most - least))).round() / 100.0,
    };
    format!("{number:.2e}").parse().unwrap_or(number)
}

impl Row {
    fn new(ctx: &mut BuildContext, control: Control) -> Self {
        let (label, [least, most, step]) = (label_of(&control.path), control.range);
        let name = format!("Plant {label}");
        let (widgets, body) = match &control.value {
            ControlValue::Number(value) => {
                let slider = ScrollBarBuilder::new(widgets::control(&format!("{name} Slider")))
                    .with_max(1.0)
                    .with_step(0.02)
                    .with_value(share_of(control.range, *value))
                    .build(ctx);
                let number = NumericUpDownBuilder::new(widgets::control(&name))
                    .with_min_value(least)
                    .with_max_value(most)
                    .with_step(step)
                    .with_precision(if step == 1.0 {
                        0
                    } else if least > 0.0 && least < 0.01 {
                        3
                    } else {
                        2
                    })
                    .with_value(*value)
                    .build(ctx);
                let cells = [
                    (slider.to_base(), Column::stretch()),
                    (number.to_base(), Column::strict(NUMBER_WIDTH)),
                    (widgets::faint_label(ctx, control.unit).to_base(), Column::strict(UNIT_WIDTH)),
                ];
                (Widgets::Number(slider, number), widgets::row(ctx, &cells))
            }
            ControlValue::Color(_) => {
                let field = ColorFieldBuilder::new(widgets::control(&name)).build(ctx);
                (Widgets::Color(field), field.to_base())
            }
            ControlValue::Choice(_, names) => {
                let list = widgets::dropdown(ctx, &name, names.iter().copied());
                (Widgets::Choice(list), list.to_base())
            }
            ControlValue::Path(_) => {
                let text = widgets::faint_label(ctx, "");
                let buttons = [
                    ("Pick", "Chooses a picture of the project."),
                    ("None", "Goes back to the generated one."),
                ]
                .map(|(label, tooltip)| widgets::small_button(ctx, label, tooltip));
                let [pick, clear] = buttons.map(|it| (it.to_base(), Column::strict(44.0)));
                (
                    Widgets::Path(text, buttons),
                    widgets::row(ctx, &[(text.to_base(), Column::stretch()), pick, clear]),
                )
            }
        };
        Self {
            root: widgets::labelled(ctx, &label, LABEL_WIDTH, control.tooltip, body),
            widgets,
            control,
        }
    }

    fn show(&self, ui: &UserInterface) {
        match (&self.widgets, &self.control.value) {
            (Widgets::Number(slider, number), ControlValue::Number(value)) => {
                let share = share_of(self.control.range, *value);
                if ui.captured_node().is_none() && *ui[*slider].value != share {
                    ui.send_sync(*slider, ScrollBarMessage::Value(share));
                }
                widgets::set_number(ui, *number, *value);
            }
            (Widgets::Color(field), ControlValue::Color(Rgb([r, g, b]))) => {
                ui.send_sync(*field, ColorFieldMessage::Color(Color::opaque(*r, *g, *b)))
            }
            (Widgets::Choice(list), ControlValue::Choice(index, _))
                if *ui[*list].selection != Some(*index) =>
            {
                ui.send_sync(*list, DropdownListMessage::Selection(Some(*index)))
            }
            (Widgets::Path(text, _), ControlValue::Path(path)) => {
                widgets::set_text(ui, *text, path.rsplit('/').next().unwrap_or_default().into())
            }
            _ => (),
        }
    }

    fn edit(&self, message: &UiMessage) -> Option<RowEdit> {
        let Control { path, range, value: shown, .. } = &self.control;
        let value = match (&self.widgets, shown) {
            (Widgets::Number(slider, number), ControlValue::Number(shown)) => {
                // A slider reports the place that it was given, too.
                let slid = match message.data_from(*slider) {
                    Some(ScrollBarMessage::Value(share)) if *share != share_of(*range, *shown) => {
                        Some(number_at(*range, *share))
                    }
                    _ => None,
                };
                ControlValue::Number(slid.or(widgets::typed(message, *number))?)
            }
            (Widgets::Color(field), _) => {
                let ColorFieldMessage::Color(color) = message.data_from(*field)?;
                ControlValue::Color(Rgb([color.r, color.g, color.b]))
            }
            (Widgets::Choice(list), ControlValue::Choice(_, names)) => {
                ControlValue::Choice(widgets::chosen(message, *list)?, names)
            }
            (Widgets::Path(_, [pick, _]), _) if widgets::is_click(message, *pick) => {
                return Some(RowEdit::PickPicture(path.clone()))
            }
            (Widgets::Path(_, [_, clear]), _) if widgets::is_click(message, *clear) => {
                ControlValue::Path(String::new())
            }
            _ => return None,
        };
        (value != *shown).then(|| RowEdit::Set(path.clone(), value))
    }
}

pub(super) struct ShapeRows {
    pub root: Handle<UiNode>,
    rows: Vec<Row>,
}

impl ShapeRows {
    pub fn new(ui: &mut UserInterface, design: &PlantDesign, has: impl Fn(&str) -> bool) -> Self {
        let ctx = &mut ui.build_ctx();
        let rows: Vec<_> = design
            .controls()
            .into_iter()
            .filter(|it| has(&it.path))
            .map(|it| Row::new(ctx, it))
            .collect();
        let mut rows =
            Self { root: widgets::column(ctx, rows.iter().map(|it| it.root).collect()), rows };
        rows.show(ui, design);
        rows
    }

    /// Only the rows that do something for this plant show.
    pub fn show(&mut self, ui: &UserInterface, design: &PlantDesign) {
        for control in design.controls() {
            if let Some(row) = self.rows.iter_mut().find(|it| it.control.path == control.path) {
                widgets::show(ui, row.root, design.uses(&control.path));
                row.control = control;
                row.show(ui);
            }
        }
    }

    pub fn edit(&self, message: &UiMessage) -> Option<RowEdit> {
        self.rows.iter().find_map(|it| it.edit(message))
    }
}
