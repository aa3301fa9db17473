use crate::settings::{enforce_limits, prelude::*};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        math::curve::{Curve, CurveKey, CurveKeyKind},
    },
    script::ScriptTrait,
};

/// Makes a node push grass aside. It needs no physics body and no link to a field.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "f15a7e26-0c93-4d58-9b47-a6e2c3b1d804")]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassActor {
    /// Plants with their root within this distance are pushed, in metres. The node's scale does
    /// not change it.
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.05)]
    pub radius: InheritableVariable<f32>,

    /// The centre of the push, in metres along the node's axes. Move it down to the feet of a
    /// character whose origin is at its middle.
    #[reflect(min_value = -100.0, max_value = 100.0, step = 0.05)]
    pub offset: InheritableVariable<Vector3<f32>>,

    /// How far a tip is pushed at the centre, in metres. Plants keep their length, so raising it
    /// lays them flatter.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.05)]
    pub push_strength: InheritableVariable<f32>,

    /// The share of the push, from the rim (0, on the left) to the centre (1, on the right).
    pub falloff: InheritableVariable<Curve>,

    /// Pushes plants only sideways. Otherwise an actor above their roots also presses them down.
    pub horizontal_only: InheritableVariable<bool>,

    /// How ragged the edge of the dent is, from 0 (a circle) to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub edge_noise: InheritableVariable<f32>,
}

impl Default for GrassActor {
    fn default() -> Self {
        // Fixed ids, so that two default actors are equal and save alike.
        let key = |id, at| CurveKey {
            id: Uuid::from_u128(id),
            location: at,
            value: at,
            kind: CurveKeyKind::Linear,
        };
        let falloff = Curve {
            id: Uuid::from_u128(1),
            name: String::new(),
            keys: vec![key(2, 0.0), key(3, 1.0)],
        };
        Self {
            radius: 1.0.into(),
            offset: Default::default(),
            push_strength: 1.5.into(),
            falloff: falloff.into(),
            horizontal_only: false.into(),
            edge_noise: 0.25.into(),
        }
    }
}

impl GrassActor {
    /// The centre of the push in world space, on a node with this global transform.
    pub fn centre(&self, node_transform: &Matrix4<f32>) -> Vector3<f32> {
        let axis =
            |index| node_transform.column(index).xyz().try_normalize(0.0).unwrap_or_default();
        (0..3).fold(node_transform.column(3).xyz(), |centre, index| {
            centre + axis(index) * self.offset[index]
        })
    }

    /// A copy with every number in its range. `problems` gets a line for each that was not.
    pub(crate) fn corrected(&self, problems: &mut Vec<String>) -> Self {
        let (mut actor, defaults) = (self.clone(), Self::default());
        enforce_limits(&mut actor, &defaults, "", problems);
        if actor.falloff.keys().iter().any(|key| !(key.location + key.value).is_finite()) {
            problems.push("falloff has a key that is not a number. Using a straight line.".into());
            actor.falloff = defaults.falloff;
        }
        actor
    }
}

impl ScriptTrait for GrassActor {}
