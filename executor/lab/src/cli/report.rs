//! The line of JSON that both commands end with.

use super::stage::{most_plants, Stage};
use crate::median;
use fyrox_grass::{FieldId, GrassStats};
use serde_json::{Map, Value};
use std::{fmt::Display, path::Path};

/// Up to this many in full cover, a field's blades are counted one by one; beyond it they are estimated.
const MAX_COUNTED: u64 = 5_000_000;

pub type Report = Map<String, Value>;

pub fn milliseconds(seconds: f64) -> Value {
    ((seconds * 1e6).round() / 1e3).into()
}

pub fn cannot_write(path: &Path, error: impl Display) -> String {
    format!("Cannot write {}: {error}", path.display())
}

/// The medians over some frames of each step's time.
fn stage_medians(frames: &[GrassStats]) -> Report {
    let median_of = |step: usize| {
        let times = frames.iter().filter_map(|frame| frame.stage_times().nth(step));
        milliseconds(median(times.map(|(_, time)| time.as_secs_f64()).collect()))
    };
    let steps = frames[0].stage_times().enumerate();
    steps.map(|(step, (name, _))| (name.into(), median_of(step))).collect()
}

/// `frames` holds the figures of each frame that was timed, and is not empty.
pub fn of(stage: &Stage, draw_calls: usize, frames: &[GrassStats]) -> Report {
    let (graph, grass) = (&stage.studio.scene().graph, stage.grass());
    let count = |id: FieldId| {
        let field = grass.field(id)?;
        if most_plants(id.get(graph)?) > MAX_COUNTED {
            return Some(field.blade_count());
        }
        let mut blades = 0;
        field.for_each_blade(|_| blades += 1);
        Some(blades)
    };
    let stats = grass.stats();
    let cpu_seconds = median(frames.iter().map(|frame| frame.cpu_time.as_secs_f64()).collect());
    Report::from_iter([
        ("blades_total".into(), FieldId::all(graph).filter_map(count).sum::<u64>().into()),
        ("blades_drawn".into(), stats.blades_drawn.into()),
        ("triangles".into(), stats.triangles.into()),
        ("draw_calls".into(), draw_calls.into()),
        ("burnt_m2".into(), grass.burnt_area().into()),
        ("grass_bytes".into(), stats.bytes.into()),
        ("grass_cpu_ms".into(), milliseconds(cpu_seconds)),
        ("stage_ms".into(), stage_medians(frames).into()),
    ])
}
