//! The fields that grow one species and are turned the same way. They share their selections and their draws.

use super::{
    assets::{Drawable, ModelAssets},
    atlas::FULL_SIDE,
    bake::Readiness,
    coverage::Coverage,
    detail::{view_distance, Detail, Sighting},
    gather::{view_of, Gather, Gathered},
    layout::ModelUniforms,
    materials::{Bindings, ModelMaterials},
    member::{Member, Outline},
    near::{Lister, MeshList},
    selection::{NearPlant, Selection, SelectionKey},
    shader::Geometry,
    submit::{ModelPass, Submission, DEEP_ORDER, FLAT_ORDER, IMPOSTOR_LEVEL},
    uniforms::Look,
};
use crate::{
    engine::{distance_to_box, share_a_layer, RectExt},
    field::SpeciesView,
    model::{LoadedModel, FRAME_MARGIN},
    render::shared::{
        gusts_of, BakedRamp, BuildTimer, Frustum, PassView, RenderClock, TimeLimits, Viewpoint,
    },
    settings::{Species, SpeciesId},
    timing::Stage,
};
use fyrox::{
    core::algebra::Isometry3,
    fxhash::FxHashMap,
    renderer::bundle::RenderContext,
    scene::mesh::{surface::SurfaceResource, RenderPath},
};
use fyrox_grass_core::{math::Vec3, rect::Rect};
use smallvec::SmallVec;
use std::{collections::BTreeSet, sync::Arc};

/// A pass that has not come for this long gives up its selection.
const KEEP_SECONDS: f64 = 4.0;

/// At the greatest margin the camera may move by this many of a species' heights, within these many metres.
/// Distance is cheap against angle, so it may always move by a share of that.
const MIN_SLACK: f32 = 0.3;
const SLACK_HEIGHTS: f32 = 1.5;
const SLACKS: [f32; 2] = [3.0, 30.0];

/// Members by their serials.
pub(super) type Members = FxHashMap<usize, Member>;

/// What the groups of a scene share in a pass.
pub(super) struct Shared<'a> {
    pub members: &'a mut Members,
    pub gathered: &'a mut Gathered,
    pub meshes: &'a mut MeshList,
    pub quads: &'a SurfaceResource,
}

pub(super) struct Group {
    id: SpeciesId,
    pub species: Species,
    model: Arc<LoadedModel>,
    is_on_surface: bool,
    /// From its space, which is that of its first member.
    pub to_world: Isometry3<f32>,
    /// A field that moves has a group to itself.
    pub is_shared: bool,
    pub members: BTreeSet<usize>,
    /// The members that have carried plants.
    pub carrying: Vec<usize>,
    /// The greatest height that any of its plants has had.
    pub tallest: f32,
    /// Rises whenever its selections must be made again.
    pub revision: u64,
    /// From 1 to 1.4. It keeps the groups of a scene from making their selections in the same frame.
    jitter: f32,
    /// One for each pass of a frame, in their order.
    selections: Vec<Selection>,
    assets: Arc<ModelAssets>,
    /// As of the camera that last asked.
    drawable: (Drawable, u64),
    materials: ModelMaterials,
    petals: BakedRamp,
    /// The first frame that might have shown it.
    first_frame: Option<u64>,
}

impl Group {
    pub fn new(
        inputs: &SpeciesView,
        model: &Arc<LoadedModel>,
        assets: Arc<ModelAssets>,
        number: usize,
    ) -> Self {
        Self {
            id: inputs.id,
            species: inputs.species.clone(),
            model: model.clone(),
            is_on_surface: inputs.scatter.orientation.is_some(),
            to_world: *inputs.to_world,
            is_shared: true,
            members: BTreeSet::new(),
            carrying: Vec::new(),
            tallest: 0.0,
            revision: 0,
            jitter: 1.0 + 0.4 * (number as f32 * 0.618_034).fract(),
            selections: Vec::new(),
            assets,
            drawable: Default::default(),
            materials: ModelMaterials::default(),
            petals: BakedRamp::default(),
            first_frame: None,
        }
    }

    /// Whether it could take up a species' settings.
    pub fn draws(&self, inputs: &SpeciesView, model: &Arc<LoadedModel>) -> bool {
        Arc::ptr_eq(&self.model, model)
            && self.is_on_surface == inputs.scatter.orientation.is_some()
    }

    /// Whether a field at rest can be a member.
    pub fn admits(&self, inputs: &SpeciesView, model: &Arc<LoadedModel>) -> bool {
        self.is_shared
            && self.draws(inputs, model)
            && self.to_world.rotation == inputs.to_world.rotation
            && self.species == *inputs.species
    }

