//! The limbs and leaf cards that built-in plants are made of. Lengths are in metres, and angles in radians.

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
use std::f32::consts::TAU;

/// The direction at a heading, and at an angle from straight up.
pub(super) fn aim(heading: f32, tilt: f32) -> Vec3 {
    let (run, rise) = libm::sincosf(tilt);
    Vec3::new(libm::sinf(heading) * run, rise, libm::cosf(heading) * run)
}

/// A line of evenly spaced points.
pub(super) struct Path(pub Vec<Vec3>);

impl Path {
    /// The point and the direction at a share of the way along.
    pub fn at(&self, share: f32) -> (Vec3, Vec3) {
        let along = share * (self.0.len() - 1) as f32;
        let first = (along as usize).min(self.0.len() - 2);
        let step = self.0[first + 1] - self.0[first];
        (self.0[first] + step * (along - first as f32), step.normalize())
    }
}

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

pub(super) struct Plant {
    wood: Skin,
    leaves: Skin,
    random: Pcg32,
}

impl Plant {
    pub fn seeded(seed: u64) -> Self {
        Self { wood: Skin::default(), leaves: Skin::default(), random: Pcg32::new(seed, 7) }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        lerp(least, most, (self.random.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// A random vector with components from -1 to 1.
    pub fn jitter(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.between(-1.0, 1.0))
    }

    /// A random walk that bends upward by `rise` in all, or droops if that is negative.
    pub fn path(
        &mut self,
        from: Vec3,
        mut toward: Vec3,
        length: f32,
        steps: usize,
        [rise, wander]: [f32; 2],
    ) -> Path {
        let mut points = vec![from];
        for step in 0..steps {
            toward = toward.normalize();
            points.push(points[step] + toward * (length / steps as f32));
            toward += Vec3::y() * (rise / steps as f32) + self.jitter() * wander;
        }
        Path(points)
    }

    /// A tube along `path`. `radius` takes the share of the way along.
    pub fn limb(&mut self, path: &Path, sides: u32, radius: impl Fn(f32) -> f32) {
        let (mut points, mut across, mut climbed) = (Vec::new(), Vec3::new(0.8, 0.01, 0.6), 0.0);
        let last = (path.0.len() - 1) as f32;
        for (centre, step) in path.0.iter().zip(0..) {
            let (share, (_, along)) = (step as f32 / last, path.at(step as f32 / last));
            across = (across - along * across.dot(&along)).normalize();
            for side in 0..=sides {
                let (sin, cos) = libm::sincosf((side % sides) as f32 / sides as f32 * TAU);
                let outward = across * cos + along.cross(&across) * sin;
                points.push((
                    centre + outward * radius(share),
                    Vec2::new(side as f32 / sides as f32, climbed),
                    outward,
                ));
            }
            climbed += (path.0[1] - path.0[0]).norm() / 2.0;
        }
        self.wood.grid(sides + 1, points);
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
        [&mut self.wood, &mut self.leaves][picture].grid(columns + 1, points.map(vertex));
    }

    /// A picture that runs up a path, with its face toward `facing`. With a `fold`, its edges rise from
    /// its middle by that share of its width.
    pub fn ribbon(&mut self, path: &Path, facing: Vec3, width: f32, fold: f32) {
        let columns: &[f32] = if fold == 0.0 { &[-0.5, 0.5] } else { &[-0.5, 0.0, 0.5] };
        let (across, mut points) = (path.at(0.4).1.cross(&facing).normalize(), Vec::new());
        for (centre, step) in path.0.iter().zip(0..) {
            let share = step as f32 / (path.0.len() - 1) as f32;
            let face = across.cross(&path.at(share).1).normalize();
            for side in columns {
                let at = centre + (across * *side + face * 2.0 * side.abs() * fold) * width;
                points.push((
                    at,
                    Vec2::new(side + 0.5, 1.0 - share),
                    (face - across * 3.0 * fold * *side).normalize(),
                ));
            }
        }
        self.leaves.grid(columns.len() as u32, points);
    }

    /// A square sprig that grows from a point, and faces roughly up and away from the stem.
    pub fn sprig(&mut self, from: Vec3, toward: Vec3, size: f32) {
        let outward = Vec3::new(from.x, 0.0, from.z).try_normalize(1e-6).unwrap_or_default();
        let (facing, size) =
            (Vec3::y() * 0.7 + outward * 0.8 + self.jitter() * 0.6, size * self.between(0.8, 1.2));
        self.ribbon(&Path(vec![from, from + toward.normalize() * size]), facing, size, 0.0);
    }

    /// The wood and leaf meshes, unless empty.
    pub fn finish(self) -> [Option<SurfaceData>; 2] {
        [self.wood, self.leaves].map(|Skin { vertices, triangles }| {
            let vertices = VertexBuffer::new(vertices.len(), vertices)
                .ok()
                .filter(|_| !triangles.is_empty())?;
            let mut data = SurfaceData::new(vertices, TriangleBuffer::new(triangles));
            data.calculate_tangents().ok().map(|()| data)
        })
    }
}
