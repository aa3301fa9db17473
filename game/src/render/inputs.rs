//! What drawing a species takes.

use super::lighting::Lighting;
use crate::{
    interaction::{Actors, Flow, NearbyActors, Wind},
    scatter::{Scatter, SiteMaps},
    settings::{DebugView, GrassQuality, Species},
    state::{Cuts, Regrowth, Spring, Trails},
};
use fyrox::{core::algebra::Isometry3, resource::texture::TextureResource};

/// One species of a field, with settings that are within their ranges.
pub(crate) struct SpeciesInputs<'a> {
    pub species: &'a Species,
    pub scatter: &'a Scatter,
    /// Roughly the share of its lattice's points that have plants.
    pub usual_share: f32,
    pub maps: SiteMaps<'a>,
    /// Half the side of the field's square.
    pub span: f32,
    pub to_world: &'a Isometry3<f32>,
    pub trails: &'a Trails,
    pub spring: &'a Spring,
    /// Its share of the depth that the trails are stamped at.
    pub trail_depth: f32,
    pub cuts: &'a Cuts,
    pub regrowth: &'a Regrowth,
    pub actors: &'a NearbyActors,
    /// In world space, as strong as this species feels them.
    pub flows: &'a [Flow],
}

/// What all fields of a scene see in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub actors: &'a Actors,
    pub falloff_texture: Option<&'a TextureResource>,
    pub lighting: &'a Lighting,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
}

impl Frame<'_> {
    pub fn is_debugging(&self) -> bool {
        self.wind.settings.show_gusts || self.debug_view != DebugView::Off
    }
}
