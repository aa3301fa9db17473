//! What holds for any input: stored forms lose nothing, and shapes and forces stay within their bounds.

use fyrox_grass_core::{
    layers::{Texel, TimedLayer, Timestamp},
    math::{Vec2, Vec3},
    paint::{
        pack, unpack, BrushShape, Dabs, Footprint, Goal, Layer, LayerStroke, MapEdit, PaintMap,
        PaintOwner,
    },
    rect::Rect,
    shapes::{SdfShape, Shape},
    wind::ForceField,
};
use nalgebra::Matrix4;
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

fn check<S: Strategy>(inputs: S, test: impl Fn(S::Value)) {
    let config = Config { cases: 48, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&inputs, |input| {
        test(input);
        Ok(())
    });
    result.unwrap();
}

fn point() -> impl Strategy<Value = Vec2> {
    [-8f32..8.0, -8f32..8.0].prop_map(Vec2::from)
}

fn point_3d() -> impl Strategy<Value = Vec3> {
    (point(), -3f32..3.0).prop_map(|(at, y)| Vec3::new(at.x, y, at.y))
}

fn rect() -> impl Strategy<Value = Rect> {
    (point(), 0.1f32..2.0).prop_map(|(at, reach)| Rect::at(at).padded(reach))
}

/// Erases a disc of 1 m radius round each point.
fn erased(points: &[Vec2]) -> PaintMap {
    let (mut paint, square) = (PaintMap::default(), Rect::centred(10.0));
    let brush = BrushShape { size: 2.0, strength: 1.0, hardness: 1.0, noise: 0.0, noise_size: 1.0 };
    for at in points {
        let (base, mut stroke) =
            (paint.clone(), LayerStroke::new(Layer::Density, Goal::Texel([0; 4])));
        for dab in Dabs::default().advance(Vec3::new(at.x, 0.0, at.y), Vec3::y(), brush.size) {
            let footprint = Footprint::on_plan(&dab, &brush, Layer::Density, square);
            stroke.press(&mut paint, &brush, [&base, &base], square, &footprint).unwrap();
        }
    }
    paint
}

#[test]
fn a_dab_changes_the_paint_under_it_and_no_other() {
    check((point(), point()), |(dab, other)| {
        let paint = erased(&[dab]);
        assert_eq!(paint.density(dab), 0.0);
        assert!((other - dab).norm() < 1.3 || paint.density(other) == 1.0);
        assert!(paint.rects_changed_since(&PaintMap::default()).iter().any(|it| it.contains(dab)));
    });
}

#[test]
fn stored_paint_reads_back_the_same_and_an_edit_undoes() {
    check(vec(point(), 1..4), |dabs| {
        let mut paint = erased(&dabs);
        let read = PaintMap::from_lines(paint.to_lines(PaintOwner::Field));
        assert!(read == paint && read.problem().is_none());
        MapEdit::between(&PaintMap::default(), &paint).unwrap().swap(&mut paint);
        assert!(paint == PaintMap::default());
    });
}

#[test]
fn a_damaged_line_of_paint_is_reported_and_saved_as_it_came() {
    check((point(), any::<usize>(), any::<usize>()), |(dab, line, place)| {
        let mut lines = erased(&[dab]).to_lines(PaintOwner::Field);
        let mut texts: Vec<_> = lines.iter_mut().filter_map(|it| it.text.as_mut()).collect();
        let line = line % texts.len();
        let place = place % texts[line].len();
        texts[line].insert(place, '?');
        let damaged = Some(texts[line].clone());
        let paint = PaintMap::from_lines(lines);
        assert!(
            paint.problem().is_some()
                && paint.to_lines(PaintOwner::Field).iter().any(|it| it.text == damaged)
        );
    });
}

#[test]
fn packed_texels_unpack_only_to_their_own_size() {
    check((vec(any::<u8>(), 1..600), 1..40usize), |(bytes, row)| {
        let (text, size) = (pack(&bytes, row), bytes.len());
        assert_eq!(unpack(&text, row, size), Some(bytes));
        assert_eq!([size - 1, size + 1].map(|it| unpack(&text, row, it)), [None, None]);
    });
}

#[test]
fn a_timed_layer_keeps_the_age_of_the_last_stamp_through_a_save_and_refuses_a_short_one() {
    check((vec(rect(), 1..6), vec(point(), 30)), |(rects, points)| {
        let (mut layer, mut bytes) = (TimedLayer::<Timestamp>::default(), Vec::new());
        for (second, rect) in (0..).zip(&rects) {
            layer.stamp_rows(*rect, second.into(), |row, columns, _, time| {
                row[columns].fill(Timestamp(time));
                true
            });
        }
        layer.write(&mut bytes, 10.0).unwrap();
        let read = TimedLayer::read(&mut &bytes[..]).unwrap();
        for at in points.into_iter().chain(rects.iter().map(|it| (it.min + it.max) / 2.0)) {
            // A stamp may take the whole of a texel that its edge crosses.
            let age_within = |margin: f32| {
                let last = rects
                    .iter()
                    .rposition(|it| it.padded(margin / Timestamp::TEXELS_PER_METRE).contains(at));
                last.map_or(f32::INFINITY, |it| 10.0 - it as f32)
            };
            assert!((age_within(1.0)..=age_within(-1.0)).contains(&layer.age_at(at, 10.0)));
            assert_eq!(read.age_at(at, 0.0), layer.age_at(at, 10.0));
        }
        assert!(TimedLayer::read(&mut &bytes[..bytes.len() - 1]).is_err());
    });
}

#[test]
fn the_distance_to_a_shape_is_negative_inside_and_changes_no_faster_than_the_point() {
    check((point_3d(), -3f32..3.0, point_3d(), point_3d()), |(centre, turn, a, b)| {
        let transform = Matrix4::new_rotation(Vec3::y() * turn).append_translation(&centre);
        let corners =
            [[-1.0, -1.0], [2.0, -1.0], [0.0, 2.0]].map(|[x, z]| Vec3::new(x, 0.0, z)).into();
        for shape in [
            Shape::Box { size: Vec3::new(2.0, 4.0, 3.0) },
            Shape::Ball { radius: 2.0 },
            Shape::Cylinder { radius: 1.0, height: 3.0 },
            Shape::Polygon { corners, height: 3.0 },
        ] {
            let shape = SdfShape::new(&shape, 50.0, &transform, false);
            let distance = |at| shape.distance(at, Vec3::y()).0;
            assert!(distance(centre) < 0.0 && distance(centre + Vec3::x() * 5.0) > 0.0);
            assert!((distance(a) - distance(b)).abs() <= (a - b).norm() + 1e-4);
        }
    });
}

#[test]
fn a_force_field_leans_across_up_and_only_within_its_reach() {
    check((point_3d(), point_3d()), |(root, tilt)| {
        let up = (tilt + Vec3::y() * 4.0).normalize();
        let field = ForceField {
            centre: Vec3::zeros(),
            front: 2.0,
            inner: 1.0,
            outer: 4.0,
            along: Vec2::zeros(),
            outward: 1.0,
            around: 0.5,
            turbulence: 0.5,
            ring_layers: None,
        };
        let lean = field.lean_at(root, up, 0.3, 0.6);
        assert!(lean.dot(&up).abs() < 1e-5 && lean.dot(&root) >= 0.0);
        assert_eq!(lean == Vec3::zeros(), root.norm() >= field.reach());
    });
}
