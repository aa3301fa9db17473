//! Reads terrains and meshes out of the scene, and keeps one shared copy of each.

use super::{
    color::ColorCache,
    geometry::Geometry,
    heightfield::Heightfield,
    lists::{ListCursor, ListQuery, Lists},
    mask::MaskCache,
    mesh::TriangleMesh,
    obstacles::LazyOutline,
    part::GroundPart,
    part_set::PartUpdate,
};
use crate::engine::{
    is_held, textures_of, version_of_chunk, version_of_surface, Aabb, NodeList, RectExt,
};
use fyrox::{
    asset::untyped::UntypedResource,
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{surface::SurfaceResource, Mesh},
        node::Node,
        terrain::{Chunk, Terrain},
    },
};
use fyrox_grass_core::rect::Rect;
use std::sync::Arc;

/// A cache larger than this is swept only every `SWEEP_UPDATES` updates.
const FEW_GEOMETRIES: usize = 1024;
const SWEEP_UPDATES: u32 = 64;

struct Cached {
    /// Holding the originals keeps their addresses, which `version` hashes, from being reused.
    _resources: Vec<UntypedResource>,
    version: u64,
    geometry: Option<Arc<Geometry>>,
    is_used: bool,
}

#[derive(Default)]
pub(crate) struct GeometryCache {
    by_resource: FxHashMap<u64, Cached>,
    colors: ColorCache,
    pub masks: MaskCache,
    /// Whether the scene is played, and not edited.
    pub is_game: bool,
    lists: Lists,
    updates: u32,
    /// This update's new outlines, shared between fields.
    pub(super) outlines: FxHashMap<u64, Arc<LazyOutline>>,
}

impl GeometryCache {
    /// Ends an update, and forgets the geometry that no field holds.
    pub fn sweep(&mut self) {
        self.updates = (self.updates + 1) % SWEEP_UPDATES;
        if self.updates == 0 || self.by_resource.len() <= FEW_GEOMETRIES {
            self.by_resource
                .retain(|_, it| std::mem::take(&mut it.is_used) || is_held(it.geometry.as_ref()));
        }
        self.lists.sweep();
        self.outlines = FxHashMap::default();
        self.colors.sweep();
        self.masks.sweep();
    }

    pub fn bytes(&self) -> usize {
        self.by_resource
            .values()
            .filter_map(|cached| cached.geometry.as_deref())
            .map(Geometry::bytes)
            .sum::<usize>()
            + self.lists.bytes()
            + self.colors.bytes()
            + self.masks.bytes()
    }

    pub(super) fn order_of(&mut self, query: ListQuery, cursor: &ListCursor) -> u64 {
        self.lists.order_of(query, cursor, &mut self.colors)
    }

    /// Reads the nodes of a list that have changed since a cursor, if any have. `setting` is a hash
    /// of the other arguments, and of whatever else calls for reading them all.
    pub(super) fn read(
        &mut self,
        query: ListQuery,
        cursor: &mut ListCursor,
        setting: u64,
        world_to_field: &Matrix4<f32>,
        within: Option<Rect>,
    ) -> Option<PartUpdate> {
        let changes = self.lists.changes(query, cursor, setting, &mut self.colors)?;
        let parts = self.parts_of(changes.present, query.list.is_ground, world_to_field, within);
        Some(PartUpdate { nodes: changes.changed, parts })
    }

