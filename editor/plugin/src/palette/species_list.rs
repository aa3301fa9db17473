//! A field's species as tiles, and which of them are selected, ticked, hidden or solo.

use super::{
    counts,
    thumbnails::{Subject, Thumbnails},
};
use crate::{
    layers::display_name,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{
        button::{Button, ButtonBuilder},
        check_box::CheckBox,
        grid::{Column, GridBuilder, Row},
        image::Image,
        message::{MouseButton, UiMessage},
        text::Text,
        widget::{WidgetBuilder, WidgetMessage},
        Thickness, UiNode, UserInterface, VerticalAlignment,
    },
};
use fyrox_grass::{editing::PlantCount, FieldView, GrassScene, Species, SpeciesId};
use std::time::{Duration, Instant};

/// In pixels. Five tiles fit beside the settings on a screen 1,920 wide, and two on one of 1,366.
const PICTURE_SIDE: f32 = 48.0;
const TILE: [f32; 2] = [50.0, 90.0];

const HIDDEN_OPACITY: f32 = 0.35;

/// What counting takes of each update, or of a slow one this share.
const COUNT_BUDGET: Duration = Duration::from_millis(2);
const COUNT_SHARE: f32 = 0.1;

struct Tile {
    id: SpeciesId,
    name: String,
    root: Handle<UiNode>,
    tick: Handle<CheckBox>,
    select: Handle<Button>,
    picture: Handle<Image>,
    cost: Handle<Text>,
    /// `None` until it has been counted.
    count: Option<u64>,
}

#[derive(Default)]
pub(super) struct SpeciesTiles {
    pub root: Handle<UiNode>,
    pub species: Vec<Species>,
    /// The last is the one whose settings show.
    pub selected: Vec<SpeciesId>,
    pub ticked: Vec<SpeciesId>,
    hidden: Vec<SpeciesId>,
    solo: Vec<SpeciesId>,
    tiles: Vec<Tile>,
    /// That of the first tile which has none.
    counting: PlantCount,
    counted_at: Option<Instant>,
    /// The species of the field's other biomes.
    pub others: Vec<Species>,
}

fn set_listed(list: &mut Vec<SpeciesId>, id: SpeciesId, is_on: bool) {
    list.retain(|listed| *listed != id);
    list.extend(is_on.then_some(id));
}

impl Tile {
    fn new(ui: &mut UserInterface, species: &Species) -> Self {
        let (ctx, name) = (&mut ui.build_ctx(), display_name(species).to_string());
        let tick = widgets::check_box(ctx, &format!("Tick {name}"), false);
        let tip =
            "The brush paints the ticked species.\nWith none ticked, it paints the whole mix.";
        widgets::set_tooltip(ctx, tick.to_base(), tip);
        ctx[tick]
            .set_vertical_alignment(VerticalAlignment::Top)
            .set_height(16.0)
            .set_margin(Thickness::uniform(2.0));
        let picture = widgets::picture(ctx, PICTURE_SIDE);
        let (first, rest) = name.split_once(' ').unwrap_or((&name, ""));
        let [first, rest, cost] = [first, rest, ""].map(|it| widgets::caption(ctx, it, 10.0));
        let content = widgets::column(
            ctx,
            vec![picture.to_base(), first.to_base(), rest.to_base(), cost.to_base()],
        );
        let select =
            widgets::control(&format!("Species {name}")).with_width(TILE[0]).with_height(TILE[1]);
        let select = ButtonBuilder::new(select).with_content(content).build(ctx);
        let tip = format!("{name}, with its triangles in this view.\nCtrl-click or Shift-click to select several, and drag to reorder.");
        widgets::set_tooltip(ctx, select.to_base(), &tip);
        let root = GridBuilder::new(WidgetBuilder::new().with_child(select).with_child(tick));
        let root = root.add_row(Row::auto()).add_column(Column::auto()).build(ctx).to_base();
        Self { id: species.id(), name, root, tick, select, picture, cost, count: None }
    }
}

impl SpeciesTiles {
    pub fn new(root: Handle<UiNode>) -> Self {
        Self { root, ..Default::default() }
    }

    /// Another field has been chosen.
    pub fn forget_choices(&mut self) {
        (self.selected, self.solo, self.ticked, self.hidden) = Default::default();
    }

    /// The one whose settings show.
    pub fn active(&self) -> Option<&Species> {
        self.species.iter().rfind(|species| Some(&species.id()) == self.selected.last())
    }

    /// In the order of the list.
    pub fn selected_species(&self) -> Vec<Species> {
        let is_last = |(at, it): &(usize, &Species)| {
            self.species[at + 1..].iter().all(|other| other.id() != it.id())
        };
        let selected =
            self.species.iter().enumerate().filter(|it| self.selected.contains(&it.1.id()));
        selected.filter(is_last).map(|it| it.1.clone()).collect()
    }

    /// The species that are not drawn.
    pub fn unseen(&self) -> Vec<SpeciesId> {
        let is_unseen = |id: &SpeciesId| {
            if self.solo.is_empty() {
                self.hidden.contains(id)
            } else {
                !self.solo.contains(id)
            }
        };
        self.tiles
            .iter()
            .map(|it| it.id)
            .chain(self.others.iter().map(Species::id))
            .filter(is_unseen)
            .collect()
    }

    /// Hides the selected species, or shows them again.
    pub fn toggle_hidden(&mut self) {
        let hides = !self.is_hidden();
        self.selected.iter().for_each(|id| set_listed(&mut self.hidden, *id, hides));
    }

    pub fn toggle_solo(&mut self) {
        self.solo = if self.solo == self.selected { Vec::new() } else { self.selected.clone() };
    }

