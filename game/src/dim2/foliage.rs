//! One node's 2D plants. They exist in groups, made when a camera or an actor comes
//! near and dropped when both have gone, so the length of a strip costs nothing.

use super::{
    air::{Breeze, WindSampler},
    colliders::Colliders,
    pictures::{SpritePicture, TextureMaterials},
    plane::Plane,
    plot::{Plot, Tiles},
    settings::FoliageSettings,
    strip::{SpritePlant, Strip},
    sway::{Sway, SwayStep},
};
use crate::{
    engine::{Checked, WarningLog},
    interaction::{body_2d_of, Contacts},
    settings::{GrassTrails, SpeciesId},
    state::Cuts,
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{dim2::rectangle::Rectangle, graph::NodePool, node::Node, rigidbody::RigidBodyType},
};
use fyrox_grass_core::{
    layers::{on_tick, Regrowth, Texel, Timestamp, Trails},
    math::Vec2,
    paint::PaintMap,
    rect::Rect,
};
use std::collections::BTreeMap;

const SLOTS_PER_GROUP: u32 = 32;

/// Top-down plants further than this outside an area are left out of it, in metres, so that a huge
/// sprite does not grow a whole level.
const MAX_ROOT_DISTANCE: f32 = 8.0;

/// The group that holds only the node's own sprite.
pub(crate) const OWN_SPRITE: u32 = u32::MAX;

/// How long a sleeping group outlasts its last use, in seconds.
const KEEP_SECONDS: f32 = 1.0;

#[derive(Default)]
pub(crate) struct PlantGroup {
    pub plants: Vec<(SpritePlant, Sway)>,
    pub awake: usize,
    /// The last frame that showed it.
    pub seen_in: Option<u64>,
    pub is_touched: bool,
    idle_seconds: f32,
    is_current: bool,
    /// The signature of the tiles that it grew on.
    tiles: u64,
}

#[derive(Default)]
pub(crate) struct Foliage {
    pub node: Handle<Node>,
    revision: u64,
    pub settings: FoliageSettings,
    pub plane: Plane,
    pub z: f32,
    pub pictures: Vec<SpritePicture>,
    aspects: Vec<f32>,
    pub groups: BTreeMap<u32, PlantGroup>,
    /// The moving body that it rides on, which is then its only ground.
    carrier: Option<Handle<Node>>,
    has_ground: bool,
    tiles: Option<Tiles>,
    /// Trails of top-down plants, on the clock of `cuts`.
    pub trails: Trails,
    pub cuts: Cuts,
    /// A strip's paint as the level has it, and whether a state has changed it since the last sync.
    pub(super) level: Option<Box<PaintMap>>,
    pub(super) is_restored: bool,
    pub regrowth: Regrowth,
    breeze: Breeze,
    pub contacts: Contacts,
    pub warning_log: WarningLog,
}

/// A sprite's plane starts at its foot.
fn plane_of(node: &Node) -> (Plane, Option<Vec2>) {
    let transform = node.global_transform();
    let mut plane = Plane::of(&transform);
    let Some(sprite) = node.cast::<Rectangle>() else { return (plane, None) };
    let size = Vec2::new(transform.column(0).xy().norm(), transform.column(1).xy().norm());
    if !size.norm().is_finite() {
        return (plane, None);
    }
    plane.up *= if sprite.is_flip_y() { -1.0 } else { 1.0 };
    plane.origin -= plane.up * size.y / 2.0;
    (plane, Some(size))
}

impl Foliage {
    pub fn new(node: &Node, cuts: Cuts) -> Self {
        Self { plane: plane_of(node).0, cuts, ..Default::default() }
    }

