//! Fills a selection from one member: makes the plants that its coverage lacks, within the time budget, and
//! culls them.

use super::{
    bake::Readiness,
    coverage::Coverage,
    detail::Detail,
    far::{Chunk, FarChunks},
    layout::{
        damage_bits, look_bits, pack_look, pack_place, up_of, with_bits, LookTexel, PlaceTexel,
        FADE_BAND, MAX_WIDENING,
    },
    selection::{bin_of, BinnedImpostor, NearPlant},
};
use crate::{
    engine::Aabb,
    field::{burnt_share, crown_burn_age, SpeciesView},
    model::{ELEVATIONS, FRAME_MARGIN},
    render::shared::{
        BuildTimer, Capsule, PassView, Quadtree, RenderClock, Step, Urgency, Viewpoint, Walk,
    },
    scatter::{Instance, InstanceSet},
};
use fyrox_grass_core::{lattice::Cell, math::Vec3};

/// A search for cells ends at this many, which only a very long lens reaches.
const MAX_CELLS: usize = 16_000;

/// What the members of a group add to.
#[derive(Default)]
pub(super) struct Gathered {
    pub near: Vec<NearPlant>,
    pub impostors: Vec<BinnedImpostor>,
    /// For each elevation, the greatest height of an impostor that shows it, over its apparent distance.
    pub largest: [f32; ELEVATIONS],
    pub waiting: usize,
    pub is_regrowing: bool,
    /// Whether any plant that is drawn as a mesh casts a far shadow.
    pub has_near_casters: bool,
}

impl Gathered {
    /// `near` is a list to reuse.
    pub fn clear(&mut self, near: Vec<NearPlant>) {
        *self = Self { near, impostors: std::mem::take(&mut self.impostors), ..Default::default() };
        self.near.clear();
        self.impostors.clear();
    }
    /// `rise` is the sine of the elevation that a plant is seen from.
    #[inline]
    pub fn note_size(&mut self, size: f32, rise: f32) {
        let row = rise.abs().min(1.0) * (ELEVATIONS - 1) as f32;
        for (largest, own) in self.largest.iter_mut().zip(0u8..) {
            // A frame that is only blended in can be half as sharp.
            let share = match (row - f32::from(own)).abs() {
                ..0.55 => 1.0,
                ..0.8 => 0.5,
                _ => 0.0,
            };
            *largest = largest.max(share * size);
        }
    }
}

pub(super) struct Gather<'a, 'b> {
    pub inputs: &'a SpeciesView<'a>,
    pub instances: &'a InstanceSet,
    /// Of its field's origin, in its group's space.
    pub offset: Vec3,
    pub pass_view: PassView,
    pub slack: f32,
    pub detail: &'a Detail,
    /// False while it only preloads.
    pub is_drawn: bool,
    /// The heights over apparent distance at which rough and sharp frames have a texel to a pixel.
    pub sizes: [f32; 2],
    /// See [`SelectionKey::horizon`](super::selection::SelectionKey::horizon).
    pub horizon: [f32; 2],
    /// How many of their heights the far shadows of its plants reach; 0 if they have none.
    pub shadow_length: f32,
    pub now: RenderClock,
    pub timer: &'a mut BuildTimer<'b>,
    pub found: &'a mut Gathered,
}

/// `offset` is that of a member's field.
pub(super) fn view_of(coverage: &Coverage, view: Viewpoint, offset: Vec3) -> PassView {
    PassView {
        eye: coverage.eye - offset,
        view,
        frustum: coverage.frustum.as_ref().map(|it| it.seen_from(offset)),
    }
}

impl NearPlant {
    pub fn new(
        instance: &Instance,
        inputs: &SpeciesView,
        instances: &InstanceSet,
        offset: Vec3,
        member: usize,
    ) -> Self {
        let capsule = capsule_of(instance, offset, inputs, instances);
        let (base, look) = (instance.base() + offset, pack_look(instance, instances));
        Self { capsule, base, member, look, instance: *instance }
    }
}

