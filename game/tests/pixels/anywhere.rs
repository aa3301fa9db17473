//! Areas, surfaces and top-down foliage, as they are drawn.

use crate::set::*;
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector2},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{mesh::surface::SurfaceData, node::Node},
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, STEP};
use image::{Rgb, RgbImage};
use std::time::Duration;

/// The share of the pixels round a point that pass a test.
fn share_near(
    picture: &RgbImage,
    centre: Vector2<f32>,
    radius: f32,
    test: impl Fn(&Rgb<u8>) -> bool,
) -> f32 {
    let near = |all: Vec<Vector2<f32>>| {
        all.iter().filter(|it| (*it - centre).norm() < radius).count() as f32
    };
    near(pixels_where(picture, test)) / near(pixels_where(picture, |_| true))
}

/// A magenta ball 4 m across under unlit grass, with nothing else in the picture.
fn planet(set: &mut Set) -> [Handle<Node>; 2] {
    let ground = set.named("Ground");
    set.graph().remove_node(ground);
    set.scene_mut().set_skybox(None);
    let ball = SurfaceData::make_sphere(32, 32, 2.0, &Matrix4::identity());
    let ball =
        props::mesh(set.graph(), "Ball", at(0.0, 0.0, 0.0), ball, Color::opaque(160, 0, 160));
    let mut grass = upright(1.0, 600, 0.6);
    (*grass.surfaces, *grass.colors.unlit, *grass.colors.ground_blend) = (vec![ball], true, 0.0);
    grass.cover_all_sides();
    [ball, set.add(at(0.0, 0.0, 0.0), grass)]
}

#[test]
fn a_new_area_clears_its_plot_in_the_same_frame_however_small_the_time_budget() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), upright(8.0, 150_000, 0.3));
        set.look_down(10.0);
        let whole = set.shoot();
        set.scatter_budget = Some(Duration::ZERO);
        let mut plot = crisp(GrassArea::default());
        *plot.size = at(9.0, 2.0, 9.0);
        let plot = props::scripted(set.graph(), "House", at(0.0, 0.0, 0.0), plot);
        set.update(STEP);
        set.draw().unwrap();
        let (picture, middle) = (set.picture(None).unwrap(), set.pixel_of(at(0.0, 0.0, 0.0)));
        assert!(
            share_near(&whole, middle, 70.0, is_grass) > 0.1
                && share_near(&picture, middle, 70.0, is_grass) == 0.0
        );
        set.graph().remove_node(plot);
        set.scatter_budget = None;
        assert_eq!(changes(&set.shoot(), &whole), [] as [Vector2<f32>; 0]);
    });
}

#[test]
fn an_area_lays_grass_along_its_path_and_tints_it() {
    on_set(|set| {
        let mut tuft = upright(0.25, 300, 1.0);
        (*tuft.trails.depth, *tuft.colors.unlit) = (0.0, true);
        set.add(at(0.0, 0.0, 0.0), tuft);
        set.look_down(4.0);
        let mut track = GrassArea::path([at(-3.0, 0.0, -3.0), at(3.0, 0.0, 3.0)], 2.0);
        (*track.effect, *track.flatten) = (AreaEffect::Adjust, 1.0);
        let track = set.add(at(0.0, 0.0, 0.0), track);
        let laid = middle_of(&pixels_where(&set.shoot(), is_grass));
        assert!((laid - set.pixel_of(at(0.33, 0.1, 0.33))).norm() < 6.0, "{laid}");

        let area = set.script::<GrassArea>(track);
        (*area.tint, *area.tint_amount, *area.flatten) = (Color::BLUE, 1.0, 0.0);
        let blue =
            pixels_where(&set.shoot(), |Rgb([r, g, b])| i32::from(*b) > i32::from(*r.max(g)) + 60);
        assert!(
            blue.len() > 200 && (middle_of(&blue) - set.pixel_of(at(0.0, 0.0, 0.0))).norm() < 2.0
        );
    });
}

#[test]
fn dragging_a_point_of_a_road_gives_the_picture_of_a_new_scene_and_spares_far_chunks() {
    on_set(|set| {
        let field = set.add(at(0.0, 0.0, 0.0), upright(30.0, 200_000, 0.4));
        let road = set.add(
            at(0.0, 0.0, 0.0),
            GrassArea::path((-10..=10).map(|it| at(3.0 * it as f32, 0.0, 0.0)), 2.0),
        );
        set.look_down(30.0);
        let before = set.shoot();
        let all = set.grass().stats().chunks_built;
        set.script::<GrassArea>(road).points[13].position.z = 4.0;
        let dragged = set.shoot();
        assert!(
            changes(&before, &dragged).len() > 50
                && (set.grass().stats().chunks_built - all) * 3 < all
        );
        set.graph()[field].set_enabled(false);
        set.settle();
        set.graph()[field].set_enabled(true);
        assert_eq!(changes(&set.shoot(), &dragged), [] as [Vector2<f32>; 0]);
    });
}

