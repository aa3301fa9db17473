//! The few kinds of row that the grass panels are made of.

use fyrox::{
    core::pool::Handle,
    gui::{
        button::{Button, ButtonBuilder, ButtonMessage},
        check_box::{CheckBox, CheckBoxBuilder, CheckBoxMessage},
        dropdown_list::{DropdownList, DropdownListBuilder},
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownBuilder},
        text::{Text, TextBuilder},
        utils::{make_dropdown_list_option, make_simple_tooltip},
        widget::WidgetBuilder,
        BuildContext, HorizontalAlignment, Thickness, UiNode, VerticalAlignment,
    },
};
use std::ops::RangeInclusive;

const ROW_HEIGHT: f32 = 22.0;

/// A control with a name by which tests find it.
pub(crate) fn control(name: &str) -> WidgetBuilder {
    WidgetBuilder::new()
        .with_name(&format!("Grass {name}"))
        .with_height(ROW_HEIGHT)
        .with_margin(Thickness::uniform(1.0))
}

fn text(ctx: &mut BuildContext, widget: WidgetBuilder, text: &str) -> Handle<Text> {
    TextBuilder::new(widget.with_margin(Thickness::left(4.0)))
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .with_text(text)
        .build(ctx)
}

/// A label of `label_width` pixels, with a tooltip, and a control beside it.
pub(crate) fn labelled(
    ctx: &mut BuildContext,
    label: &str,
    label_width: f32,
    tooltip: &str,
    control: Handle<UiNode>,
) -> Handle<UiNode> {
    let tooltip = make_simple_tooltip(ctx, tooltip);
    let label = text(ctx, WidgetBuilder::new().with_tooltip(tooltip), label);
    ctx[control].set_column(1);
    GridBuilder::new(WidgetBuilder::new().with_child(label).with_child(control))
        .add_row(Row::auto())
        .add_columns(vec![Column::strict(label_width), Column::stretch()])
        .build(ctx)
        .to_base()
}

/// Controls of equal width.
pub(crate) fn side_by_side(ctx: &mut BuildContext, controls: &[Handle<UiNode>]) -> Handle<UiNode> {
    for (column, control) in controls.iter().enumerate() {
        ctx[*control].set_column(column);
    }
    GridBuilder::new(WidgetBuilder::new().with_children(controls.iter().copied()))
        .add_row(Row::auto())
        .add_columns(vec![Column::stretch(); controls.len()])
        .build(ctx)
        .to_base()
}

pub(crate) fn button(ctx: &mut BuildContext, label: &str, tooltip: &str) -> Handle<Button> {
    ButtonBuilder::new(control(label).with_tooltip(make_simple_tooltip(ctx, tooltip)))
        .with_text(label)
        .build(ctx)
}

pub(crate) fn is_click(message: &UiMessage, button: Handle<Button>) -> bool {
    matches!(message.data_from(button), Some(ButtonMessage::Click))
}

pub(crate) fn check_box(ctx: &mut BuildContext, name: &str, is_checked: bool) -> Handle<CheckBox> {
    CheckBoxBuilder::new(control(name).with_horizontal_alignment(HorizontalAlignment::Left))
        .checked(Some(is_checked))
        .build(ctx)
}

pub(crate) fn checked(message: &UiMessage, check_box: Handle<CheckBox>) -> Option<bool> {
    message.data_from(check_box).and_then(|CheckBoxMessage::Check(state)| *state)
}

pub(crate) fn number(
    ctx: &mut BuildContext,
    name: &str,
    range: RangeInclusive<f32>,
    step: f32,
    value: f32,
) -> Handle<NumericUpDown<f32>> {
    NumericUpDownBuilder::new(control(name))
        .with_min_value(*range.start())
        .with_max_value(*range.end())
        .with_step(step)
        .with_precision(2)
        .with_value(value)
        .build(ctx)
}

pub(crate) fn options<'a>(
    ctx: &mut BuildContext,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<Handle<UiNode>> {
    names.into_iter().map(|name| make_dropdown_list_option(ctx, name)).collect()
}

pub(crate) fn dropdown<'a>(
    ctx: &mut BuildContext,
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Handle<DropdownList> {
    let items = options(ctx, names);
    DropdownListBuilder::new(control(name))
        .with_items(items)
        .with_selected(0)
        .with_close_on_selection(true)
        .build(ctx)
}

/// Such as `1,250,000`.
pub(crate) fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
