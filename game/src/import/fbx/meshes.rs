//! FBX geometry: polygons, with layers of attributes that are mapped to them in several ways.

use super::document::Record;
use crate::import::{
    limits::NumberBudget,
    polygons::{Corner, Polygons},
    Outcome,
};
use fyrox::core::algebra::{Matrix4, SVector};
use fyrox_grass_core::math::{transformed, turned};

/// Which of a corner's numbers a layer goes by: its point's, its own or its polygon's. The last is always 0.
type CornerNumbers = [usize; 4];

#[derive(Default)]
struct Layer {
    values: Vec<f64>,
    indices: Vec<f64>,
    /// An index into [`CornerNumbers`].
    mapping: usize,
}

impl Layer {
    fn read(
        geometry: &Record,
        [layer, values, indices]: [&str; 3],
        budget: &mut NumberBudget,
    ) -> Outcome<Self> {
        let Some(layer) = geometry.child(layer) else { return Ok(Self::default()) };
        let mapping = match &*layer.text_of("MappingInformationType") {
            "ByVertex" | "ByVertice" | "ByControlPoint" => 0,
            "ByPolygonVertex" => 1,
            "ByPolygon" => 2,
            _ => 3,
        };
        let is_direct = layer.text_of("ReferenceInformationType") == "Direct";
        let indices = if is_direct { Vec::new() } else { layer.array(indices, budget)? };
        Ok(Self { values: layer.array(values, budget)?, indices, mapping })
    }

    fn get<const N: usize>(&self, corner: CornerNumbers) -> Option<SVector<f32, N>> {
        let own = corner[self.mapping];
        let at = if self.indices.is_empty() { own } else { *self.indices.get(own)? as usize };
        let values = self.values.get(at.checked_mul(N)?..)?.first_chunk::<N>()?;
        Some(values.map(|it| it as f32).into())
    }
}

/// The polygons of each of a node's `materials`, of which there is at least one.
pub(super) fn polygons_of(
    geometry: &Record,
    transform: &Matrix4<f32>,
    materials: usize,
    budget: &mut NumberBudget,
) -> Outcome<Vec<Polygons>> {
    let points = Layer { values: geometry.array("Vertices", budget)?, ..Default::default() };
    let normals = Layer::read(geometry, ["LayerElementNormal", "Normals", "NormalsIndex"], budget)?;
    let uvs = Layer::read(geometry, ["LayerElementUV", "UV", "UVIndex"], budget)?;
    let colors = Layer::read(geometry, ["LayerElementColor", "Colors", "ColorIndex"], budget)?;
    let slots = Layer::read(geometry, ["LayerElementMaterial", "Materials", ""], budget)?;
    let indices = geometry.array("PolygonVertexIndex", budget)?;
    // A vertex has about this many numbers.
    budget.take(indices.len().saturating_mul(4))?;

    let mut all: Vec<_> = (0..materials).map(|_| Polygons::default()).collect();
    let (mut corners, mut polygon) = (Vec::new(), 0);
    for (number, index) in indices.into_iter().enumerate() {
        // A polygon's last index has its bits inverted.
        let is_last = index < 0.0;
        let numbers = [if is_last { -1.0 - index } else { index } as usize, number, polygon, 0];
        let position =
            points.get(numbers).ok_or("it is damaged: a polygon has a point that is not there")?;
        corners.push(Corner {
            position: transformed(transform, position),
            normal: normals.get(numbers).map(|it| turned(transform, it)),
            uv: uvs.get(numbers).unwrap_or_default(),
            color: colors.get::<4>(numbers).map(|it| it.xyz()),
        });
        if is_last {
            let slot = slots.get::<1>(numbers).map_or(0, |it| it.x as usize);
            all[slot.min(materials - 1)].add(&corners);
            corners.clear();
            polygon += 1;
        }
    }
    Ok(all)
}
