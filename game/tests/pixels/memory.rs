//! Trails, rings, zones and cuts.

use crate::set::*;
use fyrox::{
    core::algebra::{Vector2, Vector3},
    graph::SceneGraph,
};
use fyrox_grass::{Cut, GrassActor, GrassWind, Impact, PlantShape, SquishMode, WindZoneKind};
use grass_lab::{testing::*, Studio};

/// Where the middle of the grass has moved to from `root`, as seen from above, in world X and Z.
fn lean_of_tuft(set: &mut Set, root: Vector3<f32>) -> Vector2<f32> {
    let moved = middle_of(&pixels_where(&set.shoot(), is_grass)) - set.pixel_of(root);
    let metre = |along: Vector3<f32>| set.pixel_of(root + along) - set.pixel_of(root);
    Vector2::from(
        [Vector3::x(), Vector3::z()]
            .map(|along| moved.dot(&metre(along)) / metre(along).norm_squared()),
    )
}

#[test]
fn a_tuft_lies_the_way_it_was_crossed_at_its_own_length_and_wobbles_back() {
    on_set(|set| {
        set.look(at(0.0, 0.5, -4.0), at(0.0, 0.5, 0.0));
        let mut tuft = upright(0.125, 300, 1.0);
        (*tuft.trails.recovery_time, *tuft.trails.stiffness, *tuft.trails.damping) =
            (0.4, 10.0, 0.1);
        set.add(at(0.0, 0.0, 0.0), tuft);
        let at_rest = set.shoot();
        let mut roller = GrassActor::default();
        *roller.weight = 1000.0;
        let roller = set.add(at(-3.0, 0.0, 0.0), roller);
        set.walk(roller, at(3.0, 0.0, 0.0), 0.12, 100.0);

        let lean = |set: &mut Set| {
            let grass = pixels_where(&set.shoot(), is_grass);
            let root = set.pixel_of(at(0.0, 0.0, 0.0));
            let metre = (set.pixel_of(at(1.0, 0.0, 0.0)) - root).x;
            let reach = grass.iter().map(|pixel| (pixel - root).norm()).fold(0.0, f32::max);
            assert!((0.88..1.22).contains(&(reach / metre.abs())), "{reach}");
            assert!(grass.iter().all(|pixel| pixel.y < root.y + 2.0));
            let middle = middle_of(&grass) - root;
            (middle.x * metre.signum()).atan2(-middle.y).to_degrees()
        };
        // It is let go 0.34 s from now, and a swing takes 2 s.
        let leans = [0.0, 0.84, 0.5, 1.0].map(|dt| {
            set.update(dt);
            lean(set)
        });
        let expected = [78.0, 5.0, -50.0, 36.0];
        assert!(
            leans.iter().zip(expected).all(|(lean, expected)| (lean - expected).abs() < 9.0),
            "{leans:?}"
        );
        set.update(30.0);
        assert_eq!(set.shoot(), at_rest);
    });
}

#[test]
fn a_trail_looks_the_same_at_any_time_of_a_long_game() {
    on_set(|set| {
        set.look(at(0.0, 3.0, -3.0), at(0.0, 0.0, 0.0));
        // In the later ones it lies across the moment at which the renderer starts to count anew.
        let [early, late, later] = [0.0, 1022.5, 65_534.5].map(|start| {
            let node = set.add(at(0.0, 0.0, 0.0), upright(2.0, 3000, 0.6));
            *set.field(node).trails.recovery_time = 4.0;
            let whole = set.shoot();
            set.update(start);
            let walker = set.add(at(-4.0, 0.0, 0.0), actor_of(0.7));
            set.walk(walker, at(4.0, 0.0, 0.0), 0.8, 30.0);
            set.shoot();
            set.run(2.0);
            let trodden = set.shoot();
            assert!(changes(&whole, &trodden).len() > 1000, "{start}");
            [node, walker].into_iter().for_each(|it| set.graph().remove_node(it));
            trodden
        });
        let off = [late, later].map(|it| changes(&early, &it).len());
        assert!(off.iter().all(|it| *it < 100), "{off:?}");
    });
}

#[test]
fn grass_that_nothing_new_happens_to_is_not_uploaded() {
    on_set(|set| {
        set.look_down(8.0);
        set.add(at(0.0, 0.0, 0.0), field(6.0, 20_000));
        let actor = set.add(at(-3.0, 0.0, 0.0), GrassActor::default());
        (0..8).for_each(|n| _ = set.add(at(n as f32 * 0.1, 0.0, 3.0), GrassActor::default()));
        set.walk(actor, at(3.0, 0.0, 0.0), 1.0, 60.0);
        let (fresh, uploads) = (set.shoot(), set.grass().stats().chunks_marked);
        set.run(2.0);
        assert!(uploads > 0 && changes(&fresh, &set.shoot()).len() > 200);
        assert_eq!(set.grass().stats().chunks_marked, uploads);
    });
}

#[test]
fn a_crowd_dents_as_a_few_do_and_each_past_the_arrays_length_still_counts() {
    on_set(|set| {
        set.look_down(5.0);
        // This mode has the shader apply a few actors itself.
        let mut script = upright(3.0, 6000, 0.3);
        (*script.squish.mode, *script.squish.strength) = (SquishMode::VertexDistance, 0.0);
        set.add(at(0.0, 0.0, 0.0), script);
        let bare = set.shoot();
        set.add(at(1.0, 0.0, 1.0), GrassActor::default());
        let alone = set.shoot();
        let mut ghost = GrassActor::default();
        *ghost.push_strength = 0.0;
        // They are nearer the camera, so they fill the array.
        (0..100).for_each(|_| {
            _ = grass_lab::props::scripted(set.graph(), "Ghost", at(0.5, 0.5, 0.5), ghost.clone())
        });
        let crowded = set.shoot();
        assert!(set.grass().stats().chunks_marked > 0);
        assert!(changes(&alone, &crowded).len() * 6 < changes(&bare, &alone).len());
    });
}

