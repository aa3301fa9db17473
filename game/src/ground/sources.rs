//! Reads terrains and meshes out of the scene, and keeps one shared copy of each.

use super::{
    color::ColorCache, geometry::Geometry, heightfield::Heightfield, mask::MaskCache,
    mesh::TriangleMesh, obstacles::LazyOutline, part::GroundPart,
};
use crate::{
    math::{Aabb, Area},
    settings::SiteSettings,
};
use fyrox::{
    asset::untyped::UntypedResource,
    core::{algebra::Matrix4, pool::Handle},
    fxhash::{hash64, FxHashMap, FxHashSet, FxHasher64},
    graph::SceneGraph,
    resource::texture::TextureResource,
    scene::{
        graph::{Graph, NodePool},
        mesh::{
            surface::{SurfaceData, SurfaceResource},
            Mesh,
        },
        node::Node,
        terrain::{Chunk, Terrain},
    },
};
use std::{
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
    pub masks: MaskCache,
    /// Of each list that was looked at in this update, by a hash of the list.
    signatures: FxHashMap<u64, u64>,
    /// Those that were made in this update, for the other fields that need the same.
    pub(super) outlines: FxHashMap<u64, Arc<LazyOutline>>,
}

/// Some nodes with their descendants, without the subtrees of `excluded`. For ground, descendants
/// that are hidden or are coarser levels of detail are left out too.
#[derive(Clone, Copy, Hash)]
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
    fn visit<'a>(
        &self,
        nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>,
        mut visit: impl FnMut(&'a Node),
    ) {
        let (mut excluded, mut pending) = (None::<FxHashSet<_>>, Vec::new());
        let mut coarse = FxHashSet::default();
        for root in self.roots {
            pending.push(*root);
            while let Some(handle) = pending.pop() {
                let Some(node) = nodes(handle).filter(|node| node.is_globally_enabled()) else {
                    continue;
                };
                visit(node);
                coarse.extend(coarser_levels(node).filter(|_| self.is_ground));
                for child in node.children() {
                    let excluded =
                        excluded.get_or_insert_with(|| self.excluded.iter().copied().collect());
                    let is_shown =
                        !self.is_ground || nodes(*child).is_some_and(|it| it.visibility());
                    pending.extend(
                        (is_shown && !excluded.contains(child) && !coarse.contains(child))
                            .then_some(*child),
                    );
                }
            }
            coarse.clear();
        }
    }
}

impl GeometryCache {
    /// Ends an update, and forgets the geometry that no field holds.
    pub fn sweep(&mut self) {
        let is_held =
            |cached: &Cached| cached.geometry.as_ref().is_some_and(|it| Arc::strong_count(it) > 1);
        self.by_resource.retain(|_, cached| std::mem::take(&mut cached.is_used) || is_held(cached));
        self.signatures.clear();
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
            + self.colors.bytes()
            + self.masks.bytes()
    }

    /// A number that changes whenever a list's parts may have. It costs far less than reading them.
    pub(super) fn signature(&mut self, list: NodeList, nodes: &NodePool) -> u64 {
        if list.roots.is_empty() {
            return 0;
        }
        *self.signatures.entry(hash64(&list)).or_insert_with(|| {
            let mut state = FxHasher64::default();
            list.visit(&|handle| nodes.try_borrow(handle).ok(), |node| {
                let mut colors = |material, is_mesh, state: &mut FxHasher64| {
                    list.is_ground.then(|| self.colors.colors_of(material, is_mesh)).hash(state);
                };
                node.handle().hash(&mut state);
                state.write(bytemuck::cast_slice(node.global_transform().as_slice()));
                if let Some(mesh) = node.cast::<Mesh>() {
                    for surface in mesh.surfaces() {
                        let data = surface.data_ref();
                        (data.key(), data.state().data_ref().map(version_of_surface))
                            .hash(&mut state);
                        colors(surface.material(), true, &mut state);
                    }
                } else if let Some(terrain) = node.cast::<Terrain>() {
                    terrain
                        .layers()
                        .iter()
                        .for_each(|layer| colors(&layer.material, false, &mut state));
                    for chunk in terrain.chunks_ref() {
                        (version_of_chunk(chunk), chunk.position().map(f32::to_bits))
                            .hash(&mut state);
                    }
                }
            });
            state.finish()
        })
    }

