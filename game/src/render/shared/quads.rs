//! A mesh of numbered quads, for vertex shaders that pull their geometry from a texture.

use fyrox::{
    core::math::TriangleDefinition,
    scene::mesh::{
        buffer::{
            BytesStorage, TriangleBuffer, VertexAttributeDataType, VertexAttributeDescriptor,
            VertexAttributeUsage, VertexBuffer,
        },
        surface::{SurfaceData, SurfaceResource},
    },
};

pub(crate) const QUADS_PER_DRAW: usize = 16_384;

/// The CPU memory of [`quads`].
pub(crate) const QUADS_BYTES: usize = QUADS_PER_DRAW * (4 * 4 + 2 * 12);

/// A vertex has its corner and its quad's number.
pub(crate) fn quads() -> SurfaceResource {
    let corners: Vec<_> =
        (0..4 * QUADS_PER_DRAW as u32).map(|at| at & 3 | (at / 4) << 16).collect();
    let pair =
        |quad: u32| [[0, 1, 2], [2, 1, 3]].map(|it| TriangleDefinition(it.map(|at| 4 * quad + at)));
    numbered_mesh(corners, (0..QUADS_PER_DRAW as u32).flat_map(pair).collect())
}

/// Each vertex is two numbers of 16 bits.
pub(crate) fn numbered_mesh(
    corners: Vec<u32>,
    triangles: Vec<TriangleDefinition>,
) -> SurfaceResource {
    let layout = [VertexAttributeDescriptor {
        usage: VertexAttributeUsage::Position,
        data_type: VertexAttributeDataType::U16,
        size: 2,
        divisor: 0,
        shader_location: 0,
        normalized: false,
    }];
    let vertices =
        VertexBuffer::new_with_layout(&layout, corners.len(), BytesStorage::new(corners))
            .expect("the words follow the layout");
    SurfaceResource::new_embedded(SurfaceData::new(vertices, TriangleBuffer::new(triangles)))
}
