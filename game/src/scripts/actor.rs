use crate::settings::{prelude::*, within_limits, ActorSettings};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        math::curve::{Curve, CurveKey, CurveKeyKind},
    },
    scene::collider::BitMask,
};
use fyrox_grass_core::math::{capsule_half_axis, offset_point};

/// Makes a node push, squish, trample and cut plants, in 3D or 2D. It needs no physics body and
/// no link to a field.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "f15a7e26-0c93-4d58-9b47-a6e2c3b1d804")]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassActor {
    /// Plants with their root within this distance are pushed, in metres. The node's scale does
    /// not change it. In 2D, make it half the character's width.
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.05)]
    pub radius: InheritableVariable<f32>,

    /// The centre of the push, in metres along the node's axes. Move it down to the feet of a
    /// character whose origin is at its middle.
    #[reflect(min_value = -100.0, max_value = 100.0, step = 0.05)]
    pub offset: InheritableVariable<Vector3<f32>>,

    /// Makes the actor a capsule, as for a sword or an axle: the distance between the centres of
    /// its two ends, in metres. 0 is a sphere.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.05)]
    pub length: InheritableVariable<f32>,

    /// The direction in which a capsule lies, along the node's axes.
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.1)]
    pub axis: InheritableVariable<Vector3<f32>>,

    /// It touches the fields and squishy plants that share one of these layers.
    pub layers: InheritableVariable<BitMask>,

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

    /// In kilograms. A heavier actor leaves a flatter trail: 25 lays plants half way over, and
    /// 150 flat. 0 leaves none.
    #[reflect(min_value = 0.0, max_value = 100000.0, step = 5.0)]
    pub weight: InheritableVariable<f32>,

    /// Cuts every plant that it touches while the game runs. Turn it on for a swing.
    pub cuts: InheritableVariable<bool>,

    /// Sets fire to the plants that it touches while the game runs, as a torch does.
    pub ignites: InheritableVariable<bool>,
    /// Leaves between it and a third-person camera fade while the game runs. Only the nearest actor ahead of
    /// the camera counts. Turn it off for one that should be able to hide.
    pub fades_leaves: InheritableVariable<bool>,

    /// A fall faster than this that stops abruptly is a landing, in metres a second.
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.5)]
    pub landing_speed: InheritableVariable<f32>,

    /// It falls upward, and lands on ceilings. An actor on a 2D body with a negative gravity
    /// scale does so anyway.
    pub falls_up: InheritableVariable<bool>,

    /// The radius of the ring from a landing at 6 m/s, in metres. A harder fall makes a larger
    /// one; 0 makes none.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.5)]
    pub landing_ring: InheritableVariable<f32>,

    /// A move faster than this is a teleport, which leaves no trail, in metres a second.
    #[reflect(min_value = 0.1, max_value = 10000.0, step = 5.0)]
    pub teleport_speed: InheritableVariable<f32>,

    /// How many of its positions the History squish looks at. There are 60 a second, so raising
    /// it makes plants rise more slowly.
    #[reflect(min_value = 1.0, max_value = 600.0, step = 1.0)]
    pub history_length: InheritableVariable<u32>,

    /// A debug view: draws those positions as dots.
    pub show_history: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[visit(skip)]
    pub(crate) teleports: u32,
}

/// Each actor is compared in every update. On some processors `memcmp` takes longer over the curve's
/// empty name than all the rest does, so that is spared.
impl PartialEq for GrassActor {
    fn eq(&self, other: &Self) -> bool {
        macro_rules! are_equal {
            ($($field:ident)+) => {{
                let Self { falloff: _, $($field),+ } = self;
                $(*$field == other.$field)&&+
            }};
        }
        let (own, theirs) = (&*self.falloff, &*other.falloff);
        own.id == theirs.id
            && own.keys == theirs.keys
            && (own.name.is_empty() && theirs.name.is_empty() || own.name == theirs.name)
            && are_equal! {
                radius offset length axis layers push_strength horizontal_only edge_noise weight cuts ignites fades_leaves
                landing_speed falls_up landing_ring teleport_speed history_length show_history
                teleports
            }
    }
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
            length: 0.0.into(),
            axis: Vector3::y().into(),
            layers: BitMask::all().into(),
            push_strength: 1.5.into(),
            falloff: falloff.into(),
            horizontal_only: false.into(),
            edge_noise: 0.25.into(),
            weight: 70.0.into(),
            cuts: false.into(),
            ignites: false.into(),
            fades_leaves: true.into(),
            landing_speed: 3.0.into(),
            falls_up: false.into(),
            landing_ring: 3.0.into(),
            teleport_speed: 60.0.into(),
            history_length: 20.into(),
            show_history: false.into(),
            teleports: 0,
        }
    }
}

impl GrassActor {
    /// The centre of the push in world space, on a node with this global transform.
    pub fn centre(&self, node_transform: &Matrix4<f32>) -> Vector3<f32> {
        offset_point(node_transform, *self.offset)
    }

    /// From that centre to the centre of one end of the capsule; zero for a sphere.
    pub fn half_axis(&self, node_transform: &Matrix4<f32>) -> Vector3<f32> {
        capsule_half_axis(node_transform, *self.axis, *self.length)
    }

    /// Call this when you move the node at a jump. The move leaves no trail, cut or landing,
    /// however short it is.
    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// `problems` gets a line for each number that was out of its range.
    pub(crate) fn settings(&self, problems: &mut Vec<String>) -> ActorSettings {
        let mut actor = within_limits(self, "", problems);
        if actor.falloff.keys().iter().any(|key| !(key.location + key.value).is_finite()) {
            problems.push("falloff has a key that is not a number. Using a straight line.".into());
            actor.falloff = Self::default().falloff;
        }
        ActorSettings {
            offset: *actor.offset,
            axis: *actor.axis,
            radius: *actor.radius,
            length: *actor.length,
            push_strength: *actor.push_strength,
            edge_noise: *actor.edge_noise,
            weight: *actor.weight,
            landing_speed: *actor.landing_speed,
            landing_ring: *actor.landing_ring,
            teleport_speed: *actor.teleport_speed,
            horizontal_only: *actor.horizontal_only,
            cuts: *actor.cuts,
            ignites: *actor.ignites,
            fades_leaves: *actor.fades_leaves,
            falls_up: *actor.falls_up,
            show_history: *actor.show_history,
            history_length: *actor.history_length,
            layers: *actor.layers,
            falloff: actor.falloff.take(),
            teleports: actor.teleports,
        }
    }
}
