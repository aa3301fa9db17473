//! The built-in props. Every number is chosen by eye.

use super::prop_mesh::PropMesh;
use crate::{art::built_in_picture, model::released::model_id};
use fyrox::{
    asset::{builtin::BuiltInResource, untyped::ResourceKind, Resource},
    core::parking_lot::Mutex,
    graph::NodeMapping,
    material::{Material, MaterialResource},
    resource::model::Model,
    scene::{
        base::BaseBuilder,
        mesh::{
            surface::{SurfaceBuilder, SurfaceResource},
            MeshBuilder,
        },
        transform::TransformBuilder,
        Scene,
    },
};
use fyrox_grass_core::{
    math::{lerp, Vec2, Vec3},
    noise::NoisePoint,
};
use std::{f32::consts::TAU, sync::LazyLock};

/// Each variant's share of the usual size.
const SIZES: [f32; 3] = [1.0, 0.88, 0.76];

/// Of the variants, in metres.
const SPACING: f32 = 4.0;

pub(super) static MODELS: LazyLock<Mutex<[BuiltInResource<Model>; 3]>> = LazyLock::new(|| {
    let wood = ["Grass Dead Wood", "Grass Cut Wood"];
    Mutex::new([
        build(5, "Grass Rock Model", ["Grass Stone"; 2], rock),
        build(6, "Grass Log Model", wood, log),
        build(7, "Grass Stump Model", wood, stump),
    ])
});

/// `pictures` are those of its sides and of its ends. Each may have a normal map of the same name.
fn build(
    number: u8,
    name: &'static str,
    pictures: [&str; 2],
    shape: fn(&mut PropMesh, f32),
) -> BuiltInResource<Model> {
    let materials = pictures.map(|name| {
        let mut material = Material::standard_two_sides();
        material.bind("diffuseTexture", built_in_picture(name));
        material.bind("normalTexture", built_in_picture(&format!("{name} Normal")));
        MaterialResource::new_embedded(material)
    });
    // A prop is told by the names of its nodes.
    let (noun, mut scene) = (name.split(' ').nth(1).unwrap_or(name), Scene::new());
    for (size, variant) in SIZES.into_iter().zip(0u8..) {
        let mut prop = PropMesh::seeded((3 * number + variant).into());
        shape(&mut prop, size);
        let surface = |(data, material): (Option<_>, &MaterialResource)| {
            Some(
                SurfaceBuilder::new(SurfaceResource::new_embedded(data?))
                    .with_material(material.clone())
                    .build(),
            )
        };
        let place =
            TransformBuilder::new().with_local_position(Vec3::x() * SPACING * f32::from(variant));
        let base = BaseBuilder::new()
            .with_name(format!("{noun} {}", variant + 1))
            .with_local_transform(place.build());
        MeshBuilder::new(base)
            .with_surfaces(prop.finish().into_iter().zip(&materials).filter_map(surface).collect())
            .build(&mut scene.graph);
    }
    let model = Model::new(NodeMapping::UseHandles, scene);
    BuiltInResource::new_no_source(
        name,
        Resource::new_ok(model_id(number), ResourceKind::External, model),
    )
}

/// From -0.5 to 0.5, with bumps about a metre apart.
fn bumps(at: Vec3) -> f32 {
    NoisePoint::Space(at).patches(0x7072_6f70) - 0.5
}

/// A ball that random planes have cut, with its edges worn round.
fn rock(prop: &mut PropMesh, size: f32) {
    const SHARPNESS: f32 = 22.0;
    let planes: Vec<_> =
        (0..22).map(|_| prop.jitter().normalize() / prop.between(0.62, 0.95)).collect();
    let (stretch, seed) = (
        Vec3::new(0.95, prop.between(0.5, 0.7), prop.between(0.62, 0.85)) * size,
        prop.jitter() * 50.0,
    );
    let surface = |direction: Vec3| {
        let nearness: f32 =
            planes.iter().map(|it| libm::powf(it.dot(&direction).max(0.0), SHARPNESS)).sum();
        let at = direction * libm::powf(1.0 + nearness, -1.0 / SHARPNESS);
        (at * (1.0 + 0.07 * bumps(3.0 * at + seed))).component_mul(&stretch)
    };
    for face in 0..6 {
        let [across, along, outward] = [0, 1, 2].map(|it| Vec3::ith((face + it) % 3, 1.0));
        let side = if face < 3 { 1.0 } else { -1.0 };
        prop.sheet(0, [10, 10], |share| {
            let [u, v] = [share.x, share.y].map(|it| 2.0 * it - 1.0);
            let at = surface((across * u * side + along * v + outward * side).normalize());
            (at, Vec2::new(at.dot(&across), at.dot(&along)) * 0.9 + seed.xy() * face as f32)
        });
    }
}

