//! The few kinds of row that the grass panels are made of.

use fyrox::{
    core::{
        color::Color,
        pool::{Handle, ObjectOrVariant},
    },
    graph::SceneGraph,
    gui::{
        brush::Brush,
        button::{Button, ButtonBuilder, ButtonMessage},
        check_box::{CheckBox, CheckBoxBuilder, CheckBoxMessage},
        color::ColorPicker,
        decorator::{Decorator, DecoratorMessage},
        dropdown_list::{DropdownList, DropdownListBuilder, DropdownListMessage},
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        image::{Image, ImageBuilder, ImageMessage},
        message::{KeyCode, UiMessage},
        numeric::{NumericUpDown, NumericUpDownBuilder, NumericUpDownMessage},
        popup::Popup,
        scroll_viewer::ScrollViewerBuilder,
        stack_panel::StackPanelBuilder,
        text::{Text, TextBuilder, TextMessage},
        text_box::TextBox,
        utils::{make_dropdown_list_option, make_simple_tooltip},
        widget::{WidgetBuilder, WidgetMessage},
        wrap_panel::WrapPanelBuilder,
        BuildContext, HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface,
        VerticalAlignment,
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
    TextBuilder::new(widget)
        .with_font_size(12.0.into())
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .with_text(label)
        .build(ctx)
}

/// One centred line, which is cut off where it does not fit.
pub(crate) fn caption(ctx: &mut BuildContext, text: &str, size: f32) -> Handle<Text> {
    TextBuilder::new(WidgetBuilder::new().with_height(size + 3.0))
        .with_font_size(size.into())
        .with_horizontal_text_alignment(HorizontalAlignment::Center)
        .with_text(text)
        .build(ctx)
}

/// Tiles, in as many columns as fit.
pub(crate) fn tiles(ctx: &mut BuildContext) -> Handle<UiNode> {
    WrapPanelBuilder::new(WidgetBuilder::new())
        .with_orientation(Orientation::Horizontal)
        .build(ctx)
        .to_base()
}

/// Call in each update for the content of [`scrolled`]. The engine measures that as if there were no scroll bar,
/// so it would make too little room for what wraps.
pub(crate) fn fit_to_scroller(ui: &UserInterface, content: Handle<UiNode>) {
    let width = ui[ui[content].parent()].actual_local_size().x;
    if ui[content].is_globally_visible() && width > 0.0 && ui[content].width() != width {
        ui.send(content, WidgetMessage::Width(width));
    }
}

/// Scrolls up and down where it does not fit.
pub(crate) fn scrolled(ctx: &mut BuildContext, content: Handle<UiNode>) -> Handle<UiNode> {
    let viewer =
        ScrollViewerBuilder::new(WidgetBuilder::new()).with_horizontal_scroll_allowed(false);
    ctx[content].set_vertical_alignment(VerticalAlignment::Top);
    viewer.with_content(content).build(ctx).to_base()
}

/// `body` takes the height that the others leave.
pub(crate) fn framed(
    ctx: &mut BuildContext,
    head: Vec<Handle<UiNode>>,
    body: &[Handle<UiNode>],
    foot: Vec<Handle<UiNode>>,
) -> Handle<UiNode> {
    let [head, foot] = [head, foot].map(|rows| column(ctx, rows));
    body.iter().for_each(|it| _ = ctx[*it].set_row(1));
    ctx[foot].set_row(2);
    GridBuilder::new(
        WidgetBuilder::new().with_children([head, foot]).with_children(body.iter().copied()),
    )
    .add_rows(vec![Row::auto(), Row::stretch(), Row::auto()])
    .add_column(Column::stretch())
    .build(ctx)
    .to_base()
}

pub(crate) fn set_text(ui: &UserInterface, widget: Handle<Text>, text: String) {
    if ui[widget].text() != text {
        ui.send(widget, TextMessage::Text(text));
    }
}

/// Gives a list other options, and selects the first.
pub(crate) fn set_options(ui: &mut UserInterface, list: Handle<DropdownList>, names: &[String]) {
    let reads = |(item, name): (&Handle<UiNode>, &String)| {
        ui.find(*item, &mut |it| it.cast::<Text>().is_some_and(|it| it.text() == *name)).is_some()
    };
    if *ui[list].selection == Some(0)
        && ui[list].items.len() == names.len()
        && ui[list].items.iter().zip(names).all(reads)
    {
        return;
    }
    let items = options(&mut ui.build_ctx(), names.iter().map(String::as_str));
    // In any other order, the list's echo of a passing selection has the last word.
    ui.send_sync(list, DropdownListMessage::Selection(Some(0)));
    ui.send_sync(list, DropdownListMessage::Items(items));
}

pub(crate) fn chosen(message: &UiMessage, list: Handle<DropdownList>) -> Option<usize> {
    match message.data_from(list)? {
        DropdownListMessage::Selection(index) => *index,
        _ => None,
    }
}

/// Makes a list show which of some names are on, and offer the others, or to remove those.
pub(crate) fn set_toggles(
    ui: &mut UserInterface,
    list: Handle<DropdownList>,
    names: Vec<(String, bool)>,
) {
    let on: Vec<_> = names.iter().filter(|it| it.1).map(|it| it.0.as_str()).collect();
    let summary = if on.is_empty() { "None".into() } else { on.join(", ") };
    let entries = names
        .iter()
        .map(|(name, is_on)| if *is_on { format!("Remove {name}") } else { name.clone() });
    set_options(ui, list, &[summary].into_iter().chain(entries).collect::<Vec<_>>());
}

/// Which of such a list's names has been chosen.
pub(crate) fn toggled(message: &UiMessage, list: Handle<DropdownList>) -> Option<usize> {
    chosen(message, list)?.checked_sub(1)
}

/// Removes an item from a list, or adds it if it is not there.
pub(crate) fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|it| *it == item) {
        Some(at) => _ = list.remove(at),
        None => list.push(item),
    }
}

