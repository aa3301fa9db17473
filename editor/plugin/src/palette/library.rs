//! The catalogue as pictures to click, with a search and groups.

use super::{
    catalogue::{entries, Entry, Group, Pick},
    thumbnails::Thumbnails,
};
use crate::widgets;
use fyrox::{
    asset::manager::ResourceManager,
    core::{math::Rect, pool::Handle},
    graph::SceneGraph,
    gui::{
        button::{Button, ButtonBuilder},
        image::Image,
        message::{MouseButton, UiMessage},
        scroll_viewer::ScrollViewerMessage,
        searchbar::{SearchBar, SearchBarBuilder, SearchBarMessage},
        text::Text,
        text_box::EmptyTextPlaceholder,
        widget::WidgetMessage,
        BuildContext, UiNode, UserInterface,
    },
};

const PICTURE_SIDE: f32 = 68.0;

const GROUPS: [(Group, &str, &str); 7] = [
    (
        Group::Biomes,
        "Biomes",
        "Mixes of species. Your trees and edited species stay, unless you hold Shift.",
    ),
    (Group::Trees, "Trees", "Shift-click a plant to replace the selected species."),
    (Group::Bushes, "Bushes", "Bushes and ferns, which part underfoot."),
    (Group::Props, "Props", "Rocks, logs and stumps."),
    (Group::Grasses, "Grasses", "Grasses, reeds and leaves."),
    (Group::Flowers, "Flowers", "Flowers on cards."),
    (Group::Models, "Models", "The project's own model files."),
];

struct Tile {
    button: Handle<Button>,
    picture: Handle<Image>,
    entry: Entry,
}

pub(super) struct Library {
    pub root: Handle<UiNode>,
    search: Handle<SearchBar>,
    buttons: [(Group, Handle<Button>); 7],
    scroller: Handle<UiNode>,
    pub content: Handle<UiNode>,
    panel: Handle<UiNode>,
    nothing: Handle<Text>,
    tiles: Vec<Tile>,
    /// In lower case.
    query: String,
    /// With none it shows all, but for the project's models, whose pictures need them loaded.
    group: Option<Group>,
}

impl Tile {
    fn new(ctx: &mut BuildContext, entry: Entry) -> Self {
        let picture = widgets::picture(ctx, PICTURE_SIDE);
        let is_long = entry.name.chars().count() > 12;
        let (first, rest) =
            entry.name.split_once(' ').filter(|_| is_long).unwrap_or((&entry.name, ""));
        let [first, rest] = [first, rest].map(|it| widgets::caption(ctx, it, 11.0).to_base());
        let content = widgets::column(ctx, vec![picture.to_base(), first, rest]);
        let kind = if entry.group == Group::Biomes { "Biome" } else { "Plant" };
        let widget = widgets::control(&format!("{kind} {}", entry.name));
        let widget = widget.with_width(PICTURE_SIDE + 5.0).with_height(PICTURE_SIDE + 33.0);
        let button = ButtonBuilder::new(widget).with_content(content).build(ctx);
        widgets::set_tooltip(ctx, button.to_base(), &entry.tooltip);
        Self { button, picture, entry }
    }
}

