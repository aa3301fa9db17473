//! Finds the [`Squishable`] plants that actors press on.

use super::node::GrassScene;
use crate::{
    interaction::{Actors, PlantBounds, TransformHistory},
    math::{share_a_layer, Aabb, Rect, Vec3},
    notices::Notices,
    render::{Pressed, SquishedMeshes},
    scripts::Squishable,
    settings::SquishMode,
    sleepers::Sleepers,
    watch::Skipped,
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{
        graph::NodePool,
        mesh::{BatchingMode, Mesh},
        node::Node,
    },
};

#[derive(Default)]
pub(super) struct Squishables {
    pub meshes: SquishedMeshes,
    pub sleepers: Sleepers,
    motions: FxHashMap<Handle<Node>, TransformHistory>,
    /// Only for plants with a problem.
    notices: FxHashMap<Handle<Node>, Notices>,
}

/// The box around the meshes of a node and its descendants, if there are any.
fn mesh_bounds(node: &Node, nodes: &NodePool) -> Option<Aabb> {
    // A static batch has no bounds until it is first drawn.
    let is_finite = |bounds: &Aabb| (bounds.max - bounds.min).norm().is_finite();
    let own = node.cast::<Mesh>().map(|_| node.world_bounding_box()).filter(is_finite);
    let children = node
        .children()
        .iter()
        .filter_map(|child| mesh_bounds(nodes.try_borrow(*child).ok()?, nodes));
    children.chain(own).reduce(|mut all, bounds| {
        all.add_box(bounds);
        all
    })
}

/// The ancestor that has baked a node into its own mesh.
fn static_batch_over<'a>(node: &Node, nodes: &'a NodePool) -> Option<&'a Node> {
    let parent = |node: &Node| nodes.try_borrow(node.parent()).ok();
    let mut ancestors = std::iter::successors(parent(node), |node| parent(node));
    ancestors
        .find(|it| it.cast::<Mesh>().is_some_and(|it| it.batching_mode() == BatchingMode::Static))
}

impl Squishables {
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.motions.values_mut().for_each(|motion| motion.shift(offset));
        self.sleepers.forget_places();
    }

    pub fn bytes(&self) -> usize {
        let motions = self.motions.values().map(TransformHistory::bytes).sum::<usize>();
        self.meshes.bytes()
            + self.sleepers.bytes()
            + motions
            + self.motions.capacity() * size_of::<(Handle<Node>, TransformHistory)>()
    }

    pub fn update(
        &mut self,
        plants: &[(&Squishable, &Node)],
        skipped: Skipped,
        nodes: &NodePool,
        actors: &Actors,
        dt: f32,
    ) {
        self.meshes.pressed.clear();
        self.meshes.age(dt);
        let mut earlier_notices = std::mem::take(&mut self.notices);
        let mut earlier_motions = std::mem::take(&mut self.motions);
        self.sleepers.begin();
        if plants.is_empty() {
            return self.sleepers.finish(skipped);
        }
        // In order of X, so that each plant looks only at a strip of the actors.
        let mut sorted: Vec<_> = actors
            .pushes
            .iter()
            .map(|push| (push, push.reach_with(actors.history_of(push))))
            .collect();
        sorted.sort_unstable_by(|a, b| a.0.centre.x.total_cmp(&b.0.centre.x));
        let longest_reach = sorted.iter().map(|(_, reach)| *reach).fold(0.0, f32::max);

        for (script, node) in plants {
            let mut problems = Vec::new();
            let settings = script.settings(&mut problems);
            let bounds = mesh_bounds(node, nodes);
            if bounds.is_none() {
                problems
                    .push("it has no mesh, on its node or under it, so nothing squishes.".into());
            }
            let batch = static_batch_over(node, nodes);
            problems.extend(batch.map(|batch| {
                format!("it is part of the static batch of \"{}\", so it cannot squish. Move it out from under that node.", batch.name())
            }));
            let is_sound = problems.is_empty();
            if !is_sound {
                let notices = self
                    .notices
                    .entry(node.handle())
                    .or_insert(earlier_notices.remove(&node.handle()).unwrap_or_default());
                notices.publish("Squishable", node.name(), problems);
            }
            let (base, mode) = (node.global_position(), *settings.mode);
            let Some(bounds) = bounds.filter(|_| mode != SquishMode::Off && batch.is_none()) else {
                self.sleepers.report(node.handle(), None);
                continue;
            };
            let mut motion = earlier_motions.remove(&node.handle()).unwrap_or_default();
            motion.advance(node.global_transform(), dt);
            let spread = (bounds.max - base).sup(&(base - bounds.min)).xz().norm();

            let first =
                sorted.partition_point(|(push, _)| push.centre.x < base.x - spread - longest_reach);
            let strip = sorted[first..]
                .iter()
                .take_while(|(push, _)| push.centre.x <= base.x + spread + longest_reach);
            let near = strip.filter(|(push, reach)| {
                share_a_layer(push.layers, *script.layers)
                    && (push.centre - base).xz().norm() < reach + spread
            });
            let instances = PlantBounds { base, height: bounds.max.y - base.y };
            let mut pressed = Pressed { instances, settings, intensity: 0.0, denting: Vec::new() };
            for (push, _) in near {
                match mode {
                    SquishMode::VertexDistance => pressed.denting.push((*push).clone()),
                    _ => {
                        let history = match mode {
                            SquishMode::History => {
                                motion.carried(actors.history_of(push)).collect()
                            }
                            _ => Vec::new(),
                        };
                        pressed.intensity =
                            pressed.intensity.max(instances.intensity(mode, push, &history));
                    }
                }
            }
            self.motions.insert(node.handle(), motion);
            let is_pressed = pressed.intensity > 0.0 || !pressed.denting.is_empty();
            if is_pressed {
                self.press(node, nodes, pressed);
            }
            let area = Rect::spanning(base.xz(), base.xz()).padded(spread);
            self.sleepers.report(node.handle(), (is_sound && !is_pressed).then_some(area));
        }
        self.sleepers.finish(skipped);
    }

    /// The scene's root holds the node that draws squished plants, so its other children stand for it.
    fn press(&mut self, node: &Node, nodes: &NodePool, pressed: Pressed) {
        if node.parent().is_some() {
            self.meshes.pressed.insert(node.handle(), pressed);
            return;
        }
        let is_plant = |child: &&Handle<Node>| {
            nodes.try_borrow(**child).is_ok_and(|child| child.cast::<GrassScene>().is_none())
        };
        self.meshes
            .pressed
            .extend(node.children().iter().filter(is_plant).map(|child| (*child, pressed.clone())));
    }
}
