//! `KHR_draco_mesh_compression`: primitives that Draco has packed.

use crate::import::{limits::NumberBudget, Outcome};

pub(super) const NAME: &str = "KHR_draco_mesh_compression";

#[cfg(feature = "draco")]
pub(super) struct DracoMesh(draco_core::Mesh);

#[cfg(feature = "draco")]
impl DracoMesh {
    pub fn decode(packed: &[u8], budget: &mut NumberBudget) -> Outcome<Self> {
        use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
        let numbers = budget.left() as u64;
        let limits = DecodeLimits::default()
            .with_max_points(numbers / 8)
            .with_max_faces(numbers / 8)
            .with_max_decoded_bytes(numbers * 4);
        let (mut buffer, mut mesh) = (DecoderBuffer::new(packed).with_limits(limits), Mesh::new());
        let decoded = MeshDecoder::new().decode(&mut buffer, &mut mesh);
        decoded.map_err(|error| format!("its Draco data cannot be read ({error})"))?;
        budget.take(3 * mesh.num_faces() + 8 * mesh.num_points()).map(|()| Self(mesh))
    }

    pub fn indices(&self) -> Vec<f64> {
        self.0.faces().iter().flatten().map(|it| it.0.into()).collect()
    }

    /// `width` components for each vertex.
    pub fn attribute(&self, id: usize, width: usize) -> Option<Vec<f64>> {
        let values =
            self.0.attribute_by_unique_id(id as u32)?.read_f32s(self.0.num_points(), width);
        Some(values.into_iter().map(f64::from).collect())
    }
}

#[cfg(not(feature = "draco"))]
pub(super) enum DracoMesh {}

#[cfg(not(feature = "draco"))]
impl DracoMesh {
    pub fn decode(_: &[u8], _: &mut NumberBudget) -> Outcome<Self> {
        Err("it needs Draco, and fyrox-grass was built without its \"draco\" feature".into())
    }

    pub fn indices(&self) -> Vec<f64> {
        match *self {}
    }

    pub fn attribute(&self, _: usize, _: usize) -> Option<Vec<f64>> {
        match *self {}
    }
}
