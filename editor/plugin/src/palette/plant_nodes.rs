//! Single plants to and from scene nodes.

use super::job::{Job, Step};
use crate::{
    assets,
    brush::{heading_of, placed_at, view_of, Planter, OUTSIDE},
    commands::{self, FieldCommand},
    mix::{self, field_of, name_of_file, Outcome, GONE},
    selection,
};
use fyrox::{
    asset::untyped::UntypedResource,
    core::{pool::Handle, reflect::Reflect},
    graph::{NodeMapping, PrefabData, SceneGraph},
    resource::model::{Model, ModelResource},
    scene::{graph::Graph, node::Node},
    script::Script,
};
use fyrox_grass::{
    editing::{nodes_of_plant, plants_of_node},
    BiomeId, FieldId, GrassField, ModelPlant, PlantPlacement, Species,
};
use fyroxed_base::{
    command::CommandGroup,
    scene::{
        commands::{
            graph::{AddModelCommand, DeleteSubGraphCommand},
            ChangeSelectionCommand,
        },
        Selection,
    },
    world::selection::GraphSelection,
    Editor, Message,
};
use std::{any::TypeId, cell::RefCell, rc::Rc};

/// The editor takes seconds to add this many rows to its tree, and twice as many take four times as long.
const MAX_NODES: usize = 1000;

/// With fewer, the editor's refresh after each step would take most of the time.
const NODES_PER_FRAME: usize = 25;

/// The outermost instances of models in and under the selected nodes, by model. Ground and fields are left out.
fn selected_instances(
    graph: &Graph,
    selected: &[Handle<Node>],
    field: &GrassField,
) -> Vec<(ModelResource, Vec<Handle<Node>>)> {
    let is_outermost =
        |it: &&Handle<Node>| !selection::is_within(graph, graph[**it].parent(), selected);
    let (mut found, mut stack) =
        (Vec::<(_, Vec<_>)>::new(), Vec::from_iter(selected.iter().filter(is_outermost).copied()));
    while let Some(node) = stack.pop() {
        let is_needed = || {
            graph
                .traverse_iter(node)
                .any(|it| it.1.has_script::<GrassField>() || field.surfaces.contains(&it.0))
        };
        match graph[node]
            .resource()
            .filter(|_| graph[node].is_resource_instance_root() && !is_needed())
        {
            Some(model) => match found.iter_mut().find(|it| it.0 == model) {
                Some(known) => known.1.push(node),
                None => found.push((model, vec![node])),
            },
            None => stack.extend(graph[node].children()),
        }
    }
    found
}

/// Whether an instance has children, scripts or values in those that its model lacks.
fn has_additions(graph: &Graph, instance: Handle<Node>) -> bool {
    let Some(model) = graph[instance].resource() else { return true };
    let is_overridden = |script: &Script| {
        let mut is_modified = false;
        let mut check = |it: &dyn Reflect| {
            it.as_inheritable_variable(&mut |it| {
                is_modified |= it.is_some_and(|it| it.is_modified())
            })
        };
        (script as &dyn Reflect).apply_recursively(&mut check, &[TypeId::of::<UntypedResource>()]);
        is_modified
    };
    let data = model.state();
    graph.traverse_iter(instance).any(|(_, node)| {
        let original = data.data_ref().filter(|_| node.resource().as_ref() == Some(&model));
        let original = original.and_then(|it| {
            it.get_scene().graph.try_get_node(node.original_handle_in_resource()).ok()
        });
        // A plant that was made a node has its model under such a pivot.
        let is_variant = node.name() == "Variant" && node.is_pivot() && node.script_count() == 0;
        original.map_or(!is_variant, |it| it.scripts().count() < node.scripts().count())
            || node.scripts().any(is_overridden)
    })
}

