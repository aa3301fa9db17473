use crate::settings::{prelude::*, within_limits, IvySettings};
use fyrox::core::{
    algebra::{UnitQuaternion, Vector3},
    color::Color,
};
use fyrox_grass_core::generator::IvyDesign;
use std::fmt;

/// The lines that ivy grows from, as points in its node's space. A line of one point is a click.
#[derive(Clone, Default, PartialEq, Reflect, Visit)]
#[reflect(hide_all)]
pub struct IvyStrokes(pub Vec<Vec<Vector3<f32>>>);

impl fmt::Debug for IvyStrokes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} stroke{}", self.0.len(), if self.0.len() == 1 { "" } else { "s" })
    }
}

/// Ivy on the meshes of a node and its descendants. It climbs from its strokes, clings, and hangs from edges.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e27a5c90-3d16-4b8e-9f42-71c0d6a8b315")]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassIvy {
    /// Each seed grows other vines from the same strokes.
    #[reflect(min_value = 0.0, max_value = 4294967295.0, step = 1.0)]
    pub seed: InheritableVariable<u32>,

    /// How far vines grow from a stroke, in metres.
    #[reflect(min_value = 0.1, max_value = 20.0, step = 0.1)]
    pub reach: InheritableVariable<f32>,

    /// How thickly it covers. At 1 little of the wall shows through.
    #[reflect(min_value = 0.1, max_value = 3.0, step = 0.1)]
    pub density: InheritableVariable<f32>,

    /// How far it hangs from an edge at the most, in metres.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.1)]
    pub hang: InheritableVariable<f32>,

    /// The length of a leaf, in metres.
    #[reflect(min_value = 0.03, max_value = 1.0, step = 0.01)]
    pub leaf_size: InheritableVariable<f32>,

    /// The colour of a young leaf. Older and shaded ones are darker.
    pub color: InheritableVariable<Color>,

    /// The way that vines climb, along the node's own axes. The Ivy tool sets it to the world's up at a first stroke.
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.1)]
    pub up: InheritableVariable<Vector3<f32>>,

    /// Where it grows from. Draw them with the Ivy tool.
    pub strokes: InheritableVariable<IvyStrokes>,
}

impl Default for GrassIvy {
    fn default() -> Self {
        Self {
            seed: 1.into(),
            reach: 1.6.into(),
            density: 1.0.into(),
            hang: 1.2.into(),
            leaf_size: 0.14.into(),
            color: Color::opaque(0x5C, 0x90, 0x3A).into(),
            up: Vector3::y().into(),
            strokes: Default::default(),
        }
    }
}

impl GrassIvy {
    /// The most points that its strokes have in all.
    pub const MAX_POINTS: usize = 20_000;

    pub(crate) fn settings(&self, problems: &mut Vec<String>) -> IvySettings {
        let (it, mut room) = (within_limits(self, "", problems), Self::MAX_POINTS);
        let usable = |stroke: &Vec<Vector3<f32>>| {
            let points: Vec<_> =
                stroke.iter().filter(|it| it.norm() < 1e9).take(room).copied().collect();
            room -= points.len();
            points
        };
        let strokes: Vec<_> = self.strokes.0.iter().map(usable).collect();
        if strokes != self.strokes.0 {
            let most = Self::MAX_POINTS;
            problems.push(format!("its strokes have over {most} points, or some that are not places. Those are left out."));
        }
        let (seed, reach, density, leaf_size, hang) =
            (*it.seed, *it.reach, *it.density, *it.leaf_size, *it.hang);
        let up = it.up.try_normalize(1e-6).unwrap_or(Vector3::y());
        // No turn is the shortest from straight down.
        let upright = UnitQuaternion::rotation_between(&up, &Vector3::y()).unwrap_or_else(|| {
            UnitQuaternion::from_axis_angle(&Vector3::x_axis(), std::f32::consts::PI)
        });
        IvySettings {
            design: IvyDesign { seed, strokes, reach, density, leaf_size, hang },
            color: *it.color,
            upright,
        }
    }
}
