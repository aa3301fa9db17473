//! The shadows of plants beyond the engine's own, and the shade under crowns.

use crate::{models::*, set::*};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        mesh::{surface::SurfaceData, RenderPath},
        node::Node,
    },
};
use fyrox_grass::{GrassQuality, GrassTier};
use grass_lab::{models::*, props, testing::*};
use image::RgbImage;

const HEIGHT: f32 = 20.0;

/// A solid tree on the origin, in a sun 45° up toward +X.
fn plant_cone(set: &mut Set) -> Handle<Node> {
    set.set_quality(true).unwrap();
    set.turn_sun(at(1.0, 1.0, 0.0));
    plant_one(
        set,
        model_of(|it| _ = cone(it, "Fir", ORIGIN, HEIGHT, Color::opaque(0, 160, 0))),
        HEIGHT,
    )
}

/// The light in the shadow's place, over that on the other side of the tree.
fn shadow_in(set: &Set, picture: &RgbImage, root: Vector3<f32>) -> f32 {
    let [shaded, lit] = [-9.0, 9.0].map(|x| set.light_at(picture, root + at(x, 0.0, 0.0)));
    shaded / lit
}

fn shadow(set: &mut Set) -> f32 {
    let picture = set.shoot();
    shadow_in(set, &picture, ORIGIN)
}

fn look_from(set: &mut Set, distance: f32) {
    set.look(at(0.0, 0.9, -0.436) * distance, ORIGIN);
    set.lens(props::perspective((2.0 * 30.0 / distance).to_degrees()));
}

#[test]
fn a_shadow_is_as_dark_beyond_the_engines_as_within_them_through_any_lens() {
    on_set(|set| {
        let field = plant_cone(set);
        look_from(set, 55.0);
        let near = shadow(set);
        assert!(near < 0.7, "{near}");
        for distance in [70.0, 150.0, 185.0, 400.0, 900.0] {
            look_from(set, distance);
            let far = shadow(set);
            assert!((far - near).abs() < 0.1, "{far} from {distance} m, against {near}");
        }
        look_from(set, 300.0);
        set.lens(props::orthographic(30.0));
        assert!((shadow(set) - near).abs() < 0.1);

        set.tune(|quality| quality.tier = GrassTier::Low);
        assert!(shadow(set) > 0.95);
        set.tune(|quality| quality.tier = GrassTier::Medium);
        set.graph()[field].set_cast_shadows(false);
        assert!(shadow(set) > 0.95);
        set.graph()[field].set_cast_shadows(true);
        *set.field(field).species[0].detail.shadow_distance = 0.5;
        assert!(shadow(set) > 0.95);
    });
}

#[test]
fn a_tree_outside_the_picture_shades_it_with_no_seam_where_the_engines_shadows_end() {
    on_set(|set| {
        plant_cone(set);
        set.turn_sun(at(4.0, 1.0, 0.0));
        // The shadow runs from the tree toward the camera, and is 64 m deep at about 28 m along.
        set.look(at(-75.0, 45.0, 0.0), at(-32.0, 0.0, 0.0));
        set.lens(props::perspective(24.0));
        let picture = set.shoot();
        assert_eq!(share_of(&picture, is_leaf), 0.0);
        let shares: Vec<_> = (18..42u8)
            .map(|it| [0.0, 8.0].map(|z| set.light_at(&picture, at(-f32::from(it), 0.0, z))))
            .map(|[a, b]| a / b)
            .collect();
        assert!(shares.iter().all(|it| *it < 0.9 && (it - shares[0]).abs() < 0.06), "{shares:?}");
    });
}

