//! Distance, tiers, budgets and the debug views.

use crate::set::*;
use fyrox::core::color::Color;
use fyrox_grass::{DebugView, GrassTier, MinMax};
use grass_lab::{props, testing::*};
use image::{Rgb, RgbImage};
use std::{collections::HashSet, time::Duration};

#[test]
fn walking_up_to_grass_in_still_air_crosses_every_boundary_without_a_pop() {
    on_set(|set| {
        // Walking would shrink the field to a few pixels. So it stays large, ten times life size, and
        // its distances of detail shrink as a walk would have them seem to.
        let mut giant = field(30.0, 9000);
        (*giant.height, *giant.width) = (MinMax::new(3.0, 7.0), MinMax::new(0.18, 0.34));
        let (detail, node) = (giant.detail.clone(), set.add(at(0.0, 0.0, 0.0), giant));
        set.look(at(0.0, 12.5, -50.0), at(0.0, 0.0, 0.0));
        let stand_at = |set: &mut Set, distance: f32| {
            let scaled = &mut set.field(node).detail;
            *scaled.full_distance = *detail.full_distance * 50.0 / distance;
            *scaled.view_distance = (*detail.view_distance * 50.0 / distance).min(1000.0);
            set.settle();
            set.collect();
            // A split adds draws, and a curved blade has four triangles more than a far one.
            let stats = set.grass().stats();
            (stats.draw_calls, (stats.triangles - stats.blades_drawn) / 2000)
        };
        let mut boundaries = vec![*detail.full_distance, *detail.view_distance * 0.75];
        let distances: Vec<_> = (0..90).map(|step| 160.0 * 0.96f32.powi(step)).collect();
        for pair in distances.windows(2) {
            let (mut far, mut near, before) = (pair[0], pair[1], stand_at(set, pair[0]));
            if stand_at(set, near) != before {
                while far - near > 1e-5 * far {
                    let middle = (far + near) / 2.0;
                    *if stand_at(set, middle) == before { &mut far } else { &mut near } = middle;
                }
                boundaries.push(far);
            }
        }
        assert!(boundaries.len() > 10, "{boundaries:?}");
        for distance in boundaries {
            let [before, after] = [1.00002, 0.99998].map(|share| {
                stand_at(set, distance * share);
                set.shoot()
            });
            let changed = changes(&before, &after).len();
            assert!(changed < 120, "{changed} pixels pop at {distance} m");
            assert!(distance > 100.0 || share_of(&after, is_grass) > 0.1, "a gap at {distance} m");
        }
    });
}

#[test]
fn thinning_bares_no_more_ground_at_eye_level_or_from_the_air() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(30.0, 360_000));
        for (height, limit) in [(1.7, 4.0), (25.0, 10.0)] {
            set.look(at(0.0, height, -25.0), at(0.0, 0.0, -15.0));
            let gap = set.thinning_gap();
            assert!(gap <= limit, "{gap} points from {height} m");
        }
    });
}

#[test]
fn tiers_and_the_blade_budget_change_the_cost_while_running_and_keep_the_ground_covered() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(200.0, 24_000_000));
        set.look(at(0.0, 1.7, 0.0), at(0.0, 0.0, 10.0));
        let [low, medium, high] =
            [GrassTier::Low, GrassTier::Medium, GrassTier::High].map(|tier| {
                set.tune(|quality| quality.tier = tier);
                assert!(share_of(&set.shoot(), is_grass) > 0.45, "{tier:?}");
                set.grass().stats().triangles
            });
        assert!(2 * low < medium && 3 * medium < 2 * high, "{low} {medium} {high}");

        set.add(at(0.0, 0.0, 0.0), field(100.0, 5_000_000));
        set.tune(|quality| quality.blade_budget = 40_000);
        for frame in 0..40 {
            set.settle();
            set.collect();
            let drawn = set.grass().stats().blades_drawn;
            assert!(frame < 3 || (20_000..=40_000).contains(&drawn), "{drawn} in frame {frame}");
        }
        assert!(share_of(&set.shoot(), is_grass) > 0.45);
    });
}

