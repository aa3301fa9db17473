//! What names a field, a species within it, and a plant of that.

use super::facet::FacetId;
use crate::math::Vec2;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::node::Node,
};

/// Names one [`GrassField`](crate::GrassField) in a scene. A node may carry several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId {
    /// The node that carries the script.
    pub node: Handle<Node>,
    /// Which of that node's grass fields it is, from 0.
    pub index: usize,
}

/// The first field on a node.
impl From<Handle<Node>> for FieldId {
    fn from(node: Handle<Node>) -> Self {
        Self { node, index: 0 }
    }
}

/// Names one [`Species`](crate::Species) of a field. Its plants' places and its paint follow from
/// this, and not from its place in a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Visit)]
pub struct SpeciesId(pub(crate) u32);

impl SpeciesId {
    /// The plant that a field's own properties describe, which has no name. 2D foliage has it too.
    pub const OWN_PLANT: Self = Self(0);

    /// Saved scenes rely on this arithmetic. The empty name gives [`Self::OWN_PLANT`].
    pub(crate) fn of_name(name: &str) -> Self {
        Self(crc32fast::hash(name.trim().as_bytes()))
    }
}

/// Names one model plant of a field. It lasts through changes of density, paint and rules, and
/// through saving: a game may keep it in its own save-games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Visit)]
pub struct PlantId {
    pub(crate) species: SpeciesId,
    /// The facet, X and Z of its lattice point, or any bits under a top one for a plant that was placed.
    pub(crate) number: u64,
}

impl PlantId {
    const BITS: u32 = 21;
    const MIDDLE: i32 = 1 << (Self::BITS - 1);

    /// Its species.
    pub fn species(self) -> SpeciesId {
        self.species
    }

    /// `point` is in the lattice's steps. Saved scenes rely on this arithmetic.
    pub(crate) fn scattered(species: SpeciesId, facet: FacetId, point: [i32; 2]) -> Self {
        let [x, z] = point.map(|it| (it + Self::MIDDLE) as u64);
        Self { species, number: (u64::from(facet.0) << Self::BITS | x) << Self::BITS | z }
    }

    /// A plant of an area's row is named by the lattice point that it is nearest to.
    pub(crate) fn in_row(species: SpeciesId, facet: FacetId, at: Vec2) -> Self {
        let point = [at.x, at.y]
            .map(|it| ((it * 128.0).floor() as i32).clamp(-Self::MIDDLE, Self::MIDDLE - 1));
        Self { species, number: 1 << 62 | Self::scattered(species, facet, point).number }
    }

    pub(crate) fn placed(species: SpeciesId, bits: u64) -> Self {
        Self { species, number: 1 << 63 | bits }
    }

    /// Where it was scattered, in field space, to within a step of 1/128 m.
    pub(crate) fn scattered_at(self) -> Option<Vec2> {
        let along =
            |bits: u64| ((bits % (1 << Self::BITS)) as f32 - Self::MIDDLE as f32 + 0.5) / 128.0;
        (self.number >> 63 == 0)
            .then(|| Vec2::new(along(self.number >> Self::BITS), along(self.number)))
    }
}