/// The sawn end of a tube, whose `rim` takes a share of a turn.
fn cap(prop: &mut PropMesh, sides: u32, is_last: bool, rim: impl Fn(f32) -> Vec3) {
    let centre = (0..8).map(|it| rim(it as f32 / 8.0)).sum::<Vec3>() / 8.0;
    prop.sheet(1, [sides, 1], |at| {
        // Short of the very centre, where a sheet has no normal.
        let (turn, reach) = (if is_last { at.x } else { 1.0 - at.x }, lerp(1.0, 0.002, at.y));
        let (sin, cos) = libm::sincosf(turn * TAU);
        (centre.lerp(&rim(turn), reach), Vec2::new(sin, cos).scale(0.48 * reach).add_scalar(0.5))
    });
}

fn log(prop: &mut PropMesh, size: f32) {
    const SIDES: u32 = 14;
    let (length, radius, seed) = (3.2 * size, prop.between(0.2, 0.26) * size, prop.jitter() * 50.0);
    let bend = prop.between(-0.5, 0.5);
    let point = |turn: f32, share: f32| {
        let (sin, cos) = libm::sincosf(turn * TAU);
        let (axis, outward) = (
            Vec3::new(bend * share * (1.0 - share), 0.0, length * (share - 0.5)),
            Vec3::new(cos, sin, 0.0),
        );
        axis + outward
            * radius
            * lerp(1.1, 0.82, share)
            * (1.0 + 0.3 * bumps(axis * 1.5 + outward + seed))
    };
    prop.sheet(0, [SIDES, 10], |at| (point(at.x, at.y), Vec2::new(at.x, at.y * length / 1.4)));
    for is_last in [false, true] {
        cap(prop, SIDES, is_last, |turn| point(turn, is_last.into()));
    }
    for share in [0.3, 0.72] {
        let turn = prop.between(0.08, 0.42);
        let (from, middle) =
            (point(turn, share), point(turn, share).lerp(&point(turn + 0.5, share), 0.5));
        let outward = ((from - middle).normalize() + Vec3::z() * 0.5).normalize();
        let (across, stub) = (outward.cross(&Vec3::z()).normalize(), prop.between(0.1, 0.2));
        let point = |turn: f32, share: f32| {
            let (sin, cos) = libm::sincosf(turn * TAU);
            from + outward * lerp(-0.08, stub, share)
                + (across * cos + outward.cross(&across) * sin) * lerp(0.085, 0.045, share)
        };
        prop.sheet(0, [7, 1], |at| (point(at.x, at.y), at * 0.25));
        cap(prop, 7, true, |turn| point(turn, 1.0));
    }
}

fn stump(prop: &mut PropMesh, size: f32) {
    const SIDES: u32 = 30;
    let (height, radius, seed) = (prop.between(0.5, 0.7) * size, 0.3 * size, prop.jitter() * 50.0);
    let slant = prop.between(0.1, 0.25);
    let point = |turn: f32, share: f32| {
        let (sin, cos) = libm::sincosf(turn * TAU);
        let outward = Vec3::new(sin, 0.0, cos);
        let roots = 0.5 + 0.5 * libm::sinf(5.0 * turn * TAU + 5.0 * bumps(outward + seed));
        let flare = libm::powf(1.0 - share, 3.0) * (0.3 + 0.75 * roots * roots);
        let at = outward
            * radius
            * (1.0 + flare + 0.2 * bumps(1.5 * outward + Vec3::y() * share + seed));
        at + Vec3::y() * share * (height + slant * at.x)
    };
    prop.sheet(0, [SIDES, 7], |at| (point(at.x, at.y), Vec2::new(2.0 * at.x, 0.8 * at.y)));
    cap(prop, SIDES, true, |turn| point(turn, 1.0));
}