    /// The parts of a list, in order of their ids. Meshes that lie wholly outside `within` are not read.
    pub(super) fn parts_of<'a>(
        &mut self,
        list: NodeList,
        nodes: &impl Fn(Handle<Node>) -> Option<&'a Node>,
        world_to_field: &Matrix4<f32>,
        within: Option<Area>,
    ) -> Vec<GroundPart> {
        let (mut parts, no_colors) = (Vec::new(), Arc::<[_]>::from([]));
        list.visit(nodes, |node| {
            let to_field = world_to_field * node.global_transform();
            if let Some(terrain) = node.cast::<Terrain>().filter(|_| list.is_ground) {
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
                let is_outside = |within: Area| {
                    let bounds = node.local_bounding_box();
                    let area = Area::under(&bounds.transform(&to_field));
                    bounds.min <= bounds.max
                        && (area.max - area.min).sum().is_finite()
                        && !area.overlaps(&within)
                };
                let surfaces = if within.is_some_and(is_outside) { &[] } else { mesh.surfaces() };
                for (index, surface) in surfaces.iter().enumerate() {
                    let colors = match list.is_ground {
                        true => [self.colors.colors_of(surface.material(), true)].into(),
                        false => no_colors.clone(),
                    };
                    let part = |it| GroundPart::new((node.handle(), index), it, colors, to_field);
                    parts.extend(self.surface(surface.data_ref()).and_then(part));
                }
            }
        });
        // A node that is listed twice, or with an ancestor, counts once.
        parts.sort_by_key(|part| part.id);
        parts.dedup_by_key(|part| part.id);
        parts
    }

    fn chunk(&mut self, chunk: &Chunk) -> Option<Arc<Geometry>> {
        self.get(chunk.heightmap().key(), version_of_chunk(chunk), || {
            let resources =
                textures_of(chunk).map(|texture| texture.clone().into_untyped()).collect();
            (resources, Heightfield::new(chunk).map(Geometry::Terrain))
        })
    }

    fn surface(&mut self, surface: &SurfaceResource) -> Option<Arc<Geometry>> {
        let state = surface.state();
        let data = state.data_ref()?;
        self.get(surface.key(), version_of_surface(data), || {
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

fn textures_of(chunk: &Chunk) -> impl Iterator<Item = &TextureResource> {
    [chunk.heightmap()].into_iter().chain(chunk.hole_mask()).chain(&chunk.layer_masks)
}

fn version_of_chunk(chunk: &Chunk) -> u64 {
    let mut version = FxHasher64::default();
    chunk.physical_size().map(f32::to_bits).hash(&mut version);
    for texture in textures_of(chunk) {
        let edits = texture.state().data_ref().map(|texture| texture.modifications_count());
        (texture.key(), edits).hash(&mut version);
    }
    version.finish()
}

fn version_of_surface(data: &SurfaceData) -> u64 {
    let (vertices, triangles) = (&data.vertex_buffer, &data.geometry_buffer);
    let edits = [vertices.modifications_count(), triangles.modifications_count()];
    hash64(&(edits, vertices.raw_data().as_ptr(), triangles.len()))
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
    let (list, nodes) =
        (NodeList { roots, excluded: &[], is_ground: true }, |it| graph.try_get_node(it).ok());
    let parts = GeometryCache::default().parts_of(list, &nodes, world_to_field, None);
    parts.into_iter().map(|part| part.bounds).reduce(|mut all, bounds| {
        all.add_box(bounds);
        all
    })
}
