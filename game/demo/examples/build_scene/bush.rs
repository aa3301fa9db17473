//! A squishy bush: a dome of leafy cards.

use crate::props::placed;
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Vector2, Vector3},
        pool::Handle,
    },
    material::{Material, MaterialResource},
    resource::texture::Texture,
    scene::{
        graph::Graph,
        mesh::{
            surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::StaticVertex,
            MeshBuilder,
        },
        node::Node,
    },
    utils::raw_mesh::RawMeshBuilder,
};
use fyrox_grass::{SquishMode, Squishable};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const CARDS: usize = 130;

/// Every bush shares one mesh and one material.
pub struct Bushes(Surface);

impl Bushes {
    pub fn new(resources: &ResourceManager) -> Self {
        let mut material = Material::standard();
        material.bind("diffuseTexture", resources.request::<Texture>("data/leaves.png"));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(dome()));
        Self(surface.with_material(MaterialResource::new_embedded(material)).build())
    }

    /// About 1.2 m tall and 1.8 m across.
    pub fn add(&self, graph: &mut Graph, place: Vector3<f32>, mode: SquishMode) -> Handle<Node> {
        let mut script = Squishable::default();
        (*script.squish.mode, *script.squish.threshold) = (mode, 0.12);
        MeshBuilder::new(placed("Bush", place).with_script(script))
            .with_surfaces(vec![self.0.clone()])
            .build(graph)
            .to_base()
    }
}

fn dome() -> SurfaceData {
    let mut random = Pcg32::seed_from_u64(3);
    let mut direction = || Vector3::from_fn(|_, _| random.gen_range(-1.0..1.0f32)).normalize();
    let mut mesh = RawMeshBuilder::<StaticVertex>::new(0, 0);
    for card in 0..CARDS {
        let mut outward = direction();
        outward.y = outward.y.abs() * 1.2 - 0.2;
        let centre = outward * if card % 4 == 0 { 0.35 } else { 0.68 } + Vector3::y() * 0.36;
        let facing = (outward + direction() * 0.6).normalize();
        let right = facing.cross(&direction()).normalize();
        let corner = |uv: [f32; 2]| {
            let position =
                centre + (right * (uv[0] - 0.5) + facing.cross(&right) * (uv[1] - 0.5)) * 0.62;
            let normal = (position + Vector3::y() * 0.2).normalize();
            let tangent = normal.cross(&Vector3::z()).normalize().push(1.0);
            StaticVertex { position, normal, tangent, tex_coord: Vector2::from(uv) }
        };
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner);
        // Both faces have the dome's normal, so that it is lit as one soft shape.
        for index in [0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0] {
            mesh.insert(corners[index]);
        }
    }
    SurfaceData::from_raw_mesh(mesh.build())
}