    pub fn is_hidden(&self) -> bool {
        self.selected.last().is_some_and(|it| self.hidden.contains(it))
    }

    pub fn has_solo(&self) -> bool {
        !self.solo.is_empty()
    }

    pub fn refresh(
        &mut self,
        ui: &mut UserInterface,
        species: Vec<Species>,
        thumbnails: &mut Thumbnails,
    ) {
        let is_same =
            |(tile, it): &(&Tile, &Species)| tile.id == it.id() && tile.name == display_name(it);
        let kept = self.tiles.iter().zip(&species).take_while(is_same).count();
        self.tiles.drain(kept..).for_each(|it| ui.send(it.root, WidgetMessage::Remove));
        for species in &species[kept..] {
            let tile = Tile::new(ui, species);
            ui.send(tile.root, WidgetMessage::link_with(self.root));
            self.tiles.push(tile);
        }
        for (tile, species) in self.tiles.iter_mut().zip(&species) {
            thumbnails.show(ui, tile.picture, Subject::plant(species));
            tile.count = None;
        }
        for list in [&mut self.ticked, &mut self.solo, &mut self.selected] {
            list.retain(|id| species.iter().any(|it| it.id() == *id));
        }
        if self.selected.is_empty() {
            self.selected.extend(species.first().map(Species::id));
        }
        (self.species, self.counting) = (species, PlantCount::default());
        self.show_choices(ui);
    }

    /// The tile of the one whose settings show.
    pub fn active_tile(&self) -> Option<Handle<UiNode>> {
        self.tiles.iter().rfind(|it| Some(&it.id) == self.selected.last()).map(|it| it.root)
    }

    pub fn is_counting(&self) -> bool {
        self.tiles.iter().any(|it| it.count.is_none())
    }

    /// Goes on counting. Returns the total when it has just become known.
    pub fn count_some(&mut self, field: Option<&FieldView>) -> Option<u64> {
        let (start, earlier) = (Instant::now(), self.counted_at.take());
        self.counted_at = Some(self.is_counting().then_some(start)?);
        let budget =
            earlier.map_or(COUNT_BUDGET, |it| (start - it).mul_f32(COUNT_SHARE).max(COUNT_BUDGET));
        for tile in self.tiles.iter_mut().filter(|it| it.count.is_none()) {
            let time = budget.saturating_sub(start.elapsed());
            tile.count =
                Some(field.map_or(Some(0), |it| it.count_some(tile.id, &mut self.counting, time))?);
            self.counting = PlantCount::default();
        }
        self.tiles.iter().map(|it| it.count).sum()
    }

    /// Shows each one's cost. Returns a line about the one whose settings show.
    pub fn show_costs(&self, ui: &UserInterface, grass: &GrassScene) -> Option<String> {
        for tile in &self.tiles {
            widgets::set_text(ui, tile.cost, counts::brief(grass.cost_of(tile.id).triangles));
        }
        let species = self.active()?;
        let count = self.tiles.iter().rfind(|it| it.id == species.id())?.count?;
        Some(format!(
            "{}, {} draws",
            counts::plants(count, std::slice::from_ref(species)),
            grass.cost_of(species.id()).draw_calls
        ))
    }

    /// The species that have been dragged, and the one that they were let go on. A button keeps the mouse while
    /// it is held, so the engine's drag and drop would not see that.
    pub fn dragged(
        &self,
        message: &UiMessage,
        ui: &UserInterface,
    ) -> Option<(Vec<SpeciesId>, SpeciesId)> {
        let Some(WidgetMessage::MouseUp { pos, button: MouseButton::Left }) = message.data() else {
            return None;
        };
        let (held, _) = ui.find_component_up::<Button>(message.destination())?;
        let from = self.tiles.iter().find(|it| it.select.to_base() == held)?.id;
        let moved = if self.selected.contains(&from) { self.selected.clone() } else { vec![from] };
        let onto = self.tiles.iter().find(|it| ui[it.root].screen_bounds().contains(*pos))?.id;
        (!moved.contains(&onto)).then_some((moved, onto))
    }

    /// Returns whether the selection has changed.
    pub fn handle(&mut self, message: &UiMessage, ui: &UserInterface) -> bool {
        if let Some((id, is_on)) =
            self.tiles.iter().find_map(|it| Some((it.id, widgets::checked(message, it.tick)?)))
        {
            set_listed(&mut self.ticked, id, is_on);
        }
        let Some(at) = self.tiles.iter().position(|it| is_click(message, it.select)) else {
            return false;
        };
        let (id, keys) = (self.tiles[at].id, ui.keyboard_modifiers());
        let anchor = self.tiles.iter().position(|it| Some(&it.id) == self.selected.last());
        if let Some(anchor) = anchor.filter(|_| keys.shift) {
            self.selected =
                self.tiles[anchor.min(at)..=anchor.max(at)].iter().map(|it| it.id).collect();
            set_listed(&mut self.selected, id, true);
        } else if keys.control {
            let is_on = !self.selected.contains(&id) || self.selected.len() == 1;
            set_listed(&mut self.selected, id, is_on);
        } else {
            self.selected = vec![id];
        }
        self.show_choices(ui);
        true
    }

    pub fn show_choices(&self, ui: &UserInterface) {
        let unseen = self.unseen();
        for tile in &self.tiles {
            widgets::set_checked(ui, tile.tick, self.ticked.contains(&tile.id));
            widgets::highlight(ui, tile.select, self.selected.contains(&tile.id));
            let opacity = unseen.contains(&tile.id).then_some(HIDDEN_OPACITY);
            if ui[tile.picture].opacity() != opacity {
                ui.send(tile.picture, WidgetMessage::Opacity(opacity));
            }
        }
    }
}
