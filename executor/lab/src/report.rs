//! The line of JSON that both commands end with.

use crate::stage::Stage;
use fyrox_grass::FieldId;
use serde_json::{Map, Value};

/// Up to this `count`, a field's blades are counted one by one; beyond it they are estimated.
const MAX_COUNTED: u32 = 5_000_000;

pub type Report = Map<String, Value>;

pub fn milliseconds(seconds: f64) -> Value {
    ((seconds * 1e6).round() / 1e3).into()
}

pub fn of(stage: &Stage, draw_calls: usize, cpu_seconds: f64) -> Report {
    let (graph, grass) = (&stage.studio.scene().graph, stage.grass());
    let count = |id: FieldId| {
        let field = grass.field(id)?;
        if *id.get(graph)?.count > MAX_COUNTED {
            return Some(field.blade_count());
        }
        let mut blades = 0;
        field.for_each_blade(|_| blades += 1);
        Some(blades)
    };
    let stats = grass.stats();
    Report::from_iter([
        ("blades_total".into(), FieldId::all(graph).filter_map(count).sum::<u64>().into()),
        ("blades_drawn".into(), stats.blades_drawn.into()),
        ("triangles".into(), stats.triangles.into()),
        ("draw_calls".into(), draw_calls.into()),
        ("grass_bytes".into(), stats.bytes.into()),
        ("grass_cpu_ms".into(), milliseconds(cpu_seconds)),
    ])
}
