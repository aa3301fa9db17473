//! The game's side of [`GrassScene`]. Answers describe the last update, and are the same with any
//! camera, any quality, or no renderer.

use crate::{
    math::{share_a_layer, Vec3},
    motion::{Band, Ring},
    Cut, GrassError, GrassSample, GrassScene, Impact, Ripple,
};
use fyrox::scene::collider::BitMask;

impl GrassScene {
    /// The grass around a point in world space, such as a character's feet. Fields count if the
    /// point is within their plants or 2 m of their ground. Their densities are added, and the
    /// rest is averaged over their plants. All is 0 where nothing grows.
    pub fn sample(&self, point: Vec3) -> GrassSample {
        self.sample_fields(point, false)
    }

    /// As [`sample`](Self::sample), but without the dent and trail of an actor at `point`: the
    /// grass that a character is wading through.
    pub fn sample_around(&self, point: Vec3) -> GrassSample {
        self.sample_fields(point, true)
    }

    fn sample_fields(&self, point: Vec3, spares_target: bool) -> GrassSample {
        let (state, mut all) = (self.state(), GrassSample::default());
        for one in state
            .fields
            .values()
            .filter_map(|field| field.sample(point, &state.crowd, spares_target))
        {
            all.density += one.density;
            let share = one.density / all.density;
            all.height += (one.height - all.height) * share;
            all.trampled += (one.trampled - all.trampled) * share;
            all.cut += (one.cut - all.cut) * share;
        }
        all
    }

    /// The share of the view from `eye` to `target` that plants block, from 0 to 1. Cuts and
    /// trails open it up, except for the dent and trail of the actor at `target`, which does not
    /// give itself away. The ground and other meshes are not considered.
    pub fn sight_blocked(&self, eye: Vec3, target: Vec3) -> f32 {
        let state = self.state();
        let depths =
            state.fields.values().map(|field| field.optical_depth(eye, target, &state.crowd));
        1.0 - (-depths.sum::<f32>()).exp()
    }

    /// Cuts plants down to stubble, and returns how many fell. Fails for a cut that is too large
    /// or not a number.
    pub fn cut(&mut self, cut: Cut) -> Result<u64, GrassError> {
        cut.check()?;
        let in_2d = self.state_mut().flat.cut(&cut);
        let fields = self.state_mut().fields.values_mut();
        let fields = fields.filter(|field| share_a_layer(cut.layers, *field.settings.layers));
        Ok(fields.map(|field| field.cut(&cut.moved(&field.to_world.inverse()))).sum::<u64>()
            + in_2d)
    }

    /// Sends a ring through the grass, as a landing does. Fails for a value out of range.
    pub fn impact(&mut self, impact: Impact) -> Result<(), GrassError> {
        impact.check()?;
        let Impact { centre, radius, strength, layers } = impact;
        self.state_mut().outcome.rings.push(Ring { centre, radius, strength, layers, age: 0.0 });
        Ok(())
    }

    /// Ripples the picture, as a 2D landing does. Fails for a value out of range, or without a
    /// [`GroundRipple`](crate::GroundRipple).
    pub fn ripple(&mut self, ripple: Ripple) -> Result<(), GrassError> {
        ripple.check()?;
        self.state_mut().flat.ripples.start(&ripple)
    }

    /// The first static 2D floor within 100 m under a point, or ceiling over it: where to start a
    /// ripple. Colliders are followed while the scene has a ripple script or a strip.
    pub fn ground_2d(&self, point: Vec3, is_ceiling: bool) -> Option<Vec3> {
        self.state().flat.colliders.floor_under(point, if is_ceiling { -1.0 } else { 1.0 }, 100.0)
    }

    /// The ripples that a camera with this mask shows, the newest last.
    pub(crate) fn ripple_bands(&self, render_mask: BitMask) -> Vec<Band> {
        let state = self.state();
        let waves = state.flat.ripples.waves.iter().filter(|_| self.is_globally_enabled());
        let shown = waves.filter(|wave| share_a_layer(wave.render_mask, render_mask));
        shown.filter_map(|wave| wave.band()).collect()
    }
}
