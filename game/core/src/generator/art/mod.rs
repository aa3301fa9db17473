//! Paints a plant's textures.

mod bark;
mod bitmap;
mod canvas;
mod flowers;
mod leaves;
mod sprigs;

use super::{
    controls::Rgb,
    design::{BarkKind, LeafShape, PlantDesign, PlantForm},
    mesh::PlantPart,
};
pub use bitmap::Bitmap;

/// All that a part's textures depend on, so that equal ones can be shared.
#[derive(Clone, Debug, PartialEq)]
pub enum Artwork {
    Bark(BarkKind),
    Leaves(Sprig),
    Flowers { color: Rgb, blooms: usize, petals: usize },
}

/// A card of leaves, one unit long.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprig {
    shape: LeafShape,
    color: Rgb,
    twig_color: Rgb,
    width: f32,
    /// `None` for a frond, which fills its card.
    leaf_length: Option<f32>,
    leaf_width: f32,
    variation: f32,
}

pub struct Painting {
    pub color: Bitmap,
    pub normals: Option<Bitmap>,
}

impl Artwork {
    /// `None` for a part that has no texture, or the artist's own.
    pub fn of(design: &PlantDesign, part: PlantPart) -> Option<Self> {
        let (leaves, flowers) = (&design.leaves, &design.flowers);
        Some(match part {
            _ if !design.pictures_of(part)[0].is_empty() => return None,
            PlantPart::Fruit => return None,
            PlantPart::Wood => Self::Bark(design.bark.kind),
            PlantPart::Leaf => {
                Self::Leaves(Sprig {
                    shape: leaves.shape,
                    color: leaves.color,
                    twig_color: Rgb(design.bark.color.0.map(|it| {
                        (f32::from(it) * 0.7 * (1.0 - 0.8 * design.bark.twig_shade)) as u8
                    })),
                    width: leaves.sprig_width,
                    leaf_length: (design.form == PlantForm::Woody)
                        .then(|| (leaves.size / leaves.sprig).clamp(0.025, 0.7)),
                    leaf_width: leaves.width,
                    variation: leaves.variation,
                })
            }
            PlantPart::Petal => Self::Flowers {
                color: flowers.color,
                blooms: flowers.blooms as usize,
                petals: flowers.petals as usize,
            },
        })
    }

    pub async fn paint(&self) -> Painting {
        match self {
            Self::Bark(kind) => bark::paint(*kind).await,
            Self::Leaves(sprig) => sprigs::paint(sprig).await,
            Self::Flowers { color, blooms, petals } => {
                flowers::paint(*color, *blooms, *petals).await
            }
        }
    }
}
