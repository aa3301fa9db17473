//! The forces that a chunk's shader evaluates itself.

use super::block::BlockBits;
use crate::render::shared::Lamp;
use fyrox_grass_core::{actor::Push, wind::ForceField};

/// The contents of `grassActors`, in world space.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LiveForces {
    pub actors: Vec<Push>,
    /// Whether the shader applies the push, which the CPU sums otherwise.
    pub are_pushing: bool,
    pub force_fields: Vec<ForceField>,
    pub lamps: Vec<Lamp>,
}

impl LiveForces {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.actors) + size_of_val(&*self.force_fields) + size_of_val(&*self.lamps)
    }
}

/// A chunk's forces, and the blocks that they reach.
#[derive(Default)]
pub(super) struct LiveBlocks {
    pub blocks: BlockBits,
    /// Those that more than lamps reach, which is all that a shadow cares for.
    pub moved: BlockBits,
    pub forces: LiveForces,
}
