use crate::timing::StageTimes;
use std::time::Duration;

/// What a scene's grass holds and costs. The figures of a frame are those of the last camera drawn.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GrassStats {
    /// Plants sent to the camera.
    pub blades_drawn: usize,
    /// Triangles of 3D plants, with those of shadows.
    pub triangles: usize,
    /// Draws, with those of shadows.
    pub draw_calls: usize,
    /// Memory, on the CPU and the GPU together.
    pub bytes: usize,
    /// The last update and the collection of draws, with any making of blades.
    pub cpu_time: Duration,
    /// All the time spent making blades so far.
    pub scatter_time: Duration,
    /// What the picture still lacks: pieces of ground in view or preloaded, and models that are being read or
    /// baked. It is 0 only when the picture is whole.
    pub chunks_waiting: usize,
    /// For a loading bar: from 0 to 1 as `chunks_waiting` falls. It never goes back until the picture has
    /// been whole.
    pub progress: f32,
    /// While a field waits to take up a large surface that is new or has changed: how far the
    /// slowest has got, from 0 to 1.
    pub surface_progress: Option<f32>,
    /// How many times so far a chunk has had blades made.
    pub chunks_built: usize,
    /// How many times so far a chunk has had its trails, cuts or crowd uploaded.
    pub chunks_marked: usize,
    /// The plants that physics has colliders for.
    pub colliders: usize,
    /// The 2D plants that are moving or touched.
    pub plants_awake: usize,
    /// The ground ripples that are running.
    pub ripples: usize,
    pub(super) stages: StageTimes,
}

impl GrassStats {
    /// [`cpu_time`](Self::cpu_time), split by the steps of a frame, with their names. The steps may
    /// change from one release to the next.
    pub fn stage_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.stages.iter()
    }
}

/// What one species cost the last camera that was drawn, with its shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpeciesCost {
    /// Its draws.
    pub draw_calls: usize,
    /// Its triangles.
    pub triangles: usize,
}

/// How far the work has got that began when the picture was last whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    waiting: usize,
    share: f32,
}

impl Progress {
    /// Work that turns up is spread over what is left of the bar.
    pub fn after(self, waiting: usize) -> Self {
        let left = (waiting as f32 / self.waiting as f32).min(1.0);
        Self {
            waiting,
            share: if self.waiting == 0 { 0.0 } else { 1.0 - (1.0 - self.share) * left },
        }
    }

    pub fn share(self) -> f32 {
        if self.waiting == 0 {
            1.0
        } else {
            self.share.min(0.99)
        }
    }
}