    /// Has the selections made again that may hold a member's plants in `dirty`.
    pub fn invalidate(&mut self, member: &Member, dirty: &[Rect]) {
        let Some(outline @ Outline { bounds: [min, max], .. }) = member.outline else { return };
        let Some(rect) = dirty.iter().copied().reduce(Rect::union) else { return };
        let mut roots = rect
            .intersection(Rect::under(&outline.aabb()).padded(0.1))
            .between_heights(min.y, max.y);
        roots.offset(member.offset);
        self.selections.iter_mut().for_each(|it| it.invalidate(&roots, outline.reach()));
    }

    pub fn forget_unused(&mut self, now: RenderClock) {
        let is_unused = |it: &Selection| now.is_long_after(it.made_at, KEEP_SECONDS);
        while self.selections.pop_if(|it| is_unused(it)).is_some() {}
        self.selections
            .iter_mut()
            .filter(|it| it.key.is_some() && is_unused(it))
            .for_each(|it| *it = Selection::default());
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.selections.iter().map(Selection::bytes).sum::<usize>()
    }

    /// Without `ctx` it only makes the plants.
    pub fn draw(
        &mut self,
        pass: &mut ModelPass,
        shared: &mut Shared,
        ctx: Option<&mut RenderContext>,
    ) {
        let (view, frame, slot) = (pass.state.view, pass.frame, pass.state.pass_number);
        let view_distance = view_distance(&self.species, &frame.quality, &view, pass.is_shadow);
        if pass.state.nearest_caster(self.tallest, frame.lighting).max(0.0) >= view_distance {
            return;
        }
        self.selections.resize_with(self.selections.len().max(slot + 1), Default::default);
        let limits = TimeLimits::of_pass(frame, pass.state, ctx.is_some(), &mut self.first_frame);
        if self.drawable.1 != pass.state.camera {
            self.ask(slot, limits, pass);
        }
        let eye = self.to_world.inverse_transform_point(&view.eye.into()).coords;
        let key = SelectionKey {
            revision: self.revision,
            meshes: self.meshes_address(),
            lens: [view.scale, view.offset, frame.rows],
            octaves: pass.state.budget.octaves(),
            quality: frame.quality,
            render_mask: ctx.as_ref().map(|it| it.render_mask),
            is_shadow: pass.is_shadow,
            deep_distance: if pass.is_shadow {
                f32::MAX
            } else {
                pass.state.shadowed_distance(frame.lighting)
            },
            horizon: pass.state.caster_horizon(frame.lighting),
        };
        let selection = &mut self.selections[slot];
        let is_covered = selection.coverage.holds(eye, pass.shape.as_ref(), &self.to_world);
        if selection.expires(&key, is_covered, pass.state.clock, self.jitter) {
            let margin = selection.margin * self.jitter;
            let slack = margin.max(MIN_SLACK * self.jitter)
                * (SLACK_HEIGHTS * self.tallest).clamp(SLACKS[0], SLACKS[1]);
            selection.coverage =
                Coverage::new(eye, slack, margin, pass.shape.as_ref(), &self.to_world);
            self.select(key, view_distance, limits, pass, shared);
        }
        let selection = &self.selections[slot];
        let waits_for_model = selection.detail.is_some() && !pass.is_shadow;
        pass.stats.camera.chunks_waiting +=
            selection.waiting + self.drawable.0.waiting * usize::from(waits_for_model);
        let has_plants =
            !selection.near.is_empty() || selection.counts != [0; 2] || !self.carrying.is_empty();
        if let Some(ctx) = ctx.filter(|_| has_plants) {
            let before = pass.stats.camera;
            self.submit(eye, pass, shared, ctx);
            pass.stats.charge(self.id, &before);
        }
    }

    fn meshes_address(&self) -> usize {
        self.drawable.0.meshes.as_ref().map_or(0, |it| Arc::as_ptr(it).addr())
    }

    /// Asks its model for what a selection needs, and blocks where time is unlimited.
    fn ask(&mut self, slot: usize, limits: TimeLimits, pass: &mut ModelPass) {
        let Selection { detail, side, .. } = &self.selections[slot];
        let needs = detail.map_or(Readiness::Nothing, |it| it.needs);
        let at_once = match (limits.rest, limits.bare_nearby) {
            (None, _) => Readiness::All,
            (_, None) if !self.model.is_large => Readiness::Whole,
            _ => Readiness::Nothing,
        };
        let stopwatch = (at_once > Readiness::Nothing).then_some(&mut pass.stats.stopwatch);
        let want = || self.assets.want(needs, *side, at_once);
        let drawable = match stopwatch
            .filter(|_| self.drawable.0.waiting > 0 || self.drawable.0.meshes.is_none())
        {
            Some(stopwatch) => BuildTimer::new(stopwatch, limits).timed(want),
            None => want(),
        };
        let frame = pass.frame;
        let bindings = Bindings {
            gusts: Some(gusts_of(frame.wind_settings)),
            petals: self.petals.of(&self.species.colors.petals),
            is_unlit: *self.species.colors.unlit || frame.is_debugging(),
        };
        self.materials.sync(bindings, &drawable);
        self.drawable = (drawable, pass.state.camera);
    }

