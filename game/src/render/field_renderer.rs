//! What the renderer keeps of one field. A field that has not changed and is far from every camera is idle,
//! and costs an update nothing.

use super::{
    blades::{BladeLibrary, BladeRenderer, SpeciesPass},
    models::ModelRenderer,
    shared::{DrawStats, DynamicMesh, Frame, PassView, RenderClock, RenderState},
};
use crate::{
    field::{Field, SpeciesView},
    settings::SpeciesId,
};
use fyrox::{
    core::algebra::Matrix4,
    material::Material,
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::mesh::RenderPath,
};
use fyrox_grass_core::rect::Rect;

/// No plant reaches further from its root than this many times its size, however it is painted or bent.
const OVERHANG: f32 = 4.0;

/// A field goes idle once its blades have been out of range for this long, and have been dropped.
const IDLE_SECONDS: f64 = 3.0;

/// Clippings are drawn to this apparent distance at least.
const CLIPPINGS_DISTANCE: f32 = 60.0;

#[derive(Default)]
struct SpeciesRenderer {
    /// See [`SpeciesView::serial`].
    serial: usize,
    /// `None` for a model.
    blades: Option<Box<BladeRenderer>>,
    clippings: Option<DynamicMesh>,
}

/// What a pass culls a field's blades and clippings by.
#[derive(Clone, Copy)]
pub(super) struct FieldBounds {
    /// Their XZ bounds, in world space.
    pub plan: Rect,
    /// The greatest apparent view distance, for cameras and for shadows.
    pub view_distances: [f32; 2],
}

/// What all fields draw with.
pub(super) struct Libraries<'a> {
    pub state: &'a mut RenderState,
    pub blades: &'a mut BladeLibrary,
    pub models: &'a mut ModelRenderer,
}

pub(super) struct FieldRenderer {
    /// One for each of its views.
    species: Vec<SpeciesRenderer>,
    pub bounds: FieldBounds,
    /// Its index among the running fields.
    index: usize,
    seen_at: RenderClock,
    /// Whether its blades have been synced since the last update.
    is_current: bool,
    /// The hidden species and the revision of the model plants' cuts that its groups know of.
    hidden: Vec<SpeciesId>,
    cuts_revision: u64,
    pub problems: Vec<String>,
}

impl FieldRenderer {
    pub fn new(now: RenderClock) -> Self {
        Self {
            species: Vec::new(),
            bounds: FieldBounds { plan: Rect::EVERYWHERE, view_distances: [0.0; 2] },
            index: usize::MAX,
            seen_at: now,
            is_current: false,
            hidden: Vec::new(),
            cuts_revision: 0,
            problems: Vec::new(),
        }
    }

    /// `has_turn` comes now and then, for the work that an idle field needs too.
    pub fn update(
        &mut self,
        (field, index): (&Field, usize),
        has_turn: bool,
        frame: &Frame,
        libraries: &mut Libraries,
    ) {
        let now = libraries.state.clock;
        let has_changed = field.has_changed() || std::mem::replace(&mut self.index, index) != index;
        self.is_current = false;
        if has_changed || has_turn {
            self.index = index;
            self.sync_species(field, libraries.models, now);
        }
        if has_changed || has_turn || !now.is_long_after(self.seen_at, IDLE_SECONDS) {
            self.sync_blades(field, frame, libraries.state, libraries.blades);
        }
    }