    /// The parts of some nodes, in order of their ids. Meshes that lie wholly outside `within` are not read.
    pub(super) fn parts_of(
        &mut self,
        nodes: Vec<&Node>,
        is_ground: bool,
        world_to_field: &Matrix4<f32>,
        within: Option<Rect>,
    ) -> Vec<GroundPart> {
        let (mut parts, no_colors) = (Vec::new(), Arc::<[_]>::from([]));
        for node in nodes {
            let to_field = world_to_field * node.global_transform();
            if let Some(terrain) = node.cast::<Terrain>().filter(|_| is_ground) {
                let layers = terrain.layers().iter();
                let colors: Arc<[_]> =
                    layers.map(|it| self.colors.colors_of(&it.material, false)).collect();
                for (index, chunk) in terrain.chunks_ref().iter().enumerate() {
                    let to_field = to_field * Matrix4::new_translation(&chunk.position());
                    let part =
                        |it| GroundPart::new((node.handle(), index), it, colors.clone(), to_field);
                    parts.extend(self.chunk(chunk).and_then(part));
                }
            } else if let Some(mesh) = node.cast::<Mesh>() {
                // A static batch has no bounds until it is first drawn.
                let is_outside = |within: Rect| {
                    let bounds = node.local_bounding_box();
                    let rect = Rect::under(&bounds.transform(&to_field));
                    bounds.min <= bounds.max
                        && (rect.max - rect.min).sum().is_finite()
                        && !rect.overlaps(&within)
                };
                let surfaces = if within.is_some_and(is_outside) { &[] } else { mesh.surfaces() };
                for (index, surface) in surfaces.iter().enumerate() {
                    let colors = match is_ground {
                        true => [self.colors.colors_of(surface.material(), true)].into(),
                        false => no_colors.clone(),
                    };
                    let part = |it| GroundPart::new((node.handle(), index), it, colors, to_field);
                    parts.extend(self.surface(surface.data_ref()).and_then(part));
                }
            }
        }
        // A node that is listed twice, or with an ancestor, counts once.
        parts.sort_by_key(|part| part.id);
        parts.dedup_by_key(|part| part.id);
        parts
    }

    fn chunk(&mut self, chunk: &Chunk) -> Option<Arc<Geometry>> {
        self.get(chunk.heightmap().key(), version_of_chunk(chunk), |earlier| {
            let earlier = match earlier {
                Some(Geometry::Terrain(earlier)) => Some(earlier),
                _ => None,
            };
            let resources =
                textures_of(chunk).map(|texture| texture.clone().into_untyped()).collect();
            (resources, Heightfield::new(chunk, earlier).map(Geometry::Terrain))
        })
    }

    fn surface(&mut self, surface: &SurfaceResource) -> Option<Arc<Geometry>> {
        let state = surface.state();
        let data = state.data_ref()?;
        self.get(surface.key(), version_of_surface(data), |_| {
            (vec![surface.clone().into_untyped()], TriangleMesh::new(data).map(Geometry::Mesh))
        })
    }

    fn get(
        &mut self,
        key: u64,
        version: u64,
        read: impl FnOnce(Option<&Geometry>) -> (Vec<UntypedResource>, Option<Geometry>),
    ) -> Option<Arc<Geometry>> {
        if let Some(cached) =
            self.by_resource.get_mut(&key).filter(|cached| cached.version == version)
        {
            cached.is_used = true;
            return cached.geometry.clone();
        }
        let earlier = self.by_resource.get(&key).and_then(|it| it.geometry.as_deref());
        let (_resources, geometry) = read(earlier);
        let geometry = geometry.map(Arc::new);
        self.by_resource
            .insert(key, Cached { _resources, version, geometry: geometry.clone(), is_used: true });
        geometry
    }
}

/// The bounds, in field space, of the terrains and meshes under `roots`.
pub(crate) fn bounds_of(
    graph: &Graph,
    roots: &[Handle<Node>],
    world_to_field: &Matrix4<f32>,
) -> Option<Aabb> {
    let (list, nodes) =
        (NodeList { roots, excluded: &[], is_ground: true }, |it| graph.try_get_node(it).ok());
    let parts = GeometryCache::default().parts_of(list.nodes(&nodes), true, world_to_field, None);
    parts.into_iter().map(|part| part.bounds).reduce(|mut all, bounds| {
        all.add_box(bounds);
        all
    })
}
