//! Sun, shade and lamps, at the engine's default quality.

use crate::set::*;
use fyrox::{
    core::{algebra::UnitQuaternion, color::Color},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        light::{
            directional::DirectionalLightBuilder,
            point::{PointLight, PointLightBuilder},
            spot::SpotLightBuilder,
            BaseLightBuilder,
        },
        node::Node,
        EnvironmentLightingSource,
    },
};
use grass_lab::{props, testing::*};

const TURF: Color = Color::opaque(0x70, 0x94, 0x2A);

fn on_turf(test: impl FnOnce(&mut Set)) {
    on_set(|set| {
        set.change_quality(|quality| *quality = Default::default()).unwrap();
        props::ground(set.graph(), at(0.0, 0.001, 0.0), 60.0, TURF);
        test(set);
    });
}

/// A sun 20° up along +Z, which the camera faces, and a wall whose shadow they stand in.
fn face_a_low_sun(set: &mut Set) -> fyrox::core::pool::Handle<Node> {
    let (sun, tilt) =
        (set.named("Sun"), UnitQuaternion::from_euler_angles(70f32.to_radians(), 0.0, 0.0));
    set.graph()[sun].local_transform_mut().set_rotation(tilt);
    set.look(at(0.0, 1.5, 0.0), at(0.0, 0.6, 4.0));
    props::block(set.graph(), "Wall", at(0.0, 3.0, 6.5), at(30.0, 6.0, 0.5))
}

fn near_ground(set: &mut Set) -> f32 {
    light_of(&set.shoot(), |_, y| y > SIDE * 3 / 5)
}

#[test]
fn grass_glows_against_the_sun_but_not_in_a_walls_shadow() {
    on_turf(|set| {
        let (wall, node) = (face_a_low_sun(set), set.add(at(0.0, 0.0, 0.0), field(12.0, 86_400)));
        let glow = |set: &mut Set| {
            let [opaque, usual] = [0.0, 0.5].map(|translucency| {
                *set.field(node).colors.translucency = translucency;
                near_ground(set)
            });
            usual / opaque
        };
        let shaded = glow(set);
        set.graph().remove_node(wall);
        let sunlit = glow(set);
        assert!((0.9..1.1).contains(&shaded) && sunlit > 1.5, "{shaded} {sunlit}");
    });
}

#[test]
fn shaded_grass_is_as_dark_as_the_shade_round_it_whichever_way_it_is_seen_with_or_without_ssao() {
    on_turf(|set| {
        face_a_low_sun(set);
        let node = set.add(at(0.0, 0.0, 0.0), field(12.0, 86_400));
        for (has_ssao, way) in [(true, 1.0), (true, -1.0), (false, 1.0)] {
            set.change_quality(|quality| quality.use_ssao = has_ssao).unwrap();
            set.look(at(0.0, 1.5, 0.0), at(0.0, 0.6, 4.0 * way));
            let [bare, grown] = [false, true].map(|is_shown| {
                set.graph()[node].set_visibility(is_shown);
                near_ground(set)
            });
            assert!((0.7..1.3).contains(&(grown / bare)), "{grown} {bare} {has_ssao} {way}");
        }
    });
}

/// Returns the light of the whole picture and of the blades in front of a lamp, low and then high.
fn by_lamplight(lamp: Node, set: &mut Set) -> [[f32; 2]; 2] {
    let sun = set.named("Sun");
    set.graph().remove_node(sun);
    set.scene_mut().set_skybox(None);
    let options = &mut set.scene_mut().rendering_options;
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(10, 10, 16);
    set.add(at(0.0, 0.0, 0.0), field(8.0, 38_400));
    let lamp = set.graph().add_node(lamp);
    set.look(at(0.0, 1.6, -3.5), at(0.0, 0.3, 0.0));
    [0.3, 1.5].map(|height| {
        set.place(lamp, at(0.0, height, 0.0));
        let (picture, front) = (set.shoot(), set.pixel_of(at(0.0, 0.3, -1.2)));
        let is_in_front = |x: u32, y: u32| (x as f32 - front.x).hypot(y as f32 - front.y) < 16.0;
        [light_of(&picture, |_, _| true), light_of(&picture, is_in_front)]
    })
}

fn lamp() -> BaseLightBuilder {
    BaseLightBuilder::new(BaseBuilder::new().with_name("Lamp"))
        .with_intensity(2.0)
        .with_scatter_enabled(false)
}

#[test]
fn a_lantern_in_the_grass_lights_it_and_the_blades_in_front_glow() {
    on_turf(|set| {
        let [low, high] =
            by_lamplight(PointLightBuilder::new(lamp()).with_radius(5.0).build_node(), set);
        assert!(
            low[0] > 0.5 * high[0] && low[1] > 0.5 * high[1] && low[1] > 0.05,
            "{low:?} {high:?}"
        );
    });
}

#[test]
fn so_does_a_torch_that_shines_at_the_camera() {
    on_turf(|set| {
        let mut torch = SpotLightBuilder::new(lamp()).with_distance(5.0).build_node();
        torch.local_transform_mut().set_rotation(UnitQuaternion::from_euler_angles(1.5, 0.0, 0.0));
        let [low, _] = by_lamplight(torch, set);
        assert!(low[1] > 0.05 && low[1] > 2.0 * low[0], "{low:?}");
    });
}

#[test]
fn lamplit_grass_is_the_same_as_the_last_of_the_sun_goes_and_for_a_lamp_that_is_scaled_down() {
    on_turf(|set| {
        by_lamplight(PointLightBuilder::new(lamp()).with_radius(5.0).build_node(), set);
        let lantern = set.named("Lamp");
        set.place(lantern, at(0.0, 0.3, 0.0));
        let light = |set: &mut Set| light_of(&set.shoot(), |_, _| true);
        let night = light(set);

        let mut sun = DirectionalLightBuilder::new(lamp().with_intensity(1e-3)).build_node();
        sun.local_transform_mut().set_rotation(UnitQuaternion::from_euler_angles(1.4, 0.0, 0.0));
        let sun = set.graph().add_node(sun);
        let dusk = light(set);
        set.graph().remove_node(sun);

        set.graph()[lantern].local_transform_mut().set_scale(at(0.2, 0.2, 0.2));
        set.graph()[lantern].cast_mut::<PointLight>().unwrap().set_radius(25.0);
        let scaled = light(set);
        for other in [dusk, scaled] {
            assert!((other / night - 1.0).abs() < 0.05, "{night} {dusk} {scaled}");
        }
    });
}
