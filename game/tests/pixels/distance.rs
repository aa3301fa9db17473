//! A plant keeps its look from near to far, and leaves give way to a camera's player.

use crate::{models::*, set::*};
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        light::{point::PointLightBuilder, BaseLightBuilder},
        mesh::surface::SurfaceData,
        node::Node,
        EnvironmentLightingSource,
    },
};
use fyrox_grass::{GrassActor, GrassPreset, MinMax, PlantPlacement, Species};
use grass_lab::{models::*, props, testing::*};
use image::Rgb;

fn built_in(set: &Set, name: &str) -> Species {
    let all = GrassPreset::built_in_biomes()
        .flat_map(|it| it.1.species(&set.engine.resource_manager).unwrap());
    let mut species = all.into_iter().find(|it| *it.name == name).unwrap();
    species.community = Default::default();
    species
}

fn place(set: &mut Set, mut species: Species, height: f32, root: Vector3<f32>) -> Handle<Node> {
    *species.density = 0.0;
    let (id, mut field) = (species.id(), field_of(20.0, [species]));
    field.plants.place(id, PlantPlacement::new(Vector2::zeros(), height)).unwrap();
    set.add(root, field)
}

/// With a black sky.
fn light_evenly(set: &mut Set) {
    set.scene_mut().set_skybox(None);
    let options = &mut set.scene_mut().rendering_options;
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(180, 180, 180);
}

#[test]
fn needles_and_leaves_keep_their_area_and_a_leaning_crown_its_place_from_below_and_above() {
    on_set(|set| {
        let ground = set.named("Ground");
        set.graph().remove_node(ground);
        light_evenly(set);
        set.engine.set_frame_size((3 * SIDE, 3 * SIDE)).unwrap();
        let mut leaning = built_in(set, "Oak");
        *leaning.sway_pitch = MinMax::new(60.0, 60.0);
        let needles = species_of(model_of(|it| _ = pine(it, 12.0)));
        for species in [leaning, needles] {
            let (field, centre) = (place(set, species, 12.0, ORIGIN), at(0.0, 6.0, 0.0));
            for toward in [at(0.7, -0.7, 0.2), at(-1.0, 0.1, 0.4), at(0.2, 0.8, -0.6)] {
                for distance in [30.0, 60.0, 105.0, 160.0] {
                    set.look(centre + toward.normalize() * distance, centre);
                    let [whole, shown] = [false, true].map(|is_on| {
                        set.tune(|quality| quality.thinning = is_on);
                        let picture = set.shoot();
                        pixels_where(&picture, |it| it[1] > 24)
                    });
                    let (area, shift) = (
                        shown.len() as f32 / whole.len() as f32,
                        (middle_of(&shown) - middle_of(&whole)).norm(),
                    );
                    assert!(
                        (0.8..1.2).contains(&area) && shift < 3.0,
                        "{area} and {shift} from {distance} m toward {toward:?}"
                    );
                }
            }
            set.graph().remove_node(field);
        }
    });
}

#[test]
fn thinned_cards_and_small_models_cover_the_ground_from_any_height() {
    on_set(|set| {
        set.engine.set_frame_size((3 * SIDE, 3 * SIDE)).unwrap();
        for (name, density) in [("Fern", 6.0), ("Wood fern", 0.9)] {
            let mut species = built_in(set, name);
            (*species.density, *species.detail.view_distance) = (density, 300.0);
            *species.detail.far_cover = false;
            let field = set.add(ORIGIN, field_of(110.0, [species]));
            for height in [8.0, 30.0, 80.0] {
                set.look(at(0.0, height, -height), ORIGIN);
                set.lens(props::perspective(30.0));
                let gap = set.thinning_gap();
                assert!(gap < 6.0, "{name}: {gap} points from {height} m");
            }
            // The highest view spans three elevations of impostors, and has enough plants in each band.
            let picture = set.shoot();
            let light = |band: u32| {
                light_of(&picture, |x, y| y / (SIDE / 4) == band && is_grass(&picture[(x, y)]))
            };
            let bands = Vec::from_iter((0..12).map(light));
            assert!(
                bands.windows(2).all(|it| (it[0] / it[1] - 1.0).abs() < 0.2),
                "{name}: {bands:?}"
            );
            set.graph().remove_node(field);
        }
    });
}

#[test]
fn a_fern_six_kilometres_from_the_origin_is_shaded_as_one_on_it() {
    on_set(|set| {
        let [near, far] = [0.0, 4250.0].map(|away| {
            let (root, fern) = (at(away, 0.0, away), built_in(set, "Wood fern"));
            let (ground, field) = (set.named("Ground"), place(set, fern, 0.8, root));
            set.place(ground, root);
            set.look(root + at(0.0, 1.0, -0.75), root + at(0.0, 0.25, 0.0));
            let picture = set.shoot();
            set.graph().remove_node(field);
            picture
        });
        let differs = |it: &Vector2<f32>| {
            [&near, &far].iter().all(|picture| is_leaf(&picture[(it.x as u32, it.y as u32)]))
        };
        let (speckles, leaves) = (
            changes(&near, &far).into_iter().filter(differs).count(),
            pixels_where(&near, is_leaf).len(),
        );
        assert!(leaves > 3000 && speckles < leaves / 20, "{speckles} of {leaves}");
    });
}