/// Holds a plant however it bends.
fn capsule_of(
    plant: &Instance,
    offset: Vec3,
    inputs: &SpeciesView,
    instances: &InstanceSet,
) -> Capsule {
    let (base, bend) = (plant.base() + offset, if inputs.species.is_sturdy() { 0.1 } else { 1.0 });
    Capsule {
        ends: [base, base + plant.up * plant.height],
        radius: (instances.profile(plant).radius + bend) * plant.height,
    }
}

impl Gather<'_, '_> {
    /// The least apparent distance that something this far off may come to.
    #[inline]
    fn nearest(&self, distance: f32) -> f32 {
        self.pass_view.view.apparent((distance - self.slack).max(0.0))
    }

    /// The cells of a level within `view_distance`, with their least apparent distances, nearest first. Plants
    /// reach `reach` sideways.
    fn cells(
        &self,
        tree: &mut Quadtree<Chunk>,
        level: u8,
        view_distance: f32,
        reach: f32,
        may_hold: impl Fn(&Cell) -> bool,
    ) -> Vec<(Cell, f32)> {
        let (pass_view, mut found) = (&self.pass_view, Vec::new());
        let walk = Walk {
            inputs: self.inputs,
            pass_view,
            now: self.now,
            view_distance: view_distance + self.slack * pass_view.view.scale,
            horizon: self.horizon[0] + self.horizon[1] * self.instances.tallest + self.slack,
            height: self.instances.tallest,
            overhang: |_: &Aabb, _| reach,
        };
        tree.walk(&walk, level, |seen, _| match seen.cell.level > level {
            _ if !may_hold(&seen.cell) => Step::Next,
            true => Step::Split,
            false if found.len() >= MAX_CELLS => Step::Stop,
            false => {
                found.push((seen.cell, self.nearest(seen.distance)));
                Step::Next
            }
        });
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }

    /// `member` is what its plants are listed with.
    pub fn meshes(&mut self, far: &mut FarChunks, member: usize) {
        let (inputs, instances, detail) = (self.inputs, self.instances, self.detail);
        let within = (detail.mesh_distance * instances.tallest).min(detail.view_distance);
        let reach = instances.spread() + 0.3 * instances.tallest;
        for (cell, _) in self.cells(&mut far.tree, instances.tile_level, within, reach, |_| true) {
            let plants = match instances.peek(&cell) {
                Some((plants, true)) => Some(plants),
                known
                    if self.timer.has_time(if known.is_none() {
                        Urgency::BareNear
                    } else {
                        Urgency::Stale
                    }) =>
                {
                    Some(self.timer.timed(|| instances.tile(&inputs.maps, &cell)))
                }
                known => {
                    self.found.waiting += 1;
                    known.map(|it| it.0)
                }
            };
            for plant in plants.iter().filter(|_| self.is_drawn).flat_map(|it| it.iter()) {
                let apparent = self.nearest((plant.base() - self.pass_view.eye).norm());
                let capsule = || capsule_of(plant, Vec3::zeros(), inputs, instances);
                if apparent < (detail.mesh_distance * plant.height).min(detail.view_distance)
                    && !self
                        .pass_view
                        .frustum
                        .as_ref()
                        .is_some_and(|it| it.excludes_capsule(capsule()))
                {
                    self.found.near.push(NearPlant::new(
                        plant,
                        inputs,
                        instances,
                        self.offset,
                        member,
                    ));
                }
            }
        }
    }

