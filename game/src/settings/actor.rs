use fyrox::{core::math::curve::Curve, scene::collider::BitMask};
use fyrox_grass_core::math::Vec3;

/// An actor's settings, within their ranges.
pub(crate) struct ActorSettings {
    pub offset: Vec3,
    pub axis: Vec3,
    pub radius: f32,
    pub length: f32,
    pub push_strength: f32,
    pub edge_noise: f32,
    pub weight: f32,
    pub landing_speed: f32,
    pub landing_ring: f32,
    pub teleport_speed: f32,
    pub horizontal_only: bool,
    pub cuts: bool,
    pub ignites: bool,
    pub fades_leaves: bool,
    pub falls_up: bool,
    pub show_history: bool,
    pub history_length: u32,
    pub falloff: Curve,
    pub layers: BitMask,
    /// Counts the teleports that the game has announced.
    pub teleports: u32,
}
