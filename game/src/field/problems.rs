//! Warnings that depend on a field's ground.

use super::{Field, FieldSettings};
use crate::settings::{MaskSource, PlantId};

impl Field {
    pub(super) fn groundless_problem(&mut self) -> Option<String> {
        /// Bounds the ground lookups in each update.
        const MAX_FOLLOWED: usize = 64;
        let lacks_ground = |id: &PlantId| {
            self.authored.plants.placement(*id).is_some_and(|it| {
                match self.facets.iter().find(|facet| facet.id.0 == it.facet) {
                    Some(facet) => facet.site.ground.height_at(it.position).is_none(),
                    None => self.surface.is_some(),
                }
            })
        };
        let groundless = self.groundless.iter().copied().filter(lacks_ground);
        self.groundless = groundless.take(MAX_FOLLOWED).collect();
        let is_reported = !self.groundless.is_empty() && self.surface_progress().is_none();
        is_reported.then(|| {
            "some placed plants do not grow: none of its Surfaces is under them. They are kept."
                .into()
        })
    }

    pub(super) fn mask_problem(&self, settings: &FieldSettings) -> Option<String> {
        let masked = settings.species.iter().find(|it| *it.mask.source != MaskSource::None)?;
        let ground = &self.facets[0].site.ground;
        let has_colors = || {
            self.surface
                .as_ref()
                .map_or(ground.has_vertex_colors(), |it| it.tracker.has_vertex_colors())
        };
        let cause = match *masked.mask.source {
_ if ground.is_flat() => "its mask needs a mesh or a terrain under Surfaces.",
MaskSource::VertexColor if !has_colors() => "its ground has no vertex colours, so its mask is white. Export it with them, or use a texture.",
_ => return None,
};
        Some(masked.label() + cause)
    }
}