#[test]
fn in_play_it_follows_the_sun_a_cut_a_shift_of_origin_and_a_new_context_and_goes_with_its_tree() {
    on_set(|set| {
        let field = plant_cone(set);
        set.scatter_budget = GrassQuality::default().scatter_budget;
        look_from(set, 200.0);
        set.play_until_whole();
        assert!(shadow(set) < 0.7);
        set.turn_sun(at(-1.0, 1.0, 0.0));
        let turned = shadow(set);
        assert!(turned > 1.4, "{turned}");
        set.turn_sun(at(1.0, 1.0, 0.0));
        look_from(set, 500.0);
        assert!(shadow(set) < 0.7);

        set.engine.destroy_graphics_context().unwrap();
        // X11 may tell the first new window of the last one's end.
        set.start_graphics().or_else(|_| set.start_graphics()).unwrap();
        set.set_quality(true).unwrap();
        set.shoot();
        set.play_until_whole();
        assert!(shadow(set) < 0.7);

        let offset = at(40.0, 0.0, 0.0);
        for node in [field, set.camera] {
            set.graph()[node].local_transform_mut().offset(offset);
        }
        set.grass_mut().shift_origin(offset).unwrap();
        let picture = set.shoot();
        assert!(shadow_in(set, &picture, offset) < 0.7);

        let tree = set.grass().plants_near(offset, 1.0).unwrap().remove(0);
        set.grass_mut().remove_plant(tree.field, tree.id).unwrap();
        let picture = set.shoot();
        assert!(shadow_in(set, &picture, offset) > 0.95);
    });
}

#[test]
fn each_camera_has_its_own_and_what_is_drawn_forward_lies_over_them() {
    on_set(|set| {
        plant_cone(set);
        look_from(set, 700.0);
        let second = std::mem::take(&mut set.camera);
        set.graph()[second]
            .as_camera_mut()
            .set_render_target(Some(TextureResource::new_render_target(SIDE, SIDE)));
        look_from(set, 100.0);
        let pane = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&at(40.0, 0.1, 3.0)));
        set.shoot();
        assert!(shadow(set) < 0.7);
        let (first, picture) =
            (std::mem::replace(&mut set.camera, second), set.picture(Some(second)).unwrap());
        assert!(shadow_in(set, &picture, ORIGIN) < 0.7);

        set.camera = first;
        let pane = props::mesh(set.graph(), "Pane", at(0.0, 0.5, 0.0), pane, Color::WHITE);
        let mesh = set.graph()[pane].as_mesh_mut();
        mesh.set_render_path(RenderPath::Forward);
        mesh.surfaces_mut()[0].set_material(MaterialResource::new_embedded(Material::standard()));
        set.shoot();
        assert!(shadow(set) > 0.95);
    });
}

#[test]
fn the_ground_under_a_crown_is_darker_and_a_deck_or_a_cave_there_is_not() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        // Its shadow falls far off.
        set.turn_sun(at(0.0, 1.0, 3.0));
        let (under, beside) = (at(2.0, 0.0, 0.0), at(18.0, 0.0, 0.0));
        plant_one(set, leafy(HEIGHT), HEIGHT);
        let share_at = |set: &mut Set, height: f32| {
            let lift = at(0.0, height, 0.0);
            set.look(at(10.0, 3.0, -19.0) + lift, at(10.0, 0.0, 0.0) + lift);
            let picture = set.shoot();
            set.light_at(&picture, under + lift) / set.light_at(&picture, beside + lift)
        };
        let ground = set.named("Ground");
        let shares = [0.0, 1.7, -5.0].map(|height| {
            set.place(ground, at(0.0, height, 0.0));
            share_at(set, height)
        });
        assert!(
            shares[0] < 0.85 * shares[1] && shares[0] < 0.85 * shares[2] && shares[2] > 0.85,
            "{shares:?}"
        );
    });
}

#[test]
fn trees_shade_a_planet() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        let ground = set.named("Ground");
        set.graph().remove_node(ground);
        let ball = props::ball(set.graph(), ORIGIN, 100.0, 48);
        let mut species =
            species_of(model_of(|it| _ = cone(it, "Fir", ORIGIN, 12.0, Color::opaque(0, 160, 0))));
        *species.density = 0.002;
        let mut field = covering(ball, 0.0);
        *field.placement.grows = fyrox_grass::GrowDirection::FromCentre;
        field.set_all_species(vec![species]);
        let field = set.add(ORIGIN, field);
        set.look(at(260.0, 0.0, 0.0), ORIGIN);
        let shaded = set.shoot();
        set.graph()[field].set_cast_shadows(false);
        assert!(changes(&shaded, &set.shoot()).len() > 300);
    });
}
