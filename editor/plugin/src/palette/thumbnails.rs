//! Pictures of species and biomes, drawn by the real renderer, one in each update.

use super::thumbnail_scene::ThumbnailScene;
use crate::widgets::set_picture;
use fyrox::{
    core::pool::Handle,
    engine::{Engine, GraphicsContext},
    graph::SceneGraph,
    gui::{image::Image, UserInterface},
    resource::texture::TextureResource,
};
use fyrox_grass::{editing::PlantFile, Species};
use fyrox_grass_core::generator::PlantDesign;
use std::collections::VecDeque;

/// More than the library and the largest field need together. The oldest make room.
const MAX_KEPT: usize = 512;

/// In pixels.
const SIDE: u32 = 96;

/// What a thumbnail shows.
#[derive(Clone)]
pub(super) enum Subject {
    Plant(Box<Species>),
    Mix(Vec<Species>),
}

impl Subject {
    /// Without what says where it grows, so that an edit of that draws no new picture.
    pub fn plant(species: &Species) -> Self {
        let (mut plant, plain) = (species.copy_named(""), Species::default());
        (plant.density, plant.spacing, plant.rules) = (plain.density, plain.spacing, plain.rules);
        (plant.prefab, plant.farming, plant.young_models, plant.stump) = Default::default();
        (plant.community, plant.habitat, plant.detail) =
            (plain.community, plain.habitat, plain.detail);
        *plant.growth.patchiness = 0.0;
        Self::Plant(Box::new(plant))
    }

    fn species(&self) -> &[Species] {
        match self {
            Self::Plant(species) => std::slice::from_ref(species),
            Self::Mix(species) => species,
        }
    }

    /// A generated plant changes within its resource.
    fn designs(&self) -> Vec<PlantDesign> {
        self.species().iter().filter_map(|it| PlantFile::design_of(it.model.as_ref()?)).collect()
    }

    fn is_loading(&self) -> bool {
        self.species().iter().any(|it| {
            it.texture.as_ref().is_some_and(|texture| texture.is_loading())
                || it.model.as_ref().is_some_and(|model| model.is_loading())
        })
    }
}

#[derive(Default)]
pub(super) struct Thumbnails {
    drawn: VecDeque<(Subject, Vec<PlantDesign>, TextureResource)>,
    wanted: Vec<(Handle<Image>, Subject)>,
    portraits: Option<ThumbnailScene>,
}

impl Thumbnails {
    /// Gives an image its picture, now or in a later update.
    pub fn show(&mut self, ui: &UserInterface, image: Handle<Image>, subject: Subject) {
        self.wanted.retain(|(waiting, _)| *waiting != image);
        match self
            .drawn
            .iter()
            .find(|it| it.0.species() == subject.species() && it.1 == subject.designs())
        {
            Some((.., picture)) => set_picture(ui, image, Some(picture.clone())),
            None => self.wanted.push((image, subject)),
        }
    }

    /// Draws the next picture that can be seen. Returns whether there was one.
    pub fn update(&mut self, engine: &mut Engine) -> bool {
        let ui = engine.user_interfaces.first();
        self.wanted.retain(|(image, _)| ui.try_get(*image).is_ok());
        let is_due = |(image, subject): &(Handle<Image>, Subject)| {
            ui[*image].is_globally_visible() && !subject.is_loading()
        };
        let can_draw = matches!(engine.graphics_context, GraphicsContext::Initialized(_));
        let Some(next) = self.wanted.iter().position(is_due).filter(|_| can_draw) else {
            return false;
        };
        let subject = &self.wanted[next].1;
        let portraits = self.portraits.get_or_insert_with(|| ThumbnailScene::new(SIDE));
        let picture = match subject {
            Subject::Plant(species) => portraits.of_plant(engine, species),
            Subject::Mix(species) => portraits.of_mix(engine, species),
        };
        if portraits.is_waiting() {
            return true;
        }
        let (image, subject) = self.wanted.remove(next);
        set_picture(engine.user_interfaces.first(), image, picture.clone());
        self.drawn.truncate(MAX_KEPT - 1);
        picture.into_iter().for_each(|picture| {
            self.drawn.push_front((subject.clone(), subject.designs(), picture))
        });
        true
    }
}
