//! What each camera is given, and what that holds on to.

use crate::set::*;
use fyrox::{
    graph::SceneGraph,
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::camera::{Camera, PerspectiveProjection, Projection},
};
use fyrox_grass::BrushTool;
use grass_lab::{props, testing::*};

#[test]
fn two_cameras_each_get_the_detail_for_their_own_place() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(200.0, 16_000_000));
        let views = [150.0, -150.0].map(|x| (at(x, 1.5, 0.0), at(x, 0.0, 4.0)));
        let alone = views.map(|(eye, target)| {
            set.look(eye, target);
            set.shoot()
        });
        set.look(at(0.0, 900.0, 0.0), at(0.0, 0.0, 0.0));
        let cameras = views.map(|(eye, target)| {
            let camera = props::camera(set.graph(), eye, target);
            let target = Some(TextureResource::new_render_target(SIDE, SIDE));
            set.graph()[camera].cast_mut::<Camera>().unwrap().set_render_target(target);
            camera
        });
        set.shoot();
        for (camera, alone) in cameras.into_iter().zip(alone) {
            assert!(share_of(&alone, is_grass) > 0.25);
            assert_eq!(changes(&set.picture(Some(camera)).unwrap(), &alone).len(), 0);
        }
    });
}

#[test]
fn a_scope_that_passes_the_blade_budget_thins_no_other_camera_nor_its_own_next_lens() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(200.0, 16_000_000));
        set.tune(|quality| quality.blade_budget = 60_000);
        let (eye, target) = (at(0.0, 1.7, 0.0), at(0.0, 0.0, 60.0));
        let sent = |set: &mut Set, frames: usize| {
            (0..frames).for_each(|_| _ = set.shoot());
            set.grass().stats().blades_drawn as f32
        };
        set.look(eye, target);
        let (usual, alone) = (sent(set, 6), set.shoot());
        for degrees in [3.0, 0.0] {
            set.lens(props::perspective(degrees));
            assert!(sent(set, 6) <= 60_000.0);
            set.lens(props::perspective(60.0));
            let after = sent(set, 3);
            assert!(after > 0.7 * usual, "{after} of {usual} after {degrees}°");
        }

        // A change of quality starts the budget's thinning afresh.
        set.tune(|quality| quality.blade_budget = 60_001);
        set.tune(|quality| quality.blade_budget = 60_000);
        let scope = props::camera(set.graph(), eye, target);
        let camera = set.graph()[scope].cast_mut::<Camera>().unwrap();
        camera.set_projection(props::perspective(3.0));
        camera.set_render_target(Some(TextureResource::new_render_target(32, 32)));
        sent(set, 6);
        assert_eq!(changes(&set.shoot(), &alone).len(), 0);
    });
}

#[test]
fn culling_and_thinning_draw_a_fraction_of_the_blades_and_cover_the_same_ground() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field(40.0, 640_000));
        set.look(at(0.0, 1.7, -35.0), at(0.0, 0.0, -25.0));
        let thinned = share_of(&set.shoot(), is_grass);
        assert!(set.grass().stats().blades_drawn < 640_000 / 5);
        set.tune(|quality| quality.thinning = false);
        assert!((share_of(&set.shoot(), is_grass) - thinned).abs() < 0.02);

        set.look(at(0.0, 1.7, -45.0), at(0.0, 1.7, -55.0));
        set.shoot();
        assert_eq!(set.grass().stats().draw_calls, 0);
    });
}

#[test]
fn a_dab_shows_at_once_and_rebuilds_only_its_own_chunks() {
    on_set(|set| {
        let node = set.add(at(0.0, 0.0, 0.0), field(20.0, 240_000));
        set.look_down(8.0);
        let (before, built) = (set.shoot(), set.grass().stats().chunks_built);
        stroke(set.field(node), hard(BrushTool::Erase, 1.2), &[[3.0, 1.0]]);
        let changed = changes(&before, &set.shoot());
        let centre = set.pixel_of(at(3.0, 0.2, 1.0));
        let reach = changed.iter().map(|pixel| (pixel - centre).norm()).fold(0.0, f32::max);
        assert!(changed.len() > 100 && reach < 32.0, "{} {reach}", changed.len());
        assert!(built > 12 && set.grass().stats().chunks_built == built + 1);
    });
}

#[test]
fn fields_come_and_go_while_the_game_runs_and_the_memory_comes_back() {
    on_set(|set| {
        set.look_down(6.0);
        let bare = set.shoot();
        for _ in 0..3 {
            // Paint that is made in play would be kept, for when the field comes back.
            let mut painted = field(20.0, 200_000);
            stroke(&mut painted, hard(BrushTool::Tint, 3.0), &[[0.0, 0.0], [9.0, 9.0]]);
            let node = set.add(at(0.0, 0.0, 0.0), painted);
            assert!(share_of(&set.shoot(), is_grass) > 0.4 && set.grass().stats().bytes > 500_000);
            set.graph().remove_node(node);
            set.run(6.0);
            assert_eq!((set.shoot() == bare, set.grass().stats().bytes), (true, 0));
        }
    });
}

/// The camera's near plane shows the terrain from 1 cm above each root, and hides it from 1 cm below.
#[test]
fn roots_lie_within_a_centimetre_of_a_jagged_terrain_as_it_is_drawn() {
    on_set(|set| {
        let terrain = props::terrain(set.graph(), 8.0, 16);
        // The engine draws its finest detail only for a camera within a block's bounds: posts raise them.
        let post = |x: f32, z: f32| if x % 4.0 == 0.0 && z % 4.0 == 0.0 { 3.0 } else { 0.0 };
        let jagged = |x: f32, z: f32| 5.0 + 0.3 * (x * 37.0 + z * z * 11.0).sin() + post(x, z);
        props::sculpt(&mut set.graph()[terrain], jagged);
        let mut script = field(8.0, 40);
        *script.surfaces = vec![terrain.to_base()];
        let node = set.add(at(0.0, 0.0, 0.0), script);
        let blades = set.blades(node);
        assert!(blades.len() > 25);
        set.graph().remove_node(node);
        let ground = set.named("Ground");
        set.graph().remove_node(ground);
        set.look_down(1.0);
        let sky = set.shoot()[(SIDE / 2, SIDE / 2)];
        for (blade, lift) in blades.iter().flat_map(|blade| [(blade, 0.01), (blade, -0.01)]) {
            set.look(blade.root + at(0.0, 1.0 + lift, 0.0), blade.root);
            let camera = set.camera;
            let lens = PerspectiveProjection { fov: 0.05, z_near: 1.0, z_far: 1000.0 };
            set.graph()[camera]
                .cast_mut::<Camera>()
                .unwrap()
                .set_projection(Projection::Perspective(lens));
            let shows_terrain = set.shoot()[(SIDE / 2, SIDE / 2)] != sky;
            assert_eq!(shows_terrain, lift > 0.0, "{}", blade.root);
        }
    });
}
