use super::prelude::*;
use fyrox::core::algebra::{Isometry3, Matrix4, Translation3, Vector3};
use fyrox_grass_core::math::{finite_or_zero, rigid_frame_along, Vec3};

choices! {
    /// The axis of a node that its plants grow along.
    #[type_uuid(id = "6f3c8a52-1b7e-4c0a-8f14-93d2e5a7b640")]
    #[allow(missing_docs)]
    pub enum UpAxis {
        #[default]
        Y,
        Z,
        X,
        MinusY,
        MinusZ,
        MinusX,
    }
}

choices! {
    /// How a field finds its ground.
    #[type_uuid(id = "a8e35c14-6b90-4d7f-92c6-3f1d0b7e84a2")]
    #[derive(Serialize, Deserialize)]
    pub enum GrassProjection {
        /// Plants grow where a ray from above lands, within the field's square.
        #[default]
        Down,
        /// Plants cover all of its surfaces, whichever way those face.
        Surface,
    }
}

choices! {
    /// The way that plants grow on a [`Surface`](GrassProjection::Surface).
    #[type_uuid(id = "c60f92d7-1e4b-4a85-b7e3-85a4d2c9f013")]
    #[derive(Serialize, Deserialize)]
    pub enum GrowDirection {
        /// Straight out of it, as moss does.
        #[default]
        Normal,
        /// Along the field's up axis.
        Sky,
        /// Away from the field's centre, as on a planet.
        FromCentre,
    }
}

impl UpAxis {
    /// The axis of a node with this world transform that points most nearly at the sky.
    pub(crate) fn skyward(transform: &Matrix4<f32>) -> Self {
        let rise = |axis: Self| {
            let direction = transform.transform_vector(&axis.up_and_side().0);
            direction.try_normalize(0.0).map_or(0.0, |direction| direction.y)
        };
        [Self::Z, Self::X, Self::MinusY, Self::MinusZ, Self::MinusX]
            .into_iter()
            .fold(Self::Y, |best, axis| if rise(axis) > rise(best) { axis } else { best })
    }

    fn up_and_side(self) -> (Vec3, Vec3) {
        match self {
            Self::Y => (Vec3::y(), Vec3::x()),
            Self::Z => (Vec3::z(), Vec3::x()),
            Self::X => (Vec3::x(), Vec3::z()),
            Self::MinusY => (-Vec3::y(), Vec3::x()),
            Self::MinusZ => (-Vec3::z(), Vec3::x()),
            Self::MinusX => (-Vec3::x(), Vec3::z()),
        }
    }
}

/// Where a field's square lies in relation to its node.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassPlacement {
    /// Down grows where a ray from above lands. Surface covers all of the Surfaces, with their
    /// cliffs, roofs and undersides, and moves with the first of them. Widen Slope to reach those.
    pub projection: InheritableVariable<GrassProjection>,
    /// For Surface: plants grow straight out of it, toward the sky, or away from the centre. From
    /// Centre measures Slope and Altitude from there too.
    pub grows: InheritableVariable<GrowDirection>,
    /// For Surface: all six sides have one pattern of roots, as in a field that 0.2 saved. Turning it
    /// off gives the sides and the underside new plants.
    pub repeats_sides: InheritableVariable<bool>,
    /// For Down: it is one tile in a grid of equal, unturned squares with one seed. Its plants then follow from
    /// its place in the world, and their patterns and spacing run on into the next tiles.
    pub is_tile: InheritableVariable<bool>,
    /// The centre of the square, in metres from the node. The paint moves with it.
    #[reflect(min_value = -100000.0, max_value = 100000.0, step = 0.5)]
    pub offset: InheritableVariable<Vector3<f32>>,

    /// The axis of the node that plants grow along. Imported models often lie on their side.
    pub up_axis: InheritableVariable<UpAxis>,

    /// Plants take the topmost surface between these heights, in metres from the square's centre.
    /// Narrow it to give each floor of a bridge or cave its own field.
    #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.5)]
    pub height_range: InheritableVariable<MinMax>,
}

impl Default for GrassPlacement {
    fn default() -> Self {
        Self {
            projection: Default::default(),
            grows: Default::default(),
            repeats_sides: false.into(),
            is_tile: false.into(),
            offset: Default::default(),
            up_axis: Default::default(),
            height_range: MinMax::new(-1000.0, 1000.0).into(),
        }
    }
}

impl GrassPlacement {
    pub(crate) fn is_surface(&self) -> bool {
        *self.projection == GrassProjection::Surface
    }

    /// Field space to world space. Scale is left out, so that field space is in metres under
    /// any node.
    pub(crate) fn frame(&self, node_transform: &Matrix4<f32>) -> Isometry3<f32> {
        let (up, side) = self.up_axis.up_and_side();
        rigid_frame_along(node_transform, up, side)
            * Translation3::from(finite_or_zero(*self.offset))
    }
}
