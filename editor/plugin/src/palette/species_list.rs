//! The list of a field's species, and which of them are selected, ticked, hidden or solo.

use super::{
    counts,
    thumbnails::{Subject, Thumbnails},
};
use crate::{
    mix::display_name,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::{Button, ButtonBuilder},
        check_box::{CheckBox, CheckBoxMessage},
        grid::Column,
        image::Image,
        message::UiMessage,
        text::{Text, TextMessage},
        widget::WidgetMessage,
        UiNode, UserInterface, VerticalAlignment,
    },
};
use fyrox_grass::{FieldView, Species, SpeciesId};

const ROW_HEIGHT: f32 = 36.0;

struct Row {
    id: SpeciesId,
    name: String,
    root: Handle<UiNode>,
    tick: Handle<CheckBox>,
    select: Handle<Button>,
    picture: Handle<Image>,
    figures: Handle<Text>,
    hide: Handle<Button>,
    solo: Handle<Button>,
    /// `None` until it has been counted.
    count: Option<u64>,
}

#[derive(Default)]
pub(super) struct SpeciesRows {
    pub root: Handle<UiNode>,
    pub species: Vec<Species>,
    pub selected: Option<SpeciesId>,
    pub ticked: Vec<SpeciesId>,
    hidden: Vec<SpeciesId>,
    solo: Option<SpeciesId>,
    rows: Vec<Row>,
}

fn toggle(list: &mut Vec<SpeciesId>, id: SpeciesId, is_on: bool) {
    list.retain(|listed| *listed != id);
    list.extend(is_on.then_some(id));
}

impl Row {
    fn new(ui: &mut UserInterface, species: &Species) -> Self {
        let (ctx, name) = (&mut ui.build_ctx(), display_name(species).to_string());
        let tick = widgets::check_box(ctx, &format!("Tick {name}"), false);
        let tip =
            "The brush paints the ticked species.\nWith none ticked, it paints the whole mix.";
        widgets::set_tooltip(ctx, tick.to_base(), tip);
        let picture = widgets::picture(ctx, ROW_HEIGHT - 4.0);
        let (label, figures) = (widgets::label(ctx, &name), widgets::faint_label(ctx, ""));
        let lines = widgets::column(ctx, vec![label.to_base(), figures.to_base()]);
        let content =
            widgets::row(ctx, &[(picture.to_base(), Column::auto()), (lines, Column::stretch())]);
        let select = widgets::control(&format!("Species {name}")).with_height(ROW_HEIGHT);
        let select = ButtonBuilder::new(select).with_content(content).build(ctx);
        let mut switch = |label: &str, tooltip| {
            let button = widgets::button(ctx, label, tooltip);
            ctx[button].set_name(format!("Grass {label} {name}")).set_height(ROW_HEIGHT);
            button
        };
        let hide = switch("Hide", "Hides it in the editor while the field is selected.");
        let solo = switch("Solo", "Shows it alone in the editor while the field is selected.");
        ctx[tick].set_vertical_alignment(VerticalAlignment::Center);
        let cells = [
            (tick.to_base(), Column::strict(24.0)),
            (select.to_base(), Column::stretch()),
            (hide.to_base(), Column::strict(42.0)),
            (solo.to_base(), Column::strict(42.0)),
        ];
        let root = widgets::row(ctx, &cells);
        Self {
            id: species.id(),
            name,
            root,
            tick,
            select,
            picture,
            figures,
            hide,
            solo,
            count: None,
        }
    }
}

impl SpeciesRows {
    pub fn new(root: Handle<UiNode>) -> Self {
        Self { root, ..Default::default() }
    }

    /// Another field has been chosen.
    pub fn forget_choices(&mut self) {
        (self.selected, self.solo, self.ticked, self.hidden) = Default::default();
    }

    pub fn selected_species(&self) -> Option<&Species> {
        self.species.iter().rfind(|species| Some(species.id()) == self.selected)
    }

    /// The species that are not drawn.
    pub fn unseen(&self) -> Vec<SpeciesId> {
        let is_unseen =
            |id: &SpeciesId| self.solo.map_or(self.hidden.contains(id), |solo| solo != *id);
        self.rows.iter().map(|row| row.id).filter(is_unseen).collect()
    }

    pub fn refresh(
        &mut self,
        ui: &mut UserInterface,
        species: Vec<Species>,
        thumbnails: &mut Thumbnails,
    ) {
        let listed = self.rows.iter().map(|row| (row.id, row.name.as_str()));
        if !listed.eq(species.iter().map(|it| (it.id(), display_name(it)))) {
            self.rows.iter().for_each(|row| ui.send(row.root, WidgetMessage::Remove));
            self.rows = species.iter().map(|species| Row::new(ui, species)).collect();
            self.rows.iter().for_each(|row| ui.send(row.root, WidgetMessage::link_with(self.root)));
        }
        for (row, species) in self.rows.iter_mut().zip(&species) {
            thumbnails.show(ui, row.picture, Subject::plant(species));
            row.count = None;
        }
        let exists = |id: &SpeciesId| species.iter().any(|it| it.id() == *id);
        self.ticked.retain(exists);
        self.solo = self.solo.filter(exists);
        self.selected = self.selected.filter(exists).or(species.first().map(Species::id));
        self.species = species;
        self.show_choices(ui);
    }

    pub fn is_counting(&self) -> bool {
        self.rows.iter().any(|row| row.count.is_none())
    }

    /// Counts one more species, which takes some milliseconds. Returns the total once it is known.
    pub fn count_next(&mut self, ui: &UserInterface, field: Option<&FieldView>) -> Option<u64> {
        let (row, species) =
            self.rows.iter_mut().zip(&self.species).find(|(row, _)| row.count.is_none())?;
        let count = *row.count.insert(field.map_or(0, |field| field.blade_count_of(row.id)));
        let plants = counts::plants(count, std::slice::from_ref(species));
        let text = format!("{plants}, {}", counts::density((*species.density).into()));
        ui.send(row.figures, TextMessage::Text(text));
        self.rows.iter().map(|row| row.count).sum()
    }

    /// Returns whether a choice has changed.
    pub fn handle(&mut self, message: &UiMessage, ui: &UserInterface) -> bool {
        let is_target = |row: &&Row| {
            let buttons = [row.select, row.hide, row.solo];
            buttons.iter().any(|it| is_click(message, *it))
                || widgets::checked(message, row.tick).is_some()
        };
        let Some(row) = self.rows.iter().find(is_target) else { return false };
        if let Some(is_ticked) = widgets::checked(message, row.tick) {
            toggle(&mut self.ticked, row.id, is_ticked);
        } else if is_click(message, row.hide) {
            let is_hidden = self.hidden.contains(&row.id);
            toggle(&mut self.hidden, row.id, !is_hidden);
        } else if is_click(message, row.solo) {
            self.solo = Some(row.id).filter(|id| self.solo != Some(*id));
        } else {
            self.selected = Some(row.id);
        }
        self.show_choices(ui);
        true
    }

    pub fn show_choices(&self, ui: &UserInterface) {
        for row in &self.rows {
            ui.send_sync(row.tick, CheckBoxMessage::Check(Some(self.ticked.contains(&row.id))));
            widgets::highlight(ui, row.select, self.selected == Some(row.id));
            widgets::highlight(ui, row.hide, self.hidden.contains(&row.id));
            widgets::highlight(ui, row.solo, self.solo == Some(row.id));
        }
    }
}