/// The number that a control reports, unless that is NaN.
pub(crate) fn typed(message: &UiMessage, control: Handle<NumericUpDown<f32>>) -> Option<f32> {
    match message.data_from(control)? {
        NumericUpDownMessage::<f32>::Value(value) if !value.is_nan() => Some(*value),
        _ => None,
    }
}

/// The engine makes a colour's popup as narrow as its swatch, which leaves no room for the picker.
pub(crate) fn widen_color_popup(message: &UiMessage, ui: &UserInterface) {
    const PICKER_WIDTH: f32 = 380.0;
    let Some(WidgetMessage::Width(..PICKER_WIDTH)) = message.data() else { return };
    let popup = ui.try_get_of_type::<Popup>(message.destination());
    if popup.is_ok_and(|it| ui.try_get_of_type::<ColorPicker>(*it.content).is_ok()) {
        ui.send(message.destination(), WidgetMessage::Width(PICKER_WIDTH));
    }
}

/// Text that wraps.
pub(crate) fn note(ctx: &mut BuildContext, name: &str, text: &str) -> Handle<Text> {
    let widget = WidgetBuilder::new().with_name(name).with_margin(Thickness::uniform(3.0));
    TextBuilder::new(widget).with_wrap(WrapMode::Word).with_text(text).build(ctx)
}

pub(crate) fn small_note(ctx: &mut BuildContext, name: &str) -> Handle<Text> {
    let widget = WidgetBuilder::new().with_name(name).with_margin(Thickness::left_right(3.0));
    TextBuilder::new(widget).with_wrap(WrapMode::Word).with_font_size(12.0.into()).build(ctx)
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
    if *ui[image].texture == texture {
        return;
    }
    if texture.is_some() {
        ui.send(image, WidgetMessage::Background(Brush::Solid(Color::WHITE).into()));
    }
    ui.send(image, ImageMessage::Texture(texture));
}

pub(crate) fn set_tooltip(ctx: &mut BuildContext, widget: Handle<UiNode>, tooltip: &str) {
    let tooltip = make_simple_tooltip(ctx, tooltip);
    ctx[widget].set_tooltip(Some(tooltip));
}

/// This and the like send nothing if it is so already. Hundreds of the editor's widgets look at each message.
pub(crate) fn show(
    ui: &UserInterface,
    widget: Handle<impl ObjectOrVariant<UiNode>>,
    is_shown: bool,
) {
    let widget = widget.to_base();
    if ui[widget].visibility() != is_shown {
        ui.send(widget, WidgetMessage::Visibility(is_shown));
    }
}

/// Shows a button as pressed in, or not.
pub(crate) fn highlight(ui: &UserInterface, button: Handle<Button>, is_on: bool) {
    let decorator = *ui[button].decorator;
    if ui.try_get_of_type::<Decorator>(decorator).is_ok_and(|it| *it.is_selected != is_on) {
        // The editor's own is a light grey, on which small text cannot be read.
        ui.send(
            decorator,
            DecoratorMessage::SelectedBrush(Brush::Solid(Color::opaque(52, 96, 58)).into()),
        );
        ui.send(decorator, DecoratorMessage::Select(is_on));
    }
}

pub(crate) fn set_checked(ui: &UserInterface, check_box: Handle<CheckBox>, is_on: bool) {
    if *ui[check_box].checked != Some(is_on) {
        ui.send_sync(check_box, CheckBoxMessage::Check(Some(is_on)));
    }
}

pub(crate) fn set_number(ui: &UserInterface, control: Handle<NumericUpDown<f32>>, value: f32) {
    if *ui[control].value != value {
        ui.send_sync(control, NumericUpDownMessage::Value(value));
    }
}

/// Whether a key has been pressed alone, and not in a text box.
pub(crate) fn is_key(message: &UiMessage, ui: &UserInterface, key: KeyCode) -> bool {
    message.data() == Some(&WidgetMessage::KeyDown(key))
        && !message.handled()
        && ui.keyboard_modifiers().is_none()
        && ui.find_component_up::<TextBox>(message.destination()).is_none()
}

/// A tool's tooltip, with its key.
pub(crate) fn with_key(label: &str, key: KeyCode, tooltip: &str) -> String {
    format!("{label} ({})\n{tooltip}", key.as_ref().trim_start_matches("Key"))
}

pub(crate) fn is_any_click(message: &UiMessage) -> bool {
    matches!(message.data(), Some(ButtonMessage::Click))
}

pub(crate) fn button(ctx: &mut BuildContext, label: &str, tooltip: &str) -> Handle<Button> {
    ButtonBuilder::new(control(label).with_tooltip(make_simple_tooltip(ctx, tooltip)))
        .with_text(label)
        .build(ctx)
}

/// For a row of many.
pub(crate) fn small_button(ctx: &mut BuildContext, label: &str, tooltip: &str) -> Handle<Button> {
    let text = caption(ctx, label, 12.0);
    ctx[text].set_vertical_alignment(VerticalAlignment::Center);
    ButtonBuilder::new(control(label).with_tooltip(make_simple_tooltip(ctx, tooltip)))
        .with_content(text)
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
