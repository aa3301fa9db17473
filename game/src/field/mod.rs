//! A running field. It has one facet if it projects downward, and several if it covers a surface.

mod burning;
mod clippings;
mod counting;
mod cut_coverage;
mod cutting;
mod deferred;
mod facet;
mod floor_profile;
mod footprints;
mod growing;
mod instances;
mod lasting;
mod life;
mod migration;
mod plants;
mod population;
mod problems;
mod queries;
mod removal;
mod replanting;
mod sampling;
mod script_updates;
mod shaking;
mod showing;
mod sight;
mod site;
mod solids;
mod sowing;
mod species_view;
mod stand_ins;
mod surface;
mod trampling;
mod view;

pub(crate) use burning::{burnt_share, crown_burn_age};
pub use counting::PlantCount;
pub use cutting::Harvest;
pub(crate) use deferred::NOT_LOADED;
pub use footprints::Footprint;
pub use lasting::Misfit;
pub use plants::{ModelPlant, PlantFilter};
pub use queries::{GrassSample, SpeciesSample};
pub(crate) use script_updates::ScriptUpdates;
pub(crate) use sight::SightLine;
pub(crate) use solids::{PlantColliders, Solid};
pub use sowing::Crop;
pub(crate) use species_view::SpeciesView;
pub(crate) use stand_ins::RestingPlant;
pub use surface::{GrassSurface, SurfacePoint};
pub use view::{Blade, FieldView};

use crate::{
    engine::{share_a_layer, ChangeTracker, Checked, RectExt, WarningLog},
    ground::{GeometryCache, LayerMemory, Mask, SheetPoint},
    interaction::{ActorStep, Actors, Contacts, Cut, Events},
    model::{LoadedModel, ModelCache},
    paint::{PaintHistory, PaintState, PlantEdits, SpeciesPaint, SurfaceLayers},
    scatter::{AreaKey, SceneArea},
    settings::{
        FieldId, MaskSource, Mount, NamedSpecies, PlantId, SiteSettings, Species, SpeciesId,
    },
    state::{Authored, Cuts, CutsKey},
    timing::{Stage, Stopwatch},
};
use cutting::Fallen;
use facet::{Facet, FacetInputs};
use fyrox::{
    core::algebra::{Isometry3, Vector2},
    scene::{collider::BitMask, graph::NodePool, node::Node},
};
use fyrox_grass_core::{
    actor::Push, climate::Climate, facet::FacetId, math::Vec3, paint::PaintMap, rect::Rect,
};
use std::sync::Arc;
use surface::FieldSurface;
use trampling::Trampling;

/// A point belongs to the nearest surface within this many metres.
const SURFACE_REACH: f32 = 2.0;

/// A field's validated settings.
pub(crate) struct FieldSettings {
    /// The key of its saved cuts, once it has run in a game.
    pub identity: Option<u32>,
    pub state_name: String,
    pub mount: Option<Mount>,
    pub site: SiteSettings,
    /// No two have the same id.
    pub species: Vec<Species>,
    /// One for each species.
    pub named_species: Vec<NamedSpecies>,
    /// The exact count of the first species, where the field gives one.
    pub first_count: Option<u32>,
    pub cover: PaintMap,
    pub species_paint: SpeciesPaint,
    pub plants: PlantEdits,
    pub paint_history: PaintHistory,
    pub surface_layers: SurfaceLayers,
    pub is_biome_loading: bool,
    /// Whether the biome is loading or has failed.
    pub lacks_biome: bool,
}

pub(crate) struct FieldContext<'a> {
    pub nodes: &'a NodePool,
    pub actors: &'a Actors,
    pub areas: &'a ChangeTracker<AreaKey, SceneArea>,
    pub climate: &'a Climate,
    pub geometry: &'a mut GeometryCache,
    pub models: &'a mut ModelCache,

    pub events: &'a mut Events,
    pub stopwatch: &'a mut Stopwatch,
    /// How far the game has shifted its origin upward.
    pub origin_rise: f32,
    /// And along X and Z.
    pub origin_shift: Vector2<f64>,
    /// The scene's time at the end of this update.
    pub now: f64,
    pub dt: f32,
}

