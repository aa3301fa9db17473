//! Reads the meshes of a model's nodes, with the level of detail that each belongs to.

use super::{
    look::{notes_of, Maps},
    mesh::{Mesh, Vertex},
    profile::Extent,
    released::released_extents,
};
use crate::{
    engine::{failure_of, vertex_colors},
    import::{ColorSpace, FileNotes, Generated},
    settings::MaterialMaps,
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    graph::SceneGraph,
    material::MaterialResource,
    resource::model::ModelResource,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            surface::SurfaceResource,
        },
        node::Node,
    },
};
use fyrox_grass_core::math::Vec3;

/// One surface of a model, with all that it takes to notice a change in it.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    /// `None` for a generated model's.
    data: Option<SurfaceResource>,
    /// From its node's space to the file's.
    pub transform: Matrix4<f32>,
    pub maps: Maps,
    pub node: Handle<Node>,
    /// Its place among its node's surfaces.
    pub slot: usize,
    pub is_collision: bool,
    /// The topmost node over it that has a sibling with meshes.
    pub branch: Handle<Node>,
    /// The LOD; `None` for what shows at all of them.
    pub level: Option<usize>,
    /// A hash of its node's name without the level.
    pub name: u64,
    pub vertices: usize,
    pub bytes: usize,
}

/// All that is read from a model.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ModelFile {
    pub sources: Vec<Source>,
    pub notes: FileNotes,
    /// The text of a [`Generated`].
    pub generated: Option<String>,
    /// For each variant, if it must keep those of an earlier release.
    pub extents: &'static [Extent],
    /// The names of the nodes over its meshes, and of its materials.
    pub node_names: Vec<String>,
    pub material_names: Vec<String>,
    /// A phrase for each picture that it lacks.
    pub problems: Vec<String>,
}

impl ModelFile {
    /// `None` while it loads. The error is a phrase that follows "its model".
    pub fn of(model: &ModelResource, given: &[MaterialMaps]) -> Result<Option<Self>, String> {
        match failure_of(model) {
            Some(cause) => Err(format!("could not be loaded ({cause})")),
            None => {
                let file = model
                    .state()
                    .data_ref()
                    .and_then(|it| read_graph(&it.get_scene().graph, given));
                Ok(file.map(|it| Self { extents: released_extents(model), ..it }))
            }
        }
    }
}

/// `Oak_LOD2` gives `Oak` and 2. Blender's `.001` may follow.
fn split_level(name: &str) -> Option<(String, usize)> {
    let lower = name.to_ascii_lowercase();
    let (stem, rest) = lower.rsplit_once("lod")?;
    let number = rest.trim_start_matches(['_', ' ']).split(['.', '_', ' ']).next()?;
    let is_word = !stem.ends_with(char::is_alphabetic)
        || name[..stem.len()].ends_with(char::is_lowercase) && name[stem.len()..].starts_with('L');
    Some((stem.into(), number.parse().ok().filter(|_| is_word)?))
}

/// Engines that import these names make colliders of them, and never draw them.
fn is_collision(name: &str) -> bool {
    ["UCX_", "UBX_", "USP_", "UCP_"].iter().any(|it| name.starts_with(it))
        || name.ends_with("colonly")
}

struct Walk<'a> {
    graph: &'a Graph,
    /// The levels that groups give their nodes, from the nearest.
    grouped: FxHashMap<Handle<Node>, Vec<usize>>,
    /// Each source, with its node path from the root.
    found: Vec<(Source, Vec<Handle<Node>>)>,
    path: Vec<Handle<Node>>,
    given: &'a [MaterialMaps],
    materials: FxHashMap<MaterialResource, Maps>,
    file: ModelFile,
}

