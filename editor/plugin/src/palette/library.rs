//! The built-in biomes and plants, and the project's own, as pictures to click.

use super::thumbnails::{Subject, Thumbnails};
use crate::{
    disk::{is_biome_file, preset_files},
    mix::{name_of_file, Choice},
    widgets,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{make_relative_path, pool::Handle},
    gui::{
        button::{Button, ButtonBuilder},
        formatted_text::WrapMode,
        message::UiMessage,
        text::TextBuilder,
        widget::{WidgetBuilder, WidgetMessage},
        wrap_panel::WrapPanelBuilder,
        BuildContext, HorizontalAlignment, Orientation, UiNode, UserInterface,
    },
};
use fyrox_grass::{GrassPreset, Species};
use std::path::PathBuf;

const PICTURE_SIDE: f32 = 80.0;

/// Bounds the pictures that come of a project's own files.
const MAX_FILES_SHOWN: usize = 200;

struct Entry {
    name: String,
    tooltip: String,
    subject: Subject,
    choice: Choice,
}

pub(super) struct Library {
    pub root: Handle<UiNode>,
    biomes: Handle<UiNode>,
    plants: Handle<UiNode>,
    tiles: Vec<(Handle<Button>, Choice)>,
}

impl Entry {
    /// `None` for a preset that has nothing to show.
    fn of(
        name: &str,
        preset: &GrassPreset,
        file: Option<&PathBuf>,
        resources: &ResourceManager,
    ) -> Option<Self> {
        let species = preset.species(resources).ok()?;
        let origin = file.map_or("Built in".into(), |file| file.display().to_string());
        let shared = file.filter(|file| is_biome_file(file));
        let (tooltip, subject, choice) = if preset.is_biome() || shared.is_some() {
            let names: Vec<_> = species.iter().map(crate::mix::display_name).collect();
            let choice =
                shared.cloned().map_or_else(|| Choice::Mix(species.clone()), Choice::BiomeFile);
            (names.join(", "), Subject::Mix(species.clone()), choice)
        } else {
            let plant = species.first()?.copy_named(name);
            (name.into(), Subject::plant(&plant), Choice::Plant(Box::new(plant)))
        };
        Some(Self { name: name.into(), tooltip: format!("{tooltip}\n{origin}"), subject, choice })
    }
}

/// A `.ron` file that is no preset is passed over. A damaged biome is listed, and says why if picked.
fn project_entries(resources: &ResourceManager) -> impl Iterator<Item = Entry> + '_ {
    let entry = |path: PathBuf| {
        let (path, name) = (make_relative_path(&path).ok()?, name_of_file(&path));
        let preset = GrassPreset::load(&path).ok();
        preset.and_then(|preset| Entry::of(&name, &preset, Some(&path), resources)).or_else(|| {
            let tooltip = format!("It cannot be read.\n{}", path.display());
            let (is_biome, subject) = (is_biome_file(&path), Subject::Mix(Vec::new()));
            is_biome.then(|| Entry { name, tooltip, subject, choice: Choice::BiomeFile(path) })
        })
    };
    preset_files(resources).filter_map(entry).take(MAX_FILES_SHOWN)
}

/// The project's come first, and then models. The species of the built-in biomes are offered singly too.
fn entries(resources: &ResourceManager) -> Vec<Entry> {
    let built_in = GrassPreset::built_in_biomes().chain(GrassPreset::built_in());
    let built_in = built_in.filter_map(|(name, preset)| Entry::of(name, &preset, None, resources));
    let mut entries: Vec<_> = project_entries(resources).collect();
    let own = entries.len();
    entries.extend(built_in);
    for (biome, preset) in GrassPreset::built_in_biomes() {
        for plant in preset.species(resources).unwrap_or_default() {
            let is_same = |it: &Entry| match &it.choice {
                Choice::Plant(known) => {
                    known.name == plant.name
                        || plant.texture.is_some() && known.texture == plant.texture
                }
                _ => false,
            };
            if !entries.iter().any(is_same) {
                entries.push(Entry {
                    name: plant.name.clone_inner(),
                    tooltip: format!("{}\nFrom the {biome} biome", *plant.name),
                    subject: Subject::plant(&plant),
                    choice: Choice::Plant(Box::new(plant)),
                });
            }
        }
    }
    entries[own..].sort_by_key(|it| !matches!(&it.choice, Choice::Plant(it) if it.is_model()));
    entries
}

/// Every species that it offers a copy of.
pub(super) fn all_species(resources: &ResourceManager) -> Vec<Species> {
    let species_of = |entry: Entry| match entry.choice {
        Choice::Plant(species) => vec![*species],
        Choice::Plants(species) | Choice::Mix(species) => species,
        Choice::BiomeFile(_) => Vec::new(),
    };
    entries(resources).into_iter().flat_map(species_of).collect()
}

impl Library {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let [biomes, plants] = [(); 2].map(|()| {
            let panel = WrapPanelBuilder::new(WidgetBuilder::new());
            panel.with_orientation(Orientation::Horizontal).build(ctx).to_base()
        });
        let first = widgets::note(ctx, "Grass Biomes", "Biomes: click one to grow it. Your trees and edited species stay, unless you hold Shift.").to_base();
        let text = "Plants: click to add one. Shift-click to replace the selected species.";
        let second = widgets::note(ctx, "Grass Plants", text).to_base();
        let root = widgets::column(ctx, vec![first, biomes, second, plants]);
        Self { root, biomes, plants, tiles: Vec::new() }
    }

    /// Reads the project's files again.
    pub fn refresh(
        &mut self,
        ui: &mut UserInterface,
        resources: &ResourceManager,
        thumbnails: &mut Thumbnails,
    ) {
        self.tiles.drain(..).for_each(|(tile, _)| ui.send(tile, WidgetMessage::Remove));
        for Entry { name, tooltip, subject, choice } in entries(resources) {
            let is_plant = matches!(choice, Choice::Plant(_));
            let ctx = &mut ui.build_ctx();
            let picture = widgets::picture(ctx, PICTURE_SIDE);
            let label = TextBuilder::new(WidgetBuilder::new().with_width(PICTURE_SIDE))
                .with_horizontal_text_alignment(HorizontalAlignment::Center)
                .with_font_size(12.0.into())
                .with_wrap(WrapMode::Word)
                .with_text(&name)
                .build(ctx);
            let content = widgets::column(ctx, vec![picture.to_base(), label.to_base()]);
            let widget =
                widgets::control(&format!("{} {name}", if is_plant { "Plant" } else { "Biome" }));
            let widget = widget.with_width(PICTURE_SIDE + 6.0).with_height(PICTURE_SIDE + 36.0);
            let tile = ButtonBuilder::new(widget).with_content(content).build(ctx);
            widgets::set_tooltip(ctx, tile.to_base(), &tooltip);
            ui.send(
                tile,
                WidgetMessage::link_with(if is_plant { self.plants } else { self.biomes }),
            );
            thumbnails.show(ui, picture, subject);
            self.tiles.push((tile, choice));
        }
    }

    pub fn picked(&self, message: &UiMessage) -> Option<Choice> {
        let (_, choice) = self.tiles.iter().find(|(tile, _)| widgets::is_click(message, *tile))?;
        Some(choice.clone())
    }
}