impl Library {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let search = SearchBarBuilder::new(widgets::control("Search"));
        let search = search
            .with_empty_text_placeholder(EmptyTextPlaceholder::Text("Search the library"))
            .build(ctx);
        let buttons =
            GROUPS.map(|(group, label, tip)| (group, widgets::small_button(ctx, label, tip)));
        let groups = widgets::side_by_side(ctx, &buttons.map(|it| it.1.to_base()));
        let (panel, nothing) = (
            widgets::tiles(ctx),
            widgets::note(ctx, "Grass Nothing Found", "Nothing here matches."),
        );
        let content = widgets::column(ctx, vec![nothing.to_base(), panel]);
        let scroller = widgets::scrolled(ctx, content);
        let root = widgets::framed(ctx, vec![search.to_base(), groups], &[scroller], Vec::new());
        Self {
            root,
            search,
            buttons,
            scroller,
            content,
            panel,
            nothing,
            tiles: Vec::new(),
            query: String::new(),
            group: None,
        }
    }

    /// Reads the project's files again.
    pub fn refresh(
        &mut self,
        ui: &mut UserInterface,
        resources: &ResourceManager,
        thumbnails: &mut Thumbnails,
    ) {
        let entries = entries(resources);
        let is_same = |(tile, entry): &(&Tile, &Entry)| {
            (&tile.entry.name, &tile.entry.tooltip) == (&entry.name, &entry.tooltip)
        };
        let kept = self.tiles.iter().zip(&entries).take_while(is_same).count();
        self.tiles.drain(kept..).for_each(|it| ui.send(it.button, WidgetMessage::Remove));
        for (at, entry) in entries.into_iter().enumerate() {
            if let Some(tile) = self.tiles.get_mut(at) {
                tile.entry = entry;
                continue;
            }
            let tile = Tile::new(&mut ui.build_ctx(), entry);
            ui.send(tile.button, WidgetMessage::link_with(self.panel));
            self.tiles.push(tile);
        }
        self.filter(ui, resources, thumbnails);
    }

    fn filter(&self, ui: &UserInterface, resources: &ResourceManager, thumbnails: &mut Thumbnails) {
        let mut is_empty = true;
        for Tile { button, picture, entry } in &self.tiles {
            let text = format!("{} {}", entry.name, entry.tooltip).to_lowercase();
            let is_in_group =
                self.group.map_or(entry.group != Group::Models || !self.query.is_empty(), |it| {
                    it == entry.group
                });
            let is_shown =
                is_in_group && self.query.split_whitespace().all(|word| text.contains(word));
            widgets::show(ui, *button, is_shown);
            if is_shown {
                thumbnails.show(ui, *picture, entry.subject(resources));
                is_empty = false;
            }
        }
        widgets::show(ui, self.nothing, is_empty);
        self.buttons.iter().for_each(|(group, button)| {
            widgets::highlight(ui, *button, self.group == Some(*group))
        });
    }

    /// Shows the biomes alone, or stops doing so.
    pub fn offer_biomes(
        &mut self,
        is_on: bool,
        ui: &UserInterface,
        resources: &ResourceManager,
        thumbnails: &mut Thumbnails,
    ) {
        if is_on != (self.group == Some(Group::Biomes)) {
            self.group = is_on.then_some(Group::Biomes);
            self.filter(ui, resources, thumbnails);
            ui.send(self.scroller, ScrollViewerMessage::VerticalScroll(0.0));
        }
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        ui: &UserInterface,
        resources: &ResourceManager,
        thumbnails: &mut Thumbnails,
    ) {
        if let Some(SearchBarMessage::Text(query)) = message.data_from(self.search) {
            self.query = query.trim().to_lowercase();
        } else if let Some((group, _)) =
            self.buttons.iter().find(|it| widgets::is_click(message, it.1))
        {
            self.group = Some(*group).filter(|it| self.group != Some(*it));
        } else {
            return;
        }
        self.filter(ui, resources, thumbnails);
        ui.send(self.scroller, ScrollViewerMessage::VerticalScroll(0.0));
    }

    /// What has been clicked, or dragged to the viewport.
    pub fn picked(
        &self,
        message: &UiMessage,
        ui: &UserInterface,
        viewport: Rect<f32>,
    ) -> Option<Pick> {
        let dragged = match message.data() {
            Some(WidgetMessage::MouseUp { pos, button: MouseButton::Left })
                if viewport.contains(*pos) =>
            {
                ui.find_component_up::<Button>(message.destination()).map(|it| it.0)
            }
            _ => None,
        };
        let is_picked = |it: &&Tile| {
            widgets::is_click(message, it.button) || dragged == Some(it.button.to_base())
        };
        self.tiles.iter().find(is_picked).map(|it| it.entry.pick.clone())
    }
}
