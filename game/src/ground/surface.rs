//! Deals the triangles of any meshes out into sheets: first by the axis that each is nearest to
//! facing, as triplanar mapping does, and then into layers, by greedy graph colouring.
//!
//! Saved paint relies on the outcome.

use super::geometry::BoxTree;
use super::{
    geometry::LocalRay,
    part::GroundPart,
    sheet::{Face, Sheet, SurfacePoint},
};
use crate::{
    math::{Aabb, Vec3},
    settings::{FacetId, SiteSettings},
};
use std::{collections::BTreeMap, sync::Arc};

const MOST_TRIANGLES: usize = 2_000_000;
/// Faces that overlap by less than this many metres only touch, as neighbours do.
const TOUCHING: f32 = 0.001;
/// A face with this many others in its box is in a hopeless heap, and is left out.
const MOST_NEIGHBOURS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Surface {
    /// In order of their facets. The first is always that of [`FacetId::TOP`], even if it is empty.
    pub sheets: Vec<Arc<Sheet>>,
    /// In field space; `None` if it has no faces.
    pub bounds: Option<Aabb>,
    pub triangles: usize,
    pub problem: Option<String>,
}

impl Default for Surface {
    fn default() -> Self {
        Self::new(Vec::new(), &[])
    }
}

/// The faces that point each way. Those with no area have no direction, and are left out.
fn faces_by_direction(parts: &[GroundPart]) -> [Vec<Face>; FacetId::DIRECTIONS as usize] {
    let mut faces: [Vec<Face>; FacetId::DIRECTIONS as usize] = Default::default();
    for (source, part) in parts.iter().zip(0..) {
        let handedness = source.to_field.determinant().signum();
        for (corners, triangle) in source.geometry.triangles().zip(0..) {
            let corners @ [a, b, c] = corners.map(|it| (source.to_field * it.push(1.0)).xyz());
            let normal = ((b - a).cross(&(c - a)) * handedness).try_normalize(1e-10);
            let Some(normal) = normal.filter(|it| it.norm() > 0.5) else { continue };
            let facet = FacetId::facing(normal);
            let (corners, normal) = (corners.map(|it| facet.local(it)), facet.local(normal));
            faces[usize::from(facet.0)].push(Face { corners, normal, part, triangle });
        }
    }
    faces
}

/// For each face, the first layer in which it overlaps no earlier one.
fn layers_of(faces: &[Face]) -> Vec<Option<u8>> {
    let boxes: Vec<_> = faces.iter().map(|it| it.area().between_heights(0.0, 1e-3)).collect();
    let (tree, mut layers) = (BoxTree::new(&boxes), Vec::<Option<u8>>::with_capacity(faces.len()));
    let plan = |face: &Face| face.corners.map(|it| it.xz());
    for face in faces {
        let (mut taken, mut seen) = (0u32, 0);
        tree.visit(&face.area().padded(-TOUCHING).between_heights(-1.0, 1.0), |other| {
            let layer = layers.get(other).copied().flatten().filter(|it| taken >> it & 1 == 0);
            let overlaps = |other: &Face| {
                !face.is_apart_from(&plan(other), TOUCHING)
                    && !other.is_apart_from(&plan(face), TOUCHING)
            };
            taken |= layer.filter(|_| overlaps(&faces[other])).map_or(0, |it| 1 << it);
            // A large face has any number of small ones over it.
            seen += usize::from(boxes[other].volume() >= boxes[layers.len()].volume() / 2.0);
            taken |= if seen > MOST_NEIGHBOURS { u32::MAX } else { 0 };
            taken != u32::MAX
        });
        layers.push(Some(taken.trailing_ones() as u8).filter(|it| *it < FacetId::MOST_LAYERS));
    }
    layers
}

impl Surface {
    /// `places` gives each part's place in the field's list of surfaces. Earlier ones are dealt
    /// first, and then what lies furthest back, so that adding a rock moves no paint.
    pub(super) fn new(mut parts: Vec<GroundPart>, places: &[usize]) -> Self {
        let mut problem = None;
        let triangles = parts.iter().map(|it| it.geometry.triangles().len()).sum();
        if triangles > MOST_TRIANGLES {
            parts.clear();
            problem = Some(format!(
                "its surfaces have {triangles} triangles, and a Surface takes {MOST_TRIANGLES}, so nothing grows. Split them among fields."
            ));
        }
        let (mut dealt, mut left_out) = (BTreeMap::from([(FacetId::TOP, Vec::new())]), 0);
        for (mut faces, direction) in faces_by_direction(&parts).into_iter().zip(0..) {
            let depth = |it: &Face| it.corners.iter().map(|it| it.y).sum::<f32>();
            let place = |it: &Face| places[it.part as usize];
            faces.sort_by(|a, b| place(a).cmp(&place(b)).then(depth(a).total_cmp(&depth(b))));
            for (layer, face) in layers_of(&faces).into_iter().zip(faces) {
                match layer {
                    Some(layer) => {
                        dealt.entry(FacetId(direction).in_layer(layer)).or_default().push(face)
                    }
                    None => left_out += 1,
                }
            }
        }
        let bounds = parts.iter().map(|it| it.bounds).reduce(|mut all, it| {
            all.add_box(it);
            all
        });
        if left_out > 0 {
            problem = Some(format!(
                "over {} of its surfaces lie one behind another, so {left_out} triangles stay bare. Split them among fields.",
                FacetId::MOST_LAYERS
            ));
        } else if bounds.is_some_and(|it| it.min.amax().max(it.max.amax()) > SiteSettings::MAX_SPAN)
        {
            problem = Some(format!(
                "plants reach only {} m from its first surface's origin.",
                SiteSettings::MAX_SPAN
            ));
        }
        let parts = Arc::<[_]>::from(parts);
        let sheet = |(facet, faces)| Arc::new(Sheet::new(facet, faces, parts.clone()));
        Self { sheets: dealt.into_iter().map(sheet).collect(), bounds, triangles, problem }
    }

    /// To a point of field space.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<SurfacePoint> {
        self.sheets.iter().fold(None, |best: Option<SurfacePoint>, sheet| {
            sheet.nearest(sheet.facet.local(point), best.map_or(reach, |it| it.distance)).or(best)
        })
    }

    /// The first front that a ray of field space meets. `direction` has unit length.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<SurfacePoint> {
        self.sheets.iter().fold(None, |best: Option<SurfacePoint>, sheet| {
            let [origin, direction] = [origin, direction].map(|it| sheet.facet.local(it));
            sheet
                .cast(LocalRay { origin, direction, reach: best.map_or(reach, |it| it.distance) })
                .or(best)
        })
    }

    pub fn bytes(&self) -> usize {
        self.sheets.iter().map(|it| it.bytes()).sum()
    }
}
