use crate::{prelude::*, walker::ground_height, Wanderer};

/// The turn between neighbours on a sunflower's head, which spreads any number evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;
const MAX_COPIES: u32 = 1000;

/// Surrounds its node with copies of that node's children when the game starts.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b06")]
#[visit(optional)]
pub struct Crowd {
    /// How many copies to make.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 1.0)]
    pub copies: InheritableVariable<u32>,

    /// How far from the node they start, in metres.
    #[reflect(min_value = 0.0, max_value = 500.0, step = 1.0)]
    pub radius: InheritableVariable<f32>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { copies: 24.into(), radius: 20.0.into() }
    }
}

fn copy(node: Handle<Node>, from: &Graph, to: &mut Graph) -> Handle<Node> {
    from.copy_node(node, to, false, &mut |_, _| true, &mut |_, _| (), &mut |_, _, _| ()).0
}

impl ScriptTrait for Crowd {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let centre = graph[ctx.handle].global_position();
        if *self.copies == 0 || ground_height(graph, centre).is_none() {
            return Ok(());
        }
        let copies = std::mem::take(&mut *self.copies).min(MAX_COPIES);
        // The engine's copy within one graph leaves out grandchildren.
        let mut templates = Graph::new();
        let originals: Vec<_> = graph[ctx.handle]
            .children()
            .iter()
            .map(|child| copy(*child, graph, &mut templates))
            .collect();
        for (number, original) in (0..copies).zip(originals.iter().cycle()) {
            let (sin, cos) = (number as f32 * GOLDEN_ANGLE).sin_cos();
            let mut place = centre
                + Vector3::new(sin, 0.0, cos)
                    * *self.radius
                    * ((number as f32 + 0.5) / copies as f32).sqrt();
            place.y = ground_height(graph, place).unwrap_or(place.y);
            let copy = copy(*original, &templates, graph);
            graph[copy].local_transform_mut().set_position(place);
            graph.update_hierarchical_data_for_descendants(copy);
            graph[copy].try_get_scripts_mut::<Wanderer>().for_each(Wanderer::forget_home);
        }
        Ok(())
    }
}
