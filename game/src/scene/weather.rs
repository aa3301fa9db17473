//! Follows the scene's winds.

use crate::{
    interaction::{ForceField, Wind},
    notices::Notices,
    resources::failure_of,
    scripts::GrassWind,
};
use fyrox::{core::pool::Handle, fxhash::FxHashMap, scene::node::Node};

#[derive(Default)]
pub(super) struct Weather {
    pub wind: Wind,
    pub zones: Vec<ForceField>,
    notices: FxHashMap<Handle<Node>, Notices>,
}

impl Weather {
    /// The winds of one node must be next to each other.
    pub fn follow_winds(&mut self, winds: &[(&GrassWind, &Node)], dt: f32) {
        self.zones.clear();
        let (mut earlier_notices, mut scene_wind) = (std::mem::take(&mut self.notices), None);
        for on_node in winds.chunk_by(|a, b| a.1.handle() == b.1.handle()) {
            let (node, mut problems) = (on_node[0].1, Vec::new());
            for (wind, _) in on_node {
                let wind = wind.settings(&mut problems);
                if let Some(cause) = wind.textured.texture.as_ref().and_then(failure_of) {
                    problems.push(format!(
                        "its texture could not be loaded ({cause}). Using the built-in one."
                    ));
                }
                match (ForceField::of_zone(&wind, node.global_position()), &scene_wind) {
                    (Some(zone), _) => self.zones.push(zone),
                    (None, None) => scene_wind = Some((wind, node.name())),
                    (None, Some((_, first))) => problems.push(format!(
                        "the scene already has its wind from \"{first}\", so this one is ignored. Make it a zone under Zone > Kind."
                    )),
                }
            }
            let mut notices = earlier_notices.remove(&node.handle()).unwrap_or_default();
            notices.publish("Grass wind", node.name(), problems);
            self.notices.insert(node.handle(), notices);
        }
        let breeze = || GrassWind::default().settings(&mut Vec::new());
        self.wind.advance(scene_wind.map_or_else(breeze, |(wind, _)| wind), dt);
    }
}
