//! The Grass palette: a dockable window with the brush, the chosen field's species, a library of
//! biomes and plants, and what applies to the whole field.

mod all_settings;
mod biomes;
mod brush_rows;
mod catalogue;
mod counts;
mod dock;
mod dropping;
mod exchange;
mod files;
mod ground;
mod job;
mod library;
mod main_settings;
mod plant_nodes;
mod plant_rows;
mod road;
mod shape_rows;
mod shape_tab;
mod species_list;
mod species_tab;
mod status;
mod thumbnail_scene;
mod thumbnails;
mod tips;

use crate::{
    brush::{self, Painter, PlantTool},
    create,
    mix::{Choice, Outcome},
    selection,
    target::Target,
    widgets,
};
use biomes::BiomeRows;
use brush_rows::BrushRows;
use catalogue::Pick;
use dock::Dock;
use dropping::{Dropped, Dropping};
use exchange::ExchangeRows;
use files::FieldRows;
use fyrox::{
    core::{color::Color, log::Log, pool::Handle},
    graph::SceneGraph,
    gui::{
        border::BorderBuilder,
        brush::Brush as Fill,
        button::Button,
        message::UiMessage,
        text::{Text, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        UiNode, UserInterface,
    },
    scene::node::Node,
};
use fyrox_grass::{BiomeId, Foliage2d, GrassArea, GrassScene};
use fyroxed_base::Editor;
use ground::GroundRows;
use library::Library;
use plant_rows::PlantRows;
use road::RoadRows;
use shape_tab::ShapeTab;
use species_tab::SpeciesTab;
use status::Status;
use thumbnails::Thumbnails;

const WARNING_COLOR: Color = Color::opaque(255, 176, 64);

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Species,
    Settings,
    Shape,
    Library,
    Biome,
    Field,
}

const TABS: [(Tab, &str, &str); 6] = [
    (Tab::Species, "Species", "The field's species, and their main settings."),
    (Tab::Settings, "Settings", "Every setting of the selected species."),
    (Tab::Shape, "Shape", "Shapes the selected species' tree, bush or fern."),
    (Tab::Library, "Library", "Biomes and plants: the built-in ones and the project's."),
    (Tab::Biome, "Biome", "Where the chosen biome grows, and how biomes blend."),
    (Tab::Field, "Ground", "Where the field grows, and its presets, images and tables of plants."),
];

pub(crate) struct Palette {
    dock: Dock,
    content: Handle<UiNode>,
    brush_rows: BrushRows,
    plant_rows: PlantRows,
    species: SpeciesTab,
    shape: ShapeTab,
    library: Library,
    ground: GroundRows,
    field_rows: FieldRows,
    dropping: Dropping,
    thumbnails: Thumbnails,
    tab_bar: Handle<UiNode>,
    tabs: [(Tab, Handle<Button>, Handle<UiNode>); 6],
    biomes: BiomeRows,
    exchange: ExchangeRows,
    /// The one that the artist chose. With no field there is only the library.
    tab: Tab,
    shown_tab: Option<Tab>,
    invitation: Handle<Text>,
    figures: Handle<Text>,
    warnings: Handle<Text>,
    status: Status,
    road: RoadRows,
    target: Option<Target>,
    /// The nodes that were selected last, before any asset.
    selected: Vec<Handle<Node>>,
    /// Whether an asset was dropped in this update. The button under it then reports a click.
    has_drop: bool,
    is_busy: bool,
}

