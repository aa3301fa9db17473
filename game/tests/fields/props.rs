//! Rocks and logs: still, bedded, solid, and laid in rows.

use crate::wood::*;
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        color::Color,
    },
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::{physics::RayCastOptions, Graph},
        mesh::surface::SurfaceData,
        rigidbody::RigidBodyBuilder,
        transform::TransformBuilder,
    },
};
use fyrox_grass::{
    Cut, GrassActor, GrassArea, ModelPlant, PlantHabit, PlantPlacement, RowLayout, Species,
};
use grass_lab::{models::*, props, testing::*, Studio};

const GREY: Color = Color::opaque(120, 120, 115);

/// A box that stands on `foot`.
fn block(graph: &mut Graph, name: &str, foot: Vector3<f32>, size: Vector3<f32>) {
    let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&size));
    props::mesh(graph, name, foot + Vector3::y() * size.y / 2.0, cube, GREY);
}

/// 2.7 m along X, with a name that tells nothing.
fn beam() -> ModelResource {
    model_of(|graph| block(graph, "Cube", at(0.0, 0.0, 0.0), at(2.7, 0.4, 0.4)))
}

/// One on the origin, as it is in its file, with an actor to make it solid.
fn one_of(model: ModelResource, height: f32) -> Studio {
    let (mut studio, mut species) = (Studio::empty(), species_of(model));
    *species.density = 0.0;
    let (id, mut field) = (species.id(), field_of(10.0, [species, Species::named("Grass")]));
    field.plants.place(id, PlantPlacement::new([0.0; 2].into(), height)).unwrap();
    studio.add(at(0.0, 0.0, 0.0), field);
    studio.add(at(0.0, 0.0, -2.5), GrassActor::default());
    studio.run(0.1);
    studio
}

/// Where a ray along Z first meets a collider.
fn face_at(studio: &Studio, x: f32, y: f32) -> Option<f32> {
    let (mut hits, ray_origin) = (Vec::new(), at(x, y, -8.0).into());
    let ray = RayCastOptions {
        ray_origin,
        ray_direction: Vector3::z(),
        max_len: 16.0,
        groups: Default::default(),
        sort_results: true,
    };
    studio.scene().graph.physics.cast_ray(ray, &mut hits);
    hits.first().map(|it| it.position.z)
}

#[test]
fn a_rock_is_known_by_its_name_or_its_shape_and_a_bush_of_that_shape_is_not() {
    let habit_of = |name: &str, color| {
        let ball = SurfaceData::make_sphere(12, 12, 0.5, &Matrix4::identity());
        let model = model_of(|graph| _ = props::mesh(graph, name, at(0.0, 0.5, 0.0), ball, color));
        let mut studio = Studio::empty();
        let node = studio.add(at(0.0, 0.0, 0.0), field_of(5.0, [species_of(model)]));
        let habit = *studio.grass().field(node).unwrap().species().next().unwrap().mesh.habit;
        habit
    };
    assert_eq!(
        [habit_of("Sphere", GREY), habit_of("MossyRock_01", Color::GREEN)],
        [PlantHabit::Prop; 2]
    );
    assert_eq!(
        [habit_of("Sphere", Color::GREEN), habit_of("Dead bush", GREY)],
        [PlantHabit::Bush; 2]
    );
}

