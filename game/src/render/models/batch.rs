//! Packs meshes for pseudo-instancing. The material path has no instancing, so a batch repeats its mesh, with
//! the instance index in each vertex.

use crate::model::{Mesh, PlantMaterial, Vertex, MAP_KINDS};
use bytemuck::{Pod, Zeroable};
use fyrox::{
    core::math::TriangleDefinition,
    resource::texture::TextureResource,
    scene::mesh::{
        buffer::{
            BytesStorage, TriangleBuffer, VertexAttributeDataType as Kind,
            VertexAttributeDescriptor, VertexAttributeUsage as Usage, VertexBuffer,
        },
        surface::{SurfaceData, SurfaceResource},
    },
};
use fyrox_grass_core::task::yield_now;

/// GLSL ES guarantees 16 samplers.
const MAPS_PER_DRAW: usize = 12;

/// Levels share a surface up to about this size, past which its upload would hold a frame up.
pub(super) const BYTES_PER_SURFACE: usize = 2 << 20;

/// The most quads in one draw of impostors.
pub(super) const QUADS_PER_DRAW: usize = 8192;

/// The textures that some of a model's looks are drawn with, in one draw.
#[derive(Clone, Default)]
pub(super) struct MapSet(pub [Vec<TextureResource>; MAP_KINDS]);

/// For each look: its set, and its slot there for each kind of map, or 0.
pub(super) type Slots = Vec<(usize, [u8; MAP_KINDS])>;

/// Packs a model's looks into few sets, by first fit.
pub(super) fn map_sets(looks: &[PlantMaterial]) -> (Vec<MapSet>, Slots) {
    let mut sets = vec![MapSet::default()];
    let place = |look: &PlantMaterial| {
        let textures = &look.maps.textures;
        let needed = |set: &MapSet| {
            let is_new =
                |kind: usize| textures[kind].as_ref().is_some_and(|it| !set.0[kind].contains(it));
            (0..MAP_KINDS).map(|kind| set.0[kind].len() + usize::from(is_new(kind))).sum::<usize>()
        };
        let set = sets.iter().position(|it| needed(it) <= MAPS_PER_DRAW).unwrap_or_else(|| {
            sets.push(MapSet::default());
            sets.len() - 1
        });
        let slot = |kind: usize| {
            let (Some(texture), list) = (&textures[kind], &mut sets[set].0[kind]) else { return 0 };
            if !list.contains(texture) {
                list.push(texture.clone());
            }
            list.iter().position(|it| it == texture).map_or(0, |at| at as u8 + 1)
        };
        (set, std::array::from_fn(slot))
    };
    let slots = looks.iter().map(place).collect();
    (sets, slots)
}

/// The vertex of `shaders/model/mesh_vertex.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Corner {
    position: [u16; 3],
    copy: u16,
    uv: [f32; 2],
    normal: [u8; 4],
    color: [u8; 4],
    maps: [u8; 4],
}

impl Corner {
    fn of(vertex: &Vertex, copy: u16, extent: f32, looks: &[PlantMaterial], slots: &Slots) -> Self {
        let (look, [color, normal, rough, opacity]) =
            (&looks[usize::from(vertex.look)], slots[usize::from(vertex.look)].1);
        let (maps, [red, green, blue]) = (&look.maps, vertex.color);
        let flags = u8::from(maps.is_gltf)
            | u8::from(maps.is_unlit) << 1
            | u8::from(look.has_opacity_in_alpha) << 2;
        let [x, y, z] = <[f32; 3]>::from(vertex.normal).map(|it| (it * 127.0 + 127.5) as u8);
        Self {
            position: <[f32; 3]>::from(vertex.position)
                .map(|it| (it / extent * 32767.0 + 32767.5) as u16),
            copy,
            uv: vertex.uv.into(),
            normal: [x, y, z, vertex.is_leaf.into()],
            color: [red, green, blue, (maps.roughness * 255.0) as u8],
            maps: [
                color | normal << 4,
                rough | opacity << 4,
                maps.cutoff,
                flags | vertex.part << 3,
            ],
        }
    }
}

pub(super) fn packed_bytes(mesh: &Mesh) -> usize {
    mesh.vertices.len() * size_of::<Corner>() + size_of_val(&*mesh.triangles)
}

/// The triangles of a mesh that one set of maps draws.
pub(super) struct Batch {
    pub set: usize,
    pub surface: SurfaceResource,
    /// Its first triangle in `surface`.
    pub first: usize,
    /// Triangles per instance.
    pub triangles: usize,
}

/// One LOD of one variant.
pub(super) struct Level {
    pub batches: Vec<Batch>,
    pub copies: usize,
    /// The half extent of its quantised positions.
    pub extent: f32,
    /// Triangles per instance.
    pub triangles: usize,
    pub bytes: usize,
}