#[test]
fn a_crown_is_darker_from_below_and_glows_with_a_lamp_behind_it() {
    on_set(|set| {
        let (ground, sun) = (set.named("Ground"), set.named("Sun"));
        set.graph().remove_node(ground);
        set.graph().remove_node(sun);
        light_evenly(set);
        let field = plant_one(set, model_of(|it| _ = tree(it, ORIGIN, 8.0, 2500)), 8.0);
        let [above, below] = [14.0, -4.0].map(|y| {
            set.look(at(0.0, y, -3.0), at(0.0, 5.0, 0.0));
            leaves(&set.shoot())[1]
        });
        assert!(below < 0.9 * above, "{below} and {above}");

        set.scene_mut().rendering_options.ambient_lighting_color = Color::BLACK;
        let light = BaseLightBuilder::new(BaseBuilder::new())
            .with_scatter_enabled(false)
            .with_intensity(3.0);
        let lamp = PointLightBuilder::new(light).with_radius(30.0).build(set.graph()).to_base();
        set.place(lamp, at(0.0, 5.0, 7.0));
        set.look(at(0.0, 5.0, -10.0), at(0.0, 5.0, 0.0));
        let [opaque, thin] = [0.0, 1.0].map(|translucency| {
            *set.field(field).species[0].colors.translucency = translucency;
            light_of(&set.shoot(), |_, _| true)
        });
        assert!(thin > 2.0 * opaque, "{thin} and {opaque}");
    });
}

#[test]
fn a_crown_under_a_roof_gets_none_of_the_sun_and_passes_on_the_skys_light() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        let (ground, sun) = (set.named("Ground"), set.named("Sun"));
        set.graph().remove_node(ground);
        props::block(set.graph(), "Roof", at(0.0, 10.0, 4.0), at(30.0, 0.5, 30.0));
        let field = plant_one(set, model_of(|it| _ = tree(it, ORIGIN, 8.0, 2500)), 8.0);
        set.turn_sun(at(0.0, 1.0, 0.7));
        set.look(at(0.0, 1.0, -6.0), at(0.0, 5.0, 0.0));
        let [bright, dim] = [12.0, 2.0].map(|intensity| {
            set.graph()[sun].as_directional_light_mut().base_light_mut().set_intensity(intensity);
            leaves(&set.shoot())[1]
        });
        *set.field(field).species[0].colors.translucency = 0.0;
        let opaque = leaves(&set.shoot())[1];
        assert!((bright / dim - 1.0).abs() < 0.05 && dim > 1.1 * opaque, "{bright} {dim} {opaque}");
    });
}

#[test]
fn leaves_between_a_camera_and_its_player_fade_and_still_cast_their_shadows() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        let is_player = |Rgb([r, g, b]): &Rgb<u8>| *b / 2 > *r && *b / 2 > *g;
        let body = SurfaceData::make_cube(
            Matrix4::new_nonuniform_scaling(&at(0.5, 1.7, 0.3))
                .append_translation(&at(0.0, 0.85, 0.0)),
        );
        let player =
            props::mesh(set.graph(), "Player", at(0.6, 0.0, 3.5), body, Color::opaque(0, 0, 255));
        set.graph()[player].add_script(GrassActor::default());
        set.look(at(0.6, 1.6, -0.8), at(0.6, 1.0, 3.5));
        light_evenly(set);
        let whole = share_of(&set.shoot(), is_player);
        for (name, height) in [("Hazel", 2.8), ("Spruce", 9.0)] {
            let species = built_in(set, name);
            let field = place(set, species, height, ORIGIN);
            let [hidden, shown] = [false, true].map(|fades| {
                *set.script::<GrassActor>(player).fades_leaves = fades;
                (set.shoot(), set.grass().stats().triangles)
            });
            let shares = [&hidden.0, &shown.0].map(|it| share_of(it, is_player) / whole);
            assert!(shares[0] < 0.5 && shares[1] > 0.7, "{name}: {shares:?}");
            // The ground that shows in both is shaded alike.
            let is_ground = |Rgb([r, g, b]): &Rgb<u8>| *r / 2 > *g && *b / 2 > *g;
            let both = |x, y| is_ground(&hidden.0[(x, y)]) && is_ground(&shown.0[(x, y)]);
            let [before, after] = [&hidden.0, &shown.0].map(|it| light_of(it, both));
            assert!((after / before - 1.0).abs() < 0.1, "{before} and {after}");
            set.graph().remove_node(field);
        }
    });
}