#[test]
fn a_rock_is_solid_to_its_edge_blocks_sight_and_cannot_be_cut() {
    let ball = SurfaceData::make_sphere(24, 24, 2.5, &Matrix4::identity());
    let mut studio = one_of(
        model_of(|graph| _ = props::mesh(graph, "Rock", at(0.0, 0.0, 0.0), ball, GREY)),
        5.0,
    );
    assert!(
        (face_at(&studio, 0.0, 1.9).unwrap() + 2.5).abs() < 0.12
            && face_at(&studio, 2.2, 1.9).is_some()
    );
    assert_eq!(face_at(&studio, 2.3, 4.0), None);
    let sight = |x: f32| studio.grass().sight_blocked(at(x, 2.0, -6.0), at(x, 2.0, 6.0));
    assert!(sight(2.0) > 0.99 && sight(2.7) < 0.01);
    studio.grass_mut().cut(Cut::circle(at(0.0, 0.0, 0.0), 4.0)).unwrap();
    assert_eq!(nearest_to(&studio, at(0.0, 0.0, 0.0)).cut, 0.0);

    let collider = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(ColliderShape::ball(0.3))
        .build(studio.graph());
    let place = TransformBuilder::new().with_local_position(at(-6.0, 1.9, 0.0)).build();
    let body =
        RigidBodyBuilder::new(BaseBuilder::new().with_child(collider).with_local_transform(place));
    let body = body.with_gravity_scale(0.0).with_lin_vel(at(5.0, 0.0, 0.0)).build(studio.graph());
    studio.run(1.2);
    assert!((-3.2..-2.3).contains(&studio.graph()[body].global_position().x));
}

#[test]
fn an_arch_can_be_walked_through_and_a_files_own_collision_mesh_is_used() {
    let arch = |graph: &mut Graph| {
        [-1.5, 1.5]
            .into_iter()
            .for_each(|x| block(graph, "Gate", at(x, 0.0, 0.0), at(0.6, 2.4, 0.6)));
        block(graph, "Gate", at(0.0, 2.4, 0.0), at(3.6, 0.6, 0.6));
    };
    let solids = |studio: &Studio| {
        [(1.5, 1.0), (0.0, 2.6), (0.0, 1.0)].map(|(x, y)| face_at(studio, x, y).is_some())
    };
    assert_eq!(solids(&one_of(model_of(arch), 3.0)), [true, true, false]);
    let with_own = model_of(|graph| {
        arch(graph);
        block(graph, "UCX_Gate", at(0.0, 0.0, 0.0), at(1.0, 2.0, 0.2));
    });
    assert_eq!(solids(&one_of(with_own, 3.0)), [false, false, true]);
}

#[test]
fn grass_keeps_out_of_a_logs_footprint_and_only_that_until_it_is_taken_away() {
    let mut studio = one_of(beam(), 0.4);
    let density = |studio: &Studio, x, z| studio.grass().sample(at(x, 0.0, z)).density;
    assert_eq!([density(&studio, 0.0, 0.0), density(&studio, 1.25, 0.1)], [0.0; 2]);
    assert!(density(&studio, 0.0, 0.35) > 100.0 && density(&studio, 1.5, 0.0) > 100.0);
    let log = nearest_to(&studio, at(0.0, 0.0, 0.0));
    studio.grass_mut().remove_plant(log.field, log.id).unwrap();
    studio.update(70.0);
    studio.settle();
    assert!(density(&studio, 0.5, 0.0) > 100.0 && face_at(&studio, 0.0, 0.2).is_none());
}

/// The corners of the beam's mesh as they stand, from the node that replaces it.
fn corners_of(studio: &mut Studio, log: &ModelPlant, model: &ModelResource) -> Vec<Vector3<f32>> {
    let node = fyrox_grass::GrassScene::replace_plant(studio.scene_mut(), log, model).unwrap();
    let to_world = studio.graph().find_by_name(node, "Cube").unwrap().1.global_transform();
    let corner = |at: usize| {
        Vector3::from_fn(|axis, _| {
            [1.35, 0.2, 0.2][axis] * if at >> axis & 1 == 1 { 1.0 } else { -1.0 }
        })
    };
    (0..8).map(|at| to_world.transform_point(&corner(at).into()).coords).collect()
}

