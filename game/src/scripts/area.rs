use crate::settings::{
    prelude::*, prepare_row, within_limits, AreaEffect, AreaPoint, AreaRow, AreaSettings,
    AreaShape, AreaVerge,
};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        color::Color,
        pool::Handle,
    },
    scene::node::Node,
};
use fyrox_grass_core::{
    math::Vec3,
    shapes::{outline_of, Knot, Shape},
};

/// A plot or a road that clears, changes or lines the plants of fields. It moves, turns and scales
/// with its node, and never changes their paint.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "4d90b7e5-c83a-4216-9f5d-0a67e3b1c809")]
#[visit(optional, pre_visit_method = "before_visit")]
#[non_exhaustive]
pub struct GrassArea {
    /// A box, a ball or a cylinder round the node, or a polygon or a smooth path of Points.
    pub shape: InheritableVariable<AreaShape>,
    /// Clear removes the plants in it. Adjust only changes them. Only removes them everywhere else.
    /// Restore undoes the areas of lower Order.
    pub effect: InheritableVariable<AreaEffect>,
    /// For a Path: from side to side, in metres. Each point can scale it.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.25)]
    pub width: InheritableVariable<f32>,
    /// For a Box: its sides, in metres.
    #[reflect(min_value = 0.0, max_value = 20000.0, step = 0.5)]
    pub size: InheritableVariable<Vector3<f32>>,
    /// For a Ball or a Cylinder, in metres.
    #[reflect(min_value = 0.0, max_value = 10000.0, step = 0.5)]
    pub radius: InheritableVariable<f32>,
    /// A Cylinder, Polygon or Path reaches half this many metres up and down. Lower it on a bridge.
    #[reflect(min_value = 0.0, max_value = 20000.0, step = 0.5)]
    pub height: InheritableVariable<f32>,
    /// Joins a Path's last point to its first.
    pub is_loop: InheritableVariable<bool>,
    /// It fades out over this many metres beyond its outline. 0 is a crisp edge.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub softness: InheritableVariable<f32>,
    /// Its edge wanders outward by up to this many metres.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub raggedness: InheritableVariable<f32>,
    /// The share of the plants in it that stay, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub density: InheritableVariable<f32>,
    /// Multiplies their height, from 0 to 2.
    #[reflect(min_value = 0.0, max_value = 2.0, step = 0.05)]
    pub plant_height: InheritableVariable<f32>,
    /// The colour that they take, by Tint Amount.
    pub tint: InheritableVariable<Color>,
    /// How far they take the Tint, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub tint_amount: InheritableVariable<f32>,
    /// How far they lie over for good, from 0 to 1 (flat): along a path, or the node's Z axis.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub flatten: InheritableVariable<f32>,
    /// For Clear: also removes the scattered model plants whose crowns would hang over it.
    pub clears_crowns: InheritableVariable<bool>,
    /// A hedge, an avenue or rows of crops.
    pub row: AreaRow,
    /// Plants that line it, or keep at a distance from it.
    pub verge: AreaVerge,
    /// The name of a biome layer of its fields, which grows in it. Set Effect to Adjust for that.
    pub biome: InheritableVariable<String>,
    /// Paints this layer of the terrains under it, such as a road's gravel. The first is 0. What was there comes
    /// back when it moves.
    #[reflect(min_value = 0.0, max_value = 255.0, step = 1.0)]
    pub terrain_layer: InheritableVariable<Option<u32>>,
    /// Where areas overlap, the higher number acts last.
    #[reflect(min_value = -2147483648.0, max_value = 2147483647.0, step = 1.0)]
    pub order: InheritableVariable<i32>,
    /// The nodes whose fields it acts on. With none, it acts on all.
    pub fields: InheritableVariable<Vec<Handle<Node>>>,
    /// The names of the species that it acts on. With none, it acts on all. An empty name is a
    /// field's own plant.
    pub species: InheritableVariable<Vec<String>>,
    /// For a Polygon or a Path: up to 4,096. Click them onto the ground with Edit Area, in the toolbar.
    pub points: InheritableVariable<Vec<AreaPoint>>,
}

impl Default for GrassArea {
    fn default() -> Self {
        Self {
            shape: Default::default(),
            effect: Default::default(),
            width: 2.5.into(),
            size: Vector3::repeat(4.0).into(),
            radius: 2.0.into(),
            height: 20.0.into(),
            is_loop: false.into(),
            softness: 0.5.into(),
            raggedness: 0.4.into(),
            density: 1.0.into(),
            plant_height: 1.0.into(),
            tint: Color::opaque(0xC8, 0xA8, 0x48).into(),
            tint_amount: 0.0.into(),
            flatten: 0.0.into(),
            clears_crowns: false.into(),
            row: Default::default(),
            verge: Default::default(),
            biome: Default::default(),
            terrain_layer: Default::default(),
            order: 0.into(),
            fields: Default::default(),
            species: Default::default(),
            points: Default::default(),
        }
    }
}