impl Walk<'_> {
    /// A material with no name, or an earlier one's, is known by its number.
    fn maps_of(&mut self, material: &MaterialResource) -> Option<Maps> {
        if let Some(known) = self.materials.get(material) {
            return Some(known.clone());
        }
        let (notes, names) = (notes_of(material), &mut self.file.material_names);
        let name = match notes.as_ref().map_or("", |it| it.name.trim()) {
            "" => format!("Material {}", names.len() + 1),
            name if names.iter().any(|it| it == name) => format!("{name} {}", names.len() + 1),
            name => name.into(),
        };
        let given = self.given.iter().rfind(|it| it.name.trim() == name);
        let maps = Maps::of(material, notes.as_ref(), given, &mut self.file.problems)?;
        names.push(name);
        Some(self.materials.entry(material.clone()).or_insert(maps).clone())
    }
    fn visit(
        &mut self,
        handle: Handle<Node>,
        parent: &Matrix4<f32>,
        levels: &[usize],
    ) -> Option<()> {
        let Ok(node) = self.graph.try_get_node(handle) else { return Some(()) };
        let named = split_level(node.name());
        let own = self.grouped.get(&handle).cloned().or_else(|| Some(vec![named.as_ref()?.1]));
        let is_collision = is_collision(node.name());
        if !node.visibility() && own.is_none() && !is_collision {
            return Some(());
        }
        let (transform, levels) =
            (parent * node.local_transform().matrix(), own.as_deref().unwrap_or(levels));
        let name = fyrox::fxhash::hash64(
            &named.map_or_else(|| node.name().to_ascii_lowercase(), |it| it.0),
        );
        self.path.push(handle);
        let (surfaces, found) =
            (node.cast::<fyrox::scene::mesh::Mesh>().map(|it| it.surfaces()), self.found.len());
        for (slot, surface) in surfaces.into_iter().flatten().enumerate() {
            let (data, maps) = (surface.data(), self.maps_of(surface.material())?);
            if data.is_loading() {
                return None;
            }
            let (vertices, bytes) = data.state().data_ref().map_or((0, 0), |it| {
                let bytes = it.vertex_buffer.raw_data().len() + 12 * it.geometry_buffer.len();
                (it.vertex_buffer.vertex_count() as usize, bytes)
            });
            for level in levels.iter().copied().map(Some).chain(levels.is_empty().then_some(None)) {
                let (data, maps) = (Some(data.clone()), maps.clone());
                let source = Source {
                    data,
                    transform,
                    maps,
                    node: handle,
                    slot,
                    is_collision,
                    branch: handle,
                    level,
                    name,
                    vertices,
                    bytes,
                };
                self.found.push((source, self.path.clone()));
            }
        }
        let children = if is_collision { &[] } else { node.children() };
        children.iter().try_for_each(|child| self.visit(*child, &transform, levels))?;
        if self.found.len() > found && self.path.len() > 1 {
            self.file.node_names.push(node.name_owned());
        }
        self.path.pop().map(drop)
    }
}

/// `None` while any part is loading. Levels count from 0, with no gaps.
fn read_graph(graph: &Graph, given: &[MaterialMaps]) -> Option<ModelFile> {
    let mut grouped = FxHashMap::<_, Vec<_>>::default();
    for group in graph.linear_iter().filter_map(|node| node.lod_group()) {
        let mut levels: Vec<_> = group.levels.iter().collect();
        levels.sort_by(|a, b| a.begin().total_cmp(&b.begin()));
        for (number, level) in levels.into_iter().enumerate() {
            level.objects.iter().for_each(|node| grouped.entry(*node).or_default().push(number));
        }
    }
    let root = &graph[graph.root()];
    let generated = Generated::text_of(root).map(String::from);
    let file = ModelFile { notes: FileNotes::read(root), generated, ..Default::default() };
    let mut walk = Walk {
        graph,
        grouped,
        found: Vec::new(),
        path: Vec::new(),
        given,
        materials: Default::default(),
        file,
    };
    walk.visit(graph.root(), &Matrix4::identity(), &[])?;

    if walk.file.generated.is_some() {
        // It is the same model whether or not its nodes have been filled.
        for (source, _) in &mut walk.found {
            (source.data, source.vertices, source.bytes) = (None, 0, 0);
            source
                .maps
                .textures
                .iter_mut()
                .for_each(|it| _ = it.take_if(|it| it.kind().is_embedded()));
        }
    }
    let drawn = || walk.found.iter().filter(|it| !it.0.is_collision);
    let mut levels: Vec<_> = drawn().filter_map(|it| it.0.level).collect();
    levels.sort_unstable();
    levels.dedup();
    let finest = || drawn().filter(|it| it.0.level.is_none_or(|it| it == levels[0]));
    let first = finest().next().map_or(&[][..], |it| &it.1);
    let shared = |path: &[Handle<Node>]| path.iter().zip(first).take_while(|(a, b)| a == b).count();
    let depth = finest().map(|it| shared(&it.1)).min().unwrap_or(0);
    let finish = |(source, path): (Source, Vec<_>)| Source {
        branch: path.get(depth).copied().unwrap_or(source.node),
        level: source.level.and_then(|level| levels.binary_search(&level).ok()),
        ..source
    };
    Some(ModelFile { sources: walk.found.into_iter().map(finish).collect(), ..walk.file })
}