#[test]
fn no_corner_of_a_log_hangs_over_a_slope_or_a_hump_and_a_tumbled_one_is_bedded_too() {
    let height = |x: f32, z: f32| 0.47 * x + 0.25 * (0.8 * z).sin();
    for tumble in [0.0, 180.0] {
        let (mut studio, model) = (Studio::empty(), beam());
        let terrain = props::terrain(studio.graph(), 16.0, 64);
        props::sculpt(&mut studio.graph()[terrain], height);
        let mut species = species_of(model.clone());
        (*species.density, *species.mesh.tumble) = (0.05, tumble);
        let mut field = field_of(13.0, [species]);
        *field.surfaces = vec![terrain.to_base()];
        studio.add(at(0.0, 0.0, 0.0), field);
        let logs = standing(&mut studio);
        for log in &logs {
            let mut rises: Vec<_> = corners_of(&mut studio, log, &model)
                .iter()
                .map(|it| it.y - height(it.x, it.z))
                .collect();
            rises.sort_by(f32::total_cmp);
            assert!(
                rises[if tumble == 0.0 { 3 } else { 0 }] < 0.02 && rises[7] > 0.05,
                "{rises:?}"
            );
        }
        let upside_down = logs.iter().filter(|it| (it.rotation * Vector3::y()).y < 0.0).count();
        assert!(
            logs.len() > 10 && (upside_down > 2) == (tumble > 0.0),
            "{upside_down} of {}",
            logs.len()
        );
    }
}

fn lined(mut area: GrassArea, spacing: f32, follows_line: bool) -> Vec<ModelPlant> {
    let (mut studio, mut species) = (Studio::empty(), species_of(beam()));
    *species.density = 0.0;
    studio.add(at(0.0, 0.0, 0.0), field_of(60.0, [species]));
    (*area.row.layout, *area.row.species) = (RowLayout::Edge, "Plant".into());
    (*area.row.spacing, *area.row.follows_line) = (spacing, follows_line);
    studio.add(at(0.0, 0.0, 0.0), area);
    standing(&mut studio)
}

#[test]
fn pieces_that_follow_a_line_join_end_to_end() {
    let corners = [[0.0, 0.0], [20.0, 5.0], [17.0, 22.0], [-4.0, 15.0]].map(|[x, z]| at(x, 0.0, z));
    let pieces = lined(GrassArea::polygon(corners), 2.7, true);
    let ends: Vec<_> = pieces
        .iter()
        .flat_map(|it| [-1.35, 1.35].map(|x| it.root + it.rotation * at(x * it.scale, 0.0, 0.0)))
        .collect();
    assert!(pieces.len() > 25);
    for (at, end) in ends.iter().enumerate() {
        let others = ends.iter().enumerate().filter(|it| it.0 / 2 != at / 2);
        assert!(others.map(|it| (it.1 - end).norm()).fold(f32::MAX, f32::min) < 0.55);
    }
}

#[test]
fn a_row_keeps_its_spacing_round_a_hairpin_and_both_sides_of_a_narrow_path() {
    let hairpin = [
        [-30.0, 0.0],
        [-10.0, 0.0],
        [0.0, 0.0],
        [4.0, 4.0],
        [0.0, 8.0],
        [-10.0, 8.0],
        [-30.0, 8.0],
    ];
    let mut road = GrassArea::path(hairpin.map(|[x, z]| at(x, 0.0, z)), 6.0);
    let least = |plants: &[ModelPlant]| {
        let pairs = plants
            .iter()
            .flat_map(|a| plants.iter().filter(|b| a.id < b.id).map(|b| (a.root - b.root).norm()));
        pairs.fold(f32::MAX, f32::min)
    };
    let plants = lined(road.clone(), 3.0, false);
    assert!(plants.len() > 30 && least(&plants) > 2.0);
    *road.row.keeps_spacing = false;
    assert!(least(&lined(road, 3.0, false)) < 1.5);
    assert_eq!(
        lined(GrassArea::path([at(0.0, 0.0, 0.0), at(30.0, 0.0, 0.0)], 0.5), 3.0, false).len(),
        22
    );
}
