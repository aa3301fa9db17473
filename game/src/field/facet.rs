//! A facet: one planar projection of a field's ground (its `Site`), and the species on it.

use super::{
    cutting::{mow, Fallen},
    footprints::FootprintChanges,
    growing::Growing,
    instances::{spread_changes, sync_instance_sets},
    migration::{rename_rows, take_cuts_from_texels},
    population::Population,
    replanting::{keep_pre_sculpt_factors, sync_paint, sync_population, sync_species_list},
    site::Site,
    solids::SolidChanges,
    surface::FieldSurface,
    trampling::SpeciesTraits,
    FieldContext, FieldSettings, SpeciesFiles,
};
use crate::{
    engine::RectExt,
    ground::track_ground,
    interaction::Cut,
    paint::{PaintState, PlantEdits},
    scatter::{Altimeter, AreaChanges, AreaContext, InstanceSet, Orientation},
    settings::{PlantId, SiteSettings, Species},
    state::{Change, Cuts},
    timing::{Stage, Stopwatch},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    fxhash::{hash64, FxHasher64},
    scene::node::Node,
};
use fyrox_grass_core::{
    climate::SNOW_TRAIL_SECONDS, facet::FacetId, habitat::EdgeCache, layers::tick_of, math::Vec3,
    paint::PaintMap, rect::Rect,
};
use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
};

/// A facet in which nothing changes ages its cached plants, and looks for damaged paint, once in this many
/// updates.
const TURN_UPDATES: u32 = 16;

/// The inputs that a field's facets share in one update.
pub(super) struct FacetInputs<'a> {
    pub node: Handle<Node>,
    pub settings: &'a FieldSettings,
    /// One per species.
    pub files: &'a [SpeciesFiles],
    /// Whether `settings` or `files` changed.
    pub is_edited: bool,
    /// After an edit: each paint state since the last sync, oldest first.
    pub paint_states: &'a [PaintState],
    pub tile: Option<[i32; 2]>,
    pub is_loading: bool,
    pub to_world: Isometry3<f32>,
    pub surface: Option<&'a FieldSurface>,
}

pub(super) struct Facet {
    pub id: FacetId,
    pub site: Site,
    pub populations: Vec<Population>,
    /// `site.to_world` in the last update.
    pub was_at: Isometry3<f32>,
    pub solid_changes: SolidChanges,
    pub footprint_changes: FootprintChanges,
    pub growing: Growing,
    /// Whether the last update changed its species, its plants or its place.
    pub has_changed: bool,
    is_shifted: bool,
    /// Whether its species have nothing that changes with time.
    pub is_idle: bool,
    updates: u32,
    /// The revision of the game's removals that it has taken up.
    removals: u64,
    /// When the clearing of a removed plant next shrinks.
    closes_at: f64,
    pub traits: SpeciesTraits,
    paint_problems: Vec<String>,
    /// Whether its rows have changed since its field's script was told.
    pub has_new_rows: bool,
    /// The plants of its rows that the script's edits name as format 2 did, with their present ids.
    pub renamed: Vec<(PlantId, PlantId)>,
    /// Where rows have stood that are not loaded, if it has bushes.
    pub absent_rows: Vec<Rect>,
    /// The edits, the signature and whether it had bushes, when its rows were last linked.
    linked: Option<(PlantEdits, u64, bool)>,
    /// `None` before the first update.
    surface_revision: Option<u64>,
    /// Hash of the species, surface and span that areas are placed by.
    signature: u64,
}

/// A young model has the size and the habit that its owner's model has given that.
fn as_its_owner<'a>(species: &'a Species, earlier: &[Population]) -> Cow<'a, Species> {
    let Some(owner) = earlier.iter().find(|it| it.id == species.owner()) else {
        return Cow::Borrowed(species);
    };
    let (mut young, owner) = (species.clone(), &owner.species);
    (*young.height, *young.mesh.habit, *young.mesh.collider) =
        (*owner.height, *owner.mesh.habit, *owner.mesh.collider);
    Cow::Owned(young)
}