#[derive(Clone)]
struct SpeciesFiles {
    model: Option<Arc<LoadedModel>>,
    mask: Option<Mask>,
}

impl PartialEq for SpeciesFiles {
    fn eq(&self, other: &Self) -> bool {
        self.model.as_ref().map(Arc::as_ptr) == other.model.as_ref().map(Arc::as_ptr)
            && self.mask == other.mask
    }
}

pub(crate) struct Field {
    /// `id.index` may change; `key` is stable.
    pub id: FieldId,
    pub key: CutsKey,
    /// Whether it waits for its biome or a model.
    pub is_loading: bool,
    /// The settings' revision at the last sync; 0 before the first.
    revision: u64,
    to_world: Isometry3<f32>,
    /// `None` while it projects downward.
    surface: Option<FieldSurface>,
    /// While it projects downward: the layers that its surface had, for an undo.
    idle_layers: LayerMemory,
    /// The first is always `FacetId::TOP`, and keeps the cuts of absent facets.
    facets: Vec<Facet>,
    /// The paint at the last sync, and its history's revision.
    paint: Option<(PaintState, usize)>,
    /// What its script had before the game changed anything, and at the last sync.
    level: Option<Box<Authored>>,
    authored: Authored,
    /// Its place in its grid, if it is a tile.
    tile: Option<[i32; 2]>,
    is_turned: bool,
    /// Some of the plants that have had no ground since they were placed.
    groundless: Vec<PlantId>,
    /// The signature of the ground for which its deferred cuts were last tried.
    deferred_for: Option<u64>,
    files: Vec<SpeciesFiles>,
    /// The revision of the scene's models that `files` is right for. `None` if they must be asked for again.
    files_revision: Option<u64>,
    /// What was wrong with its species' models at the last edit.
    model_problems: Vec<String>,
    /// The species that a tool has hidden.
    pub hidden: Vec<SpeciesId>,
    contacts: Contacts,
    pub warning_log: WarningLog,
    /// The cameras that see it; none while its node is hidden.
    pub render_mask: BitMask,
    pub casts_shadows: bool,
    /// Whether any species has plants that are drawn where nodes are.
    pub has_carried: bool,
    /// Caches [`Self::stem_bounds`].
    pub stems: Rect,
    /// Whether its render mask or its shadows changed in the last update.
    is_reshown: bool,
}

impl Field {
    pub fn new(id: FieldId, key: CutsKey, cuts: Cuts) -> Self {
        Self {
            id,
            key,
            is_loading: false,
            revision: 0,
            to_world: Isometry3::identity(),
            surface: None,
            idle_layers: LayerMemory::default(),
            facets: vec![Facet::new(FacetId::TOP, cuts)],
            paint: None,
            level: None,
            authored: Authored::default(),
            tile: None,
            is_turned: false,
            groundless: Vec::new(),
            deferred_for: None,
            files: Vec::new(),
            files_revision: None,
            model_problems: Vec::new(),
            hidden: Vec::new(),
            contacts: Contacts::default(),
            warning_log: WarningLog::default(),
            render_mask: BitMask::none(),
            casts_shadows: false,
            has_carried: false,
            stems: Rect::EVERYWHERE,
            is_reshown: false,
        }
    }

