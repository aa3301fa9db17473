//! The settings that follow from a model plant's size.

use super::{
    built_in::fill_built_in_models,
    loaded::{LoadedModel, ReadOptions},
    profile::Profile,
    source::ModelFile,
    units::TREE_HEIGHT,
};
use crate::{
    engine::{project_path, quoted_path},
    error::GrassError,
    import::is_generated,
    settings::{
        GrassGrowth, MaterialMaps, MinMax, PlantCollider, PlantHabit, PlantShape, Species,
        SquishMode,
    },
};
use fyrox::resource::model::ModelResource;
use fyrox_grass_core::{math::lerp, task::SlicedTask};

/// A plant's own size varies between these shares of the file's.
const OWN_SIZES: MinMax = MinMax::new(0.8, 1.15);

/// A tree has this share of a species' resting lean.
const TREE_LEAN: f32 = 0.15;

/// A species' distances are those of a plant this many metres tall. A taller one is seen further.
const REFERENCE_HEIGHT: f32 = 0.5;

/// How one kind of model is scattered until the artist says otherwise.
struct Suited {
    /// Plants on a square as wide as one of them, and the most on a square metre.
    cover: f32,
    max_density: f32,
    /// In widths.
    spacing: f32,
}
const PLANTS: Suited = Suited { cover: 0.25, max_density: 1.5, spacing: 0.7 };
const PROPS: Suited = Suited { cover: 0.03, max_density: 0.3, spacing: 1.1 };
/// A tree's file is often a metre or two tall, and would make a thicket until its height is set.
const TREES: Suited = Suited { max_density: 0.05, ..PLANTS };

/// Large models would miss a small level at their cover. Their spacing still keeps them apart.
const MIN_DENSITY: f32 = 0.002;

/// Sprigs would be lost at that density, so they keep this share of their cover, up to this many.
const MIN_COVER: f32 = 0.03;
const MAX_DENSITY: f32 = 40.0;

/// More plants than this on a square as wide as one of them would only stall the game. At a species' default
/// density, which is meant for grass, far fewer are taken as a mistake.
const MAX_COVER: f32 = 400.0;
const MAX_DEFAULT_COVER: f32 = 50.0;

