//! The palette's Species tab: the tiles, the buttons that change them, and the selected ones' settings.

use super::{
    all_settings::{self, AllSettings},
    catalogue, counts,
    files::{ask_for_file, committed},
    main_settings::{MainSettings, Shown},
    species_list::SpeciesTiles,
    thumbnails::Thumbnails,
};
use crate::{
    commands,
    keep::{has_work, Kept},
    layers::display_name,
    mix::{self, Choice, Outcome},
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        file_browser::{FileSelector, FileType},
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        scroll_viewer::ScrollViewerMessage,
        text::Text,
        widget::WidgetBuilder,
        BuildContext, UiNode, UserInterface,
    },
};
use fyrox_grass::{Biome, BiomeId, FieldId, GrassField, GrassScene, Species, SpeciesId};
use fyroxed_base::Editor;

const NO_SPECIES: &str = "There is no species yet. Click Add.";

/// In pixels: room for a label, two numbers and their unit.
const SETTINGS_WIDTH: f32 = 212.0;

pub(super) struct SpeciesTab {
    pub root: Handle<UiNode>,
    pub list: SpeciesTiles,
    pub all_settings: AllSettings,
    /// Whether those are in view.
    shows_all: bool,
    pub add: Handle<Button>,
    duplicate: Handle<Button>,
    remove: Handle<Button>,
    hide: Handle<Button>,
    solo: Handle<Button>,
    save: Handle<Button>,
    unlink: Handle<Button>,
    biome_row: Handle<UiNode>,
    biome_note: Handle<Text>,
    tiles: Handle<UiNode>,
    figures: Handle<Text>,
    settings: MainSettings,
    saving: Option<Handle<FileSelector>>,
    field: Option<FieldId>,
    /// The one whose species show.
    pub biome: BiomeId,
    /// The species whose removal the artist has been asked to confirm.
    doomed: Vec<SpeciesId>,
    /// Updates until a new species' tile has its place, and is scrolled to.
    reveals_in: u8,
}

