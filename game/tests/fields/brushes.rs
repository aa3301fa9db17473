use fyrox::core::{algebra::Vector2, color::Color};
use fyrox_grass::{Brush, BrushTool, GrassField, Paintable, Stroke};
use grass_lab::{testing::*, Studio};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;

const TOOLS: [BrushTool; 5] =
    [BrushTool::Paint, BrushTool::Erase, BrushTool::Smooth, BrushTool::Height, BrushTool::Tint];

/// Any tool, anywhere on the square and a little past it.
pub fn random_stroke(random: &mut Pcg32, field: &mut GrassField) -> fyrox_grass::PaintEdit {
    let mut brush = Brush::new(*TOOLS.choose(random).unwrap(), random.gen_range(0.1..6.0));
    (brush.strength, brush.hardness, brush.inverted) =
        (random.gen(), random.gen(), random.gen_bool(0.2));
    (brush.height, brush.color) =
        (random.gen_range(0.0..2.0), Color::opaque(random.gen(), random.gen(), random.gen()));
    let points: Vec<[f32; 2]> = (0..random.gen_range(1..4))
        .map(|_| [(); 2].map(|()| random.gen_range(-12.0..12.0)))
        .collect();
    stroke(field, brush, &points)
}

fn density(field: &GrassField, x: f32, z: f32) -> f32 {
    field.paint.density(Vector2::new(x, z))
}

#[test]
fn a_path_thirty_centimetres_wide_is_crisp_and_leaves_other_blades_alone() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(3.0, 36_000));
    let before = studio.blades(node);
    stroke(studio.field(node), hard(BrushTool::Erase, 0.3), &[[-3.0, -1.0], [3.0, 1.0]]);
    let after = studio.blades(node);

    let off_path = |blade: &&fyrox_grass::Blade| {
        (blade.root.x - 3.0 * blade.root.z).abs() / 10f32.sqrt() > 0.19
    };
    assert!(after.iter().all(|b| (b.root.x - 3.0 * b.root.z).abs() / 10f32.sqrt() > 0.11));
    assert!(before.iter().filter(off_path).eq(after.iter().filter(off_path)));
}

#[test]
fn a_stroke_does_not_depend_on_how_often_the_cursor_is_sampled() {
    for tool in TOOLS {
        let mut brush = Brush::new(tool, 1.5);
        brush.strength = 0.4;
        let [fast, slow] = [1, 256].map(|steps| {
            let mut field = GrassField::default();
            stroke(&mut field, hard(BrushTool::Erase, 2.0), &[[0.0, 0.0]]);
            let path: Vec<_> =
                (0..=steps).map(|i| [i as f32 / steps as f32 * 16.0 - 8.0, 0.25]).collect();
            assert!(!stroke(&mut field, brush, &path).is_empty(), "{tool:?}");
            field.paint
        });
        assert_eq!(fast, slow, "{tool:?}");
    }
}

#[test]
fn strength_and_hardness_shape_a_dab() {
    let mut field = GrassField::default();
    let mut brush = Brush::new(BrushTool::Erase, 4.0);
    (brush.strength, brush.hardness) = (0.6, 0.5);
    stroke(&mut field, brush, &[[0.0, 0.0]]);
    for (x, expected) in [(0.0, 0.4), (0.95, 0.4), (1.47, 0.68), (2.1, 1.0)] {
        assert!((density(&field, x, 0.0) - expected).abs() < 0.02, "at {x}");
    }
}

#[test]
fn inverting_a_tool_takes_its_paint_away_again() {
    for tool in [BrushTool::Erase, BrushTool::Height, BrushTool::Tint] {
        let (mut field, mut brush) = (GrassField::default(), hard(tool, 2.0));
        stroke(&mut field, brush, &[[1.0, 1.0]]);
        assert!(!field.paint.is_empty());
        brush.inverted = true;
        stroke(&mut field, brush, &[[1.0, 1.0]]);
        assert!(field.paint.is_empty(), "{tool:?}");
    }
}

#[test]
fn smoothing_softens_an_edge() {
    let mut field = GrassField::default();
    stroke(&mut field, hard(BrushTool::Erase, 4.0), &[[-2.0, -9.0], [-2.0, 9.0]]);
    stroke(&mut field, hard(BrushTool::Smooth, 4.0), &[[0.0, 0.0]]);
    let across = [-0.4, 0.0, 0.4].map(|x| density(&field, x, 0.0));
    assert!(0.1 < across[0] && across.is_sorted() && across[2] < 0.9, "{across:?}");
    assert_eq!([-0.1, 0.1].map(|x| density(&field, x, 5.0)), [0.0, 1.0]);
}