    /// Makes the present pass's selection, whose coverage is set.
    fn select(
        &mut self,
        key: SelectionKey,
        view_distance: f32,
        limits: TimeLimits,
        pass: &mut ModelPass,
        shared: &mut Shared,
    ) {
        let (view, slot, fields, frame) =
            (pass.state.view, pass.state.pass_number, pass.fields, pass.frame);
        let Coverage { eye, slack, .. } = self.selections[slot].coverage;
        let is_drawn =
            |it: &Outline| key.render_mask.is_none_or(|mask| share_a_layer(it.render_mask, mask));
        let (mut density, mut area, mut farthest, mut in_range) = (0f32, 0.0, 0f32, Vec::new());
        for (serial, member) in self.members.iter().map(|it| (*it, &shared.members[it])) {
            let Some(outline) = member.outline.filter(is_drawn) else { continue };
            let (eye, [min, max]) = (eye - member.offset, outline.bounds);
            (density, area) = (density.max(outline.density), area + (max - min).xz().product());
            farthest = farthest.max((eye - min).abs().sup(&(eye - max).abs()).norm() + slack);
            let distance = distance_to_box(eye, &outline.aabb());
            if view.apparent(distance - slack) < view_distance
                && (outline.casts_shadows || !key.is_shadow)
            {
                in_range.push((distance, serial, outline));
            }
        }
        in_range.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = in_range.first().map(|it| (&shared.members[&it.1], it.2));
        let nearest = nearest.and_then(|(member, outline)| {
            Some((member.view(fields)?, eye - member.offset, outline))
        });
        let sighting = nearest.as_ref().and_then(|(inputs, eye, outline)| {
            Some(Sighting {
                species: inputs.species,
                instances: inputs.instances?,
                density,
                area,
                farthest: view.apparent(farthest),
                altitude: view
                    .apparent_height(inputs.height_over(*eye, outline.bounds[1].y).max(0.0)),
                view: &view,
                rows: frame.rows,
                quality: &frame.quality,
                octaves: key.octaves,
            })
        });
        // The LODs that fit the budget depend on the meshes, and more of those may then be needed.
        let mut fitted_to = None;
        while fitted_to != Some(self.meshes_address()) {
            fitted_to = Some(self.meshes_address());
            self.selections[slot].detail = sighting.as_ref().map(|sighting| {
                let mut detail = Detail::new(sighting, view_distance);
                self.drawable.0.meshes.iter().for_each(|it| detail.fit(sighting, &it.table));
                detail
            });
            self.ask(slot, limits, pass);
        }
        let key = SelectionKey { meshes: self.meshes_address(), ..key };
        let (selection, found) = (&mut self.selections[slot], &mut *shared.gathered);
        found.impostors.clear();
        (found.near, found.largest, found.waiting, found.is_regrowing) =
            (std::mem::take(&mut selection.near), 0.0, 0, false);
        found.near.clear();
        selection.members.clear();
        let limits = limits.with_turn(pass.state, &pass.stats.stopwatch);
        let mut timer = BuildTimer::new(&mut pass.stats.stopwatch, limits);
        for (_, serial, outline) in in_range {
            let (Some(member), Some(detail)) = (shared.members.get_mut(&serial), &selection.detail)
            else {
                continue;
            };
            let pass_view = view_of(&selection.coverage, view, member.offset);
            if pass_view.is_outside(&outline.aabb(), outline.reach()) {
                continue;
            }
            let Some(inputs) = &member.view(fields) else { continue };
            let Some(instances) = inputs.instances else { continue };
            let (offset, now, listed) = (member.offset, pass.state.clock, found.near.len());
            let deep_distance = key.render_mask.map(|_| key.deep_distance);
            let mut gather = Gather {
                inputs,
                instances,
                offset,
                pass_view,
                slack,
                detail,
                deep_distance,
                horizon: key.horizon,
                now,
                timer: &mut timer,
                found,
            };
            gather.meshes(&mut member.far, selection.members.len());
            gather.impostors(&mut member.far);
            if found.near.len() > listed {
                selection.members.push(serial);
            }
        }
        pass.state.growths[0] += u64::from(timer.has_worked && key.render_mask.is_some());
        selection.near = std::mem::take(&mut found.near);
        selection.near.sort_by_cached_key(|it| (it.base - eye).norm_squared().to_bits());
        selection.near.shrink_to(2 * selection.near.len());
        selection.set_impostors(&found.impostors);
        let extent =
            self.model.profiles.iter().map(|it| (2.0 * it.radius).hypot(1.0)).fold(0.0, f32::max);
        let pixels = Viewpoint::pixels_of(found.largest * extent * FRAME_MARGIN, frame.rows);
        let side = (pixels as usize).min(FULL_SIDE).next_power_of_two();
        (selection.key, selection.made_at, selection.is_dirty) =
            (Some(key), pass.state.clock, false);
        (selection.waiting, selection.is_regrowing) = (found.waiting, found.is_regrowing);
        if std::mem::replace(&mut selection.side, side) < side {
            self.ask(slot, limits, pass);
        }
        pass.stats.stopwatch.lap(Stage::Select);
    }