    pub fn impostors(&mut self, far: &mut FarChunks) {
        let (inputs, instances, detail, layers) =
            (self.inputs, self.instances, self.detail, far.layers);
        if detail.needs < Readiness::Impostors {
            return;
        }
        let shadows = self.shadow_length * instances.tallest;
        if instances.placed_count() > 0 {
            let (reach, has_placed) =
                (instances.spread(), |it: &Cell| instances.has_placed_in(it.rect()));
            for (cell, _) in self.cells(
                &mut far.placed,
                layers.placed_level,
                detail.view_distance,
                reach + shadows,
                has_placed,
            ) {
                let chunk = far.placed.get_mut(&cell);
                self.found.waiting += usize::from(!chunk.grow(
                    (&cell, layers),
                    None,
                    (inputs, instances),
                    self.now,
                    self.timer,
                ));
                self.list(chunk, &cell, 1.0, reach);
            }
        }
        for layer in (0..layers.count).rev().filter(|_| inputs.scatter.lattice.threshold > 0) {
            let is_last = layer + 1 == layers.count;
            let shares = if is_last { 0.0 } else { 0.25f32.powi(i32::from(layer) + 1) }
                ..0.25f32.powi(layer.into());
            let within =
                (1.1 * detail.thinning_distance / shares.start.sqrt()).min(detail.view_distance);
            let reach =
                instances.spread() * if detail.share_at(within) < 1.0 { MAX_WIDENING } else { 1.0 };
            for (cell, distance) in self.cells(
                &mut far.tree,
                layers.first_level + layer,
                within,
                reach + shadows,
                |_| true,
            ) {
                // Plants that are about to fade in are made too.
                let ranks = [shares.start, detail.share_at(0.95 * distance).min(shares.end)];
                let [first, last] =
                    ranks.map(|it| cell.points_under(inputs.scatter.rank_of_share(it)));
                let chunk = far.tree.get_mut(&cell);
                let is_whole = chunk.grow(
                    (&cell, layers),
                    Some(first..last),
                    (inputs, instances),
                    self.now,
                    self.timer,
                );
                self.found.waiting += usize::from(!is_whole);
                self.list(chunk, &cell, detail.share_at(distance), reach);
            }
        }
    }

    /// Lists those among a share of a chunk's plants that may show as impostors.
    fn list(&mut self, chunk: &mut Chunk, cell: &Cell, share: f32, reach: f32) {
        if !self.is_drawn {
            return;
        }
        self.found.is_regrowing |= chunk.sync_cuts(cell, self.inputs);
        let (PassView { eye, view, frustum }, detail) = (&self.pass_view, self.detail);
        // A quad turns to face its observer, and its plant may grow any way up.
        let extent = FRAME_MARGIN * (1.0 + reach / self.instances.tallest) + self.shadow_length;
        let casts = self.shadow_length > 0.0;
        let (bits, SpeciesView { cuts, regrowth, species, .. }) =
            (look_bits(0, casts), self.inputs);
        let has_burns =
            species.can_burn() && cuts.burns.last_lit_in(cell.rect().padded(reach)).is_some();
        // The shader rounds a share to within this.
        let thinning = 1.02 * detail.share_at(1e15) * 1e30;
        let first_shown = (1.0 - FADE_BAND) * detail.mesh_distance;
        for plant in chunk.prefix(1.02 * share) {
            let PlaceTexel { x, y, z, height } = PlaceTexel::unpack(plant.place);
            let base = Vec3::new(x, y, z);
            let squared = (base - eye).norm_squared();
            let distance = squared.sqrt();
            let nearest = self.nearest(distance);
            let is_shown = view.apparent(distance + self.slack) > first_shown * height;
            if height > 0.0
                && nearest < detail.view_distance
                && distance - self.slack < self.horizon[0] + self.horizon[1] * height
                && plant.share * nearest * nearest <= thinning
                && (is_shown || casts)
                && !frustum.as_ref().is_some_and(|it| it.excludes(base, extent * height))
            {
                if !is_shown {
                    self.found.has_near_casters = true;
                } else if height > self.sizes[0] * nearest {
                    let up = up_of(plant.look);
                    let toward = if view.is_orthographic() {
                        view.backward
                    } else {
                        (eye - base - up * (0.5 * height)) / distance
                    };
                    let size = (height / nearest.max(first_shown * height)).min(self.sizes[1]);
                    self.found.note_size(size, up.dot(&toward));
                }
                let mut texels =
                    [pack_place(base + self.offset, height), with_bits(plant.look, bits)];
                if has_burns {
                    let profile = &self.instances.model.profiles
                        [LookTexel::unpack(plant.look).variant as usize];
                    let burn = crown_burn_age(cuts, base.xz(), profile.crown_radius() * height);
                    texels[1] = with_bits(texels[1], damage_bits(burnt_share(burn, regrowth), 0.0));
                }
                self.found.impostors.push((bin_of(squared) * u8::from(is_shown), texels));
            }
        }
    }
}
