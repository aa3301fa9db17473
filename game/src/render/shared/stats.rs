//! Rendering statistics.

use crate::{settings::SpeciesId, timing::Stopwatch};

/// Counts for one camera, with its shadows.
#[derive(Clone, Copy, Default)]
pub(crate) struct CameraStats {
    pub blades: usize,
    /// Roughly how many more it would have been sent, had a pass not been cut short.
    pub blades_withheld: usize,
    pub plants_2d: usize,
    pub triangles: usize,
    pub draw_calls: usize,
    pub chunks_waiting: usize,
}

/// The last camera, and totals so far.
#[derive(Default)]
pub(crate) struct DrawStats {
    pub camera: CameraStats,
    /// What the probes that were drawn in the last frame lacked.
    pub probes_waiting: usize,
    pub chunks_grown: usize,
    pub states_written: usize,
    pub stopwatch: Stopwatch,
    /// The last camera's draws and triangles, in pieces that each belong to one species.
    pub by_species: Vec<(SpeciesId, usize, usize)>,
}

impl DrawStats {
    /// Puts what has been drawn since `before` down to a species.
    pub fn charge(&mut self, species: SpeciesId, before: &CameraStats) {
        if self.camera.draw_calls > before.draw_calls {
            let (draws, triangles) = (
                self.camera.draw_calls - before.draw_calls,
                self.camera.triangles - before.triangles,
            );
            self.by_species.push((species, draws, triangles));
        }
    }
}