impl Palette {
    pub fn new(editor: &mut Editor) -> Self {
        let ctx = &mut editor.engine.user_interfaces.first_mut().build_ctx();
        let (mut ground, field_rows) = (GroundRows::default(), FieldRows::new(ctx));
        let (brush_rows, species, library) =
            (BrushRows::new(ctx, &field_rows.fills), SpeciesTab::new(ctx), Library::new(ctx));
        let (biomes, exchange, shape) =
            (BiomeRows::new(ctx), ExchangeRows::new(ctx), ShapeTab::new(ctx));
        let field_page = [ground.build(ctx), vec![field_rows.root, exchange.root]].concat();
        let field_page = widgets::column(ctx, field_page);
        let pages = [
            species.root,
            species.all_settings.root,
            shape.root,
            library.root,
            biomes.page,
            widgets::scrolled(ctx, field_page),
        ];
        let tabs = [0, 1, 2, 3, 4, 5].map(|at| {
            let ((tab, label, tooltip), page) = (TABS[at], pages[at]);
            ctx[page].set_visibility(false);
            let button = widgets::button(ctx, label, tooltip);
            ctx[button].set_name(format!("Grass {label} Tab"));
            (tab, button, page)
        });
        let tab_bar = widgets::side_by_side(ctx, &tabs.map(|(_, button, _)| button.to_base()));
        let text = "Select a terrain or a mesh, then click a biome or a plant.";
        let invitation = widgets::note(ctx, "Grass Invitation", text);
        let [figures, warnings] =
            ["Grass Figures", "Grass Warnings"].map(|name| widgets::small_note(ctx, name));
        ctx[warnings].foreground.set_value_and_mark_modified(Fill::Solid(WARNING_COLOR).into());

        let (plant_rows, road, status) =
            (PlantRows::new(ctx), RoadRows::new(ctx), Status::new(ctx));
        let head = vec![
            invitation.to_base(),
            road.root,
            brush_rows.root,
            plant_rows.root,
            biomes.head,
            tab_bar,
        ];
        let foot = vec![warnings.to_base(), figures.to_base(), status.text.to_base()];
        let content = widgets::framed(ctx, head, &pages, foot);
        // A drop lands only on what is drawn, so a clear border fills the gaps between the rows.
        let clear = || Fill::Solid(Color::TRANSPARENT).into();
        let border = WidgetBuilder::new().with_name("Grass Palette").with_allow_drop(true);
        let border = border.with_background(clear()).with_foreground(clear()).with_child(content);
        let content = BorderBuilder::new(border).build(ctx).to_base();
        let mut palette = Self {
            dock: Dock::new(editor, content),
            content,
            brush_rows,
            plant_rows,
            species,
            shape,
            library,
            ground,
            field_rows,
            dropping: Dropping::default(),
            thumbnails: Thumbnails::default(),
            tab_bar,
            tabs,
            biomes,
            exchange,
            tab: Tab::Species,
            shown_tab: None,
            invitation,
            figures,
            warnings,
            status,
            road,
            selected: Vec::new(),
            has_drop: false,
            target: None,
            is_busy: true,
        };
        palette.refresh(editor);
        palette
    }

    /// Whether it has pictures to draw or plants to count.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Turns to another field or strip, or to none.
    pub fn choose(&mut self, editor: &mut Editor, target: Option<Target>) {
        (self.target, self.tab) = (target, Tab::Species);
        self.species.forget_choices(editor);
        (self.biomes.chosen, self.biomes.is_adding) = (BiomeId::BASE, false);
        if target.is_some() {
            self.dock.show();
        }
    }

    /// Returns whether another area is selected, or none.
    pub fn follow_selection(&mut self, editor: &Editor) -> bool {
        if !selection::is_asset_selected(editor) {
            selection::selected_nodes(editor).clone_into(&mut self.selected);
        }
        let is_area = |node: &Handle<Node>| {
            selection::graph(editor)
                .and_then(|it| it.try_get_node(*node).ok())
                .is_some_and(|it| it.has_script::<GrassArea>())
        };
        let area = self.selected.first().copied().filter(|it| self.target.is_none() && is_area(it));
        let is_new = std::mem::replace(&mut self.road.area, area) != area;
        if is_new {
            self.library.offer_biomes(
                false,
                editor.engine.user_interfaces.first(),
                &editor.engine.resource_manager,
                &mut self.thumbnails,
            );
        }
        is_new
    }

    /// Shows the chosen target as it is now.
    pub fn refresh(&mut self, editor: &mut Editor) {
        let field = self.target.and_then(Target::field);
        self.biomes.refresh(editor, field);
        self.species.refresh(editor, field, self.biomes.chosen, &mut self.thumbnails);
        self.ground.refresh(editor, field);
        self.road.refresh(editor);
        let (ui, grass) = (
            editor.engine.user_interfaces.first(),
            selection::graph(editor).and_then(GrassScene::find),
        );
        let (mut summary, mut warnings) = (String::new(), None);
        match self.target.zip(grass) {
            Some((Target::Field(id), grass)) => {
                warnings = grass.field(id).map(|it| it.warnings().join("\n"))
            }
            Some((Target::Strip(node), grass)) => {
                let (strip, mut plants) = (grass.foliage(node), 0);
                // A top-down area may have billions.
                let script = selection::graph(editor)
                    .and_then(|it| it.try_get_node(node).ok()?.try_get_script::<Foliage2d>());
                if script.is_some_and(|it| {
                    *it.top_down.density == 0.0
                        || *it.top_down.density * *it.span * *it.reach < 50_000.0
                }) {
                    strip.iter().for_each(|strip| strip.for_each_plant(|_| plants += 1));
                    summary = format!("{} in all", counts::plants(plants, &[]));
                }
                warnings = strip.map(|strip| strip.warnings().join("\n"));
            }
            None => (),
        }
        if !self.species.is_counting() {
            ui.send(self.figures, TextMessage::Text(summary));
        }
        self.show_warning(ui, warnings.unwrap_or_default());
        widgets::show(ui, self.invitation, self.target.is_none() && self.road.area.is_none());
        widgets::show(ui, self.tab_bar, field.is_some());
        widgets::show(
            ui,
            self.plant_rows.root,
            self.species
                .list
                .species
                .iter()
                .chain(&self.species.list.others)
                .any(|it| it.is_model()),
        );
        for row in [self.brush_rows.root, self.figures.to_base(), self.status.text.to_base()] {
            widgets::show(ui, row, self.target.is_some());
        }
    }

