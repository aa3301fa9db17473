use crate::prelude::*;

/// Turns a planet under a character, who so stays on top of it, in the sun.
#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b12")]
#[visit(optional)]
pub struct Treadmill {
    /// The character, which must not be a child of the planet.
    pub walker: InheritableVariable<Handle<Node>>,
}

impl ScriptTrait for Treadmill {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let Ok(walker) = graph.try_get_node(*self.walker) else { return Ok(()) };
        let centre = graph[ctx.handle].global_position();
        let outward = **walker.local_transform().position() - centre;
        let turn = UnitQuaternion::rotation_between(&outward, &Vector3::y()).unwrap_or_default();
        graph[*self.walker].local_transform_mut().set_position(centre + turn * outward);
        // The walker's own script may run next, and starts from its global position.
        graph.update_hierarchical_data_for_descendants(*self.walker);
        let planet = graph[ctx.handle].local_transform_mut();
        planet.set_rotation(UnitQuaternion::new_normalize(*(turn * **planet.rotation())));
        Ok(())
    }
}
