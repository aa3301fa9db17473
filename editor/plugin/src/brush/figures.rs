//! What the panel says about the chosen field or strip.

use crate::{target::Target, widgets::with_commas};
use fyrox::scene::graph::Graph;
use fyrox_grass::GrassScene;

pub(super) struct Figures {
    pub is_field: bool,
    pub summary: String,
    pub warnings: String,
}

impl Figures {
    /// `None` if its script is gone.
    pub fn of(target: Target, graph: &Graph) -> Option<Self> {
        let grass = GrassScene::find(graph)?;
        let (summary, warnings) = match target {
            Target::Field(id) => {
                let (field, density) = (grass.field(id), id.get(graph)?.density());
                let blades = with_commas(field.as_ref().map_or(0, |field| field.blade_count()));
                let summary = format!("{blades} blades in all, {density:.1} per m²");
                (summary, field.map(|field| field.warnings().join("\n")))
            }
            Target::Strip(node) => {
                let (strip, mut plants) = (grass.foliage(node), 0);
                strip.iter().for_each(|strip| strip.for_each_plant(|_| plants += 1));
                let summary = format!("{} plants in all", with_commas(plants));
                (summary, strip.map(|strip| strip.warnings().join("\n")))
            }
        };
        let is_field = target.field().is_some();
        Some(Self { is_field, summary, warnings: warnings.unwrap_or_default() })
    }
}