#[test]
fn a_planet_has_an_even_fringe_all_round_and_spins_without_making_a_plant() {
    on_set(|set| {
        let [ball, _] = planet(set);
        set.look(at(5.0, 4.0, 6.0), at(0.0, 0.0, 0.0));
        set.lens(props::orthographic(3.0));
        let (picture, middle) = (set.shoot(), set.pixel_of(at(0.0, 0.0, 0.0)));
        for angle in (0..12).map(|it| (it as f32 * 30.0).to_radians()) {
            let [within, beyond] = [2.2, 2.8].map(|it| {
                share_near(
                    &picture,
                    middle + Vector2::new(angle.cos(), angle.sin()) * it * 32.0,
                    4.0,
                    is_grass,
                )
            });
            assert!(within > 0.8 && beyond == 0.0, "{within} and {beyond} at {angle}");
        }
        let built = set.grass().stats().chunks_built;
        set.graph()[ball]
            .local_transform_mut()
            .set_rotation(UnitQuaternion::from_euler_angles(0.5, 1.0, 0.2));
        assert!(changes(&set.shoot(), &picture).len() > 3000);
        assert_eq!(set.grass().stats().chunks_built, built);
    });
}

#[test]
fn a_plane_of_grass_turns_and_tilts_with_its_node_and_comes_back_the_same() {
    on_set(|set| {
        let node = set.add(at(0.0, 3.0, 0.0), upright(1.5, 900, 0.5));
        set.look(at(0.0, 3.0, -8.0), at(0.0, 3.0, 0.0));
        set.lens(props::orthographic(2.5));
        let turned = |set: &mut Set, roll: f32| {
            let rotation = UnitQuaternion::from_euler_angles(0.0, 0.0, roll)
                * UnitQuaternion::from_euler_angles(0.0, 0.7, 0.0);
            set.graph()[node].local_transform_mut().set_rotation(rotation);
            set.shoot()
        };
        let [level, tilted, again] = [0.0, 0.6, 0.0].map(|roll| turned(set, roll));
        let cover = |picture, side: f32| {
            share_near(picture, set.pixel_of(at(side, 3.3 + 0.68 * side, 0.0)), 3.0, is_grass)
        };
        assert!(cover(&level, 1.0) == 0.0 && cover(&level, -1.0) == 0.0);
        let ends = [1.0, -1.0].map(|side| cover(&tilted, side));
        assert!(ends.iter().all(|it| *it > 0.8), "{ends:?}");
        assert!(changes(&level, &again).len() < 10);
    });
}

#[test]
fn wind_actors_and_cuts_move_the_grass_under_a_planet() {
    on_set(|set| {
        let [_, node] = planet(set);
        *set.field(node).count = 1000;
        set.look(at(0.0, -2.0, -6.0), at(0.0, -2.0, 0.0));
        set.lens(props::orthographic(1.0));
        let (still, tips) = (set.shoot(), set.pixel_of(at(0.0, -2.5, 0.0)));
        let cover = |set: &mut Set| share_near(&set.shoot(), tips, 8.0, is_grass);
        let whole = cover(set);
        *set.wind().intensity = 4.0;
        set.run(1.0);
        assert!(changes(&set.shoot(), &still).len() > 1000);
        *set.wind().intensity = 0.0;
        let actor = set.add(at(0.0, -2.0, 0.0), actor_of(1.5));
        let parted = cover(set);
        assert!(whole > 0.5 && parted < whole / 3.0, "{whole} {parted}");
        set.graph().remove_node(actor);
        assert_eq!(cover(set), whole);
        set.grass_mut().cut(Cut::circle(at(0.0, -2.0, 0.0), 1.5)).unwrap();
        assert_eq!(cover(set), 0.0);
    });
}

#[test]
fn top_down_plants_hide_a_character_behind_them_and_not_one_in_front() {
    on_flat_set(|set| {
        let mut hedge = Foliage2d::top_down(2.0, 0.125, 200.0);
        *hedge.height = MinMax::new(0.8, 0.8);
        set.add(at(0.0, 0.0, 0.0), hedge);
        let mut ghost = actor_of(0.1);
        ghost.layers.0 = 2;
        // Both lie further from the camera than the plants, which only their Y must decide.
        for (x, y, color) in [(-1.0, 0.2, Color::RED), (1.0, -0.2, Color::BLUE)] {
            let sprite = props::sprite(set.graph(), at(x, y + 0.5, 0.5), [1.0; 2], color);
            set.graph()[sprite].add_script(ghost.clone());
        }
        let picture = set.shoot();
        let [red, blue] = [0, 2].map(|channel| move |it: &Rgb<u8>| it[channel] > 150 && it[1] < 20);
        let [behind, over, in_front] =
            [[-1.0, 0.35], [-1.0, 1.08], [1.0, 0.35]].map(|[x, y]| set.pixel_of(at(x, y, 0.0)));
        assert!(
            share_near(&picture, behind, 5.0, red) < 0.1
                && share_near(&picture, over, 4.0, red) == 1.0
        );
        assert_eq!(share_near(&picture, in_front, 15.0, blue), 1.0);
        assert_eq!(set.grass().stats().draw_calls, 3);
    });
}