    /// Syncs with the settings, node and ground, then applies the actors.
    pub fn update(
        &mut self,
        checked: &Checked<FieldSettings>,
        node: &Node,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) -> Option<ScriptUpdates> {
        let settings = &checked.settings;
        if !node.global_transform().sum().is_finite() {
            problems.push("its node's position, rotation or scale is not a number, so it may be out of place. Set them again.".into());
        }
        let shown = (
            if node.global_visibility() { *node.render_mask } else { BitMask::none() },
            node.cast_shadows(),
        );
        self.is_reshown = shown != (self.render_mask, self.casts_shadows);
        (self.render_mask, self.casts_shadows) = shown;
        let was_at = std::mem::replace(
            &mut self.to_world,
            settings.site.placement.frame(&node.global_transform()),
        );
        self.sync_surface(settings, node, ctx, problems);
        self.set_climate(ctx.climate);
        let mut is_edited =
            std::mem::replace(&mut self.revision, checked.revision) != checked.revision;
        if is_edited || was_at != self.to_world {
            let tile = self.sync_label(settings, ctx.origin_shift, ctx.events.is_game());
            is_edited |= std::mem::replace(&mut self.tile, tile) != tile;
        }
        if self.tile.is_some() && self.is_turned {
            problems.push("it is a tile and is turned, so it does not meet the next tiles. Set its rotation to 0.".into());
        }
        if is_edited || self.files_revision != Some(ctx.models.revision) {
            let known = problems.len();
            let files = self.load(settings, ctx, problems);
            let has_masks = settings.species.iter().any(|it| *it.mask.source != MaskSource::None);
            let is_settled = !self.is_loading && !has_masks && problems.len() == known;
            self.files_revision = is_settled.then_some(ctx.models.revision);
            is_edited |= files != self.files;
            self.files = files;
        }
        if is_edited {
            let of_species = |(species, files): (&Species, &SpeciesFiles)| {
                let causes = files.model.iter().flat_map(|it| it.problems_of(species));
                causes.map(|cause| species.label() + &cause).collect::<Vec<_>>()
            };
            self.model_problems =
                settings.species.iter().zip(&self.files).flat_map(of_species).collect();
        }
        problems.extend(self.model_problems.iter().cloned());
        let paint_states =
            if is_edited { self.sync_edits(settings, ctx.events.is_game()) } else { Vec::new() };
        let inputs = FacetInputs {
            paint_states: &paint_states,
            tile: self.tile,
            is_loading: self.is_loading,
            node: self.id.node,
            settings,
            files: &self.files,
            is_edited,
            to_world: self.to_world,
            surface: self.surface.as_ref(),
        };
        for (index, facet) in self.facets.iter_mut().enumerate() {
            facet.sync(&inputs, index, ctx, problems);
        }
        self.make_deferred_cuts();
        if self.files_revision.is_none() {
            problems.extend(self.mask_problem(settings));
        }
        problems.extend(self.groundless_problem());

        if self.has_changed() {
            self.stems = self.stem_bounds();
        }
        ctx.stopwatch.lap(Stage::Ground);

        self.trample(ctx);
        ctx.stopwatch.lap(Stage::Trample);
        self.take_script_updates(settings)
    }

    /// Returns each paint state since the last sync, oldest first.
    fn sync_edits(&mut self, settings: &FieldSettings, is_game: bool) -> Vec<PaintState> {
        let earlier = std::mem::replace(&mut self.authored, settings.authored());
        self.groundless.extend(settings.plants.placed_since(&earlier.plants));
        for deleted in earlier
            .plants
            .placed_since(&settings.plants)
            .filter(|it| it.is_placed() && !settings.plants.has(*it))
        {
            self.facets.iter_mut().for_each(|it| it.site.cuts.plants.forget(deleted));
        }
        match self.level.as_ref().filter(|_| is_game) {
            Some(level) => self.facets[0].site.cuts.note_edit(level, &earlier, &self.authored),
            None => self.level = Some(self.authored.clone().into()),
        }
        let now =
            PaintState { cover: settings.cover.clone(), species: settings.species_paint.clone() };
        let Some((then, revision)) =
            self.paint.replace((now.clone(), settings.paint_history.revision()))
        else {
            return Vec::new();
        };
        [then]
            .into_iter()
            .chain(settings.paint_history.since(revision).cloned())
            .chain([now])
            .collect()
    }

