//! Undo for paint, and the edits that replace a whole layer.

use super::{
    store::Unread,
    tiles::{self, Tile, TileKey, TileMap},
    Paint, PaintLayer,
};
use crate::GrassField;
use fyrox::core::variable::{InheritableVariable, VariableFlags};
use std::{fmt, mem, sync::Arc};

/// The difference that one edit made to a field: the tiles that it touched, and the field's
/// size if it grew.
pub struct PaintEdit {
    tiles: Vec<(PaintLayer, TileKey, Option<Arc<Tile>>)>,
    covered: Option<i32>,
    unread: Option<Arc<Unread>>,
    /// Whether the paint overrode that of a prefab.
    is_override: bool,
    size: Option<(InheritableVariable<f32>, InheritableVariable<u32>)>,
    is_empty: bool,
}

impl PaintEdit {
    /// Undoes the edit; called again, redoes it.
    pub fn swap(&mut self, field: &mut GrassField) {
        let is_override = mem::replace(&mut self.is_override, field.paint.is_modified());
        let mut paint = mem::take(field.paint.get_value_mut_silent());
        for (layer, key, tile) in &mut self.tiles {
            *tile = paint.tiles_mut(*layer).replace(*key, tile.take());
        }
        mem::swap(&mut paint.covered, &mut self.covered);
        mem::swap(&mut paint.unread, &mut self.unread);
        let flags = if is_override { VariableFlags::MODIFIED } else { VariableFlags::NONE };
        field.paint = InheritableVariable::new_with_flags(paint, flags);
        if let Some((span, count)) = &mut self.size {
            mem::swap(span, &mut field.span);
            mem::swap(count, &mut field.count);
        }
    }

    /// Whether the edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// The bytes of paint that it holds.
    pub fn bytes(&self) -> usize {
        self.tiles
            .iter()
            .filter(|(.., tile)| tile.is_some())
            .map(|(layer, ..)| tiles::tile_bytes(*layer))
            .sum()
    }
}

impl fmt::Debug for PaintEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PaintEdit({} tiles)", self.tiles.len())
    }
}

/// A field before an edit.
pub(super) struct Snapshot {
    paint: InheritableVariable<Paint>,
    span: InheritableVariable<f32>,
    count: InheritableVariable<u32>,
}

impl Snapshot {
    pub fn of(field: &GrassField) -> Self {
        Self { paint: field.paint.clone(), span: field.span.clone(), count: field.count.clone() }
    }

    /// What leads back here from `field` as it is now.
    pub fn edit_to(self, field: &mut GrassField) -> PaintEdit {
        let (now, then) = (&*field.paint, &*self.paint);
        let mut tiles = Vec::new();
        for layer in PaintLayer::ALL {
            let keys = now.tiles(layer).replaced_since(then.tiles(layer));
            tiles.extend(
                keys.into_iter().map(|key| (layer, key, then.tiles(layer).get(key).cloned())),
            );
        }
        let grew = self.span.to_bits() != field.span.to_bits();
        let is_empty =
            tiles.is_empty() && !grew && now.covered == then.covered && now.unread == then.unread;
        if is_empty {
            field.paint = self.paint.clone();
        }
        PaintEdit {
            tiles,
            covered: then.covered,
            unread: then.unread.clone(),
            is_override: self.paint.is_modified(),
            size: grew.then_some((self.span, self.count)),
            is_empty,
        }
    }
}

/// Edits of a whole layer. Each drops stored paint that could not be read, until it is undone.
impl GrassField {
    /// Covers the whole field with plants. Height and tint stay.
    pub fn fill(&mut self) -> PaintEdit {
        self.reset_layer(PaintLayer::Density)
    }

    /// Removes every plant, ready for painting. Height and tint stay.
    pub fn clear(&mut self) -> PaintEdit {
        let before = Snapshot::of(self);
        self.paint.reset(PaintLayer::Density);
        self.paint.covered = Some(0);
        before.edit_to(self)
    }

    /// Returns one layer to how it is on a new field.
    pub fn reset_layer(&mut self, layer: PaintLayer) -> PaintEdit {
        let before = Snapshot::of(self);
        self.paint.reset(layer);
        before.edit_to(self)
    }
}

impl Paint {
    pub(super) fn reset(&mut self, layer: PaintLayer) {
        *self.tiles_mut(layer) = TileMap::default();
        self.unread = None;
        if layer == PaintLayer::Density {
            self.covered = None;
        }
    }
}