impl Facet {
    pub fn new(id: FacetId, cuts: Cuts) -> Self {
        Self {
            id,
            site: Site { cuts, ..Default::default() },
            populations: Vec::new(),
            was_at: Isometry3::identity(),
            solid_changes: SolidChanges::default(),
            footprint_changes: FootprintChanges::default(),
            growing: Growing::default(),
            has_changed: false,
            is_shifted: false,
            is_idle: false,
            updates: 0,
            removals: 0,
            closes_at: 0.0,
            traits: SpeciesTraits::default(),
            paint_problems: Vec::new(),
            has_new_rows: false,
            renamed: Vec::new(),
            absent_rows: Vec::new(),
            linked: None,
            surface_revision: None,
            signature: 0,
        }
    }

    /// `index` selects the surface's sheet.
    pub fn sync(
        &mut self,
        field: &FacetInputs,
        index: usize,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) {
        if self.has_changed {
            self.populations.iter_mut().for_each(|it| it.dirty.clear());
        }
        let to_world = if self.id == FacetId::TOP {
            field.to_world
        } else {
            field.to_world * self.id.rotation()
        };
        let was_at = std::mem::replace(&mut self.site.to_world, to_world);
        self.was_at = self.surface_revision.map_or(to_world, |_| was_at);
        let revision = Some(field.surface.map_or(0, FieldSurface::revision));
        let is_edited =
            (std::mem::replace(&mut self.surface_revision, revision) != revision) | field.is_edited;

        let has_risen =
            std::mem::replace(&mut self.site.origin_rise, ctx.origin_rise) != ctx.origin_rise;
        let mut dirty = self.sync_ground(field, index, ctx, problems);
        if ctx.events.is_game() {
            keep_pre_sculpt_factors(&mut self.site, &self.populations, &dirty);
        }
        dirty.iter_mut().for_each(|it| *it = it.padded(self.site.biomes.ground_reach()));
        if is_edited {
            dirty.extend(self.sync_site(field));
        }
        // In a game, plants ride on a surface whatever its altitude.
        let is_placed_anew = (self.was_at != to_world || has_risen)
            && !(field.surface.is_some() && ctx.events.is_game());
        let mut areas = self.sync_areas(field, ctx);
        dirty.extend(&areas.dirty);
        dirty.extend(self.site.cuts.applied.resculpted.take().map(|it| it.padded(0.1)));
        if std::mem::take(&mut self.site.cuts.applied.has_rows) {
            areas.has_new_rows = true;
        }
        self.site.edges.invalidate_in(&dirty);
        if is_edited || is_placed_anew {
            dirty.extend(self.sync_biomes(field.settings));
        }
        problems.extend(self.site.areas.problems.iter().cloned());
        self.updates = self.updates.wrapping_add(1);
        let has_turn = self.updates.wrapping_add(field.node.index()).is_multiple_of(TURN_UPDATES);
        let removals = self.site.cuts.plants.removals;
        self.has_changed = std::mem::take(&mut self.is_shifted)
            || is_edited
            || self.was_at != to_world
            || areas.has_new_rows;
        let is_touched = has_risen
            || !dirty.is_empty()
            || !self.growing.dirty.is_empty()
            || std::mem::replace(&mut self.removals, removals) != removals
            || self.site.now() >= self.closes_at;
        self.site.cleared = std::mem::take(&mut areas.cleared);
        if has_turn {
            self.site.instance_sets.iter_mut().for_each(|it| it.age(TURN_UPDATES));
        }
        if self.has_changed || is_touched || has_turn || self.site.cuts.cuts_models_by_texel {
            if is_edited {
                self.sync_species(field, ctx.stopwatch);
            }
            self.sync_populations(field, &dirty, &areas, [is_edited, is_placed_anew]);
        }
        problems.extend(self.paint_problems.iter().cloned());
    }

