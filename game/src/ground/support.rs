//! The meshes of a node and its descendants, as something that ivy clings to.

use crate::{
    engine::{version_of_surface, Aabb},
    import::MaterialNotes,
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        math::ray::Ray,
    },
    fxhash::FxHasher64,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            surface::Surface,
            Mesh,
        },
        node::Node,
    },
};
use fyrox_grass_core::{
    generator::Support,
    math::{rigid_frame, transformed, Vec3},
};
use parry3d::{math::Vector, query::PointQueryWithLocation, shape::TriMesh};
use std::{
    hash::{Hash, Hasher},
    sync::OnceLock,
};

const MAX_TRIANGLES: usize = 1_000_000;

/// Triangles in metres, in a frame that moves and turns with their top node, and is turned from its axes by `upright`.
pub(crate) struct MeshSupport {
    triangles: Vec<[Vec3; 3]>,
    /// Made at the first query, which is a worker's.
    tree: OnceLock<Option<TriMesh>>,
    pub bounds: Aabb,
    /// From the top node's own space.
    pub scale: Matrix4<f32>,
}

/// The leaves of a generated plant hold nothing up.
fn is_solid(surface: &&Surface) -> bool {
    let notes = surface.material().state().data_ref().and_then(MaterialNotes::read);
    !notes.and_then(|it| it.part).is_some_and(|it| it.is_sheet())
}

fn visit_triangles(mesh: &Mesh, transform: &Matrix4<f32>, mut visit: impl FnMut([Vec3; 3])) {
    for surface in mesh.surfaces().iter().filter(is_solid) {
        let state = surface.data_ref().state();
        let Some(data) = state.data_ref() else { continue };
        let corner = |index: u32| {
            let at = data
                .vertex_buffer
                .get(index as usize)?
                .read_3_f32(VertexAttributeUsage::Position)
                .ok()?;
            Some(transformed(transform, at)).filter(|it| it.norm() < 1e9)
        };
        for triangle in data.geometry_buffer.iter() {
            if let [Some(a), Some(b), Some(c)] = triangle.0.map(corner) {
                visit([a, b, c]);
            }
        }
    }
}

/// Where a ray in world space first meets a mesh node, from either side, and the normal there toward the ray's origin.
pub fn cast_ray_on_mesh(node: &Node, ray: &Ray) -> Option<(Vec3, Vec3)> {
    let mesh = node
        .cast::<Mesh>()
        .filter(|_| ray.aabb_intersection(&node.world_bounding_box()).is_some())?;
    let mut nearest = None::<(f32, Vec3)>;
    visit_triangles(mesh, &node.global_transform(), |[a, b, c]| {
        if let Some((share, _)) = ray.triangle_intersection(&[a, b, c]) {
            nearest = nearest.filter(|it| it.0 < share).or(Some((share, (b - a).cross(&(c - a)))));
        }
    });
    let (share, normal) = nearest?;
    Some((ray.get_point(share), (normal * -normal.dot(&ray.dir).signum()).try_normalize(0.0)?))
}

/// It is rounded, so that moving or turning the node leaves it exactly as it is.
fn scale_of(top: &Node) -> Matrix4<f32> {
    let world = top.global_transform();
    let turn = rigid_frame(&world).rotation.inverse().to_rotation_matrix();
    let scale = turn * world.fixed_view::<3, 3>(0, 0);
    let step = (scale.amax() * 0.999).log2().ceil().exp2() / 1024.0;
    scale.map(|it| (it / step + 0.25).round() * step + 0.0).to_homogeneous()
}

fn visit_meshes(
    graph: &Graph,
    node: &Node,
    transform: Matrix4<f32>,
    visit: &mut impl FnMut(&Mesh, &Matrix4<f32>),
) {
    node.cast().into_iter().for_each(|it| visit(it, &transform));
    for child in node
        .children()
        .iter()
        .filter_map(|it| graph.try_get_node(*it).ok())
        .filter(|it| it.visibility())
    {
        visit_meshes(graph, child, transform * child.local_transform().matrix(), visit);
    }
}

impl MeshSupport {
    /// A hash of all that [`read`](Self::read) reads.
    pub fn version(graph: &Graph, top: &Node, upright: UnitQuaternion<f32>) -> u64 {
        let mut state = FxHasher64::default();
        visit_meshes(
            graph,
            top,
            upright.to_homogeneous() * scale_of(top),
            &mut |mesh, transform| {
                state.write(bytemuck::cast_slice(transform.as_slice()));
                for surface in mesh.surfaces() {
                    surface.data_ref().state().data_ref().map(version_of_surface).hash(&mut state);
                }
            },
        );
        state.finish()
    }

    /// The error is a sentence about the node.
    pub fn read(graph: &Graph, top: &Node, upright: UnitQuaternion<f32>) -> Result<Self, String> {
        let (scale, mut triangles, mut bounds) =
            (upright.to_homogeneous() * scale_of(top), Vec::new(), Aabb::default());
        visit_meshes(graph, top, scale, &mut |mesh, transform| {
            if triangles.len() <= MAX_TRIANGLES {
                visit_triangles(mesh, transform, |it| triangles.push(it));
            }
        });
        triangles.as_flattened().iter().for_each(|it| bounds.add_point(*it));
        match triangles.len() {
            0 => Err("it has no mesh, on its node or under it, so no ivy grows.".into()),
            1..=MAX_TRIANGLES => Ok(Self { triangles, tree: OnceLock::new(), bounds, scale }),
            _ => Err(format!("its meshes have over {MAX_TRIANGLES} triangles, so no ivy grows. Put it on one of them.")),
        }
    }

    pub fn bytes(&self) -> usize {
        // The tree has a copy, and as much again.
        3 * size_of_val(&*self.triangles)
    }
}

impl Support for MeshSupport {
    fn nearest(&self, point: Vec3, within: f32) -> Option<(Vec3, Vec3)> {
        let vector = |it: &Vec3| Vector::new(it.x, it.y, it.z);
        let tree = self.tree.get_or_init(|| {
            let indices =
                (0..self.triangles.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at));
            TriMesh::new(
                self.triangles.as_flattened().iter().map(vector).collect(),
                indices.collect(),
            )
            .ok()
        });
        let (found, (triangle, _)) = tree
            .as_ref()?
            .project_local_point_and_get_location_with_max_dist(vector(&point), false, within)?;
        let ([a, b, c], at) =
            (self.triangles[triangle as usize], Vec3::from(found.point.to_array()));
        Some((at, (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(Vec3::y())))
            .filter(|_| at.sum().is_finite())
    }
}
