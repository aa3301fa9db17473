//! The few kinds of row that the grass panels are made of.

use fyrox::{
    core::{
        color::Color,
        pool::{Handle, ObjectOrVariant},
    },
    gui::{
        brush::Brush,
        button::{Button, ButtonBuilder, ButtonMessage},
        check_box::{CheckBox, CheckBoxBuilder, CheckBoxMessage},
        decorator::DecoratorMessage,
        dropdown_list::{DropdownList, DropdownListBuilder},
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        image::{Image, ImageBuilder, ImageMessage},
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownBuilder},
        stack_panel::StackPanelBuilder,
        text::{Text, TextBuilder},
        utils::{make_dropdown_list_option, make_simple_tooltip},
        widget::{WidgetBuilder, WidgetMessage},
        BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment,
    },
    resource::texture::TextureResource,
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
    row(ctx, &controls.iter().map(|control| (*control, Column::stretch())).collect::<Vec<_>>())
}

/// Controls side by side, each in its own kind of column.
pub(crate) fn row(ctx: &mut BuildContext, cells: &[(Handle<UiNode>, Column)]) -> Handle<UiNode> {
    for (column, (control, _)) in cells.iter().enumerate() {
        ctx[*control].set_column(column);
    }
    GridBuilder::new(WidgetBuilder::new().with_children(cells.iter().map(|(control, _)| *control)))
        .add_row(Row::auto())
        .add_columns(cells.iter().map(|(_, column)| *column).collect())
        .build(ctx)
        .to_base()
}

/// Rows, one under another.
pub(crate) fn column(ctx: &mut BuildContext, rows: Vec<Handle<UiNode>>) -> Handle<UiNode> {
    StackPanelBuilder::new(WidgetBuilder::new().with_children(rows)).build(ctx).to_base()
}

pub(crate) fn label(ctx: &mut BuildContext, label: &str) -> Handle<Text> {
    text(ctx, WidgetBuilder::new(), label)
}

pub(crate) fn faint_label(ctx: &mut BuildContext, label: &str) -> Handle<Text> {
    let grey = Brush::Solid(Color::repeat_opaque(185));
    let widget =
        WidgetBuilder::new().with_margin(Thickness::left(4.0)).with_foreground(grey.into());
    TextBuilder::new(widget).with_font_size(12.0.into()).with_text(label).build(ctx)
}

/// Text that wraps.
pub(crate) fn note(ctx: &mut BuildContext, name: &str, text: &str) -> Handle<Text> {
    let widget = WidgetBuilder::new().with_name(name).with_margin(Thickness::uniform(3.0));
    TextBuilder::new(widget).with_wrap(WrapMode::Word).with_text(text).build(ctx)
}

/// A square image, which is empty until it is sent a texture.
pub(crate) fn picture(ctx: &mut BuildContext, side: f32) -> Handle<Image> {
    let widget = WidgetBuilder::new().with_width(side).with_height(side);
    let widget = widget
        .with_margin(Thickness::uniform(1.0))
        .with_background(Brush::Solid(Color::opaque(38, 44, 52)).into());
    ImageBuilder::new(widget).with_sync_with_texture_size(false).build(ctx)
}

/// Its background, which is dark while it is empty, tints it.
pub(crate) fn set_picture(
    ui: &UserInterface,
    image: Handle<Image>,
    texture: Option<TextureResource>,
) {
    if texture.is_some() {
        ui.send(image, WidgetMessage::Background(Brush::Solid(Color::WHITE).into()));
    }
    ui.send(image, ImageMessage::Texture(texture));
}

pub(crate) fn set_tooltip(ctx: &mut BuildContext, widget: Handle<UiNode>, tooltip: &str) {
    let tooltip = make_simple_tooltip(ctx, tooltip);
    ctx[widget].set_tooltip(Some(tooltip));
}

pub(crate) fn show(
    ui: &UserInterface,
    widget: Handle<impl ObjectOrVariant<UiNode>>,
    is_shown: bool,
) {
    ui.send(widget, WidgetMessage::Visibility(is_shown));
}

/// Shows a button as pressed in, or not.
pub(crate) fn highlight(ui: &UserInterface, button: Handle<Button>, is_on: bool) {
    // The editor's own is a light grey, on which small text cannot be read.
    let green = Brush::Solid(Color::opaque(52, 96, 58)).into();
    ui.send(*ui[button].decorator, DecoratorMessage::SelectedBrush(green));
    ui.send(*ui[button].decorator, DecoratorMessage::Select(is_on));
}

pub(crate) fn is_any_click(message: &UiMessage) -> bool {
    matches!(message.data(), Some(ButtonMessage::Click))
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
