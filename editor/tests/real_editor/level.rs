//! All that the grass tools can change in a level, in a form that outlasts a save.

use crate::driver::*;
use fyrox::{
    core::{pool::Handle, reflect::Reflect, visitor::prelude::*},
    graph::SceneGraph,
    scene::node::Node,
    script::ScriptTrait,
};
use fyrox_grass::{Foliage2d, GrassActor, GrassArea, GrassField, GroundRipple, Species};
use fyroxed_base::Editor;

#[derive(Clone, Debug, PartialEq)]
struct Scripts {
    node: String,
    /// Each with the lines of its single plants set apart.
    fields: Vec<(GrassField, Vec<String>)>,
    /// With those of biomes.
    species: Vec<Species>,
    areas: Vec<GrassArea>,
    foliage: Vec<Foliage2d>,
    actors: Vec<GrassActor>,
    ripples: Vec<GroundRipple>,
}

#[derive(Clone, Debug)]
pub struct Level(Vec<Scripts>);

/// Copies with every link to a node replaced by that node's place among the sorted names.
fn copies<T: ScriptTrait + Clone>(
    node: &Node,
    place_of: &dyn Fn(Handle<Node>) -> Handle<Node>,
) -> Vec<T> {
    let mut copies: Vec<T> = node.try_get_scripts().cloned().collect();
    for copy in &mut copies {
        let mut relink = |value: &mut dyn Reflect| {
            value.downcast_mut::<Handle<Node>>(&mut |link| {
                link.into_iter().for_each(|it| *it = place_of(*it))
            });
        };
        let skipped = [std::any::TypeId::of::<fyrox::asset::untyped::UntypedResource>()];
        (copy as &mut dyn Reflect).apply_recursively_mut(&mut relink, &skipped);
    }
    copies
}

/// Leaves out the links to rows. Each records where its row last grew in that field, which undo does not take back.
fn split_plants(mut field: GrassField) -> (GrassField, Vec<String>) {
    let mut visitor = Visitor::new();
    std::mem::take(&mut *field.plants).visit("Plants", &mut visitor).unwrap();
    let text = visitor.save_ascii_to_string();
    let lines =
        text.lines().map(str::trim).filter(|it| it.contains("[Line<") && !it.starts_with("row_"));
    (field, lines.map(String::from).collect())
}

impl Level {
    /// The user's nodes, without the root.
    pub fn nodes(editor: &mut Editor) -> Vec<Handle<Node>> {
        let root = game_scene(editor).scene_content_root;
        graph(editor).traverse_handle_iter(root).skip(1).collect()
    }

    pub fn of(editor: &mut Editor) -> Self {
        let (nodes, graph) = (Self::nodes(editor), &*graph(editor));
        let mut names: Vec<_> = nodes.iter().map(|it| graph[*it].name()).collect();
        names.sort();
        let place_of = |link| {
            let name = graph.try_get_node(link).ok().map(|it| it.name());
            let place = names.iter().position(|it| Some(*it) == name);
            place.map_or(Handle::NONE, |place| Handle::new(place as u32, 1))
        };
        let scripts = |node: &Node| Scripts {
            node: node.name().into(),
            fields: copies(node, &place_of).into_iter().map(split_plants).collect(),
            species: node.try_get_scripts().flat_map(GrassField::all_species).collect(),
            areas: copies(node, &place_of),
            foliage: copies(node, &place_of),
            actors: copies(node, &place_of),
            ripples: copies(node, &place_of),
        };
        Self(nodes.iter().map(|it| scripts(&graph[*it])).collect())
    }

    /// The nodes that `other` lacks.
    fn without(&self, other: &Self) -> Vec<Scripts> {
        let mut left = self.0.clone();
        for node in &other.0 {
            left.iter().position(|it| it == node).map(|at| left.remove(at));
        }
        left
    }

    /// Where the two part, for a failed test to print.
    pub fn difference(&self, other: &Self) -> String {
        let [old, new] = [self.without(other), other.without(self)].map(|it| format!("{it:#?}"));
        let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
        let around = |text: &str| -> String {
            text.lines().skip(same.saturating_sub(4)).take(8).map(str::trim).collect()
        };
        format!("{} became {}", around(&old), around(&new))
    }
}

/// Undoing a deletion changes the order of nodes.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.without(other).is_empty()
    }
}
