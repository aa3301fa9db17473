//! Grows the variants of a generated model, in place of reading and splitting its meshes.

use super::{
    look::{PictureCache, PlantMaterial},
    mesh::{Mesh, Vertex},
    source::Source,
    variants::Variant,
};
use crate::import::{textures_of, Generated};
use fyrox_grass_core::{
    generator::{generate, PlantMesh, Swing},
    math::quick_round,
    task::yield_now,
};

fn quantised(Swing { arm, phase }: Swing, height: f32) -> [i8; 4] {
    let code =
        |it: f32| quick_round(127.0 * (0.5 * it.abs() / height).min(1.0).sqrt().copysign(it)) as i8;
    [code(arm.x), code(arm.y), code(arm.z), (phase * 32.0) as i8]
}

fn append(
    mesh: &mut Mesh,
    part: &PlantMesh,
    source: &Source,
    [number, look]: [usize; 2],
    [grown, height]: [f32; 2],
) {
    let (first, tint, root) = (mesh.vertices.len() as u32, source.maps.color, source.pivot());
    let tint = [tint.r, tint.g, tint.b].map(u16::from);
    mesh.triangles.extend(part.triangles.iter().map(|it| it.map(|index| first + index)));
    mesh.vertices.extend(part.vertices.iter().zip(0..).map(|(it, index)| Vertex {
        position: root + it.position * (height / grown),
        normal: it.normal,
        uv: it.uv,
        color: std::array::from_fn(|at| (u16::from(it.color[at]) * tint[at] / 255) as u8),
        source: number as u16,
        index,
        part: 0,
        look: look as u16,
        is_leaf: false,
        swings: it.swings.map(|it| quantised(it, grown)),
    }));
}

/// `sources` are those of its model: for each variant, one for each part. With an `age`, that multiplies its own.
pub(super) async fn grow(
    mut generated: Generated,
    sources: &[Source],
    age: Option<f32>,
) -> (Vec<Variant>, Vec<PlantMaterial>) {
    let parts: Vec<_> = generated.design.parts().collect();
    if let Some(age) = age {
        generated.design.age = (generated.design.age.min(1.0) * age).max(0.05);
    }
    let (design, mut looks, mut variants) = (&generated.design, Vec::new(), Vec::new());
    for (part, source) in parts.iter().zip(sources) {
        let mut maps = source.maps.clone();
        // Painted normals would not fit a colour map that the species gives.
        if maps.textures[0].is_none() {
            let [color, normals] = textures_of(design, *part).await;
            (maps.textures[0], maps.textures[1]) = (color, maps.textures[1].take().or(normals));
        }
        looks.push(PlantMaterial::new(maps, &mut PictureCache::default()));
        yield_now().await;
    }
    for (variant, (own, height)) in sources.chunks(parts.len()).zip(&generated.heights).enumerate()
    {
        // A young form is as tall as the model's nodes are, and is shrunk where it is shown.
        let (mut levels, grown) = (Vec::new(), age.map_or(*height, |_| design.height_of(variant)));
        for lod in generate(design, variant, grown).await {
            let mut mesh = Mesh::default();
            for (look, (part, source)) in parts.iter().zip(own).enumerate() {
                append(
                    &mut mesh,
                    lod.part(*part),
                    source,
                    [variant * parts.len() + look, look],
                    [grown, *height],
                );
            }
            levels.push(mesh);
            yield_now().await;
        }
        variants.push(Variant { levels, root: Some(own[0].pivot()), ..Default::default() });
    }
    (variants, looks)
}
