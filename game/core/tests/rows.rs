//! The spacing of plants in the rows along a path.

use fyrox_grass_core::{math::Vec3, noise::RandomBytes, shapes::*};
use nalgebra::Matrix4;

fn path(points: impl IntoIterator<Item = Vec3>, width: f32) -> SdfShape {
    let knots = points.into_iter().map(|at| Knot { at, half_width: width / 2.0 }).collect();
    let shape = Shape::Path { knots, height: 20.0, is_loop: false };
    SdfShape::new(&shape, 0.0, &Matrix4::identity(), false)
}

fn pattern(spacing: f32, gap: f32) -> RowPattern {
    let (offset, jitter) = (0.0, 0.0);
    RowPattern {
        is_edge: false,
        spacing,
        gap,
        offset,
        jitter,
        follows_line: false,
        keeps_spacing: true,
    }
}

fn spots(shape: &SdfShape, row: &RowPattern) -> Option<Vec<RowPoint>> {
    spots_of(shape, row, |_| Vec3::y())
}

#[test]
fn a_tangled_path_keeps_just_the_places_that_crowd_no_earlier_one() {
    let mut crowded = 0;
    for seed in 0..20 {
        let point = |index: u64| {
            let random = RandomBytes::new(seed << 8 | index);
            Vec3::new(random.unit(0) - 0.5, 0.1 * random.unit(1), random.unit(2) - 0.5) * 30.0
        };
        let (shape, row) = (path((0..6).map(point), 5.0), pattern(1.5, 0.5 + 0.1 * seed as f32));
        let all = spots(&shape, &RowPattern { keeps_spacing: false, ..row }).unwrap();
        let mut kept: Vec<RowPoint> = Vec::new();
        for spot in &all {
            let least = |other: &RowPoint| match other.number >> 32 == spot.number >> 32 {
                true => row.spacing,
                false => row.spacing.min(row.gap),
            };
            if kept.iter().all(|it| (it.at - spot.at).norm() >= 0.7 * least(it)) {
                kept.push(*spot);
            }
        }
        crowded += all.len() - kept.len();
        assert!(spots(&shape, &row)
            .unwrap()
            .iter()
            .map(|it| it.number)
            .eq(kept.iter().map(|it| it.number)));
    }
    assert!(crowded > 100, "{crowded}");
}

/// Each has nearly all of its places within one spacing of each other, from above.
#[test]
fn close_lines_of_sparse_plants_and_an_upright_path_keep_all_their_places() {
    let wide = path([Vec3::zeros(), Vec3::x() * 390.0], 1000.0);
    assert_eq!(spots(&wide, &pattern(200.0, 0.05)).unwrap().len(), 2 * 19_999);
    let upright = path([Vec3::zeros(), Vec3::y() * 9000.05], 0.0);
    assert_eq!(spots(&upright, &pattern(0.25, 2.0)).unwrap().len(), 36_001);
}

#[test]
fn millions_of_lines_with_no_plant_are_refused() {
    let bends = (0..100u8).map(|it| Vec3::new(0.1 * f32::from(it), 0.0, 0.1 * f32::from(it % 2)));
    let row = RowPattern { follows_line: true, ..pattern(200.0, 0.05) };
    assert!(spots(&path(bends, 100_000.0), &row).is_none());
}