#[test]
fn the_height_brush_multiplies_heights() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(3.0, 2000));
    let before = studio.blades(node);
    stroke(studio.field(node), hard(BrushTool::Height, 3.0), &[[0.0, 0.0]]);
    for (old, new) in before.iter().zip(studio.blades(node)) {
        match old.root.norm() {
            ..1.1 => assert!((new.height / old.height - 1.5).abs() < 1e-5),
            1.9.. => assert_eq!(*old, new),
            _ => assert_eq!(old.root, new.root),
        }
    }
}

#[test]
fn painting_past_the_edge_grows_the_field_and_keeps_density_paint_and_blades() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(3.0, 3600));
    stroke(studio.field(node), hard(BrushTool::Erase, 2.0), &[[1.0, 2.5]]);
    let before = studio.blades(node);

    let mut edit = stroke(studio.field(node), hard(BrushTool::Paint, 4.0), &[[15.0, 0.0]]);
    let after = studio.blades(node);
    assert!((studio.field(node).density() - 100.0).abs() < 0.5);
    let (old, new) = after.split_at(before.len());
    assert_eq!(old, before);
    assert_eq!(count_near(new, [15.0, 0.0], 2.1), new.len());
    assert!(new.len().abs_diff(1257) < 30, "{}", new.len());

    edit.swap(studio.field(node));
    assert_eq!((*studio.field(node).span, studio.blades(node)), (3.0, before));
}

#[test]
fn fill_and_clear_take_the_whole_field() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(3.0, 500));
    studio.field(node).clear();
    assert_eq!(studio.blades(node).len(), 0);
    stroke(studio.field(node), hard(BrushTool::Paint, 1.0), &[[0.0, 0.0]]);
    assert!((5..20).contains(&studio.blades(node).len()));
    studio.field(node).fill();
    assert_eq!(studio.blades(node).len(), 500);
    assert!(studio.field(node).paint.is_empty());
}

#[test]
fn an_undo_step_holds_only_the_tiles_that_it_touched() {
    let mut field = field(100.0, 1000);
    for row in -12..12 {
        let z = row as f32 * 8.0 + 4.0;
        stroke(&mut field, hard(BrushTool::Erase, 0.5), &[[-99.0, z], [99.0, z]]);
    }
    assert_eq!(stroke(&mut field, hard(BrushTool::Erase, 1.0), &[[3.0, 3.0]]).bytes(), 128 * 128);
}

#[test]
fn any_strokes_undo_and_redo_exactly() {
    for seed in 0..8 {
        let (mut random, mut field) = (Pcg32::seed_from_u64(seed), GrassField::default());
        let state = |field: &GrassField| (field.paint.clone(), *field.span, *field.count);
        let (mut states, mut edits) = (vec![state(&field)], Vec::new());
        for _ in 0..20 {
            edits.push(match random.gen_range(0..12) {
                0 => field.fill(),
                1 => field.clear(),
                _ => random_stroke(&mut random, &mut field),
            });
            states.push(state(&field));
        }
        for (edit, earlier) in edits.iter_mut().zip(&states).rev() {
            edit.swap(&mut field);
            assert_eq!(state(&field), *earlier, "seed {seed}");
        }
        for (edit, later) in edits.iter_mut().zip(&states[1..]) {
            edit.swap(&mut field);
            assert_eq!(state(&field), *later, "seed {seed}");
        }
    }
}

#[test]
fn a_bad_brush_or_point_is_refused_and_changes_nothing() {
    let mut field = GrassField::default();
    for size in [0.0, -1.0, f32::NAN, 4e9] {
        let error = Stroke::begin(&field, Brush::new(BrushTool::Paint, size)).err().unwrap();
        assert!(error.to_string().contains("size"));
    }
    let mut stroke = Stroke::begin(&field, Brush::default()).unwrap();
    for x in [f32::NAN, f32::INFINITY, 1e9, 8000.0] {
        assert!(stroke.move_to(&mut field, Vector2::new(x, 0.0)).is_err(), "{x}");
    }
    assert!(stroke.finish(&mut field).is_empty());
    assert_eq!(*field.span, 10.0);
}
