//! Questions about one node's 2D foliage.

use super::{bed::OWN_SPRITE, Bed, Flat};
use crate::{
    math::{Area, Vec2, Vec3},
    motion::Sway,
    scatter::Sprig,
};
use fyrox::{core::pool::Handle, scene::node::Node};
use std::cell::Ref;

/// One 2D plant as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant2d {
    /// Where it meets the ground, in world X and Y.
    pub root: Vec2,
    /// In metres.
    pub width: f32,
    /// In metres, after cutting.
    pub height: f32,
    /// How far it is bent: 1 is a full drag along +X of an upright strip.
    pub offset: f32,
    /// Whether it is drawn in front of the characters.
    pub is_in_front: bool,
}

/// Running 2D foliage, from [`GrassScene::foliage`](crate::GrassScene::foliage).
pub struct FoliageView<'a> {
    flat: Ref<'a, Flat>,
    node: Handle<Node>,
}

impl<'a> FoliageView<'a> {
    pub(in crate::live) fn new(flat: Ref<'a, Flat>, node: Handle<Node>) -> Option<Self> {
        flat.beds.contains_key(&node).then_some(Self { flat, node })
    }

    fn bed(&self) -> &Bed {
        &self.flat.beds[&self.node]
    }

    /// Visits the node's own sprite, then every plant of its strip. This makes them all.
    pub fn for_each_plant(&self, mut visit: impl FnMut(Plant2d)) {
        let (bed, asleep) = (self.bed(), Sway::default());
        let plants_of = |index| bed.patches.get(&index).into_iter().flat_map(|patch| &patch.plants);
        let mut describe = |sprig: &Sprig, sway: &Sway| {
            visit(Plant2d {
                root: bed.plane.in_world(sprig.root),
                width: sprig.size.x,
                height: sprig.size.y * bed.pose(sprig, sway).standing,
                offset: sway.offset,
                is_in_front: sprig.is_in_front,
            });
        };
        plants_of(OWN_SPRITE).for_each(|(sprig, sway)| describe(sprig, sway));
        for index in bed.patches_near(Area::centred(f32::MAX)) {
            for sprig in bed.grow(index, &self.flat.colliders) {
                let made = plants_of(index).find(|(made, _)| made.id == sprig.id);
                describe(&sprig, made.map_or(&asleep, |(_, sway)| sway));
            }
        }
    }

    /// A point of the world in the strip's own space, where a [`Stroke`](crate::Stroke) paints.
    pub fn to_strip(&self, point: Vec3) -> Vec2 {
        self.bed().plane.local(point.xy())
    }

    /// The corners of the rectangle in which the strip grows, in world space.
    pub fn outline(&self) -> [Vec3; 4] {
        let bed = self.bed();
        bed.settings.area().corners().map(|corner| bed.plane.in_world(corner).push(bed.z))
    }

    /// What is wrong with it now. Each was also logged once.
    pub fn warnings(&self) -> &[String] {
        self.bed().notices.current()
    }
}
