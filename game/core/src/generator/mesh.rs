//! The meshes that the generator gives.

use crate::math::{Vec2, Vec3};

/// What a surface of a plant is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlantPart {
    Wood,
    Leaf,
    Petal,
    Fruit,
}

impl PlantPart {
    pub const ALL: [Self; 4] = [Self::Wood, Self::Leaf, Self::Petal, Self::Fruit];

    /// That of its material.
    pub fn name(self) -> &'static str {
        ["Bark", "Leaves", "Flowers", "Fruit"][self as usize]
    }

    /// Whether it is cards that are cut out by their alpha.
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Leaf | Self::Petal)
    }

    pub fn roughness(self) -> f32 {
        [0.95, 1.0, 1.0, 0.5][self as usize]
    }
}

/// How a vertex moves with one limb in the wind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Swing {
    /// From the limb's base to the vertex, times how much the limb gives there.
    pub arm: Vec3,
    /// In turns.
    pub phase: f32,
}

/// The base of a limb, about which it swings with all that grows from it.
#[derive(Clone, Copy, Default)]
pub(super) struct Pivot {
    pub base: Vec3,
    /// How much it gives at a metre from its base. With 0 there is no pivot.
    pub give: f32,
    pub phase: f32,
}

/// That of a limb, and that of a branch of it.
pub(super) type Pivots = [Pivot; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlantVertex {
    /// In metres from the foot of the plant, with Y up.
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// It multiplies the texture, in sRGB.
    pub color: [u8; 3],
    /// With its limb, and with its branch.
    pub swings: [Swing; 2],
}

impl PlantVertex {
    pub(super) fn new(
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        color: Vec3,
        pivots: &Pivots,
    ) -> Self {
        // A limb bends as a cantilever does, so it leaves its parent without a kink.
        let swings = pivots.map(|Pivot { base, give, phase }| {
            let arm = position - base;
            Swing { arm: arm * (give * arm.norm()).min(1.0), phase }
        });
        Self { position, normal, uv, color: color.map(|it| (it * 255.0) as u8).into(), swings }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlantMesh {
    pub vertices: Vec<PlantVertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl PlantMesh {
    /// Joins the vertices from `first` on into a grid, in rows of `columns`.
    pub(super) fn join_grid(&mut self, first: usize, columns: usize) {
        let (end, columns) = (self.vertices.len() as u32, columns as u32);
        for row in (first as u32..end - columns).step_by(columns as usize) {
            for at in row..row + columns - 1 {
                self.triangles.push([at, at + 1, at + columns]);
                self.triangles.push([at + 1, at + columns + 1, at + columns]);
            }
        }
    }
}

/// One LOD of one variant, with a mesh for each [`PlantPart`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlantLod(pub [PlantMesh; 4]);

impl PlantLod {
    pub fn part(&self, part: PlantPart) -> &PlantMesh {
        &self.0[part as usize]
    }

    pub fn vertex_count(&self) -> usize {
        self.0.iter().map(|it| it.vertices.len()).sum()
    }
}

/// The unit vector along `vector`, or straight up if that has no length.
pub(super) fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1e-12).unwrap_or(Vec3::y())
}

/// The direction at a heading, and at an angle from straight up, in radians.
pub(super) fn aim(heading: f32, tilt: f32) -> Vec3 {
    let ((run, rise), (x, z)) = (libm::sincosf(tilt), libm::sincosf(heading));
    Vec3::new(x * run, rise, z * run)
}
