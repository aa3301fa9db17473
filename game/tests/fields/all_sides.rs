//! Fields that cover a surface, whichever way it faces.

use crate::{gameplay::Listener, stage::*};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
        math::ray::Ray,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{mesh::surface::SurfaceData, node::Node},
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};
use std::f32::consts::PI;

const ORIGIN: Vector3<f32> = Vector3::new(0.0, 0.0, 0.0);
const RADIUS: f32 = 5.0;

fn planet(density: f64) -> (Studio, Handle<Node>, Handle<Node>) {
    let mut studio = Studio::empty();
    let ball = props::ball(studio.graph(), ORIGIN, RADIUS, 64);
    let field = studio.add(ORIGIN, covering(ball, density));
    (studio, ball, field)
}

/// Evenly spread over a ball, and so on its seams and corners too.
fn directions(count: u32) -> impl Iterator<Item = Vector3<f32>> {
    (0..count).map(move |index| {
        let (y, angle) = (1.0 - (2 * index + 1) as f32 / count as f32, index as f32 * 2.399_963);
        at(angle.cos() * (1.0 - y * y).sqrt(), y, angle.sin() * (1.0 - y * y).sqrt())
    })
}

fn near(blades: &[Blade], point: Vector3<f32>, radius: f32) -> usize {
    blades.iter().filter(|it| (it.root - point).norm() < radius).count()
}

fn dab(
    studio: &mut Studio,
    field: Handle<Node>,
    brush: Brush,
    from: Vector3<f32>,
    toward: Vector3<f32>,
) -> PaintEdit {
    let surface = studio.grass().field(field).unwrap().surface().unwrap();
    let (hit, script) =
        (surface.cast_ray(&Ray::new(from, toward - from)).unwrap(), studio.field(field));
    let mut stroke = Stroke::begin(script, brush).unwrap();
    stroke.move_on(script, &surface, hit).unwrap();
    stroke.finish(script)
}

#[test]
fn a_ball_is_covered_evenly_with_no_seam_and_plants_grow_out_of_it() {
    let (mut studio, _, field) = planet(300.0);
    let blades = studio.blades(field);
    assert!((blades.len() as f32 / (300.0 * 4.0 * PI * RADIUS * RADIUS) - 1.0).abs() < 0.01);
    let count = studio.grass().field(field).unwrap().blade_count();
    assert!((count as f32 / blades.len() as f32 - 1.0).abs() < 0.03);
    for direction in directions(200) {
        let density = near(&blades, direction * RADIUS, 1.0) as f32 / PI;
        assert!((density / 300.0 - 1.0).abs() < 0.1, "{density} toward {direction}");
        assert!((studio.grass().sample(direction * (RADIUS + 0.3)).density - 300.0).abs() < 0.5);
    }
    assert!(blades.iter().all(
        |it| (it.root.norm() - RADIUS).abs() < 0.02 && it.up.dot(&it.root.normalize()) > 0.995
    ));
}

#[test]
fn faces_that_lie_behind_others_and_those_of_a_mirrored_mesh_are_covered_too() {
    let mut studio = Studio::empty();
    let rocks = [0.0, 3.0, 6.0]
        .map(|x| props::block(studio.graph(), "Rock", at(x, 0.0, 0.3 * x), Vector3::repeat(2.0)));
    studio.graph()[rocks[2]].local_transform_mut().set_scale(at(-1.0, 1.0, 1.0));
    let mut moss = covering(rocks[0], 200.0);
    *moss.surfaces = rocks.into();
    let field = studio.add(ORIGIN, moss);
    let blades = studio.blades(field);
    for (x, axis, sign) in [0.0, 3.0, 6.0]
        .into_iter()
        .flat_map(|x| (0..6).map(move |it| (x, it / 2, [1.0, -1.0][it % 2])))
    {
        let (centre, normal) = (at(x, 0.0, 0.3 * x), Vector3::ith(axis, sign));
        let count = blades
            .iter()
            .filter(|it| {
                (it.root - centre).amax() < 1.01
                    && it.up.dot(&normal) > 0.99
                    && (it.root - centre).dot(&normal) > 0.99
            })
            .count();
        assert!((720..880).contains(&count), "{count} on {normal} of {x}");
    }
}

#[test]
fn a_terrain_keeps_its_density_on_cliffs() {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 8.0, 16);
    props::sculpt(&mut studio.graph()[terrain], |x, _| 3.0 * x.clamp(0.0, 2.0));
    let field = studio.add(ORIGIN, covering(terrain.to_base(), 50.0));
    let on_cliff = studio.blades(field).iter().filter(|it| (0.0..2.0).contains(&it.root.x)).count();
    assert!((on_cliff as f32 / (50.0 * 16.0 * 40f32.sqrt()) - 1.0).abs() < 0.04, "{on_cliff}");
}

