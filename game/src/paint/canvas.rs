//! The scripts that hold paint, as brushes and undo see them.

use super::{edit::Snapshot, Paint, PaintEdit, PaintLayer};
use crate::{
    math::{Area, Vec2},
    Foliage2d, GrassError, GrassField,
};
use fyrox::core::variable::InheritableVariable;
use std::mem::swap;

/// A script grows in whole steps of this many metres, so that it need not do so at every move.
const GROWTH_STEP: f32 = 4.0;

/// A script that the brush paints: a [`GrassField`] or a [`Foliage2d`].
///
/// Edits of a whole layer drop stored paint that could not be read, until they are undone.
pub trait Paintable {
    #[doc(hidden)]
    fn snapshot(&self) -> Snapshot;

    #[doc(hidden)]
    fn canvas(&mut self) -> Canvas<'_>;

    /// Covers all of it with plants. Height and tint stay.
    fn fill(&mut self) -> PaintEdit {
        self.reset_layer(PaintLayer::Density)
    }

    /// Removes every plant, ready for painting. Height and tint stay.
    fn clear(&mut self) -> PaintEdit {
        let (before, mut canvas) = (self.snapshot(), self.canvas());
        canvas.paint().reset(PaintLayer::Density);
        canvas.paint().covered = Some(0);
        before.edit_to(canvas)
    }

    /// Returns one layer to how it is when new.
    fn reset_layer(&mut self, layer: PaintLayer) -> PaintEdit {
        let (before, mut canvas) = (self.snapshot(), self.canvas());
        canvas.paint().reset(layer);
        before.edit_to(canvas)
    }
}

/// What painting past the edge changes. A field has no reach.
#[derive(Clone, Default)]
pub(super) struct Size {
    span: InheritableVariable<f32>,
    count: InheritableVariable<u32>,
    reach: InheritableVariable<f32>,
}

impl Size {
    pub fn bits(&self) -> [u32; 2] {
        [self.span.to_bits(), self.reach.to_bits()]
    }
}

/// Other crates cannot name it, which seals [`Paintable`].
pub enum Canvas<'a> {
    Field(&'a mut GrassField),
    Strip(&'a mut Foliage2d),
}

impl Paintable for GrassField {
    fn snapshot(&self) -> Snapshot {
        let size = Size { span: self.span.clone(), count: self.count.clone(), ..Size::default() };
        Snapshot { paint: self.paint.clone(), size }
    }

    fn canvas(&mut self) -> Canvas<'_> {
        Canvas::Field(self)
    }
}

impl Paintable for Foliage2d {
    fn snapshot(&self) -> Snapshot {
        let (span, count, reach) = (self.span.clone(), self.count.clone(), self.reach.clone());
        Snapshot { paint: self.paint.clone(), size: Size { span, count, reach } }
    }

    fn canvas(&mut self) -> Canvas<'_> {
        Canvas::Strip(self)
    }
}

impl Canvas<'_> {
    pub(super) fn paint(&mut self) -> &mut InheritableVariable<Paint> {
        match self {
            Self::Field(field) => &mut field.paint,
            Self::Strip(strip) => &mut strip.paint,
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        match self {
            Self::Field(field) => field.snapshot(),
            Self::Strip(strip) => strip.snapshot(),
        }
    }

    pub(super) fn swap_size(&mut self, size: &mut Size) {
        let (span, count) = match self {
            Self::Field(field) => (&mut field.span, &mut field.count),
            Self::Strip(strip) => {
                swap(&mut strip.reach, &mut size.reach);
                (&mut strip.span, &mut strip.count)
            }
        };
        swap(span, &mut size.span);
        swap(count, &mut size.count);
    }

    pub(super) fn area(&self) -> Area {
        match self {
            Self::Field(field) => Area::centred(field.usable_span()),
            Self::Strip(strip) => strip.corrected(&mut Vec::new()).area(),
        }
    }

    /// Grows until it holds `corner`. The new ground starts bare, here and in `base`.
    pub(super) fn grow_to(&mut self, corner: Vec2, base: &mut Paint) -> Result<(), GrassError> {
        let area = self.area();
        if corner <= area.max {
            return Ok(());
        }
        let stepped = |wanted: f32, now: f32| match wanted > now {
            true => (wanted / GROWTH_STEP).ceil() * GROWTH_STEP,
            false => now,
        };
        let corner = corner.zip_map(&area.max, stepped);
        match self {
            Self::Field(field) => {
                field.widen_to(corner.max())?;
                field.paint.bare_beyond(area.max.x);
                base.bare_beyond(area.max.x);
            }
            Self::Strip(strip) => {
                let mut paint = (*strip.paint).clone();
                paint.bare_outside(area)?;
                strip.widen_to(corner)?;
                *strip.paint = paint;
                base.bare_outside(area)?;
            }
        }
        Ok(())
    }
}
