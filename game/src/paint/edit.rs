//! Undo for paint.

use super::{
    canvas::{Canvas, CanvasSize, Paintable},
    layer::Layer,
    picture::Picture,
    species_paint::SpeciesPaint,
    store::Unread,
    tiles::{self, Tile, TileKey},
    Paint,
};
use crate::settings::SpeciesId;
use fyrox::core::variable::{InheritableVariable, VariableFlags};
use std::{fmt, mem, sync::Arc};

/// The difference that one edit made to a field or a strip: the tiles that it touched, and
/// its size if it grew.
pub struct PaintEdit {
    cover: Option<MapEdit>,
    species: Vec<(SpeciesId, MapEdit)>,
    /// Whether the cover and the species' paint overrode those of a prefab.
    overrides: [bool; 2],
    size: Option<CanvasSize>,
}

/// The other state of what changed in one map.
struct MapEdit {
    tiles: Vec<(Layer, TileKey, Option<Arc<Tile>>)>,
    covered: Option<i32>,
    pictures: Vec<(Layer, Option<Picture>)>,
    unread: Option<Arc<Unread>>,
}

impl MapEdit {
    /// What leads from `now` back to `then`; `None` if they are the same.
    fn between(then: &Paint, now: &Paint) -> Option<Self> {
        let mut tiles = Vec::new();
        for layer in Layer::ALL {
            let keys = now.tiles(layer).replaced_since(then.tiles(layer)).into_iter();
            tiles.extend(keys.map(|key| (layer, key, then.tiles(layer).get(key).cloned())));
        }
        let changed = Layer::ALL.into_iter().filter(|it| now.picture(*it) != then.picture(*it));
        let pictures: Vec<_> = changed.map(|it| (it, then.picture(it).cloned())).collect();
        let is_same = tiles.is_empty()
            && pictures.is_empty()
            && now.covered == then.covered
            && now.unread == then.unread;
        (!is_same).then(|| Self {
            tiles,
            pictures,
            covered: then.covered,
            unread: then.unread.clone(),
        })
    }

    fn swap(&mut self, paint: &mut Paint) {
        for (layer, key, tile) in &mut self.tiles {
            *tile = paint.tiles_mut(*layer).replace(*key, tile.take());
        }
        for (layer, picture) in &mut self.pictures {
            mem::swap(&mut paint.pictures[*layer as usize], picture);
        }
        mem::swap(&mut paint.covered, &mut self.covered);
        mem::swap(&mut paint.unread, &mut self.unread);
    }
}

/// Returns whether the variable was an override.
fn set_override<T: Default>(variable: &mut InheritableVariable<T>, is_override: bool) -> bool {
    let flags = if is_override { VariableFlags::MODIFIED } else { VariableFlags::NONE };
    let value = mem::take(variable.get_value_mut_silent());
    mem::replace(variable, InheritableVariable::new_with_flags(value, flags)).is_modified()
}

impl PaintEdit {
    /// Undoes the edit; called again, redoes it.
    pub fn swap(&mut self, script: &mut dyn Paintable) {
        if let Some(edit) = &mut self.cover {
            self.overrides[0] = set_override(script.cover_mut(), self.overrides[0]);
            edit.swap(script.cover_mut().get_value_mut_silent());
        }
        if let Some(paint) = script.species_paint_mut().filter(|_| !self.species.is_empty()) {
            self.overrides[1] = set_override(paint, self.overrides[1]);
            for (species, edit) in &mut self.species {
                edit.swap(paint.get_value_mut_silent().get_mut(*species));
            }
        }
        if let Some(size) = &mut self.size {
            script.swap_size(size);
        }
        script.note_edit();
    }

    /// Whether the edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.maps().next().is_none() && self.size.is_none()
    }

    /// The bytes of paint that it holds.
    pub fn bytes(&self) -> usize {
        let held = self.maps().flat_map(|map| &map.tiles).filter(|(.., tile)| tile.is_some());
        let pictures = self.maps().flat_map(|map| &map.pictures).flat_map(|it| &it.1);
        held.map(|(layer, ..)| tiles::tile_bytes(*layer))
            .chain(pictures.map(|it| it.bitmap.bytes.len()))
            .sum()
    }

    fn maps(&self) -> impl Iterator<Item = &MapEdit> {
        self.cover.iter().chain(self.species.iter().map(|(_, edit)| edit))
    }
}

impl fmt::Debug for PaintEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PaintEdit({} tiles)", self.maps().map(|map| map.tiles.len()).sum::<usize>())
    }
}

/// A canvas before an edit.
#[doc(hidden)]
pub struct Snapshot {
    pub(crate) cover: InheritableVariable<Paint>,
    pub(crate) species: InheritableVariable<SpeciesPaint>,
    pub(crate) size: CanvasSize,
}

impl Snapshot {
    /// What leads back here from `canvas` as it is now.
    pub(super) fn edit_to<C: Canvas + ?Sized>(self, canvas: &mut C) -> PaintEdit {
        let after = canvas.snapshot();
        let cover = MapEdit::between(&self.cover, &after.cover);
        let changed =
            |id| Some((id, MapEdit::between(self.species.get(id), after.species.get(id))?));
        let species: Vec<_> = after.species.ids().filter_map(changed).collect();
        let overrides = [self.cover.is_modified(), self.species.is_modified()];
        // What was borrowed and left as it was goes on being inherited.
        if cover.is_none() {
            *canvas.cover_mut() = self.cover;
        }
        if let Some(paint) = canvas.species_paint_mut().filter(|_| species.is_empty()) {
            *paint = self.species;
        }
        canvas.note_edit();
        let grew = self.size.bits() != after.size.bits();
        PaintEdit { cover, species, overrides, size: grew.then_some(self.size) }
    }
}
