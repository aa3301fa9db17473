//! The Grass palette: a dockable window with the brush, the chosen field's species, a library of
//! biomes and plants, and what applies to the whole field.

mod brush_rows;
mod counts;
mod dock;
mod dropping;
mod files;
mod ground;
mod job;
mod library;
mod plant_rows;
mod species_list;
mod species_settings;
mod species_tab;
mod thumbnail_scene;
mod thumbnails;
mod timings;
mod tips;

use crate::{
    brush::{self, Painter},
    create,
    mix::{Choice, Outcome},
    selection,
    target::Target,
    widgets,
};
use brush_rows::BrushRows;
use dock::Dock;
use dropping::{Dropped, Dropping};
use files::FieldRows;
use fyrox::{
    core::{color::Color, log::Log, pool::Handle},
    graph::SceneGraph,
    gui::{
        brush::Brush as Fill,
        button::Button,
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        scroll_viewer::ScrollViewerBuilder,
        text::{Text, TextMessage},
        widget::WidgetBuilder,
        UiNode, UserInterface,
    },
};
use fyrox_grass::{Foliage2d, GrassScene};
use fyroxed_base::Editor;
use ground::GroundRows;
use library::Library;
use plant_rows::PlantRows;
use species_tab::SpeciesTab;
use thumbnails::Thumbnails;
use timings::Timings;

const WARNING_COLOR: Color = Color::opaque(255, 176, 64);

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Species,
    Library,
    Field,
}

const TABS: [(Tab, &str, &str); 3] = [
    (Tab::Species, "Species", "The field's species, and their settings."),
    (Tab::Library, "Library", "Biomes and plants: the built-in ones and the project's."),
    (Tab::Field, "Ground", "Where the field grows, and its presets and images."),
];

pub(crate) struct Palette {
    dock: Dock,
    content: Handle<UiNode>,
    brush_rows: BrushRows,
    plant_rows: PlantRows,
    species: SpeciesTab,
    library: Library,
    ground: GroundRows,
    field_rows: FieldRows,
    dropping: Dropping,
    thumbnails: Thumbnails,
    tab_bar: Handle<UiNode>,
    tabs: [(Tab, Handle<Button>, Handle<UiNode>); 3],
    /// The one that the artist chose. With no field there is only the library.
    tab: Tab,
    shown_tab: Option<Tab>,
    invitation: Handle<Text>,
    figures: Handle<Text>,
    warnings: Handle<Text>,
    timings: Timings,
    target: Option<Target>,
    is_busy: bool,
}

