//! Reads terrains and meshes out of the scene, and keeps one shared copy of each.

use super::{
    color::ColorCache, geometry::Geometry, heightfield::Heightfield, mesh::TriangleMesh,
    part::GroundPart,
};
use crate::math::Aabb;
use fyrox::{
    asset::untyped::UntypedResource,
    core::{algebra::Matrix4, pool::Handle},
    fxhash::{FxHashMap, FxHasher64},
    graph::SceneGraph,
    scene::{
        graph::Graph,
        mesh::{surface::SurfaceResource, Mesh},
        node::Node,
        terrain::{Chunk, Terrain},
    },
};
use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
    sync::Arc,
};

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
}

impl GeometryCache {
    /// Forgets the geometry that nothing has asked for since the last call.
    pub fn sweep(&mut self) {
        self.by_resource.retain(|_, cached| std::mem::take(&mut cached.is_used));
        self.colors.sweep();
    }

    pub fn bytes(&self) -> usize {
        self.by_resource
            .values()
            .filter_map(|cached| cached.geometry.as_deref())
            .map(Geometry::bytes)
            .sum::<usize>()
            + self.colors.bytes()
    }

    /// The parts of `root` and its descendants, without the subtrees of `excluded`. For ground,
    /// descendants that are hidden or are coarser levels of detail are left out too.
    pub(super) fn parts_under<'a>(
        &mut self,
        root: Handle<Node>,
        nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>,
        (excluded, is_ground): (&[Handle<Node>], bool),
        world_to_field: &Matrix4<f32>,
        parts: &mut Vec<GroundPart>,
    ) {
        let Some(node) = nodes(root).filter(|node| node.is_globally_enabled()) else { return };
        let to_field = world_to_field * node.global_transform();
        if let Some(terrain) = node.cast::<Terrain>() {
            let colors: Arc<[_]> = terrain
                .layers()
                .iter()
                .map(|layer| self.colors.colors_of(&layer.material, false))
                .collect();
            for (index, chunk) in terrain.chunks_ref().iter().enumerate() {
                let to_field = to_field * Matrix4::new_translation(&chunk.position());
                parts.extend(self.chunk(chunk).and_then(|geometry| {
                    GroundPart::new((root, index), geometry, colors.clone(), to_field)
                }));
            }
        } else if let Some(mesh) = node.cast::<Mesh>() {
            for (index, surface) in mesh.surfaces().iter().enumerate() {
                let geometry = self.surface(surface.data_ref());
                let colors = [self.colors.colors_of(surface.material(), true)].into();
                parts.extend(
                    geometry.and_then(|it| GroundPart::new((root, index), it, colors, to_field)),
                );
            }
        }
        let mut excluded = Cow::from(excluded);
        coarser_levels(node).filter(|_| is_ground).for_each(|it| excluded.to_mut().push(it));
        let is_shown =
            |child: Handle<Node>| !is_ground || nodes(child).is_some_and(|it| it.visibility());
        for child in node.children().iter().filter(|it| !excluded.contains(it) && is_shown(**it)) {
            self.parts_under(*child, nodes, (&excluded, is_ground), world_to_field, parts);
        }
    }

    fn chunk(&mut self, chunk: &Chunk) -> Option<Arc<Geometry>> {
        let textures =
            || [chunk.heightmap()].into_iter().chain(chunk.hole_mask()).chain(&chunk.layer_masks);
        let mut version = FxHasher64::default();
        chunk.physical_size().map(f32::to_bits).hash(&mut version);
        for texture in textures() {
            let edits = texture.state().data_ref().map(|texture| texture.modifications_count());
            (texture.key(), edits).hash(&mut version);
        }
        self.get(chunk.heightmap().key(), version.finish(), || {
            let resources = textures().map(|texture| texture.clone().into_untyped()).collect();
            (resources, Heightfield::new(chunk).map(Geometry::Terrain))
        })
    }

    fn surface(&mut self, surface: &SurfaceResource) -> Option<Arc<Geometry>> {
        let state = surface.state();
        let data = state.data_ref()?;
        let (vertices, triangles) = (&data.vertex_buffer, &data.geometry_buffer);
        let mut version = FxHasher64::default();
        (vertices.modifications_count(), vertices.raw_data().as_ptr()).hash(&mut version);
        (triangles.modifications_count(), triangles.len()).hash(&mut version);
        self.get(surface.key(), version.finish(), || {
            (vec![surface.clone().into_untyped()], TriangleMesh::new(data).map(Geometry::Mesh))
        })
    }

    fn get(
        &mut self,
        key: u64,
        version: u64,
        read: impl FnOnce() -> (Vec<UntypedResource>, Option<Geometry>),
    ) -> Option<Arc<Geometry>> {
        if let Some(cached) =
            self.by_resource.get_mut(&key).filter(|cached| cached.version == version)
        {
            cached.is_used = true;
            return cached.geometry.clone();
        }
        let (_resources, geometry) = read();
        let geometry = geometry.map(Arc::new);
        self.by_resource
            .insert(key, Cached { _resources, version, geometry: geometry.clone(), is_used: true });
        geometry
    }
}

/// The nodes that a node's levels of detail show only from further off than their nearest.
fn coarser_levels(node: &Node) -> impl Iterator<Item = Handle<Node>> + '_ {
    let levels = node.lod_group().map_or(&[][..], |group| &group.levels);
    let finest = levels.iter().min_by(|a, b| a.begin().total_cmp(&b.begin()));
    let is_coarse = move |it: &Handle<Node>| {
        !levels.iter().any(|level| {
            level.objects.contains(it) && finest.is_some_and(|it| it.begin() == level.begin())
        })
    };
    levels.iter().flat_map(|level| &level.objects).copied().filter(is_coarse)
}

/// The bounds, in field space, of the terrains and meshes under `roots`.
pub(crate) fn bounds_of(
    graph: &Graph,
    roots: &[Handle<Node>],
    world_to_field: &Matrix4<f32>,
) -> Option<Aabb> {
    let (mut cache, mut parts) = (GeometryCache::default(), Vec::new());
    for root in roots {
        cache.parts_under(
            *root,
            &|handle| graph.try_get_node(handle).ok(),
            (&[], true),
            world_to_field,
            &mut parts,
        );
    }
    parts.into_iter().map(|part| part.bounds).reduce(|mut all, bounds| {
        all.add_box(bounds);
        all
    })
}
