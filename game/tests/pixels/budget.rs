//! What the time budget may hold back, and what it must never change.

use crate::set::*;
use fyrox::{
    core::{algebra::Vector2, color::Color},
    graph::SceneGraph,
    material::{shader::ShaderResource, Material, MaterialResource},
};
use fyrox_grass::{BrushTool, DebugView, GrassActor, GrassWind, MinMax, WindZoneKind};
use grass_lab::{collect_for, props, testing::*, STEP};
use std::time::Duration;

/// Returns how many frames that took.
fn catch_up(set: &mut Set) -> usize {
    let is_waiting = |_: &u32| {
        set.settle();
        set.collect();
        set.grass().stats().chunks_waiting > 0
    };
    (0..5000).take_while(is_waiting).count()
}

#[test]
fn the_reference_meadow_takes_at_most_forty_draws() {
    on_set(|set| {
        let mut script = field(50.0, 1_000_000);
        *script.shape = fyrox_grass::PlantShape::Triangle;
        set.add(at(0.0, 0.0, 0.0), script);
        set.add(at(0.0, 0.0, -41.0), GrassActor::default());
        set.look(at(0.0, 1.7, -45.0), at(0.0, 0.0, -35.36));
        assert!(share_of(&set.shoot(), is_grass) > 0.4);
        assert!(set.grass().stats().draw_calls <= 40, "{:?}", set.grass().stats());
    });
}

#[test]
fn the_chunks_of_a_sparse_species_share_materials_and_draws_under_a_zone_of_wind_too() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(300.0, 200_000));
        set.look(at(0.0, 1.7, 0.0), at(0.5, 1.0, 10.0));
        let materials_and_draws = |set: &mut Set| {
            assert!(share_of(&set.shoot(), is_grass) > 0.002);
            let (graph, grass) = (&set.scene().graph, set.grass().handle());
            let mut bundles = collect_for(graph, graph[set.camera].cast().unwrap()).bundles;
            bundles.retain(|it| it.instances[0].node_handle == grass.to_base());
            (bundles.len(), set.grass().stats().draw_calls)
        };
        let calm = materials_and_draws(set);
        // This view keeps each chunk's draws apart.
        set.grass_mut().set_debug_view(DebugView::Chunks);
        set.shoot();
        let chunks = set.grass().stats().draw_calls;
        set.grass_mut().set_debug_view(DebugView::Off);
        let mut wind = GrassWind::default();
        (*wind.zone.kind, *wind.zone.radius) = (WindZoneKind::Swirl, 100.0);
        set.add(at(0.0, 0.0, 0.0), wind);
        for (materials, draws) in [calm, materials_and_draws(set)] {
            assert!(materials > 0 && 2 * materials <= chunks, "{materials} for {chunks}");
            assert!(draws < chunks, "{draws} for {chunks}");
        }
    });
}

#[test]
fn plants_that_share_a_draw_across_the_seams_of_the_lattice_each_stand_at_their_own_root() {
    on_set(|set| {
        let mut script = upright(300.0, 400, 2.0);
        (*script.width, *script.detail.view_distance) = (MinMax::new(2.0, 2.0), 1000.0);
        (*script.detail.full_distance, *script.detail.shadow_distance) = (500.0, 0.0);
        let node = set.add(at(0.0, 0.0, 0.0), script);
        for middle in [at(0.0, 0.0, 0.0), at(128.0, 0.0, -128.0), at(-120.0, 0.0, 20.0)] {
            set.look(middle + at(0.0, 50.0, -50.0), middle);
            set.lens(props::orthographic(40.0));
            let (grass, blades) = (pixels_where(&set.shoot(), is_grass), set.blades(node));
            let plants: Vec<_> =
                blades.iter().map(|it| set.pixel_of(it.root + at(0.0, 1.0, 0.0))).collect();
            let is_near = |a: &Vector2<f32>, others: &[Vector2<f32>]| {
                others.iter().any(|b| (a - b).norm() < 5.0)
            };
            let seen: Vec<_> =
                plants.iter().filter(|it| it.min() > 5.0 && it.max() < SIDE as f32 - 5.0).collect();
            assert!(seen.len() > 5 && seen.iter().all(|it| is_near(it, &grass)), "{middle}");
            assert!(grass.iter().all(|it| is_near(it, &plants)), "{middle}");
        }
    });
}

