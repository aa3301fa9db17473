//! What has changed in a field's state, by name. Its readers look the values up when they need them.

use crate::{paint::MapId, settings::PlantId};
use fyrox_grass_core::{facet::FacetId, paint::PaintPart, rect::Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// Anything may have, as when the field has just started.
    All,
    /// Its label, its paces of regrowth or its rows.
    Header,
    /// The texels that were cut at a tick, from a first tile to a last.
    Cut(FacetId, i64, [[i32; 2]; 2]),
    Spared(FacetId, [i32; 2]),
    /// The cells of a tile of burns that were stamped with a tick.
    Burn(FacetId, i64, [i32; 2]),
    Plant(PlantId),
    Paint(MapId, PaintPart),
}

/// With its bounds in field space, if it has any.
pub(crate) type BoundedChange = (Change, Option<Rect>);

/// A list that is kept only once it has been read, so that it costs nothing where nobody reads it.
#[derive(Clone)]
pub(crate) struct DirtyList<T>(Option<Vec<T>>);

impl<T> Default for DirtyList<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> DirtyList<T> {
    pub fn push(&mut self, item: T) {
        if let Some(list) = &mut self.0 {
            list.push(item);
        }
    }

    /// Leaves out what is among its last items.
    pub fn push_new(&mut self, item: T)
    where
        T: PartialEq,
    {
        if self.0.iter().flatten().rev().take(256).all(|it| *it != item) {
            self.push(item);
        }
    }

    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn is_clean(&self) -> bool {
        self.0.as_ref().is_some_and(Vec::is_empty)
    }

    /// `None` at the first call, when anything may have changed.
    pub fn take(&mut self) -> Option<Vec<T>> {
        self.0.replace(Vec::new())
    }
}