impl SpeciesTab {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [add, duplicate, remove, hide, solo, save, unlink] = [
            ("Add", "Opens the library. You can also drop a model or a picture on the palette."),
            ("Duplicate", "Adds copies of the selected species, with roots and paint of their own."),
            ("Remove", "Removes the selected species."),
            ("Hide", "Hides the selected species in the editor, while the field is selected."),
            ("Solo", "Shows only the selected species in the editor, while the field is selected."),
            ("Save Biome", "Saves all these species as a file, which this field then refers to\nand other levels can share."),
            ("Unlink", "Gives this field its own copy of the biome's species."),
        ]
        .map(|(label, tooltip)| widgets::button(ctx, label, tooltip));
        let widths =
            [(add, 0.0), (duplicate, 68.0), (remove, 58.0), (hide, 0.0), (solo, 0.0), (save, 78.0)];
        let cell = |(button, width): (Handle<Button>, f32)| {
            (button.to_base(), if width > 0.0 { Column::strict(width) } else { Column::stretch() })
        };
        let buttons = widgets::row(ctx, &widths.map(cell));
        let biome_note = widgets::note(ctx, "Grass Biome Note", "");
        let cells =
            [(biome_note.to_base(), Column::stretch()), (unlink.to_base(), Column::strict(64.0))];
        let biome_row = widgets::row(ctx, &cells);
        let (list, settings, figures) = (
            SpeciesTiles::new(widgets::tiles(ctx)),
            MainSettings::new(ctx),
            widgets::caption(ctx, "", 12.0),
        );
        let rows = widgets::column(ctx, vec![settings.root, figures.to_base()]);
        let [tiles, rows] = [list.root, rows].map(|it| widgets::scrolled(ctx, it));
        ctx[rows].set_column(1);
        let body = GridBuilder::new(WidgetBuilder::new().with_children([tiles, rows]))
            .add_row(Row::stretch());
        let body =
            body.add_columns(vec![Column::stretch(), Column::strict(SETTINGS_WIDTH)]).build(ctx);
        Self {
            root: widgets::framed(ctx, vec![buttons, biome_row], &[body.to_base()], Vec::new()),
            list,
            all_settings: AllSettings::new(ctx),
            shows_all: false,
            add,
            duplicate,
            remove,
            hide,
            solo,
            save,
            unlink,
            biome_row,
            biome_note,
            tiles,
            figures,
            settings,
            saving: None,
            field: None,
            biome: BiomeId::BASE,
            doomed: Vec::new(),
            reveals_in: 0,
        }
    }

    /// Shows the hidden species of the field that was chosen until now, in whichever scene.
    pub fn forget_choices(&mut self, editor: &mut Editor) {
        let grasses =
            editor.engine.scenes.iter_mut().filter_map(|it| GrassScene::find_mut(&mut it.graph));
        grasses.for_each(|grass| self.field.into_iter().for_each(|id| grass.hide_species(id, &[])));
        self.list.forget_choices();
        self.all_settings.forget();
        self.doomed.clear();
        self.saving = None;
    }

    pub fn refresh(
        &mut self,
        editor: &mut Editor,
        id: Option<FieldId>,
        biome: BiomeId,
        thumbnails: &mut Thumbnails,
    ) {
        (self.field, self.biome) = (id, biome);
        let field = id.and_then(|id| mix::field_of(editor, id).ok());
        let (species, others) =
            field.into_iter().flat_map(GrassField::all_species).partition(|it| it.biome() == biome);
        self.list.others = others;
        let biome = field.and_then(|field| mix::file_of(field, biome)).map(|biome| {
            let path = editor.engine.resource_manager.resource_path(biome);
            path.map_or("a missing biome".into(), |path| path.display().to_string())
        });
        let ui = editor.engine.user_interfaces.first_mut();
        widgets::show(ui, self.biome_row, biome.is_some());
        let note = biome.map(|path| format!("Edits change {path} in every level."));
        widgets::set_text(ui, self.biome_note, note.unwrap_or_default());
        self.list.refresh(ui, species, thumbnails);
        self.show_settings(editor);
    }

    pub fn set_shows_all(&mut self, editor: &mut Editor, shows_all: bool) {
        if std::mem::replace(&mut self.shows_all, shows_all) != shows_all {
            self.show_settings(editor);
        }
    }

    fn show_settings(&mut self, editor: &mut Editor) {
        let shown = self.field.zip(self.list.active()).map(|(id, species)| {
            let mut models = Vec::new();
            for other in self
                .list
                .species
                .iter()
                .chain(&self.list.others)
                .filter(|it| it.is_model() && it.name != species.name)
            {
                if !other.name.is_empty() && !models.contains(&*other.name) {
                    models.push(other.name.clone_inner());
                }
            }
            Shown {
                species: mix::completed(editor, id, species),
                models,
                has_water: mix::field_of(editor, id).is_ok_and(|it| it.rules.water().is_some()),
            }
        });
        let habit = || {
            let field = GrassScene::find(selection::graph(editor)?)?.field(self.field?)?;
            let fitted = field.species().find(|it| Some(&it.id()) == self.list.selected.last());
            fitted.map(|it| *it.mesh.habit)
        };
        let (species, habit) =
            (shown.as_ref().filter(|_| self.shows_all).map(|it| &it.species), habit());
        self.all_settings.show(editor, species, habit.unwrap_or_default());
        let ui = editor.engine.user_interfaces.first_mut();
        self.settings.show(ui, shown);
        self.show_switches(ui);
    }

    fn show_switches(&self, ui: &UserInterface) {
        widgets::highlight(ui, self.hide, self.list.is_hidden());
        widgets::highlight(ui, self.solo, self.list.has_solo());
    }

    pub fn show_costs(&self, ui: &UserInterface, grass: &GrassScene) {
        widgets::set_text(ui, self.figures, self.list.show_costs(ui, grass).unwrap_or_default());
    }

    fn add_species(&mut self, editor: &mut Editor, id: FieldId, species: &[Species]) -> Outcome {
        commands::edit_settings(editor, id, "Add Grass Species", |field, _| {
            self.list.selected = vec![mix::add_to_biome(field, self.biome, species)?.id()];
            Ok(())
        })?;
        self.reveals_in = 4;
        Ok(())
    }

    pub fn is_counting(&self) -> bool {
        self.list.is_counting()
    }

    /// Hides species and counts them. Returns a line about the whole field once all are counted.
    pub fn update(&mut self, editor: &mut Editor) -> Option<String> {
        self.all_settings.update();
        widgets::fit_to_scroller(editor.engine.user_interfaces.first(), self.list.root);
        self.reveals_in = self.reveals_in.saturating_sub(1);
        if let Some(tile) = self.list.active_tile().filter(|_| self.reveals_in == 1) {
            editor
                .engine
                .user_interfaces
                .first()
                .send(self.tiles, ScrollViewerMessage::BringIntoView(tile));
        }
        let id = self.field?;
        let grass = GrassScene::find_mut(&mut selection::scene_mut(editor)?.graph)?;
        grass.hide_species(id, &self.list.unseen());
        let field = GrassScene::find(selection::graph(editor)?)?.field(id);
        let total = self.list.count_some(field.as_ref())?;
        Some(match &self.list.species[..] {
            [one] => {
                let density = counts::density((*one.density).into());
                format!("{} in all, {density}", counts::plants(total, &self.list.species))
            }
            all => format!("{} in all, of {} species", counts::plants(total, all), all.len()),
        })
    }

    /// Grows what was picked or dropped. With Shift, a plant takes the place of the selected species, and a
    /// biome that of them all. Returns a line for the artist, if there is anything to say.
    pub fn take(&mut self, editor: &mut Editor, choice: Choice) -> Outcome<Option<String>> {
        let (id, resources) =
            (self.field.ok_or(mix::GONE)?, editor.engine.resource_manager.clone());
        let replaces = editor.engine.user_interfaces.first().keyboard_modifiers().shift;
        let mut note = None;
        match (choice, self.list.active().filter(|_| replaces)) {
            (Choice::Plant(plant), Some(old)) => mix::replace_plant(editor, id, old, &plant)?,
            (Choice::Plant(plant), None) => self.add_species(editor, id, &[*plant])?,
            (Choice::Plants(plants), _) => self.add_species(editor, id, &plants)?,
            (biome, _) => {
                let kept = if replaces {
                    Kept::default()
                } else {
                    Kept::of(editor, id, &catalogue::all_species(&resources))?
                };
                commands::edit_settings(editor, id, "Set Grass Biome", |field, _| {
                    biome.replace_mix(field, &resources)?;
                    note = kept.put_back(field)?;
                    Ok(())
                })?;
            }
        }
        Ok(note)
    }

    /// Asks for a second click if the species has paint or single plants.
    fn remove_selected(&mut self, editor: &mut Editor, id: FieldId) -> Outcome {
        self.list.active().ok_or(NO_SPECIES)?;
        let (field, selected) = (mix::field_of(editor, id)?, self.list.selected_species());
        let is_confirmed = std::mem::take(&mut self.doomed) == self.list.selected;
        if let Some(species) = selected.iter().find(|it| has_work(field, it) && !is_confirmed) {
            self.doomed = self.list.selected.clone();
            let name = display_name(species);
            return Err(format!(
                "{name} has paint or placed plants of its own. Click Remove again to discard them."
            )
            .into());
        }
        mix::set_species(
            editor,
            id,
            "Remove Grass Species",
            selected.iter().map(|it| (it.id(), None)).collect(),
        )
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor) -> Outcome {
        let Some(id) = self.field else { return Ok(()) };
        if widgets::is_any_click(message) && !is_click(message, self.remove) {
            self.doomed.clear();
        }
        let ui = editor.engine.user_interfaces.first();
        if self.list.handle(message, ui) {
            self.show_settings(editor);
        } else if let Some((moved, onto)) = self.list.dragged(message, ui) {
            mix::reorder(editor, id, self.biome, &moved, onto)?;
        } else if is_click(message, self.hide) || is_click(message, self.solo) {
            if is_click(message, self.hide) {
                self.list.toggle_hidden()
            } else {
                self.list.toggle_solo()
            }
            self.list.show_choices(ui);
            self.show_switches(ui);
        } else if is_click(message, self.unlink) {
            mix::unlink_biome(editor, id, self.biome)?;
        } else if is_click(message, self.save) {
            let kind = FileType::new_extension(Biome::EXTENSION).with_description("Biome");
            self.saving = Some(ask_for_file(editor, "Save a Biome", kind, Some("meadow.biome")));
        } else if let Some(path) = self.saving.and_then(|dialog| committed(message, dialog)) {
            self.saving = None;
            mix::save_biome(editor, id, self.biome, path)?;
        } else if is_click(message, self.remove) {
            self.remove_selected(editor, id)?;
        } else if is_click(message, self.duplicate) {
            self.list.active().ok_or(NO_SPECIES)?;
            self.add_species(editor, id, &self.list.selected_species())?;
        } else if let Some((path, edit)) = self.settings.edit(message) {
            let edited = mix::edit_species(editor, id, &self.list.selected, path, edit);
            if edited.is_err() {
                self.settings.forget();
                self.show_settings(editor);
            }
            edited?;
        } else if let Some(change) = self.all_settings.edit(message, ui) {
            mix::edit_species(editor, id, &self.list.selected, &change.path(), |it| {
                all_settings::apply(change, it)
            })?;
        }
        Ok(())
    }
}
