//! A running field: one site, and the species that grow on it.

mod cutting;
mod plants;
mod population;
mod queries;
mod sight;
mod site;
mod spot;
mod stands;
mod trampling;
mod view;

pub use cutting::Harvest;
pub(crate) use plants::Cylinder;
pub use plants::ModelPlant;
pub use queries::{GrassSample, SpeciesSample};
pub(crate) use sight::SightLine;
pub use view::{Blade, FieldView};

use crate::{
    ground::GeometryCache,
    interaction::{Actors, Contacts, Cut, Events, Flow},
    math::{share_a_layer, Vec3},
    model::{LoadedModel, ModelCache},
    notices::Notices,
    paint::{Paint, PlantEdits, SpeciesPaint},
    render::{DrawStats, Frame, RenderCache},
    scatter::{EdgeCache, Stand},
    settings::{Checked, FieldId, SiteSettings, Species, SpeciesId},
    state::{Cuts, CutsKey},
    timing::{Stage, Stopwatch},
};
use cutting::mow;
use fyrox::{
    core::algebra::Matrix4,
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::{collider::BitMask, graph::NodePool, node::Node},
};
use population::Population;
use queries::Queries;
use site::Site;
use stands::{follow_stands, spread_changes};
use std::sync::Arc;
use trampling::Trampling;

/// All that an artist has said about a field, within its ranges.
pub(crate) struct FieldSettings {
    /// What its cuts are kept under, once it has run in a game.
    pub identity: Option<u32>,
    pub site: SiteSettings,
    /// No two have the same id.
    pub species: Vec<Species>,
    /// The exact count of the first species, where the field gives one.
    pub first_count: Option<u32>,
    pub cover: Paint,
    pub species_paint: SpeciesPaint,
    pub plants: PlantEdits,
    pub is_biome_loading: bool,
}

/// What all the fields of a scene update with.
pub(crate) struct FieldContext<'a> {
    pub nodes: &'a NodePool,
    pub frame: &'a Frame<'a>,
    pub geometry: &'a mut GeometryCache,
    pub models: &'a mut ModelCache,
    pub cache: &'a mut RenderCache,
    pub events: &'a mut Events,
    pub stopwatch: &'a mut Stopwatch,
    pub dt: f32,
}

pub(crate) struct Field {
    /// Its place among its node's fields may change.
    pub id: FieldId,
    pub key: CutsKey,
    /// Whether it waits for its biome or a model.
    pub is_loading: bool,
    /// Of the settings that it follows; 0 before its first update.
    revision: u64,
    site: Site,
    populations: Vec<Population>,
    contacts: Contacts,
    notices: Notices,
    /// The cameras that see it; none while its node is hidden.
    render_mask: BitMask,
    casts_shadows: bool,
}

impl Field {
    pub fn new(id: FieldId, key: CutsKey, cuts: Cuts) -> Self {
        Self {
            id,
            key,
            is_loading: false,
            revision: 0,
            site: Site { cuts, ..Default::default() },
            populations: Vec::new(),
            contacts: Contacts::default(),
            notices: Notices::default(),
            render_mask: BitMask::none(),
            casts_shadows: false,
        }
    }

    /// Follows its settings, its node and its ground, and lets the actors walk through it.
    pub fn update(
        &mut self,
        checked: &Checked<FieldSettings>,
        node: &Node,
        ctx: &mut FieldContext,
    ) {
        let (settings, mut problems) = (&checked.settings, checked.problems.clone());
        let to_world = settings.site.placement.frame(&node.global_transform());
        if !node.global_transform().sum().is_finite() {
            problems.push("its node's position, rotation or scale is not a number, so it may be out of place. Set them again.".into());
        }
        let earlier = std::mem::replace(&mut self.revision, checked.revision);
        let was_at = if earlier > 0 { self.site.to_world } else { to_world };
        self.site.to_world = to_world;
        self.render_mask =
            if node.global_visibility() { *node.render_mask } else { BitMask::none() };
        self.casts_shadows = node.cast_shadows();

        let stale = self.site.follow(
            settings,
            earlier != checked.revision,
            ctx.nodes,
            ctx.geometry,
            &mut problems,
        );
        self.is_loading = settings.is_biome_loading;
        let mut load = |species: &Species| {
            let loaded = species.is_model().then(|| ctx.models.get(species))?;
            self.is_loading |= matches!(loaded, Ok(None));
            loaded.map_err(|cause| problems.push(species.label() + &cause)).ok()?
        };
        let models: Vec<_> = settings.species.iter().map(&mut load).collect();
        let is_known = |(it, model): (&Population, &Option<_>)| {
            it.model.as_ref().map(Arc::as_ptr) == model.as_ref().map(Arc::as_ptr)
        };
        let is_edited =
            earlier != checked.revision || !self.populations.iter().zip(&models).all(is_known);
        if is_edited {
            let lasted = self.trail_lifetime();
            self.follow_species(settings, models, ctx.stopwatch);
            if self.trail_lifetime() > lasted {
                self.site
                    .trails
                    .tiles
                    .clear_where(self.site.cuts.now, |it, now| now - it.time > lasted);
            }
        }
        for population in &mut self.populations {
            population.regrowth =
                self.site.cuts.regrowth(population.id, &population.species.cutting);
            if was_at != to_world && population.species.rules.limits_altitude() {
                population.rescatter(&self.site);
            }
            population.forget_in(&stale);
        }
        let has_moved = |stand: &Stand| {
            self.populations.iter().any(|it| it.id == stand.id && it.scatter != *stand.scatter())
        };
        if is_edited || self.site.stands.iter().any(has_moved) {
            follow_stands(&mut self.site, &mut self.populations, &settings.plants);
        }
        spread_changes(&mut self.site, &mut self.populations);
        for population in &mut self.populations {
            problems.extend(population.prepare(&self.site, ctx.frame, ctx.cache));
        }
        self.notices.publish("Grass field", node.name(), problems);
        ctx.stopwatch.lap(Stage::Ground);

        self.age(ctx.dt);
        let Self { id, site, populations, contacts, .. } = self;
        Trampling { id: *id, site, populations, contacts, events: ctx.events, dt: ctx.dt }
            .follow(ctx.frame.actors, &was_at);
        self.site.trails.end_update(self.site.now(), self.trail_lifetime());
        ctx.stopwatch.lap(Stage::Trample);
    }

