//! Fits a field's square to the surfaces that it grows on.

use super::field::GrassField;
use crate::{
    engine::{Aabb, RectExt},
    error::GrassError,
    ground::bounds_of,
    settings::{FieldId, GrassPlacement, GrassProjection, SiteSettings, Species, UpAxis},
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, mesh::Mesh, node::Node, terrain::Terrain},
};
use fyrox_grass_core::rect::Rect;

/// The placement that `place` gives for the transform of a field's node, and the bounds of some surfaces
/// in its space.
fn bounds_in(
    graph: &Graph,
    node: Handle<Node>,
    surfaces: &[Handle<Node>],
    place: impl FnOnce(&Matrix4<f32>) -> GrassPlacement,
) -> Result<(GrassPlacement, Aabb), GrassError> {
    let node =
        graph.try_get_node(node).map_err(|_| GrassError::new("The field's node is gone."))?;
    let transform = node.global_transform();
    let placement = place(&transform);
    let bounds =
        bounds_of(graph, surfaces, &placement.frame(&transform).inverse().to_homogeneous());
    let bounds = bounds
        .ok_or_else(|| GrassError::new("There is no enabled terrain or mesh there to grow on."))?;
    Ok((placement, bounds))
}

impl GrassField {
    /// Grows this field, which is on `node`, on `surfaces`, and makes its square cover them at the same
    /// density. Global transforms must be up to date.
    ///
    /// No plant or paint moves: a field that has any there keeps its centre, and only grows. Any other is
    /// centred on the surfaces.
    ///
    /// Fails where the surfaces hold no terrain or mesh, or the field cannot grow that far.
    pub fn fit_to(
        &mut self,
        graph: &Graph,
        node: Handle<Node>,
        surfaces: &[Handle<Node>],
    ) -> Result<(), GrassError> {
        let (_, bounds) = bounds_in(graph, node, surfaces, |_| self.placement.clone())?;
        let (plan, span) = (Rect::under(&bounds), self.usable_span());
        let has_work =
            !(self.paint.is_empty() && self.species_paint.is_empty() && self.plants.is_empty());
        let has_plants =
            self.is_settled && (self.placement.is_surface() || plan.overlaps(&Rect::centred(span)));
        if !has_work && !has_plants {
            return self.centre_on(graph, node, surfaces);
        }
        let reach = plan.min.amax().max(plan.max.amax());
        // A millimetre is only rounding. On a Surface, the square gives nothing but the density.
        if reach > span + 1e-3 && !self.placement.is_surface() {
            self.widen_to(reach)?;
        }
        self.take_surfaces(surfaces);
        Ok(())
    }

    fn take_surfaces(&mut self, surfaces: &[Handle<Node>]) {
        if *self.surfaces != surfaces {
            *self.surfaces = surfaces.to_vec();
        }
        self.is_settled = true;
    }

    /// As [`fit_to`](Self::fit_to), but always centres and sizes the square anew. Its plants and paint move
    /// with the centre.
    pub fn centre_on(
        &mut self,
        graph: &Graph,
        node: Handle<Node>,
        surfaces: &[Handle<Node>],
    ) -> Result<(), GrassError> {
        let (mut placement, bounds) = bounds_in(graph, node, surfaces, |transform| {
            let mut placement = self.placement.clone();
            *placement.up_axis = UpAxis::skyward(transform);
            placement.offset.fill(0.0);
            placement
        })?;
        *placement.offset = bounds.center();

        let density = self.density();
        *self.span =
            bounds.half_extents().xz().max().clamp(SiteSettings::MIN_SPAN, SiteSettings::MAX_SPAN);
        self.set_density(density);
        self.placement = placement;
        self.take_surfaces(surfaces);
        Ok(())
    }

    /// Makes it cover every side of its surfaces. Those of its own species whose Slope is the default
    /// get one that takes in walls and roofs; a biome file's are left as they are.
    pub fn cover_all_sides(&mut self) {
        *self.placement.projection = GrassProjection::Surface;
        if self.biome.is_none() {
            let mut species = self.all_species();
            species.iter_mut().for_each(Species::open_slope);
            self.set_all_species(species);
        } else if !self.species.is_empty() {
            self.species.iter_mut().for_each(Species::open_slope);
        }
        if !self.biome_layers.is_empty() {
            self.biome_layers
                .iter_mut()
                .flat_map(|it| it.species.iter_mut())
                .for_each(Species::open_slope);
        }
    }

    /// Fits each field that has never run, and has no surfaces, to its own node if that is a
    /// terrain, a mesh or a prefab instance. A game's fields do this as they start; it is for
    /// tools, in which scripts do not run. Returns whether there were any new fields.
    pub fn fit_new_fields(graph: &mut Graph) -> bool {
        let is_new = |id: &FieldId| id.get(graph).is_some_and(|field| !field.is_settled);
        let new: Vec<_> = FieldId::all(graph).filter(is_new).collect();
        for id in &new {
            let mut field = id.get_mut(graph).map(std::mem::take).unwrap_or_default();
            field.settle_on(graph, id.node);
            if let Some(slot) = id.get_mut(graph) {
                *slot = field;
            }
        }
        !new.is_empty()
    }

    pub(crate) fn settle_on(&mut self, graph: &mut Graph, handle: Handle<Node>) {
        graph.update_hierarchical_data_for_descendants(handle);
        let is_ground = graph.try_get_node(handle).is_ok_and(|node| {
            node.cast::<Terrain>().is_some()
                || node.cast::<Mesh>().is_some()
                || node.is_resource_instance_root()
        });
        if !self.is_settled && is_ground && self.surfaces.is_empty() {
            // Without geometry the field stays flat.
            self.centre_on(graph, handle, &[handle]).ok();
        }
        self.is_settled = true;
    }
}
