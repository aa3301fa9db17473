//! Queries on one node's 2D foliage.

use super::{
    foliage::{Foliage, OWN_SPRITE},
    pose::TRODDEN_LOSS,
    strip::SpritePlant,
    sway::Sway,
    World2d,
};
use fyrox::{core::pool::Handle, scene::node::Node};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};
use std::cell::Ref;

/// One 2D plant as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plant2d {
    /// Where it meets the ground, in world X and Y.
    pub root: Vec2,
    /// Its width, in metres.
    pub width: f32,
    /// Its height after cutting and treading, in metres.
    pub height: f32,
    /// How far it is bent: 1 is a full drag along +X of an upright strip.
    pub offset: f32,
    /// Whether it is drawn in front of the characters. Top-down plants are sorted with them instead.
    pub is_in_front: bool,
}

/// Running 2D foliage, from [`GrassScene::foliage`](crate::GrassScene::foliage).
pub struct FoliageView<'a> {
    world: Ref<'a, World2d>,
    node: Handle<Node>,
}

impl<'a> FoliageView<'a> {
    pub(crate) fn new(world: Ref<'a, World2d>, node: Handle<Node>) -> Option<Self> {
        world.foliage_of(node).is_some().then_some(Self { world, node })
    }

    fn foliage(&self) -> &Foliage {
        self.world.foliage_of(self.node).expect("a view is made only of foliage that runs")
    }

    /// Visits the node's own sprite, then every plant of its strip. This makes them all.
    pub fn for_each_plant(&self, mut visit: impl FnMut(Plant2d)) {
        let (foliage, asleep) = (self.foliage(), Sway::default());
        let plants_of =
            |index| foliage.groups.get(&index).into_iter().flat_map(|group| &group.plants);
        let mut describe = |plant: &SpritePlant, sway: &Sway| {
            let pose = foliage.pose(plant, sway, &self.world.climate);
            visit(Plant2d {
                root: foliage.plane.in_world(plant.root),
                width: plant.size.x,
                height: plant.size.y * pose.standing * (1.0 - TRODDEN_LOSS * pose.trodden),
                offset: sway.offset,
                is_in_front: plant.is_in_front && !plant.is_top_down,
            });
        };
        plants_of(OWN_SPRITE).for_each(|(plant, sway)| describe(plant, sway));
        for index in foliage.groups_near(Rect::EVERYWHERE) {
            for plant in foliage.grow(index, &self.world.colliders) {
                let made = plants_of(index).find(|(made, _)| made.id == plant.id);
                describe(&plant, made.map_or(&asleep, |(_, sway)| sway));
            }
        }
    }

    /// A point of the world in the strip's own space, where a [`Stroke`](crate::Stroke) paints.
    pub fn to_strip(&self, point: Vec3) -> Vec2 {
        self.foliage().plane.local(point.xy())
    }

    /// The corners of the rectangle in which the strip grows, in world space.
    pub fn outline(&self) -> [Vec3; 4] {
        let foliage = self.foliage();
        foliage
            .settings
            .rect()
            .corners()
            .map(|corner| foliage.plane.in_world(corner).push(foliage.z))
    }

    /// What is wrong with it now. Each was also logged once.
    pub fn warnings(&self) -> &[String] {
        self.foliage().warning_log.current()
    }
}