    fn sync_species(&mut self, field: &Field, models: &mut ModelRenderer, now: RenderClock) {
        let (mut size, mut view_distances, mut count) = (0f32, [CLIPPINGS_DISTANCE, 0.0], 0);
        for (at, view) in field.species_views().enumerate() {
            let known = self.species[at..]
                .iter()
                .position(|it| it.serial == view.serial)
                .unwrap_or_else(|| {
                    self.species
                        .push(SpeciesRenderer { serial: view.serial, ..Default::default() });
                    self.species.len() - 1 - at
                });
            self.species.swap(at, at + known);
            let (own, species) = (&mut self.species[at], view.species);
            own.blades = (!species.is_model()).then(|| own.blades.take().unwrap_or_default());
            match view.instances {
                Some(instances) => models.update(&view, instances, field, [self.index, at], now),
                None => models.remove(view.serial),
            }
            size = size.max(species.height.max + species.width.max);
            if own.blades.is_some() {
                // The High tier casts shadows half as far again.
                let own = [*species.detail.view_distance, 1.5 * *species.detail.shadow_distance];
                view_distances = [0, 1].map(|it| view_distances[it].max(own[it]));
            }
            count = at + 1;
        }
        self.species.drain(count..).for_each(|it| models.remove(it.serial));
        let plan =
            field.world_bounds_xz().map_or(Rect::EVERYWHERE, |it| it.padded(OVERHANG * size));
        self.bounds = FieldBounds { plan, view_distances };
    }

    fn sync_blades(
        &mut self,
        field: &Field,
        frame: &Frame,
        state: &mut RenderState,
        library: &mut BladeLibrary,
    ) {
        self.is_current = true;
        self.problems.clear();
        for (at, own) in self.species.iter_mut().enumerate() {
            let Some(blades) = &mut own.blades else { continue };
            let Some(view) = field.species_view(at) else { continue };
            let known = self.problems.len();
            blades.update(&view, frame, state, library, &mut self.problems);
            self.problems[known..]
                .iter_mut()
                .for_each(|it| it.insert_str(0, &view.species.label()));
        }
    }

    /// Tells its groups of what the game or a tool has done since the update.
    pub fn refresh(&mut self, field: &Field, models: &mut ModelRenderer, now: RenderClock) {
        let revision = field.plant_cuts_revision();
        if revision != self.cuts_revision || field.hidden != self.hidden || field.has_carried {
            (self.cuts_revision, self.hidden) = (revision, field.hidden.clone());
            field.species_views().for_each(|it| models.refresh(&it, field, now));
        }
    }

    pub fn close(&self, models: &mut ModelRenderer) {
        self.species.iter().for_each(|it| models.remove(it.serial));
    }

    /// Draws its blades and clippings. Without `ctx` it only makes the blades.
    pub fn draw(
        &mut self,
        (field, frame): (&Field, &Frame),
        to_clip: Option<&Matrix4<f32>>,
        Libraries { state, blades: library, .. }: &mut Libraries,
        stats: &mut DrawStats,
        mut ctx: Option<&mut RenderContext>,
    ) {
        self.seen_at = state.clock;
        if !self.is_current {
            self.sync_blades(field, frame, state, library);
        }
        let is_shadow = ctx.as_ref().is_some_and(|it| is_shadow_pass(it.render_pass_name));
        for (at, own) in self.species.iter_mut().enumerate() {
            let has_clippings = !is_shadow && field.has_clippings(at);
            let view =
                (own.blades.is_some() || has_clippings).then(|| field.species_view(at)).flatten();
            let Some(view) = view.filter(|it| !field.hidden.contains(&it.id)) else { continue };
            if let Some(ctx) = ctx.as_mut().filter(|_| has_clippings) {
                own.draw_clippings(&view, ctx);
                stats.camera.draw_calls += 1;
            }
            if let Some(blades) = &mut own.blades {
                let (pass_view, before) = (PassView::new(&view, state.view, to_clip), stats.camera);
                let pass = SpeciesPass { inputs: &view, frame, pass_view, is_shadow, state, stats };
                blades.draw(pass, library, ctx.as_deref_mut());
                stats.charge(view.id, &before);
            }
        }
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.species.iter().flat_map(|it| &it.blades).map(|it| it.bytes()).sum()
    }
}

impl SpeciesRenderer {
    fn draw_clippings(&mut self, view: &SpeciesView, ctx: &mut RenderContext) {
        let mesh =
            self.clippings.get_or_insert_with(|| DynamicMesh::new(Material::standard_two_sides()));
        mesh.material.data_ref().set_property("diffuseColor", *view.species.colors.tip);
        mesh.set(view.clippings.triangles());
        mesh.draw(view.to_world.to_homogeneous(), RenderPath::Deferred, ctx);
    }
}