#[test]
fn with_no_time_to_spare_a_cut_shows_near_grass_at_once_and_an_edit_never_blinks() {
    on_set(|set| {
        let node = set.add(at(0.0, 0.0, 0.0), field(200.0, 16_000_000));
        set.scatter_budget = Some(Duration::ZERO);
        set.look(at(90.0, 1.7, 0.0), at(90.0, 0.0, 4.0));
        let first = set.shoot();
        assert!(set.grass().stats().chunks_waiting > 20);
        let frames = (0..400).take_while(|_| {
            set.settle();
            set.collect();
            set.grass().stats().chunks_waiting > 0
        });
        assert!(frames.count() < 400);
        let (whole, blades) = (set.shoot(), set.grass().stats().blades_drawn);
        let near = set.pixel_of(at(90.0, 0.0, 15.0)).y;
        assert!(changes(&first, &whole).iter().all(|pixel| pixel.y < near));

        *set.field(node).growth.clumping = 0.9;
        set.shoot();
        assert_eq!(set.grass().stats().blades_drawn, blades);
    });
}

#[test]
fn roots_take_the_colour_of_their_ground_and_far_grass_fades_into_it() {
    on_set(|set| {
        let clay = props::ground(set.graph(), at(0.0, 0.1, 0.0), 100.0, Color::opaque(200, 60, 30));
        set.look(at(0.0, 30.0, -40.0), at(0.0, 0.0, 0.0));
        let bare = set.shoot();
        let mut script = field(100.0, 4_000_000);
        (*script.surfaces, *script.detail.view_distance) = (vec![clay], 60.0);
        *script.detail.far_cover = false;
        let node = set.add(at(0.0, 0.0, 0.0), script);
        let grown = set.shoot();
        let gaps: Vec<_> = (0..SIDE).step_by(4).map(|row| gap_in_row(&bare, &grown, row)).collect();
        let (farthest, nearest) = (gaps[10], gaps[gaps.len() - 1]);
        assert!(farthest < 0.5 && nearest > 15.0, "{gaps:?}");
        assert!(gaps.windows(2).all(|pair| (pair[1] - pair[0]).abs() < nearest / 3.0), "{gaps:?}");

        set.look(at(0.0, 0.3, -101.0), at(0.0, 0.3, 0.0));
        let [own, blended] = [0.0, 1.0].map(|blend| {
            *set.field(node).colors.ground_blend = blend;
            share_of(&set.shoot(), |pixel| pixel[0] > pixel[1] && pixel[1] > pixel[2])
        });
        assert!(blended > own + 0.03, "{own} {blended}");
    });
}

/// The mean difference in red, over the middle of four rows.
fn gap_in_row(a: &RgbImage, b: &RgbImage, row: u32) -> f32 {
    let pixels = (row..row + 4).flat_map(|y| (SIDE / 2 - 32..SIDE / 2 + 32).map(move |x| (x, y)));
    pixels.map(|at| f32::from(a[at][0].abs_diff(b[at][0]))).sum::<f32>() / 256.0
}

#[test]
fn debug_views_show_chunks_levels_of_detail_and_trails() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(60.0, 2_000_000));
        let actor = set.add(at(-3.0, 0.0, 5.0), actor_of(0.8));
        set.walk(actor, at(3.0, 0.0, 5.0), 1.0, 60.0);
        set.look(at(0.0, 3.0, 0.0), at(0.0, 0.0, 8.0));
        let plain = set.shoot();
        let mut view = |view| {
            set.grass_mut().set_debug_view(view);
            set.shoot()
        };
        let hues = |picture: RgbImage| {
            picture.pixels().map(|pixel| pixel.0.map(|c| c / 64)).collect::<HashSet<_>>().len()
        };
        let is_red = |Rgb([r, g, b]): &Rgb<u8>| *r > g.max(b).saturating_add(60);
        assert!(hues(view(DebugView::Chunks)) > hues(plain.clone()) + 8);
        assert!(share_of(&view(DebugView::Detail), |pixel| pixel.0.iter().all(|c| *c > 190)) > 0.1);
        let trail = middle_of(&pixels_where(&view(DebugView::Trampling), is_red));
        assert!(view(DebugView::Off) == plain);
        assert!((trail.y - set.pixel_of(at(0.0, 0.1, 5.0)).y).abs() < 6.0, "{trail:?}");
    });
}
