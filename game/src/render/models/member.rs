//! One species on one facet of one field, as a member of a group.

use super::{detail::density_of, far::FarChunks, layout::MAX_WIDENING};
use crate::{
    engine::{Aabb, RectExt},
    field::{Field, SpeciesView},
    model::FRAME_MARGIN,
    render::shared::RenderClock,
    scatter::InstanceSet,
};
use fyrox::{core::algebra::Isometry3, scene::collider::BitMask};
use fyrox_grass_core::{
    fire::{SCORCH_SECONDS, SMOKE_SECONDS},
    math::Vec3,
    rect::Rect,
};

/// In seconds.
const BURN_STEP: f64 = 2.0;

/// What a pass culls a member by, without looking at its field.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline {
    /// Of its roots, in field space.
    pub bounds: [Vec3; 2],
    /// In metres.
    pub tallest: f32,
    pub spread: f32,
    pub density: f32,
    pub render_mask: BitMask,
    pub casts_shadows: bool,
}

impl Outline {
    /// How far from its root a plant may show, as a widened impostor.
    pub fn reach(&self) -> f32 {
        FRAME_MARGIN * (self.tallest + MAX_WIDENING * self.spread)
    }

    pub fn aabb(&self) -> Aabb {
        Aabb::from_min_max(self.bounds[0], self.bounds[1])
    }
}

#[derive(Default)]
pub(super) struct Member {
    /// The index of its field, and of its view there.
    pub place: [usize; 2],
    pub group: Option<usize>,
    /// Where its field's origin is in its group's space.
    pub offset: Vec3,
    pub to_world: Isometry3<f32>,
    /// The update in which it last moved, if it ever has.
    pub moved_in: Option<u64>,
    /// `None` where it plainly has no plants, or a tool has hidden it.
    pub outline: Option<Outline>,
    /// The revision of the cuts and removals that its group has been told of.
    pub cuts_revision: u64,
    /// From [`burn_phase`].
    pub burn_phase: u64,
    pub far: FarChunks,
}

/// Changes when a species' impostors must read the burns again: now and then while its plants burn or grow back, and
/// for each species at another time.
fn burn_phase(inputs: &SpeciesView) -> u64 {
    let (cuts, regrowth) = (inputs.cuts, inputs.regrowth);
    let Some(last) = cuts.burns.last_lit_in(Rect::EVERYWHERE).filter(|_| inputs.species.can_burn())
    else {
        return 0;
    };
    let regrown = if *inputs.species.cutting.regrows {
        SCORCH_SECONDS + regrowth.lifetime()
    } else {
        SMOKE_SECONDS
    };
    match cuts.now - last < regrown.into() {
        true => !((cuts.now / BURN_STEP + (inputs.serial as f64 * 0.618).fract()) as u64),
        false => 1 + cuts.burns.tiles.revision(),
    }
}

impl Member {
    pub fn view<'a>(&self, fields: &'a [Field]) -> Option<SpeciesView<'a>> {
        fields.get(self.place[0])?.species_view(self.place[1])
    }

    /// Returns whether what it shows has changed.
    pub fn sync(
        &mut self,
        inputs: &SpeciesView,
        instances: &InstanceSet,
        field: &Field,
        now: RenderClock,
    ) -> bool {
        let ground =
            self.far.tree.heights(inputs, now).filter(|_| !field.hidden.contains(&inputs.id));
        let outline = ground.map(|ground| {
            let bounds = Rect::centred(inputs.span).between_heights(ground.min, ground.max);
            Outline {
                bounds: [bounds.min, bounds.max],
                tallest: instances.tallest,
                spread: instances.spread(),
                density: density_of(inputs, instances),
                render_mask: field.render_mask,
                casts_shadows: field.casts_shadows,
            }
        });
        let plants = &inputs.cuts.plants;
        let seen = std::mem::replace(&mut self.cuts_revision, plants.revision);
        let phase = burn_phase(inputs);
        (std::mem::replace(&mut self.outline, outline) != outline)
            | (std::mem::replace(&mut self.burn_phase, phase) != phase)
            | plants.is_changed_since(seen, inputs.owner, Rect::EVERYWHERE)
    }
}