/// The mean distance of what differs from `calm`, in metres from the origin.
fn ring_radius(set: &mut Set, calm: &image::RgbImage) -> f32 {
    let changed = changes(calm, &set.shoot());
    let centre = set.pixel_of(at(0.0, 0.0, 0.0));
    let metre = (set.pixel_of(at(1.0, 0.0, 0.0)) - centre).norm();
    changed.iter().map(|pixel| (pixel - centre).norm() / metre).sum::<f32>()
        / changed.len().max(1) as f32
}

#[test]
fn a_ring_runs_outward_and_ends_and_is_larger_for_a_harder_fall() {
    on_set(|set| {
        set.look_down(14.0);
        set.add(at(0.0, 0.0, 0.0), upright(9.0, 60_000, 0.4));
        let calm = set.shoot();
        set.grass_mut().impact(Impact::new(at(0.0, 0.0, 0.0), 6.0)).unwrap();
        let radii = [0.2, 0.4, 2.0].map(|dt| {
            set.update(dt);
            ring_radius(set, &calm)
        });
        assert!(
            (1.4..2.4).contains(&radii[0]) && (3.8..5.0).contains(&radii[1]) && radii[2] == 0.0,
            "{radii:?}"
        );

        let [soft, hard] = [4.0, 12.0].map(|speed| {
            let actor = set.add(at(0.0, speed, 0.0), GrassActor::default());
            set.walk(actor, at(0.0, 0.0, 0.0), 1.0, 60.0);
            set.run(0.4);
            set.graph().remove_node(actor);
            let radius = ring_radius(set, &calm);
            set.update(5.0);
            radius
        });
        assert!(soft > 1.0 && hard > 1.6 * soft, "{soft} {hard}");
    });
}

#[test]
fn a_zone_blows_along_outward_or_round_and_only_within_its_radius() {
    on_set(|set| {
        set.look_down(5.0);
        set.add(at(0.0, 0.0, 0.0), upright(0.125, 300, 1.0));
        let mut wind = GrassWind::default();
        (*wind.direction, *wind.zone.turbulence) = (Vector2::new(-1.0, 1.0), 0.0);
        let zone = set.add(at(-2.0, 0.0, 0.0), wind);
        let kinds = [
            (WindZoneKind::Directional, [-1.0, 1.0]),
            (WindZoneKind::Radial, [1.0, 0.0]),
            (WindZoneKind::Swirl, [0.0, -1.0]),
        ];
        for (kind, toward) in kinds {
            *set.script::<GrassWind>(zone).zone.kind = kind;
            let lean = lean_of_tuft(set, at(0.0, 0.0, 0.0));
            assert!(
                lean.norm() > 0.2 && lean.angle(&Vector2::from(toward)) < 0.2,
                "{kind:?} {lean}"
            );
        }
        set.place(zone, at(-2.0, 6.0, 0.0));
        assert!(lean_of_tuft(set, at(0.0, 0.0, 0.0)).norm() < 0.03);
    });
}

#[test]
fn cut_grass_is_stubble_throws_clippings_and_grows_back() {
    on_set(|set| {
        set.look(at(0.0, 0.5, -4.0), at(0.0, 0.5, 0.0));
        let mut patch = upright(0.5, 600, 0.6);
        (*patch.shape, *patch.cutting.stubble) = (PlantShape::Triangle, 0.2);
        set.add(at(0.0, 0.0, 0.0), patch);
        let whole = set.shoot();
        let top = |set: &mut Set| {
            let highest =
                pixels_where(&set.shoot(), is_grass).iter().map(|p| p.y).fold(f32::MAX, f32::min);
            let [root, tip] = [0.0, 1.0].map(|y| set.pixel_of(at(0.0, y, 0.0)).y);
            (highest - root) / (tip - root)
        };
        set.grass_mut().cut(Cut::circle(at(0.0, 0.0, 0.0), 1.0)).unwrap();
        let tops = [0.4, 2.0, 23.85].map(|dt| {
            set.update(dt);
            top(set)
        });
        assert!(
            tops[0] > 0.9 && (tops[1] - 0.22).abs() < 0.05 && (tops[2] - 0.4).abs() < 0.05,
            "{tops:?}"
        );
        set.update(5.0);
        assert_eq!(set.shoot(), whole);
    });
}

#[test]
fn answers_and_counts_are_the_same_with_any_camera_or_no_renderer() {
    on_set(|set| {
        let play = |studio: &mut Studio, draws: bool| {
            studio.add(at(0.0, 0.0, 0.0), field(30.0, 300_000));
            let actor = studio.add(at(20.0, 0.0, 0.0), GrassActor::default());
            for step in 1..4 {
                studio.walk(actor, at(20.0, 0.0, step as f32), 0.5, 60.0);
                assert!(!draws || studio.draw().is_ok());
            }
            let fallen = studio.grass_mut().cut(Cut::circle(at(22.0, 0.0, 0.0), 1.5));
            let grass = studio.grass();
            (
                fallen,
                grass.sample(at(20.0, 0.0, 2.0)),
                grass.sight_blocked(at(19.0, 0.6, -2.0), at(23.0, 0.3, 3.0)),
            )
        };
        set.look(at(-25.0, 2.0, 0.0), at(0.0, 0.0, 0.0));
        let drawn = play(set, true);
        assert!(drawn.1.trampled > 0.5 && drawn.2 > 0.1);
        assert_eq!(drawn, play(&mut Studio::empty(), false));
    });
}
