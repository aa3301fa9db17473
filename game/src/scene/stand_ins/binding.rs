//! Ties the nodes of a model's instance to one of its variants. The grass's renderer draws those nodes in
//! place of the engine, so that they sway and are lit as the plant was.

use crate::{
    engine::{original_in, Nodes},
    model::{LoadedModel, Origin},
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::{FxHashMap, FxHashSet},
    resource::model::ModelResource,
    scene::{
        collider::BitMask,
        mesh::{surface::SurfaceBuilder, Mesh},
        node::Node,
    },
};
use std::sync::Arc;

/// Transforms are the same if they differ by under this share of a plant's height.
const TOLERANCE: f32 = 2e-3;

/// Compares two transforms from a variant's space. Far from the origin, rounding alone moves them.
pub(super) fn is_same_place(a: &Matrix4<f32>, b: &Matrix4<f32>) -> bool {
    (a - b).amax() < TOLERANCE * a.column(1).norm() + 1e-6 * a.column(3).amax()
}

struct BoundPart {
    node: Handle<Node>,
    /// From its variant's space to the node's.
    from_unit: Matrix4<f32>,
    bit: u32,
    own_mask: BitMask,
}

pub(super) struct Binding {
    /// Held so that no other model can take its address.
    _model: Arc<LoadedModel>,
    /// The instance of the model's root.
    pub root: Handle<Node>,
    /// The largest first.
    parts: Vec<BoundPart>,
    /// The parts that the game has hidden, deleted or moved on their own. The engine draws what is left of them.
    pub hidden_parts: u32,
}

/// It changes no variable for good, so a save-game holds none of this.
fn set_mask(node: &mut Node, mask: BitMask) {
    node.render_mask.set_value_silent(mask);
}

impl Binding {
    /// Leaves only one variant of the first instance of a model under `top`; `None` if there is none.
    pub fn new(
        nodes: &mut impl Nodes,
        top: Handle<Node>,
        (model, resource): (&Arc<LoadedModel>, &ModelResource),
        variant: usize,
    ) -> Option<Self> {
        let original = |node: Handle<Node>| original_in(resource, nodes.get(node)?);
        let root = nodes.subtree(top).into_iter().find(|it| original(*it).is_some())?;
        let subtree = nodes.subtree(root);
        let instances: FxHashMap<_, _> =
            subtree.iter().rev().filter_map(|it| Some((original(*it)?, *it))).collect();
        let origin = model.origins.get(variant)?;

        let mut parts = Vec::new();
        for part in &origin.parts {
            let node = instances.get(&part.node).copied().unwrap_or_default();
            let from_unit = (origin.to_unit * part.transform).try_inverse().unwrap_or_default();
            let own_mask =
                nodes.get(node).map(|it| *it.render_mask).filter(|it| *it != BitMask::none());
            parts.push(BoundPart {
                node,
                from_unit,
                bit: 1 << part.number,
                own_mask: own_mask.unwrap_or(BitMask::all()),
            });
            let Some(mesh) = nodes.get_mut(node).and_then(|it| it.cast_mut::<Mesh>()) else {
                continue;
            };
            for shared in &part.shared {
                let Some(surface) = mesh.surfaces_mut().get_mut(shared.slot) else { continue };
                let trimmed = surface.data().state().data_ref().map(|it| shared.trimmed(it));
                if let Some(data) = trimmed {
                    *surface =
                        SurfaceBuilder::new(data).with_material(surface.material().clone()).build();
                }
            }
        }
        for node in model.mesh_nodes.iter().filter_map(|it| instances.get(it)) {
            nodes.get_mut(*node).into_iter().for_each(|it| set_mask(it, BitMask::none()));
        }

        // The other variants' bodies and scripts must not run either.
        let holders = |origins: &[Origin]| {
            let leaves = origins
                .iter()
                .flat_map(|it| &it.parts)
                .filter_map(|it| instances.get(&it.node).copied());
            let path = |leaf| {
                std::iter::successors(Some(leaf), |it| {
                    Some(nodes.get(*it)?.parent()).filter(|_| *it != root)
                })
            };
            leaves.flat_map(path).collect::<FxHashSet<_>>()
        };
        let (own, all) = (holders(std::slice::from_ref(origin)), holders(&model.origins));
        for node in all.difference(&own).filter(|it| **it != root) {
            nodes.get_mut(*node).into_iter().for_each(|it| _ = it.set_enabled(false));
        }
        Some(Self { _model: model.clone(), root, parts, hidden_parts: 0 })
    }

    fn shown_places<'a>(
        &'a self,
        nodes: &'a impl Nodes,
    ) -> impl Iterator<Item = Option<Matrix4<f32>>> + 'a {
        self.parts.iter().map(|part| {
            let node = nodes
                .get(part.node)
                .filter(|it| it.global_visibility() && it.is_globally_enabled())?;
            Some(node.global_transform() * part.from_unit)
        })
    }

    /// From its variant's space, as its largest visible part stands; `None` if none is visible.
    pub fn unit_to_world(&self, nodes: &impl Nodes) -> Option<Matrix4<f32>> {
        self.shown_places(nodes).flatten().next()
    }

    /// Decides which parts the engine draws. It draws all unless `can_carry`.
    pub fn share_parts(&mut self, nodes: &mut impl Nodes, can_carry: bool) {
        let is_undistorted = |it: &Matrix4<f32>| {
            let scales = [0, 1, 2].map(|column| it.column(column).norm());
            scales.iter().all(|it| (it / scales[1] - 1.0).abs() < 0.01) && it.determinant() > 0.0
        };
        let whole = self.unit_to_world(nodes).filter(|it| can_carry && is_undistorted(it));
        let is_hidden = |place: Option<_>| {
            !place.zip(whole).is_some_and(|(own, whole)| is_same_place(&whole, &own))
        };
        let hidden = self.parts.iter().zip(self.shown_places(nodes)).filter(|it| is_hidden(it.1));
        self.hidden_parts = hidden.fold(0, |all, it| all | it.0.bit);
        for part in &self.parts {
            let mask =
                if self.hidden_parts & part.bit != 0 { part.own_mask } else { BitMask::none() };
            nodes.get_mut(part.node).into_iter().for_each(|it| set_mask(it, mask));
        }
    }
}