impl Source {
    /// The node's origin in file space.
    pub fn pivot(&self) -> Vec3 {
        self.transform.column(3).xyz()
    }

    /// Drops invalid triangles, and fills in missing normals.
    pub fn read(&self, source: u16, look: u16) -> Mesh {
        let state = self.data.as_ref().map(|it| it.state());
        let Some(data) = state.as_ref().and_then(|it| it.data_ref()) else {
            return Mesh::default();
        };
        let basis = self.transform.fixed_view::<3, 3>(0, 0).normalize();
        let for_normals = basis.try_inverse().unwrap_or(basis).transpose();
        let mut mesh = Mesh::default();
        let (own, space) = (self.maps.color.as_frgb() * 255.0, self.maps.vertex_colors);
        let colors = if space.is_some() { vertex_colors(data) } else { Vec::new() };
        let encoded = |it: f32| {
            if space == Some(ColorSpace::Linear) && it < 1.0 {
                it.powf(1.0 / 2.2)
            } else {
                it
            }
        };
        mesh.vertices.extend(data.vertex_buffer.iter().zip(0..).map(|(vertex, index)| {
            let color =
                colors.get(index as usize).map_or(own, |it| own.component_mul(&it.map(encoded)));
            let [position, normal] = [VertexAttributeUsage::Position, VertexAttributeUsage::Normal]
                .map(|usage| vertex.read_3_f32(usage).unwrap_or_default());
            let uv = vertex
                .read_2_f32(VertexAttributeUsage::TexCoord0)
                .ok()
                .filter(|it| it.sum().is_finite());
            let normal =
                (for_normals * normal).try_normalize(1e-12).filter(|it| it.sum().is_finite());
            Vertex {
                position: (self.transform * position.push(1.0)).xyz(),
                normal: normal.unwrap_or_default(),
                uv: uv.unwrap_or_default().component_mul(&self.maps.uv_scale),
                color: color.map(|it| (it + 0.5) as u8).into(),
                source,
                index,
                part: 0,
                look,
                is_leaf: false,
                swings: Default::default(),
            }
        }));
        let is_valid = |index: &u32| {
            mesh.vertices.get(*index as usize).is_some_and(|it| it.position.norm() < 1e9)
        };
        let mut mesh = mesh
            .part(data.geometry_buffer.iter().map(|it| it.0).filter(|it| it.iter().all(is_valid)));
        for at in 0..mesh.triangles.len() {
            let triangle = mesh.triangles[at];
            for index in triangle.map(|it| it as usize) {
                if mesh.vertices[index].normal == Vec3::zeros() {
                    mesh.vertices[index].normal =
                        mesh.face_normal(&triangle).try_normalize(0.0).unwrap_or(Vec3::y());
                }
            }
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_read_from_names_as_exporters_write_them() {
        let level = |name| split_level(name).map(|it| it.1);
        assert_eq!(
            ["Oak_LOD2", "oak.lod0", "LOD_1", "Oak_LOD3.001", "OakLOD1"].map(level),
            [2, 0, 1, 3, 1].map(Some)
        );
        assert_eq!(["Lodgepole", "Clod2", "Oak_LOD", "Oak2"].map(level), [None; 4]);
    }
}
