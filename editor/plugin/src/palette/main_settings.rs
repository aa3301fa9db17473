//! The few settings of a species that most artists need, each with its unit. Their ranges and tooltips are
//! those that the species declares.

use crate::{layers::display_name, widgets};
use fyrox::{
    core::{color::Color, pool::Handle, reflect::Reflect},
    gui::{
        color::{ColorField, ColorFieldBuilder, ColorFieldMessage},
        dropdown_list::{DropdownList, DropdownListMessage},
        grid::Column,
        message::UiMessage,
        numeric::{NumericUpDown, NumericUpDownBuilder, NumericUpDownMessage},
        text::TextMessage,
        text_box::{TextBox, TextBoxBuilder, TextCommitMode},
        BuildContext, UiNode, UserInterface, VerticalAlignment,
    },
};
use fyrox_grass::{MinMax, PlantHabit, PlantShape, Species};

const LABEL_WIDTH: f32 = 58.0;
const UNIT_WIDTH: f32 = 26.0;

type Part<T> = fn(&mut Species) -> &mut T;

/// An entry of a list, and what choosing it does.
type Entry = (&'static str, fn(&mut Species));

/// A change that the artist has made in a row, as it applies to any species.
type Edit = Box<dyn Fn(&mut Species)>;

/// What the rows show.
#[derive(Clone, PartialEq)]
pub(super) struct Shown {
    pub species: Species,
    /// The names of the field's other model species.
    pub models: Vec<String>,
    pub has_water: bool,
}

enum Value {
    Name,
    Number(Part<f32>),
    Range(Part<MinMax>),
    Color(Part<Color>),
    /// The first entry that changes nothing is shown.
    Choice(&'static [Entry]),
    Names(Part<Vec<String>>),
}

struct Setting {
    label: &'static str,
    path: &'static str,
    unit: &'static str,
    decimals: usize,
    value: Value,
    is_used: fn(&Shown) -> bool,
}

fn is_blade(shown: &Shown) -> bool {
    matches!(*shown.species.shape, PlantShape::Curved | PlantShape::Triangle)
}

fn has_models(shown: &Shown) -> bool {
    let community = &shown.species.community;
    shown.models.len() + community.under.len() + community.avoid.len() > 0
}

const HABITS: Value = Value::Choice(&[
    ("By Height", |it| *it.mesh.habit = PlantHabit::ByHeight),
    ("Bush", |it| *it.mesh.habit = PlantHabit::Bush),
    ("Tree", |it| *it.mesh.habit = PlantHabit::Tree),
    ("Prop", |it| *it.mesh.habit = PlantHabit::Prop),
    ("Blade", |it| *it.mesh.habit = PlantHabit::Blade),
]);

/// A liking that is already that way is kept as it is.
fn like_ridges(species: &mut Species, liking: f32) {
    if *species.habitat.ridge_liking * liking <= 0.0 {
        *species.habitat.ridge_liking = liking;
    }
}

const LANDS: Value = Value::Choice(&[
    ("Anywhere", |it| like_ridges(it, 0.0)),
    ("Low ground", |it| like_ridges(it, -1.0)),
    ("Ridges", |it| like_ridges(it, 1.0)),
]);

#[rustfmt::skip]
fn settings() -> [Setting; 17] {
    use Value::*;
    let row = |label, path, unit, decimals, value, is_used| Setting { label, path, unit, decimals, value, is_used };
    let is_model: fn(&Shown) -> bool = |it| it.species.is_model();
    [
        row("Name", "name", "", 0, Name, |_| true),
        row("Density", "density", "/m²", 4, Number(|it| &mut it.density), |_| true),
        row("Height", "height", "m", 2, Range(|it| &mut it.height), |_| true),
        row("Width", "width", "m", 3, Range(|it| &mut it.width), |it| *it.species.shape != PlantShape::Mesh),
        row("Spacing", "spacing", "m", 2, Number(|it| &mut it.spacing), is_model),
        row("Habit", "mesh.habit", "", 0, HABITS, |it| *it.species.shape == PlantShape::Mesh),
        row("Root", "colors.root", "", 0, Color(|it| &mut it.colors.root), is_blade),
        row("Tip", "colors.tip", "", 0, Color(|it| &mut it.colors.tip), is_blade),
        row("Patch", "colors.patch", "", 0, Color(|it| &mut it.colors.patch), |_| true),
        row("Under", "community.under", "", 0, Names(|it| &mut it.community.under), has_models),
        row("Reach", "community.under_reach", "m", 2, Number(|it| &mut it.community.under_reach), |it| !it.species.community.under.is_empty()),
        row("Avoid", "community.avoid", "", 0, Names(|it| &mut it.community.avoid), has_models),
        row("Land", "habitat.ridge_liking", "", 0, LANDS, |_| true),
        row("Water", "habitat.above_water", "m", 1, Range(|it| &mut it.habitat.above_water), |it| it.has_water),
        row("Slope", "rules.slope", "°", 0, Range(|it| &mut it.rules.slope), |_| true),
        row("Clusters", "community.clustering", "0–1", 2, Number(|it| &mut it.community.clustering), |_| true),
        row("Young", "habitat.young", "0–1", 2, Number(|it| &mut it.habitat.young), is_model),
    ]
}

/// A property's tooltip, and its least, greatest and step.
fn declared(settings: &dyn Reflect, path: &str) -> (String, [f32; 3]) {
    let ((name, rest), mut found) =
        (path.split_once('.').unwrap_or((path, "")), Default::default());
    settings.fields_ref(&mut |fields| {
        let Some(field) = fields.iter().find(|it| it.name == name) else { return };
        let numbers =
            [field.min_value, field.max_value, field.step].map(|it| it.unwrap_or(0.0) as f32);
        found = match rest {
            "" => (field.doc.split_whitespace().collect::<Vec<_>>().join(" "), numbers),
            _ => declared(field.value.field_value_as_reflect(), rest),
        };
    });
    found
}

#[derive(Default)]
struct Controls {
    row: Handle<UiNode>,
    numbers: Vec<Handle<NumericUpDown<f32>>>,
    limits: [f32; 2],
    text: Handle<TextBox>,
    color: Handle<ColorField>,
    list: Handle<DropdownList>,
    /// The names that its list offers, after the first entry.
    offered: Vec<String>,
}

pub(super) struct MainSettings {
    pub root: Handle<UiNode>,
    rows: Vec<(Setting, Controls)>,
    shown: Option<Shown>,
}

impl Setting {
    fn build(&self, ctx: &mut BuildContext) -> Controls {
        let (tooltip, [min, max, step]) = declared(&Species::default(), self.path);
        let (mut own, name) =
            (Controls { limits: [min, max], ..Default::default() }, format!("Main {}", self.label));
        let mut cells =
            vec![(widgets::label(ctx, self.label).to_base(), Column::strict(LABEL_WIDTH))];
        widgets::set_tooltip(ctx, cells[0].0, &tooltip);
        match self.value {
            Value::Name => {
                let text = TextBoxBuilder::new(widgets::control(&name))
                    .with_vertical_text_alignment(VerticalAlignment::Center);
                own.text =
                    text.with_text_commit_mode(TextCommitMode::LostFocusPlusEnter).build(ctx);
                cells.push((own.text.to_base(), Column::stretch()));
            }
            Value::Number(_) | Value::Range(_) => {
                for _ in 0..1 + usize::from(matches!(self.value, Value::Range(_))) {
                    let number = NumericUpDownBuilder::new(widgets::control(&name))
                        .with_min_value(min)
                        .with_max_value(max);
                    own.numbers
                        .push(number.with_step(step).with_precision(self.decimals).build(ctx));
                }
                cells.extend(own.numbers.iter().map(|it| (it.to_base(), Column::stretch())));
                cells.push((
                    widgets::faint_label(ctx, self.unit).to_base(),
                    Column::strict(UNIT_WIDTH),
                ));
            }
            Value::Color(_) => {
                own.color = ColorFieldBuilder::new(widgets::control(&name)).build(ctx);
                cells.push((own.color.to_base(), Column::stretch()));
            }
            Value::Choice(options) => {
                own.list = widgets::dropdown(ctx, &name, options.iter().map(|it| it.0))
            }
            Value::Names(_) => own.list = widgets::dropdown(ctx, &name, [""]),
        }
        if own.list.is_some() {
            cells.push((own.list.to_base(), Column::stretch()));
        }
        own.row = widgets::row(ctx, &cells);
        own
    }

    fn numbers(&self, species: &mut Species) -> Vec<f32> {
        match self.value {
            Value::Number(part) => vec![*part(species)],
            Value::Range(part) => vec![part(species).min, part(species).max],
            _ => Vec::new(),
        }
    }

    fn show(&self, ui: &mut UserInterface, own: &mut Controls, shown: &Shown) {
        let species = &mut shown.species.clone();
        for (control, value) in own.numbers.iter().zip(self.numbers(species)) {
            widgets::set_number(ui, *control, value);
        }
        match self.value {
            Value::Name => ui.send_sync(own.text, TextMessage::Text(display_name(species).into())),
            Value::Color(part) => ui.send_sync(own.color, ColorFieldMessage::Color(*part(species))),
            Value::Choice(options) => {
                let is_current = |(_, apply): &Entry| {
                    let mut copy = species.clone();
                    apply(&mut copy);
                    copy == *species
                };
                ui.send_sync(
                    own.list,
                    DropdownListMessage::Selection(options.iter().position(is_current)),
                );
            }
            Value::Names(part) => {
                let named = part(species);
                let others = shown.models.iter().filter(|it| !named.contains(it));
                let offered: Vec<_> = named.iter().chain(others).cloned().collect();

                widgets::set_toggles(
                    ui,
                    own.list,
                    offered.iter().map(|it| (it.clone(), named.contains(it))).collect(),
                );
                own.offered = offered;
            }
            Value::Number(_) | Value::Range(_) => (),
        }
    }

    fn edit(&self, message: &UiMessage, own: &Controls, species: &Species) -> Option<Edit> {
        let typed = own.numbers.iter().enumerate().find_map(|(end, control)| {
            match message.data_from(*control)? {
                &NumericUpDownMessage::<f32>::Value(typed) => Some((end, typed)),
                _ => None,
            }
        });
        // A box reports the number that it was given too, rounded and within its limits.
        let is_new = |(end, typed): &(usize, f32)| {
            let shown =
                self.numbers(&mut species.clone())[*end].clamp(own.limits[0], own.limits[1]);
            (typed - shown).abs() > 0.51 * 0.1f32.powi(self.decimals as i32)
        };
        Some(match self.value {
            Value::Name => {
                let TextMessage::Text(name) = message.data_from(own.text)? else { return None };
                let name = Some(name.clone()).filter(|it| it != display_name(species))?;
                Box::new(move |it| *it.name = name.clone())
            }
            Value::Number(part) => {
                let (_, typed) = typed.filter(is_new)?;
                Box::new(move |it| *part(it) = typed)
            }
            Value::Range(part) => {
                let (end, typed) = typed.filter(is_new)?;
                Box::new(move |it| {
                    let MinMax { min, max } = *part(it);
                    *part(it) =
                        [MinMax::new(typed, max.max(typed)), MinMax::new(min.min(typed), typed)]
                            [end];
                })
            }
            Value::Color(part) => {
                let &ColorFieldMessage::Color(color) = message.data_from(own.color)?;
                Box::new(move |it| *part(it) = color)
            }
            Value::Choice(options) => Box::new(options.get(widgets::chosen(message, own.list)?)?.1),
            Value::Names(part) => {
                let name =
                    own.offered.get(widgets::chosen(message, own.list)?.checked_sub(1)?)?.clone();
                let adds = !part(&mut species.clone()).contains(&name);
                Box::new(move |it| {
                    let adds = adds && *it.name != name;
                    part(it).retain(|it| *it != name);
                    part(it).extend(adds.then(|| name.clone()));
                })
            }
        })
    }
}

impl MainSettings {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let rows: Vec<_> =
            settings().map(|it| (it.build(ctx), it)).map(|(own, it)| (it, own)).into();
        let root = widgets::column(ctx, rows.iter().map(|it| it.1.row).collect());
        ctx[root].set_name("Grass Main Settings");
        Self { root, rows, shown: None }
    }

    /// Has the next [`show`](Self::show) set every row, as after an edit that was refused.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn show(&mut self, ui: &mut UserInterface, shown: Option<Shown>) {
        widgets::show(ui, self.root, shown.is_some());
        if let Some(shown) = shown.as_ref().filter(|_| shown != self.shown) {
            for (setting, own) in &mut self.rows {
                widgets::show(ui, own.row, (setting.is_used)(shown));
                setting.show(ui, own, shown);
            }
        }
        self.shown = shown;
    }

    /// With the path of the property that it changes.
    pub fn edit(&self, message: &UiMessage) -> Option<(&'static str, Edit)> {
        let species = &self.shown.as_ref()?.species;
        self.rows
            .iter()
            .find_map(|(setting, own)| Some((setting.path, setting.edit(message, own, species)?)))
    }
}
