//! The palette's Species tab: the list, the buttons that change it, and the selected one's rows.

use super::{
    counts,
    files::{ask_for_file, committed},
    library,
    species_list::SpeciesRows,
    species_settings::SpeciesSettings,
    thumbnails::Thumbnails,
};
use crate::{
    commands,
    keep::{has_work, Kept},
    mix::{self, Choice, Outcome},
    selection,
    widgets::{self, is_click},
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        file_browser::{FileSelector, FileType},
        grid::Column,
        message::UiMessage,
        text::{Text, TextMessage},
        BuildContext, UiNode,
    },
};
use fyrox_grass::{Biome, FieldId, GrassField, GrassScene, SpeciesId};
use fyroxed_base::Editor;

const NO_SPECIES: &str = "There is no species yet. Click Add.";

pub(super) struct SpeciesTab {
    pub root: Handle<UiNode>,
    pub list: SpeciesRows,
    pub add: Handle<Button>,
    duplicate: Handle<Button>,
    remove: Handle<Button>,
    save: Handle<Button>,
    unlink: Handle<Button>,
    biome_row: Handle<UiNode>,
    biome_note: Handle<Text>,
    settings: SpeciesSettings,
    saving: Option<Handle<FileSelector>>,
    field: Option<FieldId>,
    /// The species whose removal the artist has been asked to confirm.
    doomed: Option<SpeciesId>,
}

