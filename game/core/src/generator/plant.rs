//! Puts one variant together at each LOD.

use super::{
    design::{PlantDesign, PlantForm},
    foliage::Foliage,
    mesh::PlantLod,
    random::Random,
    skeleton::Skeleton,
    tubes::Tubes,
};
use crate::task::yield_now;

/// The most that the finest LOD has.
pub const MAX_VERTICES: usize = 12_000;

/// For each LOD: how far its wood may be from the true surface, as a share of the height; and the most vertices
/// of that. Each is seen from twice as far as the one before.
const WOOD: [(f32, usize); 4] = [(0.0005, 6000), (0.0022, 1500), (0.005, 520), (0.01, 200)];

/// What a stem has at the least, however many there are.
const MIN_STEM_VERTICES: usize = 16;

/// A bare plant is all wood, so it has this many times as much.
const BARE_WOOD: usize = 2;

/// One variant of a design that has passed its [check](PlantDesign::check), `height` metres tall. The finest
/// LOD is first.
pub async fn generate(design: &PlantDesign, variant: usize, height: f32) -> Vec<PlantLod> {
    let (design, random) = (&design.aged(), Random::new(design.seed as u64).stream(variant));
    let skeleton = Skeleton::grow(design, height, &random.stream(0));
    let foliage = Foliage::grow(design, &skeleton, height, &random.stream(1));
    let mut lods = Vec::new();
    for (lod, (tolerance, budget)) in WOOD.into_iter().enumerate() {
        yield_now().await;
        let [leaves, flowers, fruit] = foliage.meshes(lod);
        let taken = leaves.vertices.len() + flowers.vertices.len() + fruit.vertices.len();
        let budget = budget * if leaves.vertices.is_empty() { BARE_WOOD } else { 1 };
        let budget = if lod == 0 { budget.min(MAX_VERTICES - taken) } else { budget };
        let (limbs, tolerance) = (&skeleton.limbs[..], tolerance * height);
        let tolerance = if design.form == PlantForm::Cactus { 0.4 * tolerance } else { tolerance };
        let mut tubes = Tubes { design, limbs, height, tolerance, min_area: 0.0 };

        let budget = budget.max(MIN_STEM_VERTICES * design.stems as usize);
        for round in 0..60 {
            if tubes.vertex_count() <= budget {
                break;
            }
            tubes.tolerance *= if round < 30 { 1.06 } else { 1.3 };
            tubes.min_area = (1.4 * tubes.min_area).max(0.008 * tolerance * height);
        }
        lods.push(PlantLod([tubes.mesh(), leaves, flowers, fruit]));
    }
    let top =
        lods[0].0.iter().flat_map(|it| &it.vertices).fold(1e-6, |top, it| it.position.y.max(top));
    for vertex in lods.iter_mut().flat_map(|it| &mut it.0).flat_map(|it| &mut it.vertices) {
        vertex.position *= height / top;
        vertex.swings.iter_mut().for_each(|it| it.arm *= height / top);
    }
    lods
}
