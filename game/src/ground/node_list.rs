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
    /// Its surfaces, and what it keeps clear of.
    pub fn of_site(site: &'a SiteSettings) -> [Self; 2] {
        let (surfaces, keep_clear) = (&site.surfaces, &site.rules.keep_clear);
        [
            Self { roots: surfaces, excluded: keep_clear, is_ground: true },
            Self { roots: keep_clear, excluded: surfaces, is_ground: false },
        ]
    }
}

impl NodeList<'_> {
    /// Visits each handle that it comes to, with its node if that counts.
    pub fn walk<'a>(
        &self,
        nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>,
        mut visit: impl FnMut(Handle<Node>, Option<&'a Node>),
    ) {
        let (mut excluded, mut pending) = (None::<FxHashSet<_>>, Vec::new());
        let mut coarse = FxHashSet::default();
        for root in self.roots {
            pending.push(*root);
            while let Some(handle) = pending.pop() {
                let node = nodes(handle).filter(|node| node.is_globally_enabled());
                visit(handle, node);
                let Some(node) = node else { continue };
                coarse.extend(coarser_levels(node).filter(|_| self.is_ground));
                for child in node.children() {
                    let excluded =
                        excluded.get_or_insert_with(|| self.excluded.iter().copied().collect());
                    let is_shown =
                        !self.is_ground || nodes(*child).is_some_and(|it| it.visibility());
                    match is_shown && !excluded.contains(child) && !coarse.contains(child) {
                        true => pending.push(*child),
                        false => visit(*child, None),
                    }
                }
            }
            coarse.clear();
        }
    }

    /// Those that count.
    pub fn nodes<'a>(&self, nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>) -> Vec<&'a Node> {
        let mut found = Vec::new();
        self.walk(nodes, |_, node| found.extend(node));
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
