//! Undo for paint.

use super::{
    canvas::{Canvas, Size},
    store::Unread,
    tiles::{self, Tile, TileKey, TileMap},
    Paint, PaintLayer, Paintable,
};
use fyrox::core::variable::{InheritableVariable, VariableFlags};
use std::{fmt, mem, sync::Arc};

/// The difference that one edit made to a field or a strip: the tiles that it touched, and
/// its size if it grew.
pub struct PaintEdit {
    tiles: Vec<(PaintLayer, TileKey, Option<Arc<Tile>>)>,
    covered: Option<i32>,
    unread: Option<Arc<Unread>>,
    /// Whether the paint overrode that of a prefab.
    is_override: bool,
    size: Option<Size>,
    is_empty: bool,
}

impl PaintEdit {
    /// Undoes the edit; called again, redoes it.
    pub fn swap(&mut self, script: &mut dyn Paintable) {
        let mut canvas = script.canvas();
        let is_override = mem::replace(&mut self.is_override, canvas.paint().is_modified());
        let mut paint = mem::take(canvas.paint().get_value_mut_silent());
        for (layer, key, tile) in &mut self.tiles {
            *tile = paint.tiles_mut(*layer).replace(*key, tile.take());
        }
        mem::swap(&mut paint.covered, &mut self.covered);
        mem::swap(&mut paint.unread, &mut self.unread);
        let flags = if is_override { VariableFlags::MODIFIED } else { VariableFlags::NONE };
        *canvas.paint() = InheritableVariable::new_with_flags(paint, flags);
        if let Some(size) = &mut self.size {
            canvas.swap_size(size);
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

/// A script before an edit.
pub struct Snapshot {
    pub(super) paint: InheritableVariable<Paint>,
    pub(super) size: Size,
}

impl Snapshot {
    /// What leads back here from `canvas` as it is now.
    pub(super) fn edit_to(self, mut canvas: Canvas) -> PaintEdit {
        let after = canvas.snapshot();
        let (now, then) = (&*after.paint, &*self.paint);
        let mut tiles = Vec::new();
        for layer in PaintLayer::ALL {
            let keys = now.tiles(layer).replaced_since(then.tiles(layer));
            tiles.extend(
                keys.into_iter().map(|key| (layer, key, then.tiles(layer).get(key).cloned())),
            );
        }
        let grew = self.size.bits() != after.size.bits();
        let is_empty =
            tiles.is_empty() && !grew && now.covered == then.covered && now.unread == then.unread;
        if is_empty {
            *canvas.paint() = self.paint.clone();
        }
        PaintEdit {
            tiles,
            covered: then.covered,
            unread: then.unread.clone(),
            is_override: self.paint.is_modified(),
            size: grew.then_some(self.size),
            is_empty,
        }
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