    fn submit(
        &mut self,
        eye: Vec3,
        pass: &mut ModelPass,
        shared: &mut Shared,
        ctx: &mut RenderContext,
    ) {
        let (view, frame, is_shadow) = (pass.state.view, pass.frame, pass.is_shadow);
        let (selection, drawable) =
            (&mut self.selections[pass.state.pass_number], &self.drawable.0);
        let (Some(detail), Some(meshes)) = (&selection.detail, &drawable.meshes) else { return };
        let to_world = self.to_world.to_homogeneous();
        let mut lister = Lister {
            list: shared.meshes,
            table: &meshes.table,
            detail,
            frame,
            pass_view: PassView {
                eye,
                view,
                frustum: pass.shape.as_ref().map(|it| Frustum::new(&(it.to_clip * to_world))),
            },
            is_shadow,
            shadows_from: pass.state.shadows_from * f32::from(!view.is_orthographic()),
            shadow_length: frame.lighting.longest_shadow(1.0),
            plants: 0,
            triangles: 0,
        };
        let views: SmallVec<[_; 2]> =
            selection.members.iter().map(|it| shared.members[it].view(pass.fields)).collect();
        for near in &selection.near {
            if let Some(inputs) =
                views[near.member].as_ref().filter(|_| lister.triangles < detail.max_triangles)
            {
                lister.add(near, inputs, None);
            }
        }
        for member in self.carrying.iter().filter_map(|it| shared.members.get(it)) {
            let is_drawn = |it: Outline| {
                share_a_layer(it.render_mask, ctx.render_mask) && (it.casts_shadows || !is_shadow)
            };
            let Some(inputs) =
                &member.view(pass.fields).filter(|_| member.outline.is_some_and(is_drawn))
            else {
                continue;
            };
            for (carried, instances) in
                inputs.carried.iter().zip(inputs.instances.into_iter().cycle())
            {
                let near = NearPlant::new(&carried.instance, inputs, instances, member.offset, 0);
                lister.add(&near, inputs, Some(carried.hidden_parts));
            }
        }
        let impostors =
            (selection.counts[0] + selection.counts[1]) * usize::from(drawable.impostors.is_some());
        let stats = &mut pass.stats.camera;
        stats.blades += if is_shadow { 0 } else { lister.plants + impostors };
        stats.triangles += lister.triangles + 2 * impostors;
        if !shared.meshes.has_plants() && impostors == 0 {
            return;
        }
        let look = Look {
            species: &self.species,
            is_on_surface: self.is_on_surface,
            mean_roughness: self.assets.mean_roughness,
            variants: self.model.profiles.len(),
            impostors: drawable.impostors.as_ref(),
        };
        let observer = Viewpoint::of(ctx.observer_position, &[]);
        let mut submission = Submission {
            storage: ctx.storage,
            surface: shared.quads,
            frame,
            to_world,
            path: if self.materials.is_unlit() && !is_shadow {
                RenderPath::Forward
            } else {
                RenderPath::Deferred
            },
            uniforms: ModelUniforms::new(look, frame, [&view, &observer], detail, is_shadow),
            stats,
        };
        let plants = &shared.meshes.textures[usize::from(is_shadow)].resource;
        let materials = self.materials.of_meshes(&self.assets.sets, plants, is_shadow);
        shared.meshes.submit(&meshes.table, materials, &mut submission);

        let Some(plants) = &selection.texture else { return };
        let kinds = [
            (Geometry::DeepImpostor, 0, DEEP_ORDER),
            (Geometry::FlatImpostor, selection.counts[0], FLAT_ORDER),
        ];
        for (((geometry, first, order), count), known) in
            kinds.into_iter().zip(selection.counts).zip(&mut selection.materials)
        {
            let generation = self.materials.generation;
            if count > 0 && known.as_ref().is_none_or(|it| it.1 != generation) {
                *known = self
                    .materials
                    .of_impostors(geometry, &plants.resource, is_shadow)
                    .map(|it| (it, generation));
            }
            if let Some((material, _)) = known {
                submission.push(material, count, |quad| 2 * (first + quad), IMPOSTOR_LEVEL, order);
            }
        }
    }
}