/// A model that the field lacks becomes a species that grows nowhere else.
pub(super) fn nodes_to_plants(editor: &mut Editor, id: FieldId) -> Outcome {
    let (graph, view, mut field) = (
        selection::graph(editor).ok_or(GONE)?,
        view_of(editor, id)?,
        field_of(editor, id)?.clone(),
    );
    let mut instances = selected_instances(graph, selection::selected_nodes(editor), &field);
    if instances.is_empty() {
        return Err(
            "No instance of a model is selected. Hold Ctrl, and select some with the field.".into(),
        );
    }
    let mut commands = CommandGroup::default().with_custom_name("Nodes to Plants");
    commands.push(ChangeSelectionCommand::new(Selection::new(GraphSelection::single_or_empty(
        id.node,
    ))));
    let mut kept = Vec::new();
    for (_, nodes) in &mut instances {
        kept.extend(
            nodes.extract_if(.., |it| has_additions(graph, *it)).map(|it| graph[it].name_owned()),
        );
    }
    instances.retain(|it| !it.1.is_empty());
    let outcome = match kept.split_first() {
        None => Ok(()),
        Some((first, rest)) => {
            let others =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            Err(format!("Left as nodes, since a plant cannot keep their own scripts or children: {first}{others}.").into())
        }
    };
    if instances.is_empty() {
        return outcome;
    }
    for (model, nodes) in instances {
        let known = field
            .all_species()
            .into_iter()
            .find(|it| it.is_model() && it.model.as_ref() == Some(&model));
        let species = known.map_or_else(
            || {
                let path = editor.engine.resource_manager.resource_path(&model).unwrap_or_default();
                let mut new = Species::named(&name_of_file(&path));
                assets::suit_model(&mut new, model.clone())?;
                *new.density = 0.0;
                mix::add_to_biome(&mut field, BiomeId::BASE, &[new])
            },
            Ok,
        )?;
        for (node, plants) in nodes.iter().zip(plants_of_node(graph, &nodes, &species)?) {
            for plant in &plants {
                let mut placement = PlantPlacement::new(Default::default(), plant.height);
                (placement.heading, placement.variant) = (
                    heading_of(view.frame().inverse() * plant.ahead).rem_euclid(360.0),
                    plant.variant,
                );
                let placement = placed_at(&view, *field.span, placement, plant.root);
                field.plants.place(
                    species.id(),
                    placement.ok_or_else(|| format!("{} is {OUTSIDE}.", graph[*node].name()))?,
                )?;
            }
            if !plants.is_empty() {
                commands.push(DeleteSubGraphCommand::new(*node));
            }
        }
    }
    commands.push(FieldCommand::pending("Nodes to Plants", id, field));
    editor.message_sender.do_command(commands);
    outcome
}

/// The engine ties an instance of a glTF, FBX or OBJ file to that by name, and warns at each load of one with another.
fn may_be_renamed(instance: &Node) -> bool {
    let is_by_handles = |it: &Model| it.mapping() == NodeMapping::UseHandles;
    instance.resource().is_some_and(|it| it.state().data_ref().is_some_and(is_by_handles))
}

/// Plants that are becoming nodes. The field keeps them until the end, since deleting one may take away those that
/// grow under it.
struct Conversion {
    id: FieldId,
    /// The field without them.
    field: GrassField,
    plants: Vec<ModelPlant>,
    done: usize,
    nodes: Vec<Handle<Node>>,
}

impl Conversion {
    fn step(&mut self, editor: &mut Editor) -> Outcome<Step> {
        let root = selection::game_scene(editor).ok_or(GONE)?.scene_content_root;
        let scene = selection::scene_mut(editor).ok_or(GONE)?;
        for plant in self.plants[self.done..].iter().take(NODES_PER_FRAME) {
            self.done += 1;
            let Some(node) = nodes_of_plant(scene, plant) else { continue };
            if may_be_renamed(&scene.graph[node]) {
                let name = if plant.name.is_empty() { "Plant" } else { &plant.name };
                scene.graph[node].set_name(name);
            }
            scene.graph.link_nodes(node, root);
            self.nodes.push(node);
        }
        if self.done < self.plants.len() {
            editor.message_sender.send(Message::ForceSync);
            return Ok(Step::Waiting(self.done as f32 / self.plants.len() as f32));
        }
        // The undo step puts the nodes back under their handles, so the editor's tree keeps its rows.
        let mut commands = CommandGroup::default().with_custom_name("Plants to Nodes");
        for node in self.nodes.drain(..) {
            commands.push(AddModelCommand::new(scene.graph.take_reserve_sub_graph(node)));
        }
        commands.push(FieldCommand::pending("Plants to Nodes", self.id, self.field.clone()));
        commands::execute(editor, commands);
        Ok(Step::Done)
    }

    fn roll_back(&mut self, editor: &mut Editor) {
        if let Some(scene) = selection::scene_mut(editor) {
            self.nodes.drain(..).for_each(|it| scene.graph.remove_node(it));
        }
        editor.message_sender.send(Message::ForceSync);
    }
}

pub(super) fn plants_to_nodes(
    editor: &mut Editor,
    id: FieldId,
    planter: &Planter,
) -> Outcome<Option<Job>> {
    let plants: Vec<_> =
        planter.picked.plants(selection::graph(editor).ok_or(GONE)?).take(MAX_NODES + 1).collect();
    if plants.len() > MAX_NODES {
        return Err(format!("At most {MAX_NODES} plants become nodes at once. Pick fewer.").into());
    }
    let mut field = field_of(editor, id)?.clone();
    plants.iter().try_for_each(|it| field.plants.delete(it.id))?;
    let mut conversion = Conversion { id, field, plants, done: 0, nodes: Vec::new() };
    if let Step::Done = conversion.step(editor)? {
        return Ok(None);
    }
    let own = Rc::new(RefCell::new(conversion));
    let shared = own.clone();
    Job::in_frames(
        editor,
        "Plants to Nodes",
        move |editor| own.borrow_mut().step(editor),
        move |editor| shared.borrow_mut().roll_back(editor),
    )
}
