use super::prelude::*;

choices! {
    /// Where a [`GrassWind`](crate::GrassWind) blows.
    #[type_uuid(id = "b47f2d68-0e15-4c93-8a7b-d1c6e9f35a28")]
    pub enum WindZoneKind {
        /// Everywhere: it is the scene's wind.
        #[default]
        WholeScene,
        /// Around the node, in the wind's direction.
        Directional,
        /// Outward from the node, as under a helicopter.
        Radial,
        /// Round the node, anticlockwise from above.
        Swirl,
    }
}

/// A ball of local wind around a node.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct WindZone {
    /// Whole Scene is the scene's own wind. The others blow only around this node: along
    /// Direction, outward, or round it.
    pub kind: InheritableVariable<WindZoneKind>,

    /// How far from the node a zone reaches, in metres, upward and downward too.
    #[reflect(min_value = 0.1, max_value = 1000.0, step = 0.5)]
    pub radius: InheritableVariable<f32>,

    /// How far a zone leans plants, in degrees. Negative turns its wind round.
    #[reflect(min_value = -85.0, max_value = 85.0, step = 1.0)]
    pub lean: InheritableVariable<f32>,

    /// The share of the radius over which a zone fades out, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub softness: InheritableVariable<f32>,

    /// How strongly a zone's wind beats in ripples, from 0 (steady) to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub turbulence: InheritableVariable<f32>,
}

impl Default for WindZone {
    fn default() -> Self {
        Self {
            kind: Default::default(),
            radius: 6.0.into(),
            lean: 60.0.into(),
            softness: 0.6.into(),
            turbulence: 0.5.into(),
        }
    }
}