    pub fn update(&mut self, editor: &mut Editor, painter: &mut Painter) {
        self.dock.update(editor);
        if self.biomes.chosen != self.species.biome {
            self.refresh(editor);
        }
        self.show_tab(editor);
        self.has_drop = false;
        let is_due = self
            .status
            .update(editor, self.target.and_then(Target::field).zip(self.species.list.active()));
        if let Some(grass) = selection::graph(editor).filter(|_| is_due).and_then(GrassScene::find)
        {
            self.species.show_costs(editor.engine.user_interfaces.first(), grass);
        }
        if let Err(error) = self.field_rows.update(editor) {
            self.report(editor, error.to_string());
        }
        let shaped = self.species.list.active().filter(|_| self.shown_tab == Some(Tab::Shape));
        if let Err(error) = self.shape.update(editor, shaped) {
            self.report(editor, error.to_string());
        }
        let dropped = self.dropping.update(editor);
        let taken = dropped.and_then(|it| it.map_or(Ok(()), |it| self.take(editor, it, painter)));
        if let Err(error) = taken {
            self.report(editor, error.to_string());
        }
        painter.species.clone_from(&self.species.list.ticked);
        let ui = editor.engine.user_interfaces.first();
        let is_active = brush::is_painting_mode(editor);
        self.biomes.show(ui, painter, is_active);
        widgets::fit_to_scroller(ui, self.library.content);
        let uses_brush = !is_active || painter.planter.tool.is_none_or(|it| it == PlantTool::Spray);
        widgets::show(ui, self.brush_rows.settings, uses_brush);
        self.brush_rows.show(
            ui,
            painter,
            is_active && painter.planter.tool.is_none() && painter.biome.is_none(),
        );
        painter.planter.species = self.species.list.selected.last().copied();
        painter.planter.ticked.clone_from(&self.species.list.ticked);
        painter.planter.unseen = self.species.list.unseen();
        self.plant_rows.show(editor, &painter.planter, is_active);
        painter.error.take().into_iter().for_each(|error| self.report(editor, error));
        if let Some(hint) = painter.hint.clone() {
            self.show_warning(ui, hint);
        }
        if let Some(summary) = self.species.update(editor) {
            editor.engine.user_interfaces.first().send(self.figures, TextMessage::Text(summary));
        }
        let is_shown = self.dock.is_shown(editor.engine.user_interfaces.first());
        self.is_busy = is_shown && self.thumbnails.update(&mut editor.engine)
            || self.species.is_counting()
            || self.shape.is_busy()
            || self.field_rows.is_working()
            || self.dropping.is_working();
    }

    pub fn handle(&mut self, message: &mut UiMessage, editor: &mut Editor, painter: &mut Painter) {
        self.has_drop |= matches!(message.data(), Some(WidgetMessage::Drop(_)));
        if self.has_drop && widgets::is_any_click(message) {
            return;
        }
        self.dock.handle(message);
        self.field_rows.handle_cancel(message, editor);
        let ui = editor.engine.user_interfaces.first();
        self.library.handle(message, ui, &editor.engine.resource_manager, &mut self.thumbnails);
        let plant_tool = self.plant_rows.chosen_tool(message, ui);
        if self.brush_rows.handle(message, ui, painter) || plant_tool.is_some() {
            (painter.planter.tool, painter.biome) = (plant_tool, None);
            brush::start_painting(editor);
        }
        let chosen = self.tabs.iter().find(|(_, button, _)| widgets::is_click(message, *button));
        self.tab = chosen.map_or(self.tab, |(tab, ..)| *tab);
        let adds_biome = widgets::is_click(message, self.biomes.add);
        if adds_biome || widgets::is_click(message, self.species.add) {
            self.tab = Tab::Library;
            self.biomes.is_adding = adds_biome;
            self.library.offer_biomes(
                adds_biome,
                editor.engine.user_interfaces.first(),
                &editor.engine.resource_manager,
                &mut self.thumbnails,
            );
        }
        self.biomes.is_adding &= self.tab == Tab::Library;
        if let Err(error) = self.edit(message, editor, painter) {
            self.report(editor, error.to_string());
        }
    }

