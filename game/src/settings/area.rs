use super::prelude::*;
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    scene::node::Node,
};
use fyrox_grass_core::{
    math::Vec3,
    shapes::{RowPattern, Shape},
};

choices! {
    /// The shape of a [`GrassArea`](crate::GrassArea).
    #[type_uuid(id = "e2a6f0b3-4c19-47d8-9b35-71d8c5a0e642")]
    pub enum AreaShape {
        /// Of its size, round its node.
        #[default]
        Box,
        /// Of its radius.
        Ball,
        /// Of its radius and its height.
        Cylinder,
        /// With its points as corners. Where it crosses itself, what it covers twice is outside.
        Polygon,
        /// A smooth line through its points, of its width.
        Path,
    }
}

choices! {
    /// Whether plants grow in a [`GrassArea`](crate::GrassArea).
    #[type_uuid(id = "5f8d3b70-a6e4-4c21-b09f-28c7e1d4a3b5")]
    pub enum AreaEffect {
        /// None do.
        #[default]
        Clear,
        /// They do, changed as the area says.
        Adjust,
        /// They grow here and in other such areas, and nowhere else.
        Only,
        /// They grow as if there were no areas of lower order, as on an island in a road.
        Restore,
    }
}

choices! {
    /// Where an area puts rows of plants.
    #[type_uuid(id = "93c41a8e-7d52-4e06-a1fb-d06b5e2c7f19")]
    pub enum RowLayout {
        /// Nowhere.
        #[default]
        None,
        /// Round its outline, or on both sides of a path: a hedge, or an avenue.
        Edge,
        /// Across all of it, as crops are sown. A narrow path has one, down its middle.
        Lines,
    }
}

/// A corner of a polygon, or a point that a path runs through.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Visit, TypeUuidProvider)]
#[type_uuid(id = "1ab7d962-58e0-43cf-86a3-f94e07b2c5d8")]
#[visit(optional)]
#[non_exhaustive]
pub struct AreaPoint {
    /// In the node's own space, in metres.
    #[reflect(min_value = -100000.0, max_value = 100000.0, step = 0.5)]
    pub position: Vector3<f32>,
    /// Multiplies a path's Width here.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    pub width_scale: f32,
}

impl Default for AreaPoint {
    fn default() -> Self {
        Vec3::zeros().into()
    }
}

impl From<Vec3> for AreaPoint {
    fn from(position: Vec3) -> Self {
        Self { position, width_scale: 1.0 }
    }
}

/// Plants that an area puts in rows. They ignore paint, and give way to areas of higher order.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct AreaRow {
    /// Edge lines the outline, or both sides of a path. Lines fills the area.
    pub layout: InheritableVariable<RowLayout>,
    /// The name of one of the field's species. Empty is the field's own plant. Give a model a
    /// density of 0 to have it in rows alone.
    pub species: InheritableVariable<String>,
    /// From one plant to the next, in metres.
    #[reflect(min_value = 0.05, max_value = 200.0, step = 0.25)]
    pub spacing: InheritableVariable<f32>,
    /// For Edge: how far outside the area the row stands, in metres. Negative is inside.
    #[reflect(min_value = -50.0, max_value = 50.0, step = 0.25)]
    pub offset: InheritableVariable<f32>,
    /// For Lines: from one row to the next, in metres. They run along a path, or the node's Z axis.
    #[reflect(min_value = 0.05, max_value = 200.0, step = 0.25)]
    pub gap: InheritableVariable<f32>,
    /// How far plants may stray from their places, in metres.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
    pub jitter: InheritableVariable<f32>,
    /// Lays models end to end along the line, all at their middle size, as for a fence or a wall. Set
    /// Spacing to a piece's length.
    pub follows_line: InheritableVariable<bool>,
    /// Leaves out a plant that would crowd another where the line turns back, as in a hairpin.
    pub keeps_spacing: InheritableVariable<bool>,
    /// Blades and cards grow in a tuft of this many metres at each place, at their own density.
    #[reflect(min_value = 0.02, max_value = 20.0, step = 0.05)]
    pub tuft_size: InheritableVariable<f32>,
}