    fn sync_populations(
        &mut self,
        field: &FacetInputs,
        dirty: &[Rect],
        areas: &AreaChanges,
        [is_edited, is_placed_anew]: [bool; 2],
    ) {
        let has_new_rows = areas.has_new_rows;
        for population in &mut self.populations {
            population.regrowth =
                self.site.cuts.regrowth(population.id, &population.species.cutting);
            if is_placed_anew && population.scatter.habitat.reads_altitude() {
                population.rescatter(&self.site);
            }
            population.invalidate_in(dirty);
            if let Some(instances) =
                population.instances(&self.site).filter(|_| areas.clears_crowns)
            {
                population.dirty.extend(areas.dirty.iter().map(|it| it.padded(instances.reach)));
            }
        }
        let has_moved = |instances: &InstanceSet| {
            self.populations
                .iter()
                .any(|it| it.id == instances.id && it.scatter != *instances.scatter())
        };
        if is_edited || has_new_rows || self.site.instance_sets.iter().any(has_moved) {
            self.sync_plants(field.settings, has_new_rows);
        }
        if self.site.cuts.cuts_models_by_texel && !field.is_loading {
            take_cuts_from_texels(&mut self.site, &self.populations);
        }
        if is_edited || !dirty.is_empty() {
            self.growing.unfound.iter().for_each(|it| self.site.cuts.plants.dirty.push(*it));
        }
        self.sync_growth();
        for (species, dirty) in std::mem::take(&mut self.growing.dirty) {
            self.populations
                .iter_mut()
                .filter(|it| it.id == species)
                .for_each(|it| it.dirty.extend(&dirty));
        }
        spread_changes(&mut self.site, &mut self.populations);
        let closings = self
            .site
            .instance_sets
            .iter()
            .filter(|it| it.clearing_reach() > 0.0)
            .filter_map(|it| it.felled_until);
        self.closes_at = closings.map(|it| it.1).fold(f64::MAX, f64::min);
        self.note_solid_changes(is_edited);
        self.has_changed |= self.populations.iter().any(|it| !it.dirty.is_empty());
        (self.traits, self.is_idle) = (SpeciesTraits::of(&self.site, &self.populations), false);
        let problem = |it: &Population| {
            Some(it.species.label() + &it.paint.as_ref().and_then(PaintMap::problem)?)
        };
        self.paint_problems =
            self.populations.iter().filter(|it| it.paint.is_some()).filter_map(problem).collect();
        if !self.site.cleared.is_empty() {
            self.cull();
        }
    }

    /// After a change of settings, paint, edits, rows or models.
    fn sync_plants(&mut self, settings: &FieldSettings, has_new_rows: bool) {
        let has_bushes =
            self.populations.iter().any(|it| it.species.is_model() && !it.species.is_sturdy());
        let linked = Some((settings.plants.clone(), self.signature, has_bushes));
        let is_relinked = has_new_rows || self.linked != linked;
        if is_relinked {
            self.link_rows(settings, has_bushes);
        }
        self.linked = linked;
        let mut edits = settings.plants.clone();
        self.renamed.iter().for_each(|(old, new)| edits.rename(*old, *new));
        let has_new_rows = has_new_rows || is_relinked && !self.site.areas.links.is_empty();
        sync_instance_sets(&mut self.site, &mut self.populations, settings, &edits, has_new_rows);
    }

    fn link_rows(&mut self, settings: &FieldSettings, has_bushes: bool) {
        let Site { areas, cuts, .. } = &mut self.site;
        areas.link_rows(&cuts.plants.known_rows(settings.plants.row_links()));
        if cuts.plants.note_rows(&areas.links) {
            cuts.note(Change::Header);
        }
        let absent = cuts.plants.absent_rows(&areas.links).filter(|_| has_bushes);
        self.absent_rows = absent.map(|it| Rect::at(it.centre.xz()).padded(it.reach)).collect();
        self.has_new_rows = !self.site.areas.links.is_empty();
        self.renamed = rename_rows(&mut self.site, &self.populations, &settings.plants);
    }

