//! The primitives of glTF meshes.

use super::{
    buffers::{normalised, width_of, Buffers},
    draco::{self, DracoMesh},
    json::Json,
    materials::UvMapping,
};
use crate::import::{geometry::Geometry, limits::NumberBudget, Outcome};
use serde_json::Value;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

struct Attributes<'a> {
    buffers: &'a Buffers<'a>,
    /// The decoded mesh, and the ids that its attributes have there.
    draco: Option<(DracoMesh, &'a Value)>,
    budget: &'a mut NumberBudget,
    vertices: Option<usize>,
}

impl Attributes<'_> {
    /// The first `N` components of each element; none if `names` does not have the attribute.
    fn read<const N: usize, T: From<[f32; N]>>(
        &mut self,
        names: &Value,
        name: &str,
    ) -> Outcome<Vec<T>> {
        if names[name].is_null() {
            return Ok(Vec::new());
        }
        let accessor = self.buffers.json["accessors"].at(&names[name]);
        let width = width_of(accessor);
        let packed = self
            .draco
            .as_ref()
            .and_then(|(mesh, ids)| mesh.attribute(ids[name].as_index()?, width));
        let components = packed.map_or_else(|| self.buffers.read(accessor, self.budget), Ok)?;
        let count = components.len() / width;
        if width < N || count < *self.vertices.get_or_insert(count) {
            return Err(format!("it is damaged: a mesh has too few values of {name}"));
        }
        let floats = normalised(accessor, components)?;
        let elements = floats.chunks(width).take(self.vertices.unwrap_or(count));
        Ok(elements.map(|it| std::array::from_fn(|at| it[at]).into()).collect())
    }
}

fn triangles_of(indices: &[u32], mode: usize) -> Vec<[u32; 3]> {
    let strip = |(at, it): (usize, &[u32])| [it[0], it[1 + at % 2], it[2 - at % 2]];
    match mode {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => indices.windows(3).enumerate().map(strip).collect(),
        TRIANGLE_FAN => indices.windows(3).map(|it| [it[1], it[2], indices[0]]).collect(),
        _ => Vec::new(),
    }
}

/// Points and lines have no triangles.
pub(super) fn geometry_of(
    primitive: &Value,
    mapping: UvMapping,
    buffers: &Buffers,
    budget: &mut NumberBudget,
) -> Outcome<Geometry> {
    let (names, packed) = (&primitive["attributes"], &primitive["extensions"][draco::NAME]);
    let draco = match packed.is_null() {
        true => None,
        false => Some((
            DracoMesh::decode(buffers.view(&packed["bufferView"])?, budget)?,
            &packed["attributes"],
        )),
    };
    let indices = match (&draco, &primitive["indices"]) {
        (Some((mesh, _)), _) => Some(mesh.indices()),
        (_, Value::Null) => None,
        (_, accessor) => Some(buffers.read(buffers.json["accessors"].at(accessor), budget)?),
    };
    let mode = primitive["mode"].as_index().filter(|_| draco.is_none()).unwrap_or(TRIANGLES);
    let mut from = Attributes { buffers, draco, budget, vertices: None };
    let positions = from.read::<3, _>(names, "POSITION")?;
    if positions.is_empty() {
        return Ok(Geometry::default());
    }
    let uv_set = format!("TEXCOORD_{}", mapping.set);
    let joints: Vec<[f32; 4]> = from.read::<4, _>(names, "JOINTS_0")?;
    if joints.as_flattened().iter().any(|it| *it > 255.0) {
        return Err("a skin has over 256 joints, which is the engine's limit".into());
    }
    let mut geometry = Geometry {
        normals: from.read::<3, _>(names, "NORMAL")?,
        tangents: from.read::<4, _>(names, "TANGENT")?,
        uvs: from
            .read::<2, _>(names, if names[&uv_set].is_null() { "TEXCOORD_0" } else { &uv_set })?,
        colors: from.read::<3, _>(names, "COLOR_0")?,
        joints: joints.into_iter().map(|it| it.map(|joint| joint as u8)).collect(),
        weights: from.read::<4, _>(names, "WEIGHTS_0")?,
        positions,
        ..Default::default()
    };
    geometry.uvs.iter_mut().for_each(|it| *it = mapping.transform.apply(*it));
    from.draco = None;
    for target in primitive["targets"].items() {
        // The engine stores each of a target's three lists, given or not.
        from.budget.take(geometry.positions.len().saturating_mul(9))?;
        let [positions, normals, tangents] =
            ["POSITION", "NORMAL", "TANGENT"].map(|it| from.read::<3, _>(target, it));
        geometry.targets.push([positions?, normals?, tangents?]);
    }
    let count = geometry.positions.len() as u32;
    let indices: Vec<_> =
        indices.map_or_else(|| (0..count).collect(), |it| it.iter().map(|it| *it as u32).collect());
    geometry.triangles = triangles_of(&indices, mode);
    geometry.triangles.retain(|it| it.iter().all(|index| *index < count));
    Ok(geometry)
}