    fn edit(
        &mut self,
        message: &mut UiMessage,
        editor: &mut Editor,
        painter: &mut Painter,
    ) -> Outcome {
        if widgets::is_any_click(message) {
            // An undo step must not start in the middle of a stroke.
            painter.record_strokes(editor, true);
            painter.hint = None;
        }
        self.brush_rows.tips.handle(message, editor, painter)?;
        let field = self.target.and_then(Target::field);
        self.dropping.handle(message, self.content, editor)?;
        let ui = editor.engine.user_interfaces.first();
        match self.library.picked(message, ui, editor.scene_viewer.frame_bounds(ui)) {
            Some(Pick::Ready(choice)) => {
                return self.take(editor, (vec![choice], Vec::new()), painter)
            }
            Some(Pick::File(path)) => return self.dropping.load(editor, vec![path]),
            None => self.road.handle(message, editor)?,
        }
        let Some(target) = self.target else { return Ok(()) };
        self.plant_rows.handle(message, editor, &mut painter.planter)?;
        self.field_rows.handle(
            message,
            editor,
            target,
            &self.species.list.ticked,
            painter.brush.tool,
        )?;
        let Some(field) = field else { return Ok(()) };
        self.ground.handle(message, editor, field)?;
        self.shape.handle(message, editor, field)?;
        self.biomes.handle(message, editor, field, painter)?;
        if let Some(job) = self.exchange.handle(message, editor, field, &painter.planter)? {
            self.field_rows.job = Some(job);
        }
        if widgets::is_click(message, self.plant_rows.to_nodes) {
            self.field_rows.job = plant_nodes::plants_to_nodes(editor, field, &painter.planter)?;
            painter.planter.picked.ids.clear();
        }
        self.species.handle(message, editor)
    }

    /// Grows what was picked or dropped, in a new field if none is chosen.
    fn take(
        &mut self,
        editor: &mut Editor,
        (choices, mut notes): Dropped,
        painter: &mut Painter,
    ) -> Outcome {
        notes.iter().for_each(Log::warn);
        painter.record_strokes(editor, true);
        if let Some(choice) = Choice::of_several(choices) {
            // With Ctrl the library stays open, for the next plant.
            let stays = matches!(choice, Choice::Plant(_))
                && editor.engine.user_interfaces.first().keyboard_modifiers().control;
            self.tab = if stays { self.tab } else { Tab::Species };
            // In a field with layers a biome becomes one more, unless Shift makes it the base.
            let is_layer = std::mem::take(&mut self.biomes.is_adding)
                || matches!(choice, Choice::Mix(..) | Choice::BiomeFile(_))
                    && self.biomes.has_layers()
                    && !editor.engine.user_interfaces.first().keyboard_modifiers().shift;
            match (self.target.and_then(Target::field), choice) {
                (Some(field), choice) if is_layer => {
                    self.biomes.take(editor, field, choice, painter)?;
                    self.tab = Tab::Biome;
                }
                (Some(_), choice) => notes.extend(self.species.take(editor, choice)?),
                (None, Choice::Plant(plant)) if self.road.area.is_some() => {
                    self.road.take(editor, &plant)?
                }
                (None, biome) if self.road.area.is_some() => self.road.take_biome(editor, biome)?,
                (None, choice) => create::create_field_of(editor, choice, &self.selected)?,
            }
        }
        painter.hint = Some(notes.join("\n")).filter(|it| !it.is_empty());
        Ok(())
    }

    fn show_tab(&mut self, editor: &mut Editor) {
        let wanted = match self.target {
            Some(Target::Field(_)) => Some(self.tab),
            Some(Target::Strip(_)) => None,
            None => Some(Tab::Library),
        };
        let ui = editor.engine.user_interfaces.first_mut();
        let wanted = wanted.filter(|_| self.dock.is_shown(ui));
        if std::mem::replace(&mut self.shown_tab, wanted) == wanted {
            return;
        }
        for (tab, button, page) in self.tabs {
            widgets::highlight(ui, button, Some(tab) == wanted);
            widgets::show(ui, page, Some(tab) == wanted);
        }
        if wanted == Some(Tab::Library) {
            self.library.refresh(ui, &editor.engine.resource_manager, &mut self.thumbnails);
        }
        self.species.set_shows_all(editor, wanted == Some(Tab::Settings));
    }

    fn report(&self, editor: &Editor, error: String) {
        Log::warn(&error);
        self.show_warning(editor.engine.user_interfaces.first(), error);
    }

    fn show_warning(&self, ui: &UserInterface, text: String) {
        if ui[self.warnings].text() != text || ui[self.warnings].visibility() == text.is_empty() {
            widgets::show(ui, self.warnings, !text.is_empty());
            ui.send(self.warnings, TextMessage::Text(text));
        }
    }
}
