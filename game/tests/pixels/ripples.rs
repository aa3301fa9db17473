//! Ripples, measured on thin level lines.

use crate::set::*;
use fyrox::{
    core::{algebra::Vector2, color::Color},
    graph::SceneGraph,
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        camera::{Camera, OrthographicProjection, Projection},
        dim2::collider::ColliderShape,
    },
};
use fyrox_grass::{GrassActor, GroundRipple, Ripple, RippleSide, RippleWave};
use grass_lab::{props, testing::*};
use image::RgbImage;
use std::f32::consts::TAU;

const AGE: f32 = 0.2;

fn draw_lines(set: &mut Set, heights: &[f32]) {
    for y in heights {
        props::sprite(set.graph(), at(0.0, *y, 0.0), [40.0, 0.08], Color::WHITE);
    }
}

/// The shift of the manual's formula, `AGE` seconds after a landing at `size` times the typical speed.
fn shift(ripple: &GroundRipple, size: f32, dx: f32) -> f32 {
    let offset = 1.0 - AGE / *ripple.duration;
    let far = (dx / (*ripple.reach * size * (1.0 - offset.powi(3)))).min(1.0);
    let wave = (TAU * (dx - *ripple.speed * AGE) / *ripple.wavelength).cos();
    let wave = if *ripple.wave == RippleWave::Humps { wave.abs() } else { wave };
    *ripple.amplitude * size * offset * wave * (1.0 - far * far * (3.0 - 2.0 * far))
}

/// Checks the line near `height` in every column. `to_world` takes a pixel.
fn assert_line(
    picture: &RgbImage,
    to_world: impl Fn(Vector2<f32>) -> Vector2<f32>,
    height: f32,
    expected: impl Fn(f32) -> f32,
) {
    let pixel = (to_world(Vector2::y()) - to_world(Vector2::zeros())).norm();
    for x in 0..picture.width() {
        let column = (0..picture.height()).map(|y| {
            (to_world(Vector2::new(x as f32 + 0.5, y as f32 + 0.5)), f32::from(picture[(x, y)][0]))
        });
        let line: Vec<_> = column.filter(|(at, _)| (at.y - height).abs() < 0.4).collect();
        let light: f32 = line.iter().map(|(_, light)| light).sum();
        let middle = line.iter().map(|(at, light)| at * *light).sum::<Vector2<f32>>() / light;
        assert!((middle.y - height - expected(middle.x)).abs() < 0.8 * pixel, "{middle:?}");
    }
}

#[test]
fn the_shift_matches_the_formula_inside_the_band_and_the_rest_is_identical() {
    on_flat_set(|set| {
        draw_lines(set, &[-1.6, -0.7, 0.7, 1.6]);
        let (still, draws) = (set.shoot(), set.draw().unwrap());
        let node = set.add(at(0.0, 0.0, 0.0), GroundRipple::default());
        for (wave, side, up, line) in [
            (RippleWave::Humps, RippleSide::Ground, 1.0, -0.7f32),
            (RippleWave::Cosine, RippleSide::Air, 1.0, 0.7),
            (RippleWave::Humps, RippleSide::Ground, -1.0, 0.7),
        ] {
            let script = set.script::<GroundRipple>(node);
            (*script.wave, *script.side, *script.amplitude, *script.reach) = (wave, side, 0.2, 2.4);
            let script = script.clone();
            assert!(set.shoot() == still && set.draw().unwrap() == draws);
            let mut ripple = Ripple::new(at(0.4, 0.0, 0.0), 10.0);
            ripple.on_ceiling = up < 0.0;
            set.grass_mut().ripple(ripple).unwrap();
            set.run(AGE);
            let rippled = set.shoot();
            assert_line(&rippled, flat_point, line, |x| up * shift(&script, 1.25, (x - 0.4).abs()));
            for (x, y, pixel) in rippled.enumerate_pixels() {
                let point = flat_point(Vector2::new(x as f32 + 0.5, y as f32 + 0.5));
                let is_inside = (-0.3..=1.3).contains(&(point.y * line.signum())) && point.x > -1.2;
                assert!(is_inside || *pixel == still[(x, y)], "{point:?}");
            }
            set.run(1.0);
        }
    });
}

