//! Rendering statistics.

use crate::timing::Stopwatch;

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
}
