//! Detail follows size on screen, through any lens.

use crate::set::*;
use grass_lab::{props, testing::*};

#[test]
fn an_orthographic_camera_sees_the_same_grass_from_any_distance() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(30.0, 540_000));
        let [near, further, furthest] = [10.0, 60.0, 200.0].map(|back| {
            set.look(at(0.0, 0.5, -0.866) * back, at(0.0, 0.0, 0.0));
            set.lens(props::orthographic(3.0));
            (set.shoot(), set.grass().stats().blades_drawn)
        });
        assert!(share_of(&near.0, is_grass) > 0.4);
        for (picture, blades) in [further, furthest] {
            assert_eq!(blades, near.1);
            assert!(
                changes(&near.0, &picture).len() < 1000,
                "{}",
                changes(&near.0, &picture).len()
            );
        }
        assert!(set.thinning_gap() <= 4.0);
    });
}

#[test]
fn a_long_lens_from_afar_gets_the_detail_of_a_normal_one_from_near() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(60.0, 2_000_000));
        let [wide, normal, long, longest] = [100f32, 60.0, 15.0, 2.0].map(|degrees| {
            set.look_down(8.0 / (degrees / 2.0).to_radians().tan());
            set.lens(props::perspective(degrees));
            let gap = set.thinning_gap();
            assert!(gap <= 4.0, "{gap} points at {degrees}°");
            set.grass().stats().blades_drawn as f32
        });
        for blades in [wide, long, longest] {
            assert!((0.5..2.0).contains(&(blades / normal)), "{wide} {normal} {long} {longest}");
        }
    });
}

#[test]
fn zooming_pops_nothing_in_either_projection() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(6.0, 20_000));
        set.look(at(0.0, 20.0, -35.0), at(0.0, 0.0, 0.0));
        for lens in [props::perspective, props::orthographic] {
            let zoom = |set: &mut Set, amount: f32| {
                set.lens(lens(amount));
                set.settle();
                set.collect();
                let stats = set.grass().stats();
                (stats.draw_calls, stats.triangles > stats.blades_drawn)
            };
            let mut boundaries = 0;
            for step in 0..12 {
                let [mut wide, mut narrow] = [step, step + 1].map(|it| 40.0 * 0.8f32.powi(it));
                let before = zoom(set, wide);
                if zoom(set, narrow) == before {
                    continue;
                }
                while wide - narrow > 2e-5 * wide {
                    let middle = (wide + narrow) / 2.0;
                    *if zoom(set, middle) == before { &mut wide } else { &mut narrow } = middle;
                }
                // Any zoom at all flips some pixels, so it is held against one as large that crosses nothing.
                let [further, a, b] = [2.0 * wide - narrow, wide, narrow].map(|amount| {
                    set.lens(lens(amount));
                    set.shoot()
                });
                let (usual, changed) = (changes(&further, &a).len(), changes(&a, &b).len());
                assert!(changed < usual + 120, "{changed} pop at {wide}, against {usual}");
                boundaries += 1;
            }
            assert!(boundaries > 2);
        }
    });
}

#[test]
fn the_blade_budget_holds_through_a_telescope_and_a_level_orthographic_view() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(1000.0, 600_000_000));
        for lens in [props::perspective(0.5), props::orthographic(4.0)] {
            set.tune(|quality| quality.blade_budget = 200_000);
            set.look(at(0.0, 1.7, -900.0), at(0.0, 0.0, -300.0));
            set.lens(lens);
            for frame in 0..12 {
                set.settle();
                set.collect();
                let most = if frame < 6 { 400_000 } else { 200_000 };
                let drawn = set.grass().stats().blades_drawn;
                assert!((20_000..=most).contains(&drawn), "{drawn} in frame {frame}");
            }
            assert!(share_of(&set.shoot(), is_grass) > 0.02);
        }
    });
}

#[test]
fn the_labs_camera_sees_sixty_degrees() {
    on_set(|set| {
        set.look_down(10.0);
        set.shoot();
        let edge = set.pixel_of(at(0.0, 0.0, 10.0 * 30f32.to_radians().tan()));
        assert!(edge.y.abs() < 0.5, "{edge}");
    });
}
