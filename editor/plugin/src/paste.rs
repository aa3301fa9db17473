//! Makes a pasted field work: it gets roots of its own, and finds its ground again.
//!
//! The editor keeps a clipboard for each scene, and leaves a copy's links to nodes outside it as
//! bare numbers, which may then name anything.

use crate::{create::fresh_seed, selection};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, terrain::Terrain},
};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{
    scene::{clipboard::Clipboard, GameScene},
    Editor, Message,
};

/// A node that a field names, with its name by which another scene may have it too.
type Link = (Handle<Node>, String);

/// A field that may have been copied.
struct Original {
    node_name: String,
    seed: u32,
    surfaces: Vec<Link>,
    keep_clear: Vec<Link>,
}

#[derive(Default)]
pub(crate) struct Paste {
    /// A clipboard on its way to another scene.
    in_transit: Option<Clipboard>,
    /// The fields of the scene that it came from.
    from_elsewhere: Vec<Original>,
    /// The fields that the scene had before the last command, which may be a paste.
    before_command: Option<Vec<Original>>,
}

fn originals(graph: &Graph) -> Vec<Original> {
    let link = |node: &Handle<Node>| {
        (*node, graph.try_get_node(*node).map(|it| it.name_owned()).unwrap_or_default())
    };
    let describe = |id: FieldId| {
        let field = id.get(graph)?;
        Some(Original {
            node_name: graph[id.node].name_owned(),
            seed: *field.seed,
            surfaces: field.surfaces.iter().map(link).collect(),
            keep_clear: field.rules.keep_clear.iter().map(link).collect(),
        })
    };
    FieldId::all(graph).filter_map(describe).collect()
}

fn clipboard(editor: &mut Editor) -> Option<&mut Clipboard> {
    Some(&mut editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>()?.clipboard)
}

/// A command cannot be asked for its type, only for its name.
fn last_step(editor: &mut Editor) -> Option<String> {
    let entry = editor.scenes.current_scene_entry_mut();
    let top = entry.command_stack.top?;
    let names = entry.controller.command_names(
        &mut entry.command_stack,
        &mut entry.selection,
        &mut editor.engine,
    );
    names.into_iter().nth(top)
}

impl Paste {
    /// Runs before the editor applies `message`.
    pub fn before_message(&mut self, message: &Message, editor: &mut Editor) {
        match message {
            Message::DoCommand(_) => {
                self.before_command = selection::graph(editor).map(originals);
            }
            Message::SetCurrentScene(_)
            | Message::CloseScene(_)
            | Message::NewScene
            | Message::AddScene { .. } => self.pick_up(editor),
            _ => (),
        }
    }

    /// The clipboard travels if a field is selected as its scene is left, or it has travelled before.
    fn pick_up(&mut self, editor: &mut Editor) {
        let Some(graph) = selection::graph(editor) else { return };
        let has_field = !selection::fields_under_selection(editor).is_empty();
        let fields = originals(graph);
        let has_travelled = !self.from_elsewhere.is_empty();
        if let Some(held) =
            clipboard(editor).filter(|it| !it.is_empty() && (has_field || has_travelled))
        {
            self.in_transit = Some(std::mem::take(held));
            self.from_elsewhere.splice(..0, fields);
            self.from_elsewhere.truncate(1024);
        }
    }

    pub fn update(&mut self, editor: &mut Editor) {
        if let Some(held) = clipboard(editor).filter(|_| self.in_transit.is_some()) {
            *held = self.in_transit.take().unwrap_or_default();
        }
    }

    /// Mends the fields that were just pasted. Undoing the paste takes them away whole, so this
    /// needs no step of its own.
    pub fn follow_edit(&mut self, editor: &mut Editor) {
        let Some(local) = self.before_command.take() else { return };
        let (roots, pasted) =
            (selection::selected_nodes(editor).to_vec(), selection::fields_under_selection(editor));
        let has_new_fields =
            selection::graph(editor).is_some_and(|it| FieldId::all(it).count() > local.len());
        if !has_new_fields || last_step(editor).as_deref() != Some("Paste") {
            return;
        }
        let Some(scene) = selection::scene_mut(editor) else { return };
        let graph = &mut scene.graph;
        graph.update_hierarchical_data();
        let copies: Vec<_> =
            roots.iter().flat_map(|root| graph.traverse_handle_iter(*root)).collect();
        for &id in &pasted {
            let Some(mut field) = id.get(graph).cloned() else { continue };
            let is_twin =
                |it: &&Original| it.node_name == graph[id.node].name() && it.seed == *field.seed;
            // Two levels may each have a field of this name and seed, on other ground.
            let has_its_links = |it: &&Original| {
                it.surfaces.iter().map(|link| link.0).eq(field.surfaces.iter().copied())
            };
            let twins = || local.iter().chain(&self.from_elsewhere).filter(is_twin);
            if let Some(original) = twins().find(has_its_links).or_else(|| twins().next()) {
                relink(&mut field, id.node, original, &copies, graph);
            }
            if local.iter().any(|it| it.seed == *field.seed) {
                *field.seed = fresh_seed(graph);
            }
            id.get_mut(graph).into_iter().zip([field]).for_each(|(it, mended)| *it = mended);
        }
        editor.message_sender.send(Message::ForceSync);
    }
}

/// Points a copy at the copies of its original's nodes, or else at those nodes or their namesakes.
fn relink(
    field: &mut GrassField,
    node: Handle<Node>,
    original: &Original,
    copies: &[Handle<Node>],
    graph: &Graph,
) {
    let find = |(handle, name): &Link, now: Option<&Handle<Node>>| {
        let has_name =
            |it: &Handle<Node>| graph.try_get_node(*it).is_ok_and(|it| it.name() == name);
        let copy = now.copied().filter(|it| copies.contains(it) && has_name(it));
        let namesake =
            || graph.find_by_name_from_root(name).map(|(it, _)| it).filter(|_| !name.is_empty());
        copy.or(Some(*handle).filter(has_name)).or_else(namesake)
    };
    let relinked = |links: &[Link], now: &[Handle<Node>]| -> Vec<_> {
        links.iter().enumerate().filter_map(|(at, link)| find(link, now.get(at))).collect()
    };
    *field.rules.keep_clear = relinked(&original.keep_clear, &field.rules.keep_clear);
    *field.surfaces = relinked(&original.surfaces, &field.surfaces);
    if field.surfaces.is_empty() && !original.surfaces.is_empty() {
        let terrains = graph.pair_iter().filter(|(_, it)| it.cast::<Terrain>().is_some());
        *field.surfaces = terrains.map(|(handle, _)| handle).collect();
    }
    let is_new_ground =
        !field.surfaces.iter().eq(original.surfaces.iter().map(|(handle, _)| handle))
            && !field.surfaces.iter().all(|it| copies.contains(it));
    // Centring would move any paint or single plants.
    let is_blank =
        field.paint.is_empty() && field.species_paint.is_empty() && field.plants.is_empty();
    if is_new_ground && is_blank {
        field.centre_on(graph, node, &field.surfaces.clone_inner()).ok();
    }
}