    /// Gives it a facet for each sheet of its surface, or only the top one.
    fn sync_surface(
        &mut self,
        settings: &FieldSettings,
        node: &Node,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) {
        let site = &settings.site;
        let is_surface = site.placement.is_surface() && site.needs_ground;
        if is_surface != self.surface.is_some() {
            self.facets = vec![Facet::new(FacetId::TOP, self.cuts())];
            match self.surface.take() {
                Some(surface) => self.idle_layers = surface.tracker.layers,
                None => {
                    self.surface.insert(FieldSurface::default()).tracker.layers =
                        std::mem::take(&mut self.idle_layers)
                }
            }
        }
        let Some(surface) = &mut self.surface else { return };
        self.to_world = surface.update(settings, node, ctx, problems);
        let wanted = || surface.tracker.surface.sheets.iter().map(|it| it.facet);
        if wanted().eq(self.facets.iter().map(|it| it.id)) {
            return;
        }
        let mut earlier = self.facets.split_off(1);
        for id in wanted().skip(1) {
            let known = earlier.iter().position(|it| it.id == id).map(|at| earlier.swap_remove(at));
            let facet =
                known.unwrap_or_else(|| Facet::new(id, self.facets[0].site.cuts.take_facet(id)));
            self.facets.push(facet);
        }
        earlier
            .iter()
            .for_each(|gone| self.facets[0].site.cuts.add_facet(gone.id, &gone.site.cuts));
    }

    fn load(
        &mut self,
        settings: &FieldSettings,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) -> Vec<SpeciesFiles> {
        self.is_loading = settings.is_biome_loading;
        let load = |species: &Species| {
            let mut report = |cause: String| problems.push(species.label() + &cause);
            let model = species.is_model().then(|| ctx.models.get(species));
            self.is_loading |= matches!(model, Some(Ok(None)));
            let model = model.and_then(|it| it.map_err(&mut report).ok()?);

            SpeciesFiles {
                model,
                mask: ctx.geometry.masks.get(species).map_err(report).ok().flatten(),
            }
        };
        settings.species.iter().map(load).collect()
    }

    fn trample(&mut self, ctx: &mut FieldContext) {
        let actors = ctx.actors;
        let near = |(push, step): (&Push, &ActorStep)| {
            let found = self.surface_near(push.lower_end(), push.radius + SURFACE_REACH)?;
            actors.note_ground(step.id, self.to_world * found.facet.in_field(found.normal));
            Some(found)
        };
        let nearest_points: Option<Vec<_>> = self
            .surface
            .as_ref()
            .map(|_| actors.pushes.iter().zip(&actors.steps).map(near).collect());
        let mut in_bushes = Vec::new();
        for facet in &mut self.facets {
            facet.age(ctx.now, ctx.dt);
            let Facet { site, populations, was_at, traits, .. } = facet;
            let (contacts, nearest_points) = (&mut self.contacts, nearest_points.as_deref());
            Trampling {
                id: self.id,
                site,
                populations,
                traits,
                contacts,
                nearest_points,
                in_bushes: &mut in_bushes,
                events: ctx.events,
                dt: ctx.dt,
            }
            .sync(actors, was_at);
            facet.end_update(self.is_loading);
        }
        in_bushes.sort_unstable_by_key(|&(actor, species, is_on_ground)| {
            (actor, species, !is_on_ground)
        });
        in_bushes.dedup_by_key(|it| (it.0, it.1));
        for (actor, species, is_on_ground) in in_bushes {
            self.contacts.touch(&actors.steps[actor], self.id, species, is_on_ground, ctx.events);
        }
        self.contacts.end_frame(self.id, ctx.events);
        if ctx.events.is_game() {
            self.defer_sweeps(actors);
        }
    }

