//! Fits a field's square to the surfaces that it grows on.

use crate::{surface, GrassError, GrassField, UpAxis};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, mesh::Mesh, node::Node, terrain::Terrain},
};

impl GrassField {
    /// Grows this field, which is on `node`, on `surfaces`. Centres and sizes its square to cover
    /// them, and keeps its density. Global transforms must be up to date.
    ///
    /// Fails where the surfaces hold no terrain or mesh.
    pub fn fit_to(
        &mut self,
        graph: &Graph,
        node: Handle<Node>,
        surfaces: &[Handle<Node>],
    ) -> Result<(), GrassError> {
        let node =
            graph.try_get_node(node).map_err(|_| GrassError::new("The field's node is gone."))?;
        let transform = node.global_transform();
        let mut placement = self.placement.clone();
        *placement.up_axis = UpAxis::skyward(&transform);
        placement.offset.fill(0.0);
        let world_to_field = placement.frame(&transform).inverse().to_homogeneous();
        let bounds = surface::bounds_of(graph, surfaces, &world_to_field).ok_or_else(|| {
            GrassError::new("There is no enabled terrain or mesh there to grow on.")
        })?;
        *placement.offset = bounds.center();

        let density = self.density();
        *self.span = bounds.half_extents().xz().max().clamp(Self::MIN_SPAN, Self::MAX_SPAN);
        self.set_density(density);
        self.placement = placement;
        *self.surfaces = surfaces.to_vec();
        self.is_settled = true;
        Ok(())
    }

    /// Whether [`settle_on`](Self::settle_on) has nothing left to do.
    #[doc(hidden)]
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// The first time only: a field without surfaces takes its own node as one, if that is a
    /// terrain, a mesh or a prefab instance.
    #[doc(hidden)]
    pub fn settle_on(&mut self, graph: &Graph, handle: Handle<Node>) {
        let is_ground = graph.try_get_node(handle).is_ok_and(|node| {
            node.cast::<Terrain>().is_some()
                || node.cast::<Mesh>().is_some()
                || node.is_resource_instance_root()
        });
        if !self.is_settled && is_ground && self.surfaces.is_empty() {
            // Without geometry the field stays flat.
            self.fit_to(graph, handle, &[handle]).ok();
        }
        self.is_settled = true;
    }
}