#[test]
fn landings_on_a_floor_and_a_ceiling_ripple_their_surfaces_at_once() {
    on_flat_set(|set| {
        draw_lines(set, &[-1.5, 1.5]);
        set.add(at(0.0, 0.0, 0.0), GroundRipple::default());
        let actors = [1.0, -1.0].map(|up| {
            props::ledge(set.graph(), [0.0, -2.0 * up], 0.0, ColliderShape::cuboid(9.0, 0.5));
            let actor = set.add(at(up, 0.0, 0.0), actor_of(0.1));
            *set.script::<GrassActor>(actor).falls_up = up < 0.0;
            (actor, up)
        });
        for update in 1..=10 {
            let fallen = (update as f32).min(9.0) * 8.0 / 60.0;
            actors.iter().for_each(|(actor, up)| set.place(*actor, at(*up, -up * fallen, 0.0)));
            set.update(1.0 / 60.0);
        }
        set.run(AGE);
        let (picture, script) = (set.shoot(), GroundRipple::default());
        for (_, up) in actors {
            assert_line(&picture, flat_point, -1.5 * up, |x| {
                up * shift(&script, 1.0, (x - up).abs())
            });
        }
    });
}

#[test]
fn a_ripple_stays_in_the_world_for_any_camera_size_or_graphics_context() {
    on_flat_set(|set| {
        draw_lines(set, &[-0.5]);
        set.add(at(0.0, 0.0, 0.0), GroundRipple::default());
        set.grass_mut().ripple(Ripple::new(at(0.0, 0.0, 0.0), 16.0)).unwrap();
        set.run(AGE);
        let expected = |x: f32| shift(&GroundRipple::default(), 2.0, x.abs());
        let first = set.shoot();
        assert_line(&first, flat_point, -0.5, expected);

        let zoomed = props::flat_camera(set.graph(), 1.0);
        set.place(zoomed, at(1.0, -0.4, -5.0));
        let target = Some(TextureResource::new_render_target(240, 120));
        set.graph()[zoomed].cast_mut::<Camera>().unwrap().set_render_target(target);
        assert!(set.shoot() == first);
        let to_world = |pixel: Vector2<f32>| Vector2::new(3.0, 0.6) - pixel / 60.0;
        assert_line(&set.picture(Some(zoomed)).unwrap(), to_world, -0.5, expected);
        set.graph().remove_node(zoomed);

        set.engine.destroy_graphics_context().unwrap();
        // The engine drops its window before its surface, and X11 tells that to the next window.
        set.start_graphics().or_else(|_| set.start_graphics()).unwrap();
        assert!(set.shoot() == first);

        let (camera, view) =
            (set.camera, OrthographicProjection { vertical_size: 1.0, ..Default::default() });
        set.graph()[camera]
            .cast_mut::<Camera>()
            .unwrap()
            .set_projection(Projection::Orthographic(view));
        set.engine.set_frame_size((SIDE / 2, SIDE / 2)).unwrap();
        assert_line(&set.shoot(), |pixel| Vector2::repeat(1.0) - pixel / 48.0, -0.5, expected);
    });
}

#[test]
fn a_ripple_leaves_other_scenes_alone() {
    on_flat_set(|set| {
        draw_lines(set, &[-0.5]);
        let still = set.shoot();
        let mut other = set.scene().clone_one_to_one().0;
        props::scripted(&mut other.graph, "Ripples", at(0.0, 0.0, 0.0), GroundRipple::default());
        let other = set.engine.scenes.add(other);
        set.engine.register_scripted_scene(other);
        set.shoot();
        let draws = set.draw().unwrap();
        let grass = fyrox_grass::GrassScene::find_mut(&mut set.engine.scenes[other].graph).unwrap();
        grass.ripple(Ripple::new(at(0.0, 0.0, 0.0), 8.0)).unwrap();
        set.run(AGE);
        assert!(set.shoot() == still && set.draw().unwrap() == draws + 1);
    });
}