    /// `point` is in world space.
    fn surface_near(&self, point: Vec3, reach: f32) -> Option<SheetPoint> {
        self.surface
            .as_ref()?
            .tracker
            .surface
            .nearest(self.to_world.inverse_transform_point(&point.into()).coords, reach)
    }

    /// Tells its actors that they have left, and gives up its cuts.
    pub fn close(mut self, events: &mut Events) -> Cuts {
        self.contacts.end_frame(self.id, events);
        let cuts = std::mem::take(&mut self.facets[0].site.cuts);
        self.with_other_cuts(cuts)
    }

    /// The cuts of all facets, merged.
    pub fn cuts(&self) -> Cuts {
        self.with_other_cuts(self.facets[0].site.cuts.clone())
    }

    fn with_other_cuts(&self, mut cuts: Cuts) -> Cuts {
        self.facets[1..].iter().for_each(|it| cuts.add_facet(it.id, &it.site.cuts));
        cuts
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.to_world.translation.vector += offset;
        self.facets.iter_mut().for_each(|it| it.shift_origin(offset));
        self.stems = self.stem_bounds();
    }

    pub fn layers(&self) -> BitMask {
        self.facets[0].site.settings.layers
    }

    /// Field space to world space, and the XZ bounds of the plants in field space.
    pub fn place(&self) -> (Isometry3<f32>, Rect) {
        let bounds = self.surface.as_ref().and_then(|it| it.tracker.surface.bounds);
        (self.to_world, bounds.map_or(self.facets[0].site.square(), |it| Rect::under(&it)))
    }

    pub fn has_species(&self) -> bool {
        !self.facets[0].populations.is_empty()
    }

    /// Upper bound on blade height, in metres.
    pub fn tallest(&self) -> f32 {
        self.facets.iter().map(Facet::tallest).fold(0.0, f32::max)
    }

    /// From 0 to 1, while its surface is being partitioned.
    pub fn surface_progress(&self) -> Option<f32> {
        self.surface.as_ref()?.tracker.progress()
    }

    pub fn is_new(&self) -> bool {
        self.revision == 0
    }

    /// `cut` is in world space, and within its limits.
    pub fn cut(&mut self, cut: &Cut) -> Vec<Harvest> {
        if !share_a_layer(cut.layers, self.layers()) {
            return Vec::new();
        }
        let mut fallen = vec![Fallen::default(); self.facets[0].populations.len()];
        for facet in &mut self.facets {
            facet.cut(&cut.moved(&facet.site.to_world.inverse()), &mut fallen);
        }
        self.defer_if_unloaded(cut.moved(&self.to_world.inverse()));
        self.sync_growth();
        let all = self.facets[0].populations.iter().zip(fallen).filter(|(_, it)| it.plants > 0);
        all.map(|(it, Fallen { plants, ripe })| Harvest {
            field: self.id,
            species: it.id,
            name: it.species.name.clone_inner(),
            plants,
            ripe,
        })
        .collect()
    }

    /// World XZ bounds of all its plants' stems.
    fn stem_bounds(&self) -> Rect {
        let overhang = self.plants().map(|it| it.overhang()).fold(0.0, f32::max);
        self.world_bounds_xz().map_or(Rect::EVERYWHERE, |it| it.padded(overhang))
    }

    /// World XZ bounds of all roots. `None` for a tilted projection.
    pub fn world_bounds_xz(&self) -> Option<Rect> {
        let is_level = (self.to_world * Vec3::y()).xz().norm() < 1e-4;
        let bounds = match &self.surface {
            Some(surface) => surface.tracker.surface.bounds,
            None => is_level.then(|| self.facets[0].site.square().between_heights(0.0, 0.0)),
        };
        Some(Rect::under(&bounds?.transform(&self.to_world.to_homogeneous())))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.contacts.bytes()
            + self.surface.as_ref().map_or(0, |it| it.tracker.bytes())
            + self.facets.iter().map(Facet::bytes).sum::<usize>()
    }
}
