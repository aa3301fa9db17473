//! A triangle mesh of any format, and the engine's surface for it.

use fyrox::{
    asset::untyped::ResourceKind,
    core::{
        algebra::{Vector3, Vector4},
        math::TriangleDefinition,
        uuid::Uuid,
    },
    scene::mesh::{
        buffer::{
            TriangleBuffer, VertexAttributeDataType, VertexAttributeDescriptor,
            VertexAttributeUsage, VertexBuffer, VertexWriteTrait,
        },
        surface::{BlendShapesContainer, InputBlendShapeData, SurfaceData, SurfaceResource},
        vertex::{AnimatedVertex, StaticVertex},
    },
    utils::vec3_f16_from_f32,
};
use fyrox_grass_core::math::{tangents_of, Vec2, Vec3};

/// A mesh with no normals is flat shaded up to this many triangles. Past that its facets would not show, and
/// it would need six times the vertices.
const MAX_FLAT_TRIANGLES: usize = 20_000;

/// The first that the engine's shaders leave free.
const COLOR_LOCATION: u8 = 7;

/// A blend shape's offsets of positions, normals and tangents.
pub(super) type MorphTarget = [Vec<Vec3>; 3];

/// Each list of attributes is empty, or as long as `positions`.
#[derive(Default)]
pub(super) struct Geometry {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vector4<f32>>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub joints: Vec<[u8; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub targets: Vec<MorphTarget>,
    /// All indices are in range.
    pub triangles: Vec<[u32; 3]>,
}

impl Geometry {
    /// Gives each corner of each triangle its own vertex.
    fn unweld(&mut self) {
        fn spread<T: Copy>(values: &mut Vec<T>, corners: &[u32]) {
            *values = corners.iter().filter_map(|it| values.get(*it as usize).copied()).collect();
        }
        let corners = self.triangles.as_flattened().to_vec();
        let vectors = [&mut self.positions, &mut self.colors].into_iter();
        vectors.chain(self.targets.iter_mut().flatten()).for_each(|it| spread(it, &corners));
        spread(&mut self.uvs, &corners);
        spread(&mut self.joints, &corners);
        spread(&mut self.weights, &corners);
        self.triangles =
            (0..self.triangles.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect();
    }

    fn make_normals(&mut self) {
        if self.triangles.len() <= MAX_FLAT_TRIANGLES {
            self.unweld();
        }
        self.tangents.clear();
        self.normals = vec![Vec3::zeros(); self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|it| self.positions[it as usize]);
            triangle.iter().for_each(|it| self.normals[*it as usize] += (b - a).cross(&(c - a)));
        }
    }

    /// Lengyel, "Computing Tangent Space Basis Vectors for an Arbitrary Mesh", 2001. The engine's own logs
    /// each degenerate triangle, and lets it spoil its neighbours.
    fn make_tangents(&mut self) {
        let mut sums = vec![[Vec3::zeros(); 2]; self.positions.len()];
        for triangle in self.triangles.iter().filter(|_| !self.uvs.is_empty()) {
            let [(a, first), (b, second), (c, third)] =
                triangle.map(|it| (self.positions[it as usize], self.uvs[it as usize]));
            let (along, across) = (second - first, third - first);
            let scale = along.perp(&across).recip();
            let u = ((b - a) * across.y - (c - a) * along.y) * scale;
            let v = ((c - a) * along.x - (b - a) * across.x) * scale;
            for index in triangle.iter().filter(|_| (u + v).sum().is_finite()) {
                let [sum_u, sum_v] = &mut sums[*index as usize];
                (*sum_u, *sum_v) = (*sum_u + u, *sum_v + v);
            }
        }
        let tangent = |(normal, [u, v]): (&Vec3, [Vec3; 2])| {
            let along = (u - normal * normal.dot(&u)).try_normalize(1e-12);
            along.unwrap_or_else(|| tangents_of(*normal)[0]).push(normal.cross(&u).dot(&v).signum())
        };
        self.tangents = self.normals.iter().zip(sums).map(tangent).collect();
    }

    fn vertex_buffer(&self) -> Option<VertexBuffer> {
        let count = self.positions.len();
        let plain = (0..count).map(|at| StaticVertex {
            position: self.positions[at],
            tex_coord: self.uvs.get(at).copied().unwrap_or_default(),
            normal: self.normals[at],
            tangent: self.tangents[at],
        });
        let skinned =
            |(it, (joints, weights)): (StaticVertex, (&[u8; 4], &[f32; 4]))| AnimatedVertex {
                position: it.position,
                tex_coord: it.tex_coord,
                normal: it.normal,
                tangent: it.tangent,
                bone_weights: *weights,
                bone_indices: *joints,
            };
        let mut buffer = match self.joints.is_empty() || self.weights.is_empty() {
            true => VertexBuffer::new(count, plain.collect()).ok()?,
            false => {
                let skin = self.joints.iter().zip(&self.weights);
                VertexBuffer::new(count, plain.zip(skin).map(skinned).collect()).ok()?
            }
        };
        if !self.colors.is_empty() {
            let (usage, mut edited) = (VertexAttributeUsage::Color, buffer.modify());
            let attribute = VertexAttributeDescriptor {
                usage,
                data_type: VertexAttributeDataType::F32,
                size: 3,
                divisor: 0,
                shader_location: COLOR_LOCATION,
                normalized: false,
            };
            edited.add_attribute(attribute, [0f32; 3]).ok()?;
            for (mut vertex, color) in edited.iter_mut().zip(&self.colors) {
                vertex.write_3_f32(usage, *color).ok()?;
            }
        }
        Some(buffer)
    }

    pub fn into_surface(mut self) -> SurfaceResource {
        if self.normals.is_empty() {
            self.make_normals();
        }
        self.normals.iter_mut().for_each(|it| *it = it.try_normalize(0.0).unwrap_or(Vec3::y()));
        if self.tangents.is_empty() {
            self.make_tangents();
        }
        let triangles =
            TriangleBuffer::new(self.triangles.iter().copied().map(TriangleDefinition).collect());
        let vertices = self.vertex_buffer().expect("the attributes are equally long");
        let mut data = SurfaceData::new(vertices, triangles);
        if !self.targets.is_empty() {
            let shape = |target: &MorphTarget| {
                let [positions, normals, tangents] = target.each_ref().map(|offsets| {
                    let moved = (0..).zip(offsets).filter(|it| *it.1 != Vector3::zeros());
                    moved.map(|(at, offset)| (at, vec3_f16_from_f32(*offset))).collect()
                });
                InputBlendShapeData {
                    default_weight: 0.0,
                    name: String::new(),
                    positions,
                    normals,
                    tangents,
                }
            };
            let shapes: Vec<_> = self.targets.iter().map(shape).collect();
            data.blend_shapes_container =
                Some(BlendShapesContainer::from_lists(&data.vertex_buffer, &shapes));
        }
        // External, as the engine's are, so that no scene saves a copy.
        SurfaceResource::new_ok(Uuid::new_v4(), ResourceKind::External, data)
    }
}
