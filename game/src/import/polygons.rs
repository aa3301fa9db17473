//! Welds and triangulates the polygons of FBX and OBJ, whose corners each have their own attributes.

use super::{geometry::Geometry, material::UvTransform};
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::math::{Vec2, Vec3};

/// Ear clipping takes cubic time, so a polygon of more corners is a fan.
const MAX_CLIPPED_CORNERS: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: Vec3,
    pub normal: Option<Vec3>,
    /// With V upward.
    pub uv: Vec2,
    pub color: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Polygons {
    geometry: Geometry,
    indices: FxHashMap<[u32; 11], u32>,
    has_normals: bool,
    has_colors: bool,
}

/// Newell's method.
fn normal_of(corners: &[Corner]) -> Vec3 {
    let edges =
        corners[1..].windows(2).map(|it| [0, 1].map(|at| it[at].position - corners[0].position));
    edges.map(|[a, b]| a.cross(&b)).sum()
}

/// Ear clipping: Meisters, "Polygons Have Ears", 1975. What has no ear ends as a fan.
fn triangulate(corners: &[Corner], normal: Vec3, mut emit: impl FnMut([usize; 3])) {
    let mut left: Vec<_> = (0..corners.len()).collect();
    let side = |a: usize, b: usize, point: usize| {
        let [a, b, point] = [a, b, point].map(|it| corners[it].position);
        (b - a).cross(&(point - a)).dot(&normal)
    };
    while (4..=MAX_CLIPPED_CORNERS).contains(&left.len()) {
        let triangle = |at: usize| [0, 1, 2].map(|step| left[(at + step) % left.len()]);
        let is_ear = |at: &usize| {
            let [a, b, c] = triangle(*at);
            let is_inside = |it: &usize| {
                side(a, b, *it) > 0.0 && side(b, c, *it) > 0.0 && side(c, a, *it) >= 0.0
            };
            side(a, b, c) > 0.0 && !left.iter().filter(|it| ![a, b, c].contains(it)).any(is_inside)
        };
        let Some(ear) = (0..left.len()).find(is_ear) else { break };
        emit(triangle(ear));
        left.remove((ear + 1) % left.len());
    }
    left[1..].windows(2).for_each(|it| emit([left[0], it[0], it[1]]));
}

impl Polygons {
    pub fn add(&mut self, corners: &[Corner]) {
        match corners.len() {
            ..3 => (),
            3 => self.add_triangle(corners, [0, 1, 2]),
            _ => triangulate(corners, normal_of(corners), |it| self.add_triangle(corners, it)),
        }
    }

    fn add_triangle(&mut self, corners: &[Corner], triangle: [usize; 3]) {
        let corners = triangle.map(|it| corners[it]);
        self.has_normals |= corners[0].normal.is_some();
        self.has_colors |= corners[0].color.is_some();
        let Self { geometry, indices, has_normals, .. } = self;
        let flat = if *has_normals { normal_of(&corners) } else { Vec3::zeros() };
        let triangle = corners.map(|Corner { position, normal, uv, color }| {
            let (normal, color) = (normal.unwrap_or(flat), color.unwrap_or(Vec3::repeat(1.0)));
            let mut numbers = position.iter().chain(&normal).chain(&uv).chain(&color);
            let key = [(); 11].map(|()| numbers.next().map_or(0, |it| it.to_bits()));
            // The hasher mixes poorly, and a float's low bits are often 0.
            *indices.entry(key.map(|it| it.rotate_left(13) ^ it)).or_insert_with(|| {
                geometry.positions.push(position);
                geometry.normals.push(normal);
                geometry.uvs.push(uv);
                geometry.colors.push(color);
                geometry.positions.len() as u32 - 1
            })
        });
        geometry.triangles.push(triangle);
    }

    pub fn finish(mut self, uv_transform: UvTransform) -> Geometry {
        if !self.has_normals {
            self.geometry.normals.clear();
        }
        if !self.has_colors {
            self.geometry.colors.clear();
        }
        for uv in &mut self.geometry.uvs {
            *uv = uv_transform.apply(*uv);
            uv.y = 1.0 - uv.y;
        }
        self.geometry
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_keeps_its_area_from_any_first_corner() {
        let mut outline = [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]];
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            let mut polygons = Polygons::default();
            polygons.add(&outline.map(|[x, y]| Corner {
                position: Vec3::new(x as f32, y as f32, 0.0),
                normal: None,
                uv: Vec2::zeros(),
                color: None,
            }));
            let Geometry { positions, triangles, .. } = polygons.finish(Default::default());
            let area = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|it| positions[it as usize]);
                (b - a).cross(&(c - a)).norm() / 2.0
            };
            assert_eq!(triangles.iter().map(area).sum::<f32>(), 5.0);
        }
    }
}