impl GrassArea {
    /// The most points of a polygon or a path.
    pub const MAX_POINTS: usize = 4096;
    const FARTHEST_POINT: f32 = 100_000.0;

    /// A road that is `width` metres across, through points of its node's space.
    pub fn path(points: impl IntoIterator<Item = Vec3>, width: f32) -> Self {
        Self { shape: AreaShape::Path.into(), width: width.into(), ..Self::polygon(points) }
    }

    /// A plot with these corners in its node's space.
    pub fn polygon(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points: Vec<_> = points.into_iter().map(AreaPoint::from).collect();
        Self { shape: AreaShape::Polygon.into(), points: points.into(), ..Default::default() }
    }

    /// Closed loops that show it in world space, on a node with this global transform.
    pub fn outline(&self, node_transform: &Matrix4<f32>) -> Vec<Vec<Vec3>> {
        outline_of(&self.settings(&mut Vec::new()).shape, node_transform)
    }

    fn before_visit(&mut self, visitor: &mut Visitor) {
        if visitor.is_reading() {
            prepare_row(&mut self.row);
        }
    }

    /// `problems` gets a line for each thing that is wrong.
    pub(crate) fn settings(&self, problems: &mut Vec<String>) -> AreaSettings {
        let area = within_limits(self, "", problems);
        let points = self.valid_points(problems);
        let widest = points.iter().map(|it| it.width_scale).fold(0.0, f32::max) * *area.width;
        let farthest = points.iter().map(|it| it.position.norm()).fold(0.0, f32::max);
        let (size, radius, height) = (*area.size, *area.radius, *area.height);
        let knot = |it: &AreaPoint| Knot {
            at: it.position,
            half_width: it.width_scale * *area.width / 2.0,
        };
        let knots = points.iter().map(knot).collect();
        let points: Vec<_> = points.iter().map(|it| it.position).collect();
        let (shape, extent) = match *area.shape {
            AreaShape::Box => (Shape::Box { size }, size.norm() / 2.0),
            AreaShape::Ball => (Shape::Ball { radius }, radius),
            AreaShape::Cylinder => (Shape::Cylinder { radius, height }, radius + height / 2.0),
            AreaShape::Polygon => {
                (Shape::Polygon { corners: points.clone(), height }, 1.5 * farthest + height / 2.0)
            }
            // A curve swings wide of its points.
            AreaShape::Path => (
                Shape::Path { knots, height, is_loop: *area.is_loop },
                1.5 * farthest + (widest + height) / 2.0,
            ),
        };
        if *area.shape == AreaShape::Polygon && (1..3).contains(&points.len()) {
            problems.push("a polygon needs three points, so it covers nothing yet.".into());
        }
        AreaSettings {
            shape,
            points,
            effect: *area.effect,
            density: *area.density,
            plant_height: *area.plant_height,
            tint: *area.tint,
            tint_amount: *area.tint_amount,
            flatten: *area.flatten,
            softness: *area.softness,
            raggedness: *area.raggedness,
            order: *area.order,
            fields: area.fields.iter().copied().filter(|it| it.is_some()).collect(),
            species: area.species.take(),
            row: area.row.settings(),
            verge: *area.verge.distance,
            biome: Some(area.biome.trim().to_string()).filter(|it| !it.is_empty()),
            terrain_layer: *area.terrain_layer,
            verge_species: area.verge.species.take(),
            clears_crowns: *area.clears_crowns && *area.effect == AreaEffect::Clear,
            extent,
        }
    }

    fn valid_points(&self, problems: &mut Vec<String>) -> Vec<AreaPoint> {
        let (count, most, farthest) = (self.points.len(), Self::MAX_POINTS, Self::FARTHEST_POINT);
        if count > most {
            problems.push(format!("it has {count} points. Using the first {most}."));
        }
        let is_valid = |it: &&AreaPoint| {
            it.position.iter().all(|it| it.abs() <= farthest)
                && (0.0..=100.0).contains(&it.width_scale)
        };
        if let Some(index) = self.points.iter().position(|it| !is_valid(&it)) {
            problems.push(format!(
                "point {index} is left out. It must lie within {farthest} m, with a Width Scale from 0 to 100."
            ));
        }
        self.points.iter().take(most).filter(is_valid).copied().collect()
    }
}
