//! Where a variant came from in its file, so that an instance of the file can stand in for one plant.

use super::{mesh::Mesh, source::Source};
use fyrox::{
    core::{algebra::Matrix4, math::TriangleDefinition, pool::Handle},
    fxhash::FxHashMap,
    scene::{
        mesh::{
            buffer::TriangleBuffer,
            surface::{SurfaceData, SurfaceResource},
        },
        node::Node,
    },
};
use std::sync::OnceLock;

/// A float holds a mask of this many bits. Further nodes share the last.
const MAX_PARTS: usize = 24;

/// A surface that other variants have triangles of too.
pub(crate) struct SharedSurface {
    /// Its index in its node.
    pub slot: usize,
    triangles: Vec<[u32; 3]>,
    trimmed: OnceLock<SurfaceResource>,
}

impl SharedSurface {
    /// Whether a surface, whole or trimmed, has this variant's triangles.
    pub fn is_in(&self, surface: &SurfaceResource) -> bool {
        let has_first = |it: &SurfaceData| {
            it.geometry_buffer.iter().any(|it| Some(&it.0) == self.triangles.first())
        };
        surface.state().data_ref().is_some_and(has_first)
    }
    /// The surface with only this variant's triangles.
    pub fn trimmed(&self, whole: &SurfaceData) -> SurfaceResource {
        let trim = || {
            let is_valid =
                |it: &&[u32; 3]| it.iter().all(|index| *index < whole.vertex_buffer.vertex_count());
            let triangles =
                self.triangles.iter().filter(is_valid).copied().map(TriangleDefinition).collect();
            SurfaceResource::new_embedded(SurfaceData::new(
                whole.vertex_buffer.clone(),
                TriangleBuffer::new(triangles),
            ))
        };
        self.trimmed.get_or_init(trim).clone()
    }
}

/// One node that a variant has triangles of, at its finest level.
pub(crate) struct OriginPart {
    pub node: Handle<Node>,
    /// From the node's space to the file's.
    pub transform: Matrix4<f32>,
    /// Its bit in a mask of parts.
    pub number: u8,
    pub shared: Vec<SharedSurface>,
}

pub(crate) struct Origin {
    /// From the file's space to that of the variant, which stands on its origin and is one unit tall.
    pub to_unit: Matrix4<f32>,
    /// The one with the most vertices first.
    pub parts: Vec<OriginPart>,
}

impl Origin {
    /// Also numbers the parts in the vertices. `triangles` has each source's count.
    pub(super) fn new(
        levels: &mut [Mesh],
        to_unit: Matrix4<f32>,
        sources: &[Source],
        triangles: &[usize],
    ) -> Self {
        let mut own = vec![Vec::new(); sources.len()];
        for triangle in &levels[0].triangles {
            let corners = triangle.map(|it| &levels[0].vertices[it as usize]);
            own[usize::from(corners[0].source)].push(corners.map(|it| it.index));
        }
        let mut sizes = FxHashMap::<_, usize>::default();
        sources
            .iter()
            .zip(&own)
            .for_each(|(source, own)| *sizes.entry(source.node).or_default() += own.len());
        let mut firsts: Vec<_> = sources
            .iter()
            .filter(|it| sizes[&it.node] > 0 && it.level.is_none_or(|it| it == 0))
            .collect();
        firsts.dedup_by_key(|it| it.node);
        firsts.sort_by_key(|it| std::cmp::Reverse(sizes[&it.node]));

        // A coarser level's node is the part of the same name.
        let number_of = |source: &Source| {
            let same = firsts.iter().position(|it| it.node == source.node);
            same.or(firsts.iter().position(|it| it.name == source.name))
                .unwrap_or(0)
                .min(MAX_PARTS - 1) as u8
        };
        let numbers: Vec<_> = sources.iter().map(number_of).collect();
        levels
            .iter_mut()
            .flat_map(|it| &mut it.vertices)
            .for_each(|it| it.part = numbers[usize::from(it.source)]);
        let part = |first: &&Source| {
            let is_shared = |at: &usize| {
                let source = &sources[*at];
                source.node == first.node
                    && source.level == first.level
                    && own[*at].len() < triangles[*at]
            };
            let shared = (0..sources.len())
                .filter(is_shared)
                .map(|at| SharedSurface {
                    slot: sources[at].slot,
                    triangles: own[at].clone(),
                    trimmed: OnceLock::new(),
                })
                .collect();
            OriginPart {
                node: first.node,
                transform: first.transform,
                number: number_of(first),
                shared,
            }
        };
        Self { to_unit, parts: firsts.iter().map(part).collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.parts.iter().flat_map(|it| &it.shared).map(|it| size_of_val(&*it.triangles)).sum()
    }
}