#[test]
fn slopes_give_moss_the_sides_and_a_preset_without_one_covers_all() {
    let (mut studio, ball, _) = planet(0.0);
    let text = r#"(span: 1, count: 80, shape: Triangle, placement: (projection: Surface, grows: Sky), species: [
        (name: "Grass", density: 20, rules: (slope: (0, 45), slope_softness: 0), growth: (align_to_normal: 0)),
        (name: "Moss", density: 20, rules: (slope: (min: 60, max: 120), slope_softness: 0))])"#;
    let (preset, resources) =
        (GrassPreset::from_ron(text).unwrap(), studio.engine.resource_manager.clone());
    let mut field = preset.to_field(&resources).unwrap();
    assert_eq!(
        GrassPreset::from_ron(&GrassPreset::of(&field, &resources).unwrap().to_ron()).unwrap(),
        preset
    );
    *field.surfaces = vec![ball];
    // The sky stays up, however the mesh was imported.
    studio.graph()[ball]
        .local_transform_mut()
        .set_rotation(UnitQuaternion::from_euler_angles(1.0, 0.3, 2.0));
    let field = studio.add(ORIGIN, field);
    let blades = studio.blades(field);
    for (name, expected) in [("", [-1.0, 1.0]), ("Grass", [0.707, 1.0]), ("Moss", [-0.5, 0.5])] {
        let own = || blades.iter().filter(|it| it.species == Species::named(name).id());
        let span = own().fold([1f32, -1f32], |[low, high], it| {
            [low.min(it.root.y / RADIUS), high.max(it.root.y / RADIUS)]
        });
        assert!((0..2).all(|end| (span[end] - expected[end]).abs() < 0.02), "{name}: {span:?}");
        assert!(name != "Grass" || own().all(|it| it.up.y > 0.999));
    }
}

#[test]
fn painting_one_side_of_a_thin_wall_leaves_the_other_alone_and_is_saved_and_undone() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let walls = [0.0, -3.0]
            .map(|z| props::block(studio.graph(), "Wall", at(0.0, 0.0, z), at(6.0, 6.0, 0.05)));
        let mut moss = covering(walls[0], 100.0);
        *moss.surfaces = walls.into();
        let field = studio.add(ORIGIN, moss);
        let whole = studio.blades(field);
        let mut edit = dab(
            &mut studio,
            field,
            hard(BrushTool::Erase, 2.0),
            at(1.0, 1.0, 5.0),
            at(1.0, 1.0, -1.0),
        );
        let erased = studio.blades(field);
        let gone: Vec<_> = whole.iter().filter(|it| !erased.contains(it)).collect();
        assert!(
            (280..350).contains(&gone.len())
                && gone
                    .iter()
                    .all(|it| it.up.z > 0.99 && (it.root - at(1.0, 1.0, 0.0)).norm() < 1.1)
        );
        save(studio.scene_mut(), "data/level.rgs");
        edit.swap(studio.field(field));
        assert!(studio.blades(field) == whole);
        studio.reopen("data/level.rgs");
        assert!(studio.blades(field) == erased);

        // A rock that is added in front takes none of the wall's paint.
        let rock = props::block(studio.graph(), "Rock", at(1.0, 1.0, 3.0), Vector3::repeat(1.0));
        studio.field(field).surfaces.push(rock);
        assert!(studio.blades(field).into_iter().filter(|it| it.root.z < 1.0).eq(erased));
    });
}

#[test]
fn a_stroke_and_a_cut_are_round_across_a_corner_of_three_facets() {
    in_own_project(|| {
        let (mut studio, _, field) = planet(200.0);
        let corner = at(-1.0, -1.0, 1.0).normalize() * RADIUS;
        studio.field(field).clear();
        assert!(studio.blades(field).is_empty());
        dab(&mut studio, field, hard(BrushTool::Paint, 4.0), corner * 2.0, ORIGIN);
        let blades = studio.blades(field);
        assert!(
            near(&blades, corner, 2.2) == blades.len()
                && (blades.len() as f32 / (800.0 * PI) - 1.0).abs() < 0.06
        );

        let fallen = studio.grass_mut().cut(Cut::circle(corner, 1.0)).unwrap();
        assert!((fallen as f32 / near(&blades, corner, 1.0) as f32 - 1.0).abs() < 0.06, "{fallen}");
        save(studio.scene_mut(), "data/game.rgs");
        for _ in 0..2 {
            for blade in blades.iter().filter(|it| ((it.root - corner).norm() - 1.0).abs() > 0.1) {
                assert_eq!(
                    studio.grass().sample(blade.root).cut > 0.5,
                    (blade.root - corner).norm() < 1.0
                );
            }
            studio.reopen("data/game.rgs");
        }
    });
}

