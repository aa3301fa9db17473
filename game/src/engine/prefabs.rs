//! The nodes of a prefab's instance.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        graph::{Graph, NodePool},
        node::Node,
    },
};

/// A script has the graph, and a node's update only its pool.
pub(crate) trait Nodes {
    fn get(&self, node: Handle<Node>) -> Option<&Node>;
    fn get_mut(&mut self, node: Handle<Node>) -> Option<&mut Node>;

    /// A node and all under it, parents first.
    fn subtree(&self, root: Handle<Node>) -> Vec<Handle<Node>> {
        let (mut all, mut at) = (vec![root], 0);
        while let Some(node) = all.get(at) {
            all.extend(self.get(*node).map_or(&[][..], |it| it.children()));
            at += 1;
        }
        all
    }
}

impl Nodes for Graph {
    fn get(&self, node: Handle<Node>) -> Option<&Node> {
        self.try_get_node(node).ok()
    }

    fn get_mut(&mut self, node: Handle<Node>) -> Option<&mut Node> {
        self.try_get_node_mut(node).ok()
    }
}

impl Nodes for NodePool {
    fn get(&self, node: Handle<Node>) -> Option<&Node> {
        self.try_borrow(node).ok()
    }

    fn get_mut(&mut self, node: Handle<Node>) -> Option<&mut Node> {
        self.try_borrow_mut(node).ok()
    }
}

/// The node of `model` that a node is an instance of, through any prefabs in between.
pub(crate) fn original_in(model: &ModelResource, node: &Node) -> Option<Handle<Node>> {
    /// A prefab could be made to hold itself.
    const MAX_NESTING: usize = 16;
    let source_of = |node: &Node| Some((node.resource()?, node.original_handle_in_resource()));
    let inner = |(prefab, node): &(ModelResource, Handle<Node>)| {
        source_of(prefab.state().data_ref()?.get_scene().graph.try_get_node(*node).ok()?)
    };
    std::iter::successors(source_of(node), inner)
        .take(MAX_NESTING)
        .find(|it| it.0 == *model)
        .map(|it| it.1)
}