#[test]
fn sizes_change_at_once_without_a_blade_being_made() {
    on_set(|set| {
        // All of it is in view, or taller plants would reach in from blocks that are yet to be made.
        let node = set.add(at(0.0, 0.0, 0.0), field(2.0, 30_000));
        set.look(at(0.0, 1.0, -5.5), at(0.0, 0.5, 0.0));
        let (before, built) = (set.shoot(), set.grass().stats().chunks_built);
        let script = set.field(node);
        (*script.height, *script.growth.curl) = (MinMax::new(0.2, 1.1), 50.0);
        let (grown, script) = (set.shoot(), set.field(node).clone());
        assert!(changes(&before, &grown).len() > 2000 && set.grass().stats().chunks_built == built);
        set.graph().remove_node(node);
        set.add(at(0.0, 0.0, 0.0), script);
        assert_eq!(changes(&grown, &set.shoot()).len(), 0);
    });
}

#[test]
fn old_plants_stay_until_new_ones_are_ready_and_those_end_as_if_made_at_once() {
    on_set(|set| {
        let node = set.add(at(0.0, 0.0, 0.0), field(40.0, 600_000));
        set.look(at(0.0, 1.7, -30.0), at(0.0, 0.0, -20.0));
        let covered = share_of(&set.shoot(), is_grass);
        set.scatter_budget = Some(Duration::ZERO);
        *set.field(node).seed += 1;
        assert!(share_of(&set.shoot(), is_grass) > 0.97 * covered);
        // Chunks split ahead and merge behind, with no time to scatter them.
        for step in 1..=20 {
            set.look(
                at(0.0, 1.7 + step as f32 * 0.2, step as f32 * 0.2 - 30.0),
                at(0.0, 0.0, -20.0),
            );
            set.settle();
            set.collect();
        }
        assert!((1..5000).contains(&catch_up(set)));
        let (late, script) = (set.shoot(), set.field(node).clone());
        set.graph().remove_node(node);
        set.scatter_budget = None;
        set.add(at(0.0, 0.0, 0.0), script);
        assert!(changes(&late, &set.shoot()).len() < 10);
    });
}

#[test]
fn a_preloaded_place_is_whole_in_its_first_frame_whichever_way_the_camera_looks() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(400.0, 96_000_000));
        set.look(at(-300.0, 1.7, 0.0), at(-300.0, 0.0, 10.0));
        set.shoot();
        set.scatter_budget = Some(Duration::from_millis(1));
        let eye = at(300.0, 1.7, 0.0);
        assert!(set.grass_mut().preload(&[at(f32::NAN, 0.0, 0.0)]).is_err());
        assert!(set.grass_mut().preload(&[eye; 9]).is_err());
        set.grass_mut().preload(&[eye]).unwrap();
        assert!((1..5000).contains(&catch_up(set)));
        let built = set.grass().stats().chunks_built;
        for way in [at(10.0, -1.7, 0.0), at(-4.0, -1.7, -9.0)] {
            set.look(eye, eye + way);
            assert!(share_of(&set.shoot(), is_grass) > 0.4);
            assert_eq!(
                (set.grass().stats().chunks_waiting, set.grass().stats().chunks_built),
                (0, built)
            );
        }
    });
}

#[test]
fn unseen_plants_are_dropped_though_the_games_clock_stands_still() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(4000.0, 640_000_000));
        let mut fly = |frames: std::ops::Range<u32>| {
            for frame in frames {
                let eye = at(frame as f32 - 1500.0, 1.7, 0.0);
                set.look(eye, eye + at(10.0, -1.0, 0.0));
                set.settle();
                set.collect();
            }
            set.grass().stats().bytes
        };
        let (early, late) = (fly(0..1000), fly(1000..3000));
        assert!(late < early * 3 / 2, "{early} {late}");
    });
}