#[test]
fn a_walk_round_a_planet_leaves_an_unbroken_trail_and_a_jump_lands_underneath() {
    let (mut studio, _, field) = planet(100.0);
    *studio.field(field).trails.recovery_time = 600.0;
    let turn = UnitQuaternion::from_euler_angles(0.6, 0.2, 0.7);
    let on_way = |step: u32, aside: f32| {
        turn * at(
            (step as f32 * PI / 120.0).sin(),
            (step as f32 * PI / 120.0).cos(),
            aside / RADIUS,
        )
        .normalize()
            * RADIUS
    };
    let walker = studio.add(on_way(0, 0.0), treader(0.5));
    for step in 1..=250 {
        studio.place(walker, on_way(step, 0.0));
        studio.update(1.0 / 30.0);
    }
    for step in 0..240 {
        let [on, off] = [0.0, 1.0].map(|aside| studio.grass().sample(on_way(step, aside)).trampled);
        assert!(on > 0.4 && off == 0.0, "{on} and {off} at {step}");
    }

    let jumper = studio.add(at(0.0, -RADIUS - 5.0, 0.0), GrassActor::default());
    let heard = studio.add(ORIGIN, Listener::default());
    studio.graph().link_nodes(jumper, heard);
    studio.run(0.1);
    studio.walk(jumper, at(0.0, -RADIUS, 0.0), 1.0, 60.0);
    studio.run(0.2);
    let events = &studio.script::<Listener>(heard).events;
    assert!(matches!(events[..], [GrassEvent::Entered, GrassEvent::Landed(_)]), "{events:?}");
}

#[test]
fn plants_and_cuts_ride_on_a_surface_that_spins_though_the_field_stands_still() {
    let (mut studio, ball, field) = planet(20.0);
    studio.grass_mut().cut(Cut::circle(at(RADIUS, 0.0, 0.0), 1.0)).unwrap();
    let (before, turn, shift) = (
        studio.blades(field),
        UnitQuaternion::from_euler_angles(0.4, 1.0, 2.0),
        at(30.0, 4.0, 0.0),
    );
    studio.graph()[ball].local_transform_mut().set_rotation(turn).set_position(shift);
    let after = studio.blades(field);
    assert!(
        before.len() == after.len()
            && before.iter().step_by(20).all(|it| near(&after, turn * it.root + shift, 1e-3) == 1)
    );
    assert_eq!(studio.grass().sample(turn * at(RADIUS, 0.0, 0.0) + shift).cut, 1.0);
}

#[test]
fn trees_grow_from_the_centre_and_are_placed_found_and_kept_off_a_road() {
    let (mut studio, ball, _) = planet(0.0);
    let text = r#"(count: 0, placement: (projection: Surface, grows: FromCentre), species: [(name: "Oak", density: 0.3, shape: Mesh, model: "Grass Oak Model", height: (2, 3))])"#;
    let mut wood =
        GrassPreset::from_ron(text).unwrap().to_field(&studio.engine.resource_manager).unwrap();
    *wood.surfaces = vec![ball];
    let field = studio.add(ORIGIN, wood);
    let trees = studio.grass().plants_near(ORIGIN, 9.0).unwrap();
    assert!((70..120).contains(&trees.len()), "{}", trees.len());
    for tree in &trees {
        assert!((tree.rotation * Vector3::y()).dot(&tree.root.normalize()) > 0.999);
        assert_eq!(studio.grass().field(field).unwrap().plant(tree.id).as_ref(), Some(tree));
        assert!(studio.grass().plants_near(tree.root * 1.3, 0.1).unwrap().contains(tree));
        assert!(studio.grass().sight_blocked(tree.root * 2.0, tree.root * 1.05) > 0.3);
    }

    let (surface, under) =
        (studio.grass().field(field).unwrap().surface().unwrap(), at(0.0, -4.0, -3.0));
    let placement = surface.place(PlantPlacement::new(Default::default(), 2.0), under).unwrap();
    let id = studio.field(field).plants.place(trees[0].id.species(), placement).unwrap();
    let mut equator = crisp(GrassArea::path(
        (0..12).map(|it| it as f32 * PI / 6.0).map(|it| at(it.cos(), it.sin(), 0.0) * RADIUS),
        2.0,
    ));
    *equator.is_loop = true;
    studio.add(ORIGIN, equator);
    assert!((studio.grass().field(field).unwrap().plant(id).unwrap().root - under).norm() < 0.02);
    let left = studio.blades(field);
    assert!(left.iter().all(|it| it.root.z.abs() > 0.95) && left.len() > trees.len() * 2 / 3);
}