    /// Tells its actors that they have left, and gives up its cuts.
    pub fn close(mut self, events: &mut Events) -> Cuts {
        self.contacts.end_frame(self.id, events);
        self.site.cuts
    }

    /// The whole world has moved by this much since the last update.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.site.to_world.translation.vector += offset;
        self.site.actors.field_motion.shift(offset);
        if offset.y != 0.0 {
            self.populations.iter_mut().for_each(|population| population.rescatter(&self.site));
        }
    }

    pub fn has_species(&self) -> bool {
        !self.populations.is_empty()
    }

    /// No blade of it stands taller, in metres.
    pub fn tallest(&self) -> f32 {
        self.populations
            .iter()
            .filter(|it| !it.species.is_model())
            .map(|it| it.tallest(&self.site))
            .fold(0.0, f32::max)
    }

    pub fn cuts(&self) -> &Cuts {
        &self.site.cuts
    }

    /// `cut` is in world space, and within its limits.
    pub fn cut(&mut self, cut: &Cut) -> Vec<Harvest> {
        if !share_a_layer(cut.layers, self.site.settings.layers) {
            return Vec::new();
        }
        let mut fallen = vec![0; self.populations.len()];
        let cut = cut.moved(&self.site.to_world.inverse());
        mow(&mut self.site, &mut self.populations, &cut, &mut fallen);
        let harvest = |(it, plants): (&Population, u64)| Harvest {
            field: self.id,
            species: it.id,
            name: it.species.name.clone_inner(),
            plants,
        };
        self.populations.iter().zip(fallen).filter(|(_, plants)| *plants > 0).map(harvest).collect()
    }

    pub fn queries<'a>(&'a self, actors: &'a Actors) -> Queries<'a> {
        Queries { id: self.id, site: &self.site, populations: &self.populations, actors }
    }

    pub fn feel(&mut self, flows: &[Flow]) {
        self.populations.iter_mut().for_each(|population| population.feel(flows, &self.site));
    }

    pub fn hide(&mut self, species: &[SpeciesId]) {
        self.populations.iter_mut().for_each(|it| it.is_hidden = species.contains(&it.id));
    }

    pub fn draw(
        &mut self,
        frame: &Frame,
        cache: &mut RenderCache,
        ctx: &mut RenderContext,
        stats: &mut DrawStats,
    ) {
        let is_masked = !share_a_layer(self.render_mask, ctx.render_mask);
        if is_masked || is_shadow_pass(ctx.render_pass_name) && !self.casts_shadows {
            return;
        }
        for population in self.populations.iter_mut().filter(|it| !it.is_hidden) {
            population.draw(&self.site, frame, cache, ctx, stats);
        }
    }

    pub fn preload(
        &mut self,
        frame: &Frame,
        to_clip: Option<&Matrix4<f32>>,
        cache: &mut RenderCache,
        stats: &mut DrawStats,
    ) {
        for population in self.populations.iter_mut().filter(|it| !it.is_hidden) {
            population.preload(&self.site, frame, to_clip, cache, stats);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.contacts.bytes()
            + self.site.bytes()
            + self.populations.iter().map(Population::bytes).sum::<usize>()
    }

    /// A species keeps what has been made of it, wherever it moves in the list.
    fn follow_species(
        &mut self,
        settings: &FieldSettings,
        models: Vec<Option<Arc<LoadedModel>>>,
        stopwatch: &mut Stopwatch,
    ) {
        let mut earlier = std::mem::take(&mut self.populations);
        for (species, model) in settings.species.iter().zip(models) {
            let known = earlier.iter().position(|it| it.id == species.id());
            let mut population = known.map(|at| earlier.swap_remove(at)).unwrap_or_else(|| {
                stopwatch.lap(Stage::Ground);
                let population = Population::new(species, settings, &self.site);
                let lattice_time = stopwatch.lap(Stage::Ground);
                stopwatch.scatter_total += lattice_time;
                population
            });
            population.edit(species, model, settings, &mut self.site);
            self.populations.push(population);
        }
        if !earlier.is_empty() {
            self.site.edges = EdgeCache::default();
        }
    }

    /// The age at which every species has got up again.
    fn trail_lifetime(&self) -> f32 {
        self.populations.iter().map(|it| it.spring.lifetime()).fold(0.0, f32::max)
    }

    /// Lets time pass, and forgets the cuts that no species shows any longer.
    fn age(&mut self, dt: f32) {
        self.site.cuts.advance(dt);
        let now = self.site.now();

        for population in &mut self.populations {
            population.clippings.advance(dt);
            population.regrowth =
                self.site.cuts.regrowth(population.id, &population.species.cutting);
        }
        // A field whose biome is missing or still loading keeps its cuts.
        let longest = self.populations.iter().map(|it| it.regrowth.lifetime()).reduce(f32::max);
        self.site.cuts.tiles.forget_before(now - longest.map_or(f64::MAX, f64::from));
    }
}