impl Default for AreaRow {
    fn default() -> Self {
        Self {
            layout: Default::default(),
            species: Default::default(),
            spacing: 2.0.into(),
            offset: 0.5.into(),
            gap: 2.0.into(),
            jitter: 0.0.into(),
            follows_line: false.into(),
            keeps_spacing: true.into(),
            tuft_size: 0.4.into(),
        }
    }
}

/// Species that an area sows in a band round itself, in spite of paint and drifts. To have them only there, tick
/// them and click Clear.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct AreaVerge {
    /// The names of some of the field's species.
    pub species: InheritableVariable<Vec<String>>,
    /// Where the band starts and ends, in metres outside the area.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.25)]
    pub distance: InheritableVariable<MinMax>,
}

impl Default for AreaVerge {
    fn default() -> Self {
        Self { species: Default::default(), distance: MinMax::new(0.0, 2.0).into() }
    }
}

/// An [`AreaRow`] within its ranges.
#[derive(PartialEq)]
pub(crate) struct RowSettings {
    pub species: String,
    pub pattern: RowPattern,
    pub tuft_size: f32,
}

impl AreaRow {
    /// `None` for an area that has no rows.
    pub(crate) fn settings(self) -> Option<RowSettings> {
        let is_edge = *self.layout == RowLayout::Edge;
        let pattern = RowPattern {
            is_edge,
            spacing: *self.spacing,
            gap: *self.gap,
            offset: *self.offset,
            jitter: *self.jitter,
            follows_line: *self.follows_line,
            keeps_spacing: *self.keeps_spacing,
        };
        let row = RowSettings { species: self.species.take(), pattern, tuft_size: *self.tuft_size };
        (*self.layout != RowLayout::None).then_some(row)
    }
}

/// An area's settings, within their ranges.
#[derive(PartialEq)]
pub(crate) struct AreaSettings {
    pub shape: Shape,
    pub points: Vec<Vec3>,
    pub effect: AreaEffect,
    pub density: f32,
    pub plant_height: f32,
    pub tint: Color,
    pub tint_amount: f32,
    pub flatten: f32,
    pub softness: f32,
    pub raggedness: f32,
    pub order: i32,
    pub fields: Vec<Handle<Node>>,
    pub species: Vec<String>,
    pub row: Option<RowSettings>,
    pub verge_species: Vec<String>,
    pub verge: MinMax,
    pub clears_crowns: bool,
    pub biome: Option<String>,
    pub terrain_layer: Option<u32>,
    /// Bounding radius about the node, before its scale.
    pub extent: f32,
}

impl AreaSettings {
    /// The width of its soft and ragged edge, in metres.
    pub fn edge(&self) -> f32 {
        self.softness + self.raggedness
    }

    /// Reach beyond the outline, in metres, on a field whose biomes blend over this many.
    pub fn fringe(&self, biome_blend: f32) -> f32 {
        let verge = if self.verge_species.is_empty() { 0.0 } else { self.verge.max };
        (self.softness + self.raggedness.max(verge))
            .max(f32::from(self.biome.is_some()) * biome_blend / 2.0)
    }

    /// Whether it does the same to plants, wherever its points are.
    pub fn acts_as(&self, other: &Self) -> bool {
        let numbers = |it: &Self| {
            [it.density, it.plant_height, it.tint_amount, it.flatten, it.softness, it.raggedness]
        };
        numbers(self) == numbers(other)
            && (self.effect, self.tint, self.order) == (other.effect, other.tint, other.order)
            && (&self.biome, self.terrain_layer) == (&other.biome, other.terrain_layer)
            && (&self.row, &self.verge, self.clears_crowns)
                == (&other.row, &other.verge, other.clears_crowns)
    }
}