#[test]
fn grass_on_a_wall_hides_what_is_in_it_and_keeps_clear_of_a_pipe() {
    let mut studio = Studio::empty();
    let wall = props::block(studio.graph(), "Wall", ORIGIN, at(1.0, 10.0, 10.0));
    let pipe = props::block(studio.graph(), "Pipe", at(0.5, 3.0, 3.0), Vector3::repeat(1.0));
    let mut ivy = covering(wall, 200.0);
    *ivy.rules.keep_clear = vec![pipe];
    studio.add(ORIGIN, ivy);
    let blocked = |x: f32| studio.grass().sight_blocked(at(x, -4.0, 0.0), at(x, 4.0, 0.0));
    assert!(blocked(0.7) > 0.95 && blocked(1.5) == 0.0);
    assert_eq!(
        [3.0, 0.0].map(|it| studio.grass().sample(at(0.5, it, it)).density.round()),
        [0.0, 200.0]
    );
}

#[test]
fn degenerate_triangles_heaps_and_a_deleted_surface_do_no_harm() {
    let mut studio = Studio::empty();
    let sliver = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&at(1.0, 0.0, 0.0)));
    let sliver = props::mesh(studio.graph(), "Sliver", ORIGIN, sliver, Color::WHITE);
    let field = studio.add(ORIGIN, covering(sliver, 100.0));
    assert!(
        studio.blades(field).is_empty()
            && studio.grass_mut().cut(Cut::circle(ORIGIN, 2.0)) == Ok(0)
    );
    let heap = (0..40)
        .map(|_| props::block(studio.graph(), "Twin", ORIGIN, Vector3::repeat(1.0)))
        .collect();
    *studio.field(field).surfaces = heap;
    assert!(
        studio.warnings(field).contains("96 triangles stay bare"),
        "{}",
        studio.warnings(field)
    );
    studio
        .field(field)
        .surfaces
        .clone_inner()
        .into_iter()
        .for_each(|it| studio.graph().remove_node(it));
    assert!(studio.warnings(field).contains("was deleted") && studio.blades(field).is_empty());
    assert_eq!(studio.grass().sample(at(f32::NAN, 0.0, 0.0)).density, 0.0);
}

#[test]
fn a_save_game_finds_its_cuts_on_a_surface_that_has_rolled_away_from_its_field() {
    in_own_project(|| {
        let (mut studio, ball, field) = planet(20.0);
        studio.blades(field);
        studio.grass_mut().cut(Cut::circle(at(RADIUS, 0.0, 0.0), 1.0)).unwrap();
        let (turn, shift) = (UnitQuaternion::from_euler_angles(0.4, 1.0, 2.0), at(30.0, 4.0, 0.0));
        studio.graph()[ball].local_transform_mut().set_rotation(turn).set_position(shift);
        studio.update(0.0);
        save(studio.scene_mut(), "data/game.rgs");
        studio.reopen("data/game.rgs");
        let cut =
            [RADIUS, -RADIUS].map(|x| studio.grass().sample(turn * at(x, 0.0, 0.0) + shift).cut);
        assert_eq!(cut, [1.0, 0.0]);
    });
}

#[test]
fn paint_stays_where_it_is_when_a_field_begins_to_cover_all_sides() {
    let mut studio = Studio::empty();
    let ground = props::ground(studio.graph(), at(3.0, 0.0, 2.0), 10.0, Color::WHITE);
    let mut script = covering(ground, 50.0);
    *script.placement.projection = GrassProjection::Down;
    stroke(&mut script, hard(BrushTool::Erase, 2.0), &[[1.0, 1.0]]);
    script.cover_all_sides();
    let field = studio.add(ORIGIN, script);
    let blades = studio.blades(field);
    assert!(
        near(&blades, at(1.0, 0.0, 1.0), 0.4) == 0 && near(&blades, at(4.0, 0.0, 3.0), 0.4) > 10
    );
}

#[test]
fn covering_all_sides_opens_the_slopes_of_species_beside_a_biome() {
    let mut script = field(5.0, 0);
    *script.biome = Some(fyrox_grass::BiomeResource::new_embedded(Default::default()));
    *script.species = vec![fyrox_grass::Species::default()].into();
    script.cover_all_sides();
    assert!(script.biome.is_some() && script.species[0].rules.slope.max == 180.0);
}