impl Palette {
    pub fn new(editor: &mut Editor) -> Self {
        let ctx = &mut editor.engine.user_interfaces.first_mut().build_ctx();
        let (brush_rows, species, library) =
            (BrushRows::new(ctx), SpeciesTab::new(ctx), Library::new(ctx));
        let (mut ground, field_rows) = (GroundRows::default(), FieldRows::new(ctx));
        let field_page = [ground.build(ctx), vec![field_rows.root]].concat();
        let pages = [species.root, library.root, widgets::column(ctx, field_page)];
        let tabs = [0, 1, 2].map(|at| {
            let (tab, label, tooltip) = TABS[at];
            let page =
                ScrollViewerBuilder::new(WidgetBuilder::new().on_row(1).with_visibility(false));
            let page =
                page.with_horizontal_scroll_allowed(false).with_content(pages[at]).build(ctx);
            let button = widgets::button(ctx, label, tooltip);
            ctx[button].set_name(format!("Grass {label} Tab"));
            (tab, button, page.to_base())
        });
        let tab_bar = widgets::side_by_side(ctx, &tabs.map(|(_, button, _)| button.to_base()));
        let text = "Select a terrain or a mesh, then click a biome or a plant.";
        let invitation = widgets::note(ctx, "Grass Invitation", text);
        let [figures, warnings] =
            ["Grass Figures", "Grass Warnings"].map(|name| widgets::note(ctx, name, ""));
        ctx[warnings].foreground.set_value_and_mark_modified(Fill::Solid(WARNING_COLOR).into());

        let plant_rows = PlantRows::new(ctx);
        let head = widgets::column(
            ctx,
            vec![invitation.to_base(), brush_rows.root, field_rows.fills, plant_rows.root, tab_bar],
        );
        let timings = Timings::new(ctx);
        let foot = widgets::column(
            ctx,
            vec![warnings.to_base(), figures.to_base(), timings.text.to_base()],
        );
        ctx[foot].set_row(2);
        let content = WidgetBuilder::new().with_name("Grass Palette").with_allow_drop(true);
        let content =
            content.with_children([head, foot]).with_children(tabs.map(|(.., page)| page));
        let content = GridBuilder::new(content)
            .add_rows(vec![Row::auto(), Row::stretch(), Row::auto()])
            .add_column(Column::stretch())
            .build(ctx)
            .to_base();
        let mut palette = Self {
            dock: Dock::new(editor, content),
            content,
            brush_rows,
            plant_rows,
            species,
            library,
            ground,
            field_rows,
            dropping: Dropping::default(),
            thumbnails: Thumbnails::default(),
            tab_bar,
            tabs,
            tab: Tab::Species,
            shown_tab: None,
            invitation,
            figures,
            warnings,
            timings,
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
        if target.is_some() {
            self.dock.show();
        }
    }

    /// Shows the chosen target as it is now.
    pub fn refresh(&mut self, editor: &mut Editor) {
        let field = self.target.and_then(Target::field);
        self.species.refresh(editor, field, &mut self.thumbnails);
        self.ground.refresh(editor, field);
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
        widgets::show(ui, self.invitation, self.target.is_none());
        widgets::show(ui, self.tab_bar, field.is_some());
        widgets::show(
            ui,
            self.plant_rows.root,
            self.species.list.species.iter().any(|it| it.is_model()),
        );
        for row in [
            self.brush_rows.root,
            self.field_rows.fills,
            self.figures.to_base(),
            self.timings.text.to_base(),
        ] {
            widgets::show(ui, row, self.target.is_some());
        }
    }

    pub fn update(&mut self, editor: &mut Editor, painter: &mut Painter) {
        self.dock.update(editor);
        self.show_tab(editor);
        self.timings.update(editor);
        if let Err(error) = self.field_rows.update(editor) {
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
        self.brush_rows.show(ui, painter, is_active && painter.planter.tool.is_none());
        painter.planter.species = self.species.list.selected;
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
            || self.field_rows.is_working()
            || self.dropping.is_working();
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor, painter: &mut Painter) {
        self.dock.handle(message);
        self.field_rows.handle_cancel(message, editor);
        let plant_tool = self.plant_rows.chosen_tool(message);
        if self.brush_rows.handle(message, painter) || plant_tool.is_some() {
            painter.planter.tool = plant_tool;
            brush::start_painting(editor);
        }
        let chosen = self.tabs.iter().find(|(_, button, _)| widgets::is_click(message, *button));
        self.tab = chosen.map_or(self.tab, |(tab, ..)| *tab);
        if widgets::is_click(message, self.species.add) {
            self.tab = Tab::Library;
        }
        if let Err(error) = self.edit(message, editor, painter) {
            self.report(editor, error.to_string());
        }
    }

    fn edit(&mut self, message: &UiMessage, editor: &mut Editor, painter: &mut Painter) -> Outcome {
        if widgets::is_any_click(message) {
            // An undo step must not start in the middle of a stroke.
            painter.record_strokes(editor, true);
            painter.hint = None;
        }
        self.brush_rows.tips.handle(message, editor, painter)?;
        let field = self.target.and_then(Target::field);
        self.dropping.handle(message, self.content, editor)?;
        if let Some(choice) = self.library.picked(message) {
            return self.take(editor, (vec![choice], Vec::new()), painter);
        }
        let Some(target) = self.target else { return Ok(()) };
        self.plant_rows.handle(message, editor, &painter.planter)?;
        self.field_rows.handle(
            message,
            editor,
            target,
            &self.species.list.ticked,
            painter.brush.tool,
        )?;
        field.map_or(Ok(()), |field| self.ground.handle(message, editor, field))?;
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
            self.tab = Tab::Species;
            match self.target.and_then(Target::field) {
                Some(_) => notes.extend(self.species.take(editor, choice)?),
                None => create::create_field_of(editor, choice)?,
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
