//! Which nodes a field's Surfaces or Keep Clear stands for.

use crate::settings::SiteSettings;
use fyrox::{core::pool::Handle, fxhash::FxHashSet, scene::node::Node};

/// Some nodes with their descendants, without the subtrees of `excluded`. For ground, descendants
/// that are hidden or are coarser levels of detail are left out too.
#[derive(Clone, Copy)]
pub(super) struct NodeList<'a> {
    pub roots: &'a [Handle<Node>],
    pub excluded: &'a [Handle<Node>],
    pub is_ground: bool,
}

impl<'a> NodeList<'a> {
    pub fn surfaces(site: &'a SiteSettings) -> Self {
        Self { roots: &site.surfaces, excluded: &site.rules.keep_clear, is_ground: true }
    }

    pub fn keep_clear(site: &'a SiteSettings) -> Self {
        Self { roots: &site.rules.keep_clear, excluded: &site.surfaces, is_ground: false }
    }
}

impl NodeList<'_> {
    /// Visits each handle that it comes to, with the place of its root, and its node if that counts.
    pub fn walk<'a>(
        &self,
        nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>,
        mut visit: impl FnMut(usize, Handle<Node>, Option<&'a Node>),
    ) {
        let (mut excluded, mut pending) = (None::<FxHashSet<_>>, Vec::new());
        let mut coarse = FxHashSet::default();
        for (place, root) in self.roots.iter().enumerate() {
            pending.push(*root);
            while let Some(handle) = pending.pop() {
                let node = nodes(handle).filter(|node| node.is_globally_enabled());
                visit(place, handle, node);
                let Some(node) = node else { continue };
                coarse.extend(coarser_levels(node).filter(|_| self.is_ground));
                for child in node.children() {
                    let excluded =
                        excluded.get_or_insert_with(|| self.excluded.iter().copied().collect());
                    let is_shown =
                        !self.is_ground || nodes(*child).is_some_and(|it| it.visibility());
                    match is_shown && !excluded.contains(child) && !coarse.contains(child) {
                        true => pending.push(*child),
                        false => visit(place, *child, None),
                    }
                }
            }
            coarse.clear();
        }
    }

    /// Those that count.
    pub fn nodes<'a>(&self, nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>) -> Vec<&'a Node> {
        let mut found = Vec::new();
        self.walk(nodes, |_, _, node| found.extend(node));
        found
    }
}

/// The nodes that a node's levels of detail show only from further off than their nearest.
pub(super) fn coarser_levels(node: &Node) -> impl Iterator<Item = Handle<Node>> + '_ {
    let levels = node.lod_group().map_or(&[][..], |group| &group.levels);
    let finest = levels.iter().min_by(|a, b| a.begin().total_cmp(&b.begin()));
    let is_coarse = move |it: &Handle<Node>| {
        !levels.iter().any(|level| {
            level.objects.contains(it) && finest.is_some_and(|it| it.begin() == level.begin())
        })
    };
    levels.iter().flat_map(|level| &level.objects).copied().filter(is_coarse)
}