    /// Returns dirty rectangles, as `sync_site` does.
    fn sync_ground(
        &mut self,
        field: &FacetInputs,
        index: usize,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) -> Vec<Rect> {
        let (ground, settings) = (&mut self.site.ground, &field.settings.site);
        match field.surface.map(|it| &it.tracker) {
            Some(tracker) => {
                tracker.sync_sheet(ground, &tracker.surface.sheets[index], settings, ctx.geometry)
            }
            None => {
                let to_field = self.site.to_world.inverse().to_homogeneous();
                track_ground(ground, settings, &to_field, ctx.nodes, ctx.geometry, problems)
            }
        }
    }

    fn sync_site(&mut self, field: &FacetInputs) -> Vec<Rect> {
        let (site, settings) = (&mut self.site, field.settings);
        let cover = settings.cover.of_facet(self.id);
        let dirty = cover.rects_changed_since(&site.cover);
        site.cover = cover;
        site.settings.clone_from(&settings.site);
        site.tile = field.tile;
        site.trail_depth = settings.species.iter().map(|it| *it.trails.depth).fold(0.0, f32::max);
        site.blade_species = settings.species.iter().filter(|it| !it.is_model()).count();
        site.orientation = field.surface.map(|it| Orientation::new(self.id, it.grows));
        site.radii = field.surface.and_then(FieldSurface::radii);
        site.surface_bounds = field.surface.and_then(|it| {
            Some(
                it.tracker
                    .surface
                    .bounds?
                    .transform(&self.id.matrix().transpose().to_homogeneous()),
            )
        });
        if let Some(sheet) = site.ground.sheet() {
            let plan = Rect::under(&sheet.bounds());
            let reach =
                if sheet.is_empty() { 0.0 } else { plan.min.amax().max(plan.max.amax()) * 1.002 };
            site.settings.span = reach.ceil().clamp(SiteSettings::MIN_SPAN, SiteSettings::MAX_SPAN);
        }
        let mut state = FxHasher64::default();
        settings
            .species
            .iter()
            .for_each(|it| (it.id(), it.name.as_str(), it.is_model()).hash(&mut state));
        self.signature = hash64(&(
            state.finish(),
            self.surface_revision,
            [site.settings.span, site.settings.biome_blend].map(f32::to_bits),
        ));
        dirty
    }

    fn sync_biomes(&mut self, settings: &FieldSettings) -> Vec<Rect> {
        let altimeter = match self.site.orientation.is_some_and(|it| it.is_radial()) {
            true => Altimeter::Radial,
            false => Altimeter::Level(self.site.to_altitude().to_homogeneous().row(1).transpose()),
        };
        self.site.biomes.sync(&settings.site, &settings.species_paint, self.id, altimeter)
    }

    fn sync_areas(&mut self, field: &FacetInputs, ctx: &FieldContext) -> AreaChanges {
        let (square, had_taller) = (self.site.square(), self.site.areas.has_taller);
        let mut changes = self.site.areas.sync(&AreaContext {
            areas: ctx.areas,
            accepts: &|it| it.fields.is_empty() || it.fields.contains(&field.node),
            biome_blend: field.settings.site.biome_blend,
            species: &field.settings.species,
            to_world: self.site.to_world,
            square,
            facet: self.id,
            surface: field.surface.map(|it| &it.tracker.surface),
            signature: self.signature,
        });
        // Instance sets then have other bounds.
        changes.has_new_rows |= had_taller != self.site.areas.has_taller;
        changes
    }

