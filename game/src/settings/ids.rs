//! What names a field, and a species within it.

use fyrox::{core::pool::Handle, scene::node::Node};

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpeciesId(pub(crate) u32);

impl SpeciesId {
    /// The plant that a field's own properties describe, which has no name. 2D foliage has it too.
    pub const FIRST: Self = Self(0);

    /// Saved scenes rely on this arithmetic. The empty name gives [`Self::FIRST`].
    pub(crate) fn of_name(name: &str) -> Self {
        Self(crc32fast::hash(name.trim().as_bytes()))
    }
}
