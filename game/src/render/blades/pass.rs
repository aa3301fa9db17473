//! One pass over one species of blades.

use crate::{
    field::SpeciesView,
    render::shared::{DrawStats, Frame, PassView, RenderState},
};

/// One species in one pass: a camera's, a shadow's, or the preloading of a place.
pub(crate) struct SpeciesPass<'a> {
    pub inputs: &'a SpeciesView<'a>,
    pub frame: &'a Frame<'a>,
    pub pass_view: PassView,
    pub is_shadow: bool,
    pub state: &'a mut RenderState,
    pub stats: &'a mut DrawStats,
}

impl SpeciesPass<'_> {
    pub fn is_unlit(&self) -> bool {
        *self.inputs.species.colors.unlit || self.frame.is_debugging()
    }

    /// Unlit plants are drawn only after the shadows, which must not move their texels meanwhile. So those
    /// shadows have chunks of their own, the second of two sets.
    pub fn chunk_set(&self) -> usize {
        usize::from(self.is_shadow && self.is_unlit())
    }
}