fn surface(
    attributes: &[(Usage, Kind, u8)],
    count: usize,
    vertices: Vec<u32>,
    triangles: Vec<TriangleDefinition>,
) -> SurfaceData {
    let describe = |(&(usage, data_type, size), shader_location)| VertexAttributeDescriptor {
        usage,
        data_type,
        size,
        divisor: 0,
        shader_location,
        normalized: false,
    };
    let layout: Vec<_> = attributes.iter().zip(0..).map(describe).collect();
    let vertices = VertexBuffer::new_with_layout(&layout, count, BytesStorage::new(vertices))
        .expect("the words follow the layout");
    SurfaceData::new(vertices, TriangleBuffer::new(triangles))
}

/// Appends `copies` of a mesh's triangles. The mesh has `vertices`, starting at `first`.
fn repeat(
    triangles: &[[u32; 3]],
    [first, vertices]: [usize; 2],
    copies: usize,
    all: &mut Vec<TriangleDefinition>,
) {
    all.reserve_exact(copies * triangles.len());
    for start in (0..copies).map(|copy| (first + copy * vertices) as u32) {
        all.extend(triangles.iter().map(|it| TriangleDefinition(it.map(|at| at + start))));
    }
}

const WORDS_PER_CORNER: usize = size_of::<Corner>() / 4;

/// A surface that is being filled.
struct OpenSurface {
    resource: SurfaceResource,
    words: Vec<u32>,
    triangles: Vec<TriangleDefinition>,
}

impl OpenSurface {
    fn new() -> Self {
        let resource = SurfaceResource::new_embedded(SurfaceData::default());
        Self { resource, words: Vec::new(), triangles: Vec::new() }
    }

    fn close(self) {
        let attributes = [
            (Usage::Position, Kind::U16, 4),
            (Usage::TexCoord0, Kind::F32, 2),
            (Usage::Normal, Kind::U8, 4),
            (Usage::Color, Kind::U8, 4),
            (Usage::Custom0, Kind::U8, 4),
        ];
        let count = self.words.len() / WORDS_PER_CORNER;
        *self.resource.data_ref() = surface(&attributes, count, self.words, self.triangles);
    }
}

/// Packs the levels of a model into few surfaces. The engine binds a material anew for each surface.
pub(super) struct Packer<'a> {
    looks: &'a [PlantMaterial],
    slots: &'a Slots,
    /// For each set of maps.
    surfaces: Vec<OpenSurface>,
}

impl<'a> Packer<'a> {
    pub fn new(looks: &'a [PlantMaterial], slots: &'a Slots) -> Self {
        let sets = 0..=slots.iter().map(|it| it.0).max().unwrap_or(0);
        Self { looks, slots, surfaces: sets.map(|_| OpenSurface::new()).collect() }
    }

    /// The level can be drawn once the packer has finished.
    pub async fn add(&mut self, mesh: &Mesh, copies: usize) -> Level {
        let (looks, slots, bytes) = (self.looks, self.slots, copies * packed_bytes(mesh));
        let extent = mesh.vertices.iter().map(|it| it.position.amax()).fold(1.0, f32::max);
        let set_of =
            |triangle: &[u32; 3]| slots[usize::from(mesh.vertices[triangle[0] as usize].look)].0;
        let mut batches = Vec::new();
        for (set, open) in self.surfaces.iter_mut().enumerate() {
            if size_of_val(&*open.words) + size_of_val(&*open.triangles) + bytes > BYTES_PER_SURFACE
            {
                std::mem::replace(open, OpenSurface::new()).close();
            }
            let part = mesh.part(mesh.triangles.iter().copied().filter(|it| set_of(it) == set));
            let (first, triangles) = (open.triangles.len(), part.triangles.len());
            let vertices = [open.words.len() / WORDS_PER_CORNER, part.vertices.len()];
            open.words.reserve_exact(copies * part.vertices.len() * WORDS_PER_CORNER);
            for copy in 0..copies as u16 {
                for slice in part.vertices.chunks(16_384) {
                    let corners = slice.iter().map(|it| Corner::of(it, copy, extent, looks, slots));
                    open.words
                        .extend(corners.flat_map(bytemuck::cast::<_, [u32; WORDS_PER_CORNER]>));
                    yield_now().await;
                }
            }
            repeat(&part.triangles, vertices, copies, &mut open.triangles);
            let surface = open.resource.clone();
            if triangles > 0 {
                batches.push(Batch { set, surface, first, triangles });
            }
        }
        Level { batches, copies, extent, triangles: mesh.triangles.len(), bytes }
    }

    pub fn finish(self) {
        self.surfaces.into_iter().for_each(OpenSurface::close);
    }
}

/// The mesh of every draw of impostors, and its bytes.
pub(super) fn quads() -> (SurfaceResource, usize) {
    let corners = (0..4 * QUADS_PER_DRAW as u32).flat_map(|at| [at & 1 | (at & 2) << 15, at / 4]);
    let mut triangles = Vec::new();
    repeat(&[[0, 1, 2], [2, 1, 3]], [0, 4], QUADS_PER_DRAW, &mut triangles);
    let bytes = 32 * QUADS_PER_DRAW + size_of_val(&*triangles);
    let attributes = [(Usage::Position, Kind::U16, 4)];
    let data = surface(&attributes, 4 * QUADS_PER_DRAW, corners.collect(), triangles);
    (SurfaceResource::new_embedded(data), bytes)
}