    /// Matches populations by id, so reordering species keeps their caches.
    fn sync_species(&mut self, field: &FacetInputs, stopwatch: &mut Stopwatch) {
        let (lasted, settings) = (self.trail_lifetime(), field.settings);
        let has_past = !self.site.cuts.is_empty();
        let mut earlier = std::mem::take(&mut self.populations);
        sync_species_list(&mut self.site, settings, &earlier);
        for (species, files) in settings.species.iter().zip(field.files) {
            let known = earlier.iter().position(|it| it.id == species.id());
            let grows_alike = |it: &Species| {
                (&it.farming, &it.young_models, &it.stump, it.is_model())
                    == (&species.farming, &species.young_models, &species.stump, species.is_model())
            };
            if known.is_none_or(|it| !grows_alike(&earlier[it].species)) {
                self.site.cuts.plants.touch_species(species.id());
            }
            let species = &as_its_owner(species, &self.populations);
            let mut population = known.map(|at| earlier.swap_remove(at)).unwrap_or_else(|| {
                stopwatch.lap(Stage::Ground);
                let population = Population::new(species, settings, &self.site);
                let lattice_time = stopwatch.lap(Stage::Ground);
                stopwatch.scatter_total += lattice_time;
                population
            });
            population.edit(species, files.clone(), settings, &mut self.site);
            sync_population(&mut self.site, &mut population);
            if has_past {
                for states in field.paint_states.windows(2) {
                    sync_paint(&mut self.site, &population, &settings.plants, states);
                }
            }
            self.populations.push(population);
        }
        if !earlier.is_empty() {
            self.site.edges = EdgeCache::default();
        }
        if self.trail_lifetime() > lasted {
            self.site
                .trails
                .tiles
                .clear_where(self.site.cuts.now, |it, now| now - it.time > lasted);
        }
    }

    /// What a new area clears must not show through it while it waits for the time budget.
    fn cull(&mut self) {
        let Site { instance_sets, areas, .. } = &mut self.site;
        for instances in instance_sets {
            let species = instances.id;
            instances.cull(|it| areas.influence(species, it.root, it.up).cover == 0.0);
        }
    }

    /// The age at which every species has got up again.
    fn trail_lifetime(&self) -> f32 {
        self.populations.iter().map(|it| it.spring.lifetime()).fold(0.0, f32::max)
    }

    /// Advances the clock, and expires the cuts that have regrown.
    pub fn age(&mut self, now: f64, dt: f32) {
        if self.is_idle && !self.site.cuts.is_regrowing() {
            self.site.cuts.now = now;
            return;
        }
        self.site.cuts.set_time(now);

        for population in &mut self.populations {
            population.clippings.advance(dt);
            population.regrowth =
                self.site.cuts.regrowth(population.id, &population.species.cutting);
        }
        self.is_idle = !self.site.cuts.is_regrowing()
            && self.populations.iter().all(|it| it.clippings.is_empty());
        // A field whose biome is missing or still loading keeps its cuts.
        if !self.populations.is_empty() {
            self.site.cuts.forget_regrown();
        }
    }

    pub fn end_update(&mut self, is_loading: bool) {
        self.sync_growth();
        if !is_loading {
            self.site.cuts.told_until = tick_of(self.site.now());
        }
        self.age_trails();
    }

    pub fn age_trails(&mut self) {
        let in_snow = SNOW_TRAIL_SECONDS * f32::from(self.site.climate.snow > 0.0);
        self.site.trails.end_update(self.site.now(), self.traits.trail_lifetime.max(in_snow));
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.site.to_world.translation.vector += offset;
        self.site.actors.field_motion.shift(offset);
        self.site.origin_rise += offset.y;
        self.is_shifted = true;
    }

    pub fn tallest(&self) -> f32 {
        self.populations
            .iter()
            .filter(|it| !it.species.is_model())
            .map(|it| it.tallest(&self.site))
            .fold(0.0, f32::max)
    }

    /// `cut` is in its own space. Adds to each species' count in `fallen`.
    pub fn cut(&mut self, cut: &Cut, fallen: &mut [Fallen]) {
        mow(&mut self.site, &mut self.populations, cut, fallen);
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.growing.bytes()
            + self.site.bytes()
            + self.populations.iter().map(Population::bytes).sum::<usize>()
    }
}