/// Rounds to two significant figures, as a person would type.
fn rounded(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

/// A field's own plant stores a count, which rounds its density.
fn is_still(value: f32, suited: Option<f32>) -> bool {
    suited.is_some_and(|it| (value - it).abs() <= 0.02 * it)
}

impl LoadedModel {
    /// The variants' range of heights, in metres.
    fn own_heights(&self) -> MinMax {
        let heights = || self.profiles.iter().map(|it| it.height * self.metres);
        let (least, most) = (heights().fold(f32::MAX, f32::min), heights().fold(0.0, f32::max));
        MinMax::new((least * OWN_SIZES.min).max(0.005), most * OWN_SIZES.max)
    }

    /// Where in a species' range of heights a variant stands, for a random `stature`. Both run from
    /// 0 to 1, and the file's smaller plants stay the smaller ones.
    pub fn height_share_of(&self, variant: usize, stature: f32) -> f32 {
        let (own, all) = (self.profiles[variant].height * self.metres, self.own_heights());
        ((own * OWN_SIZES.at(stature) - all.min) / (all.max - all.min)).clamp(0.0, 1.0)
    }

    /// The `stature` of a plant as large as it is in its file.
    pub fn own_stature() -> f32 {
        (1.0 - OWN_SIZES.min) / (OWN_SIZES.max - OWN_SIZES.min)
    }

    fn heights_of(&self, species: &Species) -> MinMax {
        if *species.mesh.own_size {
            self.own_heights()
        } else {
            *species.height
        }
    }

    /// The plants' mean width, in metres.
    pub fn width_of(&self, species: &Species) -> f32 {
        let width = |(variant, profile): (usize, &Profile)| {
            let radius = if self.is_prop { profile.radius } else { profile.crown_radius() };
            (2.0 * radius).max(0.4)
                * self.heights_of(species).at(self.height_share_of(variant, Self::own_stature()))
        };
        self.profiles.iter().enumerate().map(width).sum::<f32>() / self.profiles.len() as f32
    }

    /// Gives a species the density and the spacing that suit its size, where the artist has not set them.
    /// Returns false if the artist's had to be replaced too.
    fn suit(&self, species: &mut Species) -> bool {
        let width = self.width_of(species);
        let suited = match (self.is_prop, self.is_tree) {
            (true, _) => PROPS,
            (_, true) => TREES,
            _ => PLANTS,
        };
        let at_cover = |cover: f32| cover / (width * width);

        let most = suited.max_density.max(at_cover(MIN_COVER * suited.cover)).min(MAX_DENSITY);
        let density = rounded(at_cover(suited.cover).clamp(MIN_DENSITY, most));
        let spacing = rounded(suited.spacing * width).min(100.0);
        if is_still(*species.density, species.mesh.suited_density) {
            (*species.density, species.mesh.suited_density) = (density, Some(density));
        }
        if is_still(*species.spacing, species.mesh.suited_spacing) {
            (*species.spacing, species.mesh.suited_spacing) = (spacing, Some(spacing));
        }
        let is_default = species.density == Species::default().density;
        let cover = species.density.min(species.spacing.powi(-2)) * width * width;
        if cover > if is_default { MAX_DEFAULT_COVER } else { MAX_COVER } {
            (*species.density, *species.spacing) = (density, spacing);
            (species.mesh.suited_density, species.mesh.suited_spacing) =
                (Some(density), Some(spacing));
            return is_default;
        }
        true
    }

    /// A species with the height, the density and the spacing that it grows at, and with maps for each of its materials.
    pub fn completed(&self, species: &Species) -> Species {
        let mut it = species.clone();
        self.suit(&mut it);
        *it.height = self.heights_of(species);
        let given =
            |name: &String| it.material_maps.iter().rfind(|it| it.name.trim() == name).cloned();
        let own =
            self.material_names.iter().map(|name| given(name).unwrap_or(MaterialMaps::named(name)));
        *it.material_maps = own.chain(self.strangers(species).cloned()).collect();
        it
    }

    /// The maps that a species has for materials that the model lacks.
    fn strangers<'a>(&'a self, species: &'a Species) -> impl Iterator<Item = &'a MaterialMaps> {
        species.material_maps.iter().filter(|maps| {
            maps.is_used() && !self.material_names.iter().any(|it| it == maps.name.trim())
        })
    }

    /// What is wrong with a species that has this model.
    pub fn problems_of(&self, species: &Species) -> Vec<String> {
        let path = species.model.as_ref().map(quoted_path).unwrap_or_default();
        let lacking = |cause| {
            format!("in its model{path}, {cause}, so it grows without. Mend that, or pick another under Material Maps.")
        };
        let stranger = |it: &MaterialMaps| {
            format!(
                "its model has no material \"{}\", only \"{}\". Rename that under Material Maps.",
                it.name,
                self.material_names.join("\", \"")
            )
        };
        let mut problems: Vec<_> = self
            .problems
            .iter()
            .map(lacking)
            .chain(self.strangers(species).map(stranger))
            .collect();
        let mut suited = species.clone();
        if !self.suit(&mut suited) {
            problems.push(format!(
                "at a density of {} over {MAX_COVER} of its plants would overlap. Using {}. Lower Density, or set a Spacing.",
                *species.density, *suited.density
            ));
        }
        if (0..self.profiles.len()).all(|variant| species.mesh.weights.get(variant) == Some(&0.0)) {
            problems.push("every variant has a weight of 0, so only placed plants grow. Raise one under Mesh > Weights.".into());
        }
        problems
    }

    /// A species as it behaves with this model. Its habit is Bush, Tree or Prop, and its collider is not
    /// By Habit.
    pub fn fitted(&self, species: &Species) -> Species {
        let mut it = species.clone();
        self.suit(&mut it);
        *it.height = self.heights_of(species);
        if *it.mesh.habit == PlantHabit::ByHeight {
            *it.mesh.habit = match it.height.at(0.5) {
                _ if self.is_prop => PlantHabit::Prop,
                ..TREE_HEIGHT => PlantHabit::Bush,
                _ => PlantHabit::Tree,
            };
        }
        if *it.mesh.collider == PlantCollider::ByHabit {
            *it.mesh.collider = match *it.mesh.habit {
                PlantHabit::Tree => PlantCollider::Trunk,
                PlantHabit::Prop => PlantCollider::Hull,
                _ => PlantCollider::None,
            };
        }
        let size = if it.is_prop() {
            it.height.max.max(self.width_of(species) / 2.0)
        } else {
            it.height.max
        };
        let scale = (size / REFERENCE_HEIGHT).max(1.0);
        *it.detail.view_distance *= scale;
        *it.detail.shadow_distance *= scale;
        if it.is_sturdy() {
            let lean = if it.is_tree() { TREE_LEAN } else { 0.0 };
            for sway in [&mut it.sway_yaw, &mut it.sway_pitch] {
                **sway = MinMax::new(sway.min * lean, sway.max * lean);
            }
            // The default leaves a tree upright, and lays a prop on its slope.
            let alignment = *it.growth.align_to_normal;
            *it.growth.align_to_normal = match it.is_tree() {
                true => lerp(-1.0, 1.0, alignment).max(0.0),
                false => (alignment / *GrassGrowth::default().align_to_normal).min(1.0),
            };
            (*it.response.push, *it.trails.depth, *it.squish.mode) = (0.0, 0.0, SquishMode::Off);
            *it.cutting.stubble = f32::MAX;
        }
        if it.is_prop() {
            (*it.response.wind, *it.colors.root_shade) = (0.0, 0.0);
        }
        it
    }
}

impl Species {
    /// Makes it grow a model at the model's own size, with a weight for each variant. Its density and its
    /// spacing suit its height until they are set. Fails for a model that has not loaded or is past a limit,
    /// and changes nothing.
    pub fn grow_model(&mut self, model: ModelResource) -> Result<(), GrassError> {
        let mut new = self.clone();
        (*new.shape, *new.model, *new.mesh.own_size) =
            (PlantShape::Mesh, Some(model.clone()), false);
        if *new.mesh.habit != PlantHabit::Prop {
            *new.mesh.habit = PlantHabit::ByHeight;
        }
        let (loaded, _) = new.read_model()?;
        let (heights, variants) = (loaded.own_heights(), loaded.profiles.len());
        *new.mesh.weights = vec![1.0; if variants > 1 { variants } else { 0 }];
        *new.height = MinMax::new(rounded(heights.min), rounded(heights.max));
        // A generated plant goes on following its own Height.
        *new.mesh.own_size = is_generated(&model);
        (*new.growth.clumping, new.detail) = (0.0, Default::default());
        (new.mesh.suited_density, new.mesh.suited_spacing) =
            (Some(*new.density), Some(*new.spacing));
        loaded.suit(&mut new);
        *self = new;
        Ok(())
    }

    /// Reads its model at once, however long that takes.
    pub(crate) fn read_model(&self) -> Result<(LoadedModel, &ModelResource), GrassError> {
        let model =
            self.model.as_ref().ok_or_else(|| GrassError::new("The species has no model."))?;
        fill_built_in_models();
        let read = || {
            let options = ReadOptions::of(self);
            let file = ModelFile::of(model, &options.material_maps)?.ok_or("is still loading")?;
            SlicedTask::run(LoadedModel::read(file, project_path(model), options))
        };
        let loaded = read().map_err(|cause| {
            GrassError::new(format!("The model{} {cause}.", quoted_path(model)))
        })?;
        Ok((loaded, model))
    }
}
