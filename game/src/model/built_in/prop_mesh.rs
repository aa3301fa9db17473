//! The parametric surfaces that built-in props are made of, in metres.

use fyrox::{
    core::math::TriangleDefinition,
    scene::mesh::{
        buffer::{TriangleBuffer, VertexBuffer},
        surface::SurfaceData,
        vertex::StaticVertex,
    },
};
use fyrox_grass_core::math::{lerp, Vec2, Vec3};
use rand::RngCore;
use rand_pcg::Pcg32;

#[derive(Default)]
struct Skin {
    vertices: Vec<StaticVertex>,
    triangles: Vec<TriangleDefinition>,
}

impl Skin {
    /// Rows of `columns` points, each with its UV and its normal.
    fn grid(&mut self, columns: u32, points: impl IntoIterator<Item = (Vec3, Vec2, Vec3)>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(
            points
                .into_iter()
                .map(|(at, uv, normal)| StaticVertex::from_pos_uv_normal(at, uv, normal)),
        );
        for at in (first..self.vertices.len() as u32 - columns)
            .filter(|at| !(at - first + 1).is_multiple_of(columns))
        {
            self.triangles.extend(
                [[at, at + 1, at + columns], [at + 1, at + columns + 1, at + columns]]
                    .map(TriangleDefinition),
            );
        }
    }
}

pub(super) struct PropMesh {
    sides: Skin,
    ends: Skin,
    random: Pcg32,
}

impl PropMesh {
    pub fn seeded(seed: u64) -> Self {
        Self { sides: Skin::default(), ends: Skin::default(), random: Pcg32::new(seed, 7) }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        lerp(least, most, (self.random.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// A random vector with components from -1 to 1.
    pub fn jitter(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.between(-1.0, 1.0))
    }

    /// A parametric surface in the first or the second picture, of so many quads each way. `point` takes two
    /// shares, and gives a place and its UV.
    pub fn sheet(
        &mut self,
        picture: usize,
        [columns, rows]: [u32; 2],
        point: impl Fn(Vec2) -> (Vec3, Vec2),
    ) {
        let vertex = |(column, row): (u32, u32)| {
            let share = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let slope = |step: Vec2| point(share + step * 0.01).0 - point(share - step * 0.01).0;
            let (at, uv) = point(share);
            (at, uv, slope(Vec2::x()).cross(&slope(Vec2::y())).normalize())
        };
        let points = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        [&mut self.sides, &mut self.ends][picture].grid(columns + 1, points.map(vertex));
    }

    /// The meshes of its sides and of its ends, unless empty.
    pub fn finish(self) -> [Option<SurfaceData>; 2] {
        [self.sides, self.ends].map(|Skin { vertices, triangles }| {
            let vertices = VertexBuffer::new(vertices.len(), vertices)
                .ok()
                .filter(|_| !triangles.is_empty())?;
            let mut data = SurfaceData::new(vertices, TriangleBuffer::new(triangles));
            data.calculate_tangents().ok().map(|()| data)
        })
    }
}