#[test]
fn a_crowd_that_was_watched_leaves_what_one_that_was_not_does() {
    on_set(|set| {
        set.look_down(8.0);
        let node = set.add(at(0.0, 0.0, 0.0), field(8.0, 30_000));
        set.grass_mut().set_debug_view(DebugView::Trampling);
        // A blade that leans a degree more shows in other pixels, so the pictures are blurred.
        let shoot = |set: &mut Set| image::imageops::thumbnail(&set.shoot(), SIDE / 8, SIDE / 8);
        let calm = shoot(set);
        let place = |index: u32, time: f32| {
            let (sin, cos) = (index as f32 + time * 0.8).sin_cos();
            at(
                (index % 4) as f32 * 2.0 - 3.0 + 3.0 * sin,
                0.0,
                (index / 4) as f32 * 2.0 - 2.0 + 3.0 * cos,
            )
        };
        let walkers: Vec<_> = (0..12)
            .map(|it| props::scripted(set.graph(), "Walker", place(it, 0.0), actor_of(0.5)))
            .collect();
        for frame in 0..90 {
            walkers
                .iter()
                .zip(0..)
                .for_each(|(walker, it)| set.place(*walker, place(it, frame as f32 * STEP)));
            set.update(STEP);
            if frame % 3 != 1 {
                set.collect();
            }
        }
        let watched = shoot(set);
        // New plants read the trails afresh.
        for seed in [77, *set.field(node).seed] {
            *set.field(node).seed = seed;
            set.shoot();
        }
        let (marked, differing) =
            (changes(&calm, &watched).len(), changes(&watched, &shoot(set)).len());
        assert!(marked > 100 && differing * 20 < marked, "{differing} of {marked}");
    });
}

#[test]
fn a_value_set_in_a_custom_material_shows_in_the_next_frame() {
    on_set(|set| {
        let shader =
            fyrox_grass::parse_shader(include_str!("../fixtures/format-1/custom.shader")).unwrap();
        let material = MaterialResource::new_embedded(Material::from_shader(
            ShaderResource::new_embedded(shader),
        ));
        let mut script = field(3.0, 8000);
        *script.material = material.clone();
        set.add(at(0.0, 0.0, 0.0), script);
        set.add(at(0.0, 0.0, 0.0), GrassActor::default());
        set.look_down(4.0);
        let [red, green] = [Color::RED, Color::GREEN].map(|color| {
            material.data_ref().set_property("near", color);
            share_of(&set.shoot(), |pixel| pixel[0] > pixel[1].max(pixel[2]).saturating_add(60))
        });
        assert!(red > 0.005 && green == 0.0, "{red} {green}");
    });
}

#[test]
fn preloading_round_the_camera_changes_no_picture() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(40.0, 600_000));
        let eye = at(1.0, 1.7, 1.0);
        set.look(eye, at(4.0, 0.0, 9.0));
        let alone = set.shoot();
        set.grass_mut().preload(&[eye]).unwrap();
        (0..2).for_each(|_| assert_eq!(changes(&alone, &set.shoot()).len(), 0));
    });
}

#[test]
fn a_field_that_never_stops_changing_leaves_others_their_turn() {
    on_set(|set| {
        let [restless, other] = [0, 1].map(|_| set.add(at(0.0, 0.0, 0.0), field(10.0, 40_000)));
        set.look_down(8.0);
        set.shoot();
        let both = set.grass().stats().blades_drawn;
        set.scatter_budget = Some(Duration::ZERO);
        stroke(set.field(other), hard(BrushTool::Erase, 60.0), &[[0.0, 0.0]]);
        let is_still_there = |frame: &u32| {
            *set.field(restless).growth.clumping = 0.2 + 0.1 * (frame % 2) as f32;
            set.settle();
            set.collect();
            set.grass().stats().blades_drawn * 100 > both * 51
        };
        assert!((0..3000).take_while(is_still_there).count() < 3000);
    });
}

#[test]
fn a_shadow_that_has_the_turn_to_make_plants_again_makes_all_that_its_camera_shows() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        let mut script = field(6.0, 60_000);
        (*script.detail.full_distance, *script.detail.shadow_distance) = (40.0, 60.0);
        let node = set.add(at(0.0, 0.0, 0.0), script);
        // Nearer, thin grass would be filled in at once.
        set.look(at(0.0, 1.7, -28.0), at(0.0, 0.0, 0.0));
        set.shoot();
        let all = set.grass().stats().blades_drawn;
        set.scatter_budget = Some(Duration::ZERO);
        *set.field(node).seed += 1;
        // The new seed gives each of its 576 blocks one blade more or fewer. Then it can only gain.
        let mut least = all - 100;
        for frame in 0..20 {
            set.shoot();
            let drawn = set.grass().stats().blades_drawn;
            assert!(drawn >= least, "{drawn} of {all} in frame {frame}, after {least}");
            least = drawn;
        }
    });
}