impl SpeciesTab {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [add, duplicate, remove, save, unlink] = [
            ("Add", "Opens the library. You can also drop a model or a picture on the palette."),
            ("Duplicate", "Adds a copy of the selected species, with roots and paint of its own."),
            ("Remove", "Removes the selected species."),
            ("Save Biome", "Saves all these species as a file, which this field then refers to\nand other levels can share."),
            ("Unlink", "Gives this field its own copy of the biome's species."),
        ]
        .map(|(label, tooltip)| widgets::button(ctx, label, tooltip));
        let buttons =
            widgets::side_by_side(ctx, &[add, duplicate, remove, save].map(Handle::to_base));
        let biome_note = widgets::note(ctx, "Grass Biome Note", "");
        let cells =
            [(biome_note.to_base(), Column::stretch()), (unlink.to_base(), Column::strict(64.0))];
        let biome_row = widgets::row(ctx, &cells);
        let (list, settings) =
            (SpeciesRows::new(widgets::column(ctx, Vec::new())), SpeciesSettings::new(ctx));
        let root = widgets::column(ctx, vec![buttons, biome_row, list.root, settings.root]);
        Self {
            root,
            list,
            add,
            duplicate,
            remove,
            save,
            unlink,
            biome_row,
            biome_note,
            settings,
            saving: None,
            field: None,
            doomed: None,
        }
    }

    /// Shows the hidden species of the field that was chosen until now, in whichever scene.
    pub fn forget_choices(&mut self, editor: &mut Editor) {
        let grasses =
            editor.engine.scenes.iter_mut().filter_map(|it| GrassScene::find_mut(&mut it.graph));
        grasses.for_each(|grass| self.field.into_iter().for_each(|id| grass.hide_species(id, &[])));
        self.list.forget_choices();
        self.settings.forget();
        self.doomed = None;
        self.saving = None;
    }

    pub fn refresh(
        &mut self,
        editor: &mut Editor,
        id: Option<FieldId>,
        thumbnails: &mut Thumbnails,
    ) {
        self.field = id;
        let field = id.and_then(|id| mix::field_of(editor, id).ok());
        let mut species = field.map(GrassField::all_species).unwrap_or_default();
        for (species, id) in species.iter_mut().zip(id.into_iter().cycle()) {
            *species.density = *mix::completed(editor, id, species).density;
        }
        let biome = field.and_then(|field| field.biome.as_ref()).map(|biome| {
            let path = editor.engine.resource_manager.resource_path(biome);
            path.map_or("a missing biome".into(), |path| path.display().to_string())
        });
        let ui = editor.engine.user_interfaces.first_mut();
        widgets::show(ui, self.biome_row, biome.is_some());
        let note = biome.map(|path| {
            format!("From {path}. Editing its species changes every level that uses it.")
        });
        ui.send(self.biome_note, TextMessage::Text(note.unwrap_or_default()));
        self.list.refresh(ui, species, thumbnails);
        self.show_settings(editor);
    }

    fn show_settings(&mut self, editor: &mut Editor) {
        let shown = self
            .field
            .zip(self.list.selected_species())
            .map(|(id, it)| mix::completed(editor, id, it));
        self.settings.show(editor, shown.as_ref());
    }

    pub fn is_counting(&self) -> bool {
        self.list.is_counting()
    }

    /// Hides species and counts them. Returns a line about the whole field once all are counted.
    pub fn update(&mut self, editor: &mut Editor) -> Option<String> {
        self.settings.update();
        let id = self.field?;
        let grass = GrassScene::find_mut(&mut selection::scene_mut(editor)?.graph)?;
        grass.hide_species(id, &self.list.unseen());
        let field = GrassScene::find(selection::graph(editor)?)?.field(id);
        let total = self.list.count_next(editor.engine.user_interfaces.first(), field.as_ref())?;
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
        match (choice, self.list.selected_species().filter(|_| replaces)) {
            (Choice::Plant(plant), Some(old)) => mix::replace_plant(editor, id, old, &plant)?,
            (Choice::Plant(plant), None) => {
                self.list.selected = Some(mix::add_species(editor, id, &[*plant])?)
            }
            (Choice::Plants(plants), _) => {
                self.list.selected = Some(mix::add_species(editor, id, &plants)?)
            }
            (biome, _) => {
                let kept = if replaces {
                    Kept::default()
                } else {
                    Kept::of(editor, id, &library::all_species(&resources))?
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
        let species = self.list.selected_species().ok_or(NO_SPECIES)?;
        if has_work(mix::field_of(editor, id)?, species)
            && self.doomed.replace(species.id()) != Some(species.id())
        {
            let name = mix::display_name(species);
            return Err(format!(
                "{name} has paint or placed plants of its own. Click Remove again to discard them."
            )
            .into());
        }
        self.doomed = None;
        mix::set_species(editor, id, "Remove Grass Species", species.id(), None)
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor) -> Outcome {
        let Some(id) = self.field else { return Ok(()) };
        if widgets::is_any_click(message) && !is_click(message, self.remove) {
            self.doomed = None;
        }
        let is_new_choice = self.list.handle(message, editor.engine.user_interfaces.first());
        if is_new_choice || self.settings.handle_switch(message) {
            self.show_settings(editor);
        } else if is_click(message, self.unlink) {
            mix::unlink_biome(editor, id)?;
        } else if is_click(message, self.save) {
            let kind = FileType::new_extension(Biome::EXTENSION).with_description("Biome");
            self.saving = Some(ask_for_file(editor, "Save a Biome", kind, Some("meadow.biome")));
        } else if let Some(path) = self.saving.and_then(|dialog| committed(message, dialog)) {
            self.saving = None;
            mix::save_biome(editor, id, path)?;
        } else if is_click(message, self.remove) {
            self.remove_selected(editor, id)?;
        } else if is_click(message, self.duplicate) {
            let species = self.list.selected_species().ok_or(NO_SPECIES)?;
            self.list.selected = Some(mix::add_species(editor, id, std::slice::from_ref(species))?);
        } else if self.settings.is_edited_by(message, editor.engine.user_interfaces.first()) {
            // The list may be an update behind the field.
            let all = mix::field_of(editor, id)?.all_species();
            let Some(old) = all.iter().rfind(|it| Some(it.id()) == self.list.selected) else {
                return Ok(());
            };
            if let Some((path, new)) =
                self.settings.edited(message, &mix::completed(editor, id, old))
            {
                mix::edit_species(editor, id, old, &path, new)?;
            }
        }
        Ok(())
    }
}
