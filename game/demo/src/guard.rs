use crate::prelude::*;
use fyrox_grass::GrassScene;

const HEAD_HEIGHT: f32 = 1.3;

/// Watches a character, and raises the alarm unless grass hides it.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b05")]
#[visit(optional)]
pub struct Guard {
    /// The character to watch.
    pub target: InheritableVariable<Handle<Node>>,

    /// The node that shows while the guard sees its target.
    pub alarm: InheritableVariable<Handle<Node>>,

    /// The share of the view that grass must block to hide the target, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub hiding_cover: InheritableVariable<f32>,

    /// The share of its view that grass blocks now.
    #[reflect(hidden)]
    #[visit(skip)]
    pub blocked: f32,
}

impl Default for Guard {
    fn default() -> Self {
        Self {
            target: Default::default(),
            alarm: Default::default(),
            hiding_cover: 0.8.into(),
            blocked: 0.0,
        }
    }
}

impl Guard {
    pub fn sees_target(&self) -> bool {
        self.blocked < *self.hiding_cover
    }
}

impl ScriptTrait for Guard {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        // Through the node's transform, so that crouching lowers it.
        let head = |node: &Node| node.global_position() + node.up_vector() * HEAD_HEIGHT;
        let (Ok(target), Some(grass)) = (graph.try_get_node(*self.target), GrassScene::find(graph))
        else {
            return Ok(());
        };
        let (eye, target) = (head(&graph[ctx.handle]), head(target));
        self.blocked = grass.sight_blocked(eye, target);

        if self.sees_target() {
            let heading = (target.x - eye.x).atan2(target.z - eye.z);
            graph.set_global_rotation(
                ctx.handle,
                UnitQuaternion::from_euler_angles(0.0, heading, 0.0),
            );
        }
        if let Ok(alarm) = graph.try_get_node_mut(*self.alarm) {
            alarm.set_visibility(self.sees_target());
        }
        Ok(())
    }
}