    pub fn strip(&self) -> Strip<'_> {
        Strip { settings: &self.settings, aspects: &self.aspects }
    }

    /// Clears the cuts wherever a new seed or new paint has replanted. Returns whether it may have.
    pub(super) fn forget_replanted(&mut self, next: &FoliageSettings) -> bool {
        if self.cuts.tiles.is_empty() || !next.scatters() {
            return false;
        }
        let (earlier, is_reseeded) = (&self.settings.paint, self.settings.seed != next.seed);
        let changed = if is_reseeded {
            vec![Rect::EVERYWHERE]
        } else {
            next.paint.rects_changed_since(earlier)
        };
        let Some(changed) = changed.into_iter().reduce(Rect::union) else { return false };
        let root_of = |texel| {
            Timestamp::centre_of(texel)
                - Vec2::y() * if next.is_top_down() { 0.0 } else { SpritePlant::CUT_RISE }
        };
        let is_new = |root| is_reseeded || next.paint.density(root) > 2.0 * earlier.density(root);
        for tile in
            self.cuts.tile_rects().into_iter().filter(|it| it.overlaps(&changed.padded(1.0)))
        {
            self.cuts.tiles.stamp_rows(
                tile.padded(-1e-2),
                on_tick(self.cuts.now),
                |row, columns, [x, z], _| {
                    for column in columns {
                        if row[column].0.is_finite() && is_new(root_of([x + column as i32, z])) {
                            row[column] = Timestamp::NONE;
                        }
                    }
                    false
                },
            );
        }
        true
    }

    pub fn sync(
        &mut self,
        checked: &Checked<FoliageSettings>,
        node: &Node,
        nodes: &NodePool,
        colliders: &Colliders,
        materials: &mut TextureMaterials,
    ) {
        let (plane, sprite_size) = plane_of(node);
        let mut is_dirty = plane != self.plane;
        (self.node, self.plane, self.z) = (node.handle(), plane, node.global_position().z);

        if self.revision != checked.revision {
            is_dirty |= checked.settings != self.settings;
            if checked.settings.top_down.density != self.settings.top_down.density {
                // The density decides the groups' indices.
                self.groups.retain(|index, _| *index == OWN_SPRITE);
            }
            self.note_edit(&checked.settings);
            (self.revision, self.settings) = (checked.revision, checked.settings.clone());
        }
        self.regrowth = self.cuts.regrowth(SpeciesId::OWN_PLANT, &self.settings.cutting);
        let mut problems = checked.problems.clone();
        if self.settings.scatters() {
            materials.read_pictures(&self.settings, node, nodes, &mut self.pictures, &mut problems);
            match self.settings.is_top_down() {
                true => self.sync_plot(is_dirty, nodes, &mut problems),
                false => self.sync_strip(is_dirty, node, nodes, colliders),
            }
        } else {
            (self.pictures, self.aspects) = Default::default();
            self.groups.retain(|index, _| *index == OWN_SPRITE);
            if node.cast::<Rectangle>().is_none() {
                problems.push(
                    "its node is not a 2D sprite and Count is 0, so it has no plant. Raise Count \
                     for a strip."
                        .into(),
                );
            }
        }
        self.sync_own_sprite(sprite_size);
        self.warning_log.publish("2D foliage", node.name(), problems);
    }

    fn sync_own_sprite(&mut self, size: Option<Vec2>) {
        let Some(size) = size else { return drop(self.groups.remove(&OWN_SPRITE)) };
        let plants = &mut self.groups.entry(OWN_SPRITE).or_default().plants;
        if plants.is_empty() {
            *plants = vec![(SpritePlant::alone(self.node.index().into()), Sway::default())];
        }
        plants[0].0.size = size;
    }

    fn sync_strip(&mut self, is_dirty: bool, node: &Node, nodes: &NodePool, ground: &Colliders) {
        let aspects = self.pictures.iter().map(|picture| picture.aspect);
        let carrier = body_2d_of(node, nodes);
        let carrier = carrier.filter(|body| body.body_type() != RigidBodyType::Static);
        let carrier = carrier.map(|body| body.handle());
        let is_near = |rect: &Rect| rect.overlaps(&self.plane.rect_in_world(self.whole_rect()));
        let is_dirty = is_dirty
            || !aspects.clone().eq(self.aspects.iter().copied())
            || carrier != self.carrier
            || carrier.is_some_and(|body| ground.moved.contains(&body))
            || ground.changed.iter().any(is_near);
        if is_dirty {
            (self.aspects, self.carrier) = (aspects.collect(), carrier);
            let has_ground =
                ground.solids_in(&self.plane, self.settings.rect(), carrier).next().is_some();
            self.has_ground = has_ground && *self.settings.layout.follows_ground;
            self.groups.values_mut().for_each(|group| group.is_current = false);
            let groups = self.settings.count.div_ceil(SLOTS_PER_GROUP);
            self.groups.retain(|index, _| *index < groups || *index == OWN_SPRITE);
        }
    }

    fn sync_plot(&mut self, is_dirty: bool, nodes: &NodePool, problems: &mut Vec<String>) {
        let aspects: Vec<_> = self.pictures.iter().map(|picture| picture.aspect).collect();
        let tiles = Tiles::of(&self.settings, nodes, problems);
        if is_dirty || aspects != self.aspects || tiles != self.tiles {
            (self.aspects, self.tiles) = (aspects, tiles);
            self.groups.values_mut().for_each(|group| group.is_current = false);
        }
        let recovery_time = self.settings.top_down.recovery_time.clone();
        self.trails.spring = GrassTrails { recovery_time, ..Default::default() }.spring();
    }

    fn plot(&self) -> Option<Plot<'_>> {
        self.settings.is_top_down().then(|| Plot {
            strip: self.strip(),
            plane: self.plane,
            tiles: self.tiles.as_ref(),
        })
    }

    fn whole_rect(&self) -> Rect {
        self.strip().rect_of(&(0..self.settings.count))
    }

    /// The strip's groups whose plants may reach into an area of its plane.
    pub fn groups_near(&self, rect: Rect) -> Vec<u32> {
        let largest = self.strip().largest().max();
        if let Some(plot) = self.plot() {
            return plot.cells_in(rect.padded(largest.min(MAX_ROOT_DISTANCE))).collect();
        }
        let rect = rect.padded(largest);
        let slots = if self.settings.count == 0 { 0..0 } else { self.strip().slots_in(rect) };
        match slots.is_empty() {
            true => Vec::new(),
            false => (slots.start / SLOTS_PER_GROUP..slots.end.div_ceil(SLOTS_PER_GROUP)).collect(),
        }
    }

    pub fn grow(&self, group: u32, colliders: &Colliders) -> Vec<SpritePlant> {
        if let Some(plot) = self.plot() {
            return plot.grow(group);
        }
        let first = group * SLOTS_PER_GROUP;
        let slots = first..(first + SLOTS_PER_GROUP).min(self.settings.count);
        let ground = self.has_ground.then(|| {
            let rect = self.strip().rect_of(&slots);
            colliders.solids_in(&self.plane, rect, self.carrier).collect::<Vec<_>>()
        });
        self.strip().grow(slots, ground.as_deref())
    }

    /// Brings the groups near an area up to date, and returns them with the node's own sprite.
    pub fn refresh_near(&mut self, rect: Rect, colliders: &Colliders) -> impl Iterator<Item = u32> {
        let near = self.groups_near(rect);
        for &index in &near {
            let tiles = self.plot().map_or(0, |it| it.tiles_signature(index));
            if self.groups.get(&index).is_none_or(|group| !group.is_current || group.tiles != tiles)
            {
                let plants = self.grow(index, colliders);
                let group = self.groups.entry(index).or_default();
                let mut swaying: FxHashMap<_, _> =
                    group.plants.drain(..).map(|(plant, sway)| (plant.id, sway)).collect();
                let resume =
                    |plant: SpritePlant| (plant, swaying.remove(&plant.id).unwrap_or_default());
                group.tiles = tiles;
                group.plants = plants.into_iter().map(resume).collect();
                group.is_current = true;
            }
            self.groups.entry(index).and_modify(|group| group.idle_seconds = 0.0);
        }
        near.into_iter().chain(self.groups.contains_key(&OWN_SPRITE).then_some(OWN_SPRITE))
    }

    /// Notes that a group shows in this `frame`. Plants that slept while unseen are swaying already.
    pub fn show(&mut self, index: u32, frame: u64) {
        let Some(group) = self.groups.get_mut(&index) else { return };
        let was_unseen = group.seen_in.replace(frame).is_none_or(|then| then + 1 < frame);
        if was_unseen && !self.breeze.is_still() {
            for (plant, sway) in group.plants.iter_mut().filter(|(_, sway)| !sway.is_awake()) {
                self.breeze.settle(plant, sway, &self.settings);
                group.awake += usize::from(sway.is_awake());
            }
        }
    }

    /// Resamples the wind after sleeping.
    pub fn refresh_wind(&mut self, air: &WindSampler) {
        self.breeze = Breeze::new(air, &self.settings, self.plane, 0.0);
    }

    /// Moves its clock, and expires the trails and cuts that have closed.
    pub(super) fn age(&mut self, now: f64) {
        self.cuts.set_time(now);
        self.trails.end_update(now, self.trails.spring.lifetime());
        self.regrowth = self.cuts.regrowth(SpeciesId::OWN_PLANT, &self.settings.cutting);
        self.cuts.forget_regrown();
    }

    /// The wind blows only on what the last `frame` showed.
    pub fn advance(&mut self, air: &WindSampler, frame: u64, now: f64, dt: f32) {
        self.age(now);
        let Self { settings, plane, groups, .. } = self;
        self.breeze = Breeze::new(air, settings, *plane, 0.0);
        let mut step = None;
        groups.retain(|index, group| {
            let is_seen = group.seen_in == Some(frame);
            let is_blown = is_seen && !self.breeze.is_still();
            if std::mem::take(&mut group.is_touched) || group.awake > 0 || is_blown {
                let (step, midway) = step.get_or_insert_with(|| {
                    (
                        SwayStep::new(&settings.spring, dt),
                        Breeze::new(air, settings, *plane, dt / 2.0),
                    )
                });
                group.awake = 0;
                for (plant, sway) in &mut group.plants {
                    sway.advance(if is_blown { midway.push(plant, settings) } else { 0.0 }, step);
                    group.awake += usize::from(sway.is_awake());
                }
            }
            group.idle_seconds += dt;
            *index == OWN_SPRITE || is_seen || group.awake > 0 || group.idle_seconds < KEEP_SECONDS
        });
    }

    pub fn bytes(&self) -> usize {
        let plants: usize = self.groups.values().map(|group| group.plants.capacity()).sum();
        // A B-tree node has eleven entries, and is about half full.
        let groups = if self.groups.is_empty() { 0 } else { (2 * self.groups.len()).max(11) };
        size_of::<Self>()
            + groups * size_of::<(u32, PlantGroup)>()
            + plants * size_of::<(SpritePlant, Sway)>()
            + self.cuts.bytes()
            + self.trails.bytes()
            + self.settings.paint.bytes()
    }
}
