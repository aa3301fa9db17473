//! What holds for any design of a plant, and for ivy.

use fyrox_grass_core::{
    generator::*,
    math::Vec3,
    noise::{mix, RandomBytes},
    task::SlicedTask,
};

fn lods_of(design: &PlantDesign, variant: usize) -> Vec<PlantLod> {
    let design = design.clone();
    SlicedTask::run(async move { generate(&design, variant, design.height_of(variant)).await })
}

fn paintings_of(design: &PlantDesign) -> Vec<Bitmap> {
    let paint = |artwork: Artwork| SlicedTask::run(async move { artwork.paint().await });
    let paintings = design.parts().filter_map(|it| Artwork::of(design, it)).map(paint);
    paintings.flat_map(|it| [Some(it.color), it.normals]).flatten().collect()
}

fn hash(words: impl IntoIterator<Item = u32>) -> u64 {
    words.into_iter().fold(0, |hash, it| mix(hash ^ u64::from(it)))
}

fn hash_of(design: &PlantDesign) -> u64 {
    let lods = lods_of(design, design.variants as usize - 1);
    let vertices = lods.iter().flat_map(|it| &it.0).flat_map(|it| &it.vertices);
    let floats = |it: &PlantVertex| {
        [it.position, it.normal, it.uv.push(it.color[0].into()), it.swings[0].arm]
    };
    hash(vertices.flat_map(floats).flat_map(<[f32; 3]>::from).map(f32::to_bits))
}

fn art_hash_of(design: &PlantDesign) -> u64 {
    hash(paintings_of(design).into_iter().flat_map(|it| it.pixels).map(u32::from_le_bytes))
}

/// Each setting is at an end of its range, anywhere in it, or as it was.
fn random_design(seed: u64) -> PlantDesign {
    let mut design = PlantDesign::default();
    for Control { path, range: [least, most, _], value, .. } in design.controls() {
        // By name, so that a new setting leaves the others' values as they are.
        let random = RandomBytes::new(seed ^ hash(path.bytes().map(u32::from)));
        let value = match (value, (random.unit(0) * 5.0) as u8) {
            (ControlValue::Choice(_, names), _) => {
                ControlValue::Choice((random.unit(1) * names.len() as f32) as usize, names)
            }
            (_, kind @ 0..3) => ControlValue::Number(
                [least, most, least + random.unit(1) * (most - least)][usize::from(kind)],
            ),
            _ => continue,
        };
        design.set(&path, &value);
    }
    design
}

#[test]
fn any_design_gives_sound_meshes_of_its_height_within_the_limit() {
    for seed in 0..400 {
        let design = random_design(seed);
        design.check().unwrap();
        let lods = lods_of(&design, 0);
        assert!(lods[0].vertex_count() <= MAX_VERTICES, "{} {design:?}", lods[0].vertex_count());
        for mesh in lods.iter().flat_map(|it| &it.0) {
            let is_sound = |it: &PlantVertex| {
                (it.position.sum() + it.uv.sum() + it.swings[0].arm.sum()).is_finite()
                    && (it.normal.norm() - 1.0).abs() < 1e-3
            };
            assert!(mesh.vertices.iter().all(is_sound), "{design:?}");
            assert!(mesh
                .triangles
                .as_flattened()
                .iter()
                .all(|it| (*it as usize) < mesh.vertices.len()));
        }
        let top = lods[0]
            .0
            .iter()
            .flat_map(|it| &it.vertices)
            .fold(0f32, |top, it| top.max(it.position.y));
        assert!((top / design.height_of(0) - 1.0).abs() < 1e-4, "{top} {design:?}");
    }
}

#[test]
fn any_leaves_paint_something_and_leave_the_rest_clear() {
    for seed in 0..40 {
        let design = PlantDesign { leafiness: 1.0, ..random_design(seed) };
        let Some(artwork) =
            Artwork::of(&design, PlantPart::Leaf).filter(|_| design.form != PlantForm::Cactus)
        else {
            continue;
        };
        let pixels = SlicedTask::run(async move { artwork.paint().await }).color.pixels;
        let share = pixels.iter().filter(|it| it[3] > 127).count() as f32 / pixels.len() as f32;
        assert!((0.005..0.95).contains(&share), "{share} {design:?}");
    }
}

#[test]
fn every_setting_that_a_plant_shows_changes_it() {
    for (form, limbs) in
        [(PlantForm::Woody, 8.0), (PlantForm::Fronds, 12.0), (PlantForm::Cactus, 3.0)]
    {
        let mut design = PlantDesign { form, stems: 2.0, twigs: 60.0, ..Default::default() };
        (design.limbs.count, design.flowers.count, design.fruit.count) = (limbs, 5.0, 5.0);
        let looks = |it: &PlantDesign| {
            let parts: Vec<_> =
                it.parts().map(|part| (Artwork::of(it, part), it.color_of(part))).collect();
            (lods_of(it, 0).swap_remove(0), parts, it.variants, it.year())
        };
        let before = looks(&design);
        for Control { path, range: [least, most, _], value, .. } in design.controls() {
            let value = match value {
                ControlValue::Number(it) => {
                    ControlValue::Number(if it > (least + most) / 2.0 { least } else { 0.7 * most })
                }
                ControlValue::Color(_) => ControlValue::Color(Rgb([1, 2, 3])),
                ControlValue::Choice(index, names) => {
                    ControlValue::Choice((index + 1) % names.len(), names)
                }
                ControlValue::Path(_) => continue,
            };
            let mut changed = design.clone();
            changed.set(&path, &value);
            assert!(!design.uses(&path) || looks(&changed) != before, "{form:?} {path}");
        }
    }
}

#[test]
fn a_limb_swings_about_its_own_base_and_the_trunk_does_not() {
    let lod = lods_of(&PlantDesign::default(), 0).swap_remove(0);
    let (wood, leaves) = (&lod.part(PlantPart::Wood).vertices, &lod.part(PlantPart::Leaf).vertices);
    assert!(wood
        .iter()
        .filter(|it| it.position.y < 1.5)
        .all(|it| it.swings.iter().all(|it| it.arm == Vec3::zeros())));
    // A twig's leaves have its limb's phase, and move about as far as it does.
    for leaf in leaves.iter().filter(|it| it.uv.y == 1.0).step_by(7) {
        let is_its_twig = |it: &PlantVertex| {
            it.swings[0].phase == leaf.swings[0].phase
                && (it.position - leaf.position).norm() < 1.5
                && (it.swings[0].arm - leaf.swings[0].arm).norm() < 1.5
        };
        assert!(wood.iter().any(is_its_twig), "{leaf:?}");
    }
    assert!(leaves.iter().any(|it| it.swings[0].arm.norm() > 2.0 && it.swings[1].arm.norm() > 0.2));
}

#[test]
fn a_coarse_lod_has_blossom_all_over_its_crown() {
    let mut design = PlantDesign { leafiness: 0.0, ..Default::default() };
    design.flowers.count = 900.0;
    let lods = lods_of(&design, 0);
    let [finest, coarsest] = [&lods[0], &lods[3]].map(|it| &it.part(PlantPart::Petal).vertices);
    let is_near =
        |own: &&PlantVertex| coarsest.iter().any(|it| (it.position - own.position).norm() < 1.5);
    assert!(finest.iter().filter(is_near).count() > finest.len() * 9 / 10);
}

#[test]
fn a_dense_weeping_tree_with_fruit_has_a_trunk_in_every_lod() {
    let mut design = PlantDesign { leafiness: 3.0, ..Default::default() };
    (design.leaves.hang, design.leaves.sprig, design.fruit.count) = (1.0, 0.2, 70.0);
    let wood = lods_of(&design, 0).into_iter().map(|it| it.part(PlantPart::Wood).vertices.len());
    let wood = Vec::from_iter(wood);
    assert!(wood.is_sorted_by(|finer, coarser| finer > coarser), "{wood:?}");
}

#[test]
fn apples_show_for_one_lod_longer_than_berries() {
    let [apples, berries] = [0.1, 0.02].map(|size| {
        let mut design = PlantDesign { height: 4.0, ..Default::default() };
        (design.fruit.count, design.fruit.size) = (40.0, size);
        lods_of(&design, 0)
            .iter()
            .filter(|it| !it.part(PlantPart::Fruit).vertices.is_empty())
            .count()
    });
    assert_eq!([apples, berries], [3, 2]);
}

/// A failure here means that users' plants have changed. Undo that, or give the change a setting that is off by
/// default.
#[test]
fn a_design_gives_the_plant_that_it_always_has() {
    let designs: Vec<_> =
        [PlantDesign::default()].into_iter().chain((0..24).map(random_design)).collect();
    let all = |of: fn(&PlantDesign) -> u64| designs.iter().fold(0, |hash, it| mix(hash ^ of(it)));
    assert_eq!([all(hash_of), all(art_hash_of)], [15210691474737015535, 10006046026289271365]);
}

/// A box from -2 to 2 along X, 0 to 2 along Y, and 0 to 0.4 along Z.
struct Wall;

impl Support for Wall {
    fn nearest(&self, point: Vec3, within: f32) -> Option<(Vec3, Vec3)> {
        let nearest = point.sup(&Vec3::new(-2.0, 0.0, 0.0)).inf(&Vec3::new(2.0, 2.0, 0.4));
        Some((nearest, -Vec3::z())).filter(|_| (nearest - point).norm() <= within)
    }
}

fn ivy(strokes: &[&[[f32; 2]]]) -> IvyMesh {
    let strokes = strokes
        .iter()
        .map(|it| it.iter().map(|[x, y]| Vec3::new(*x, *y, -0.02)).collect())
        .collect();
    let design =
        IvyDesign { seed: 1, strokes, reach: 1.6, density: 1.0, leaf_size: 0.14, hang: 1.2 };
    SlicedTask::run(async move { grow_ivy(&design, &Wall, 0.0).await })
}

#[test]
fn ivy_climbs_from_a_click_clings_and_hangs_from_the_top() {
    let low = ivy(&[&[[0.0, 0.2]]]);
    let top = low.vertices.iter().fold(0f32, |top, it| top.max(it.base.y));
    assert!(top > 1.2 && low.vertices.len() > 400, "{top}");
    let high = ivy(&[&[[0.0, 0.2]], &[[-1.5, 1.6], [-0.5, 1.7], [1.5, 1.6]]]);
    for vertex in high.vertices.iter().filter(|it| it.rank < 0.0) {
        let gap = (Wall.nearest(vertex.base, 9.0).unwrap().0 - vertex.base).norm();
        assert!(gap > 0.0 && (gap < 0.1 || vertex.slack > 0.0), "{vertex:?}");
    }
    assert!(high.vertices.iter().any(|it| it.slack > 0.5 && it.base.z > 0.4));
    // Saved levels rely on these vines.
    let places = high.vertices.iter().flat_map(|it| <[f32; 3]>::from(it.base + it.offset));
    assert_eq!(hash(places.map(f32::to_bits)), 482219656999490897);
    // A second stroke leaves the first as it was.
    assert!(low.vertices.iter().all(|it| high.vertices.contains(it)));
    assert_eq!(ivy(&[&[[0.0, 9.0]], &[]]), IvyMesh::default());
}
