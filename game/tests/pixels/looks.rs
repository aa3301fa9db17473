use crate::set::*;
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::model::{Model, ModelResource},
    scene::{mesh::surface::SurfaceData, Scene},
};
use fyrox_grass::{BrushTool, GrassActor, GrassField, GrassPreset, MinMax, PlantShape};
use grass_lab::{props, testing::*};
use image::{Rgb, RgbImage};

fn brightness(picture: &RgbImage) -> f32 {
    let grass: Vec<_> = picture.pixels().filter(|pixel| is_grass(pixel)).collect();
    grass.iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / grass.len() as f32
}

fn preset(set: &Set, ron: &str) -> GrassField {
    GrassPreset::from_ron(ron).unwrap().to_field(&set.engine.resource_manager).unwrap()
}

#[test]
fn every_built_in_preset_is_drawn() {
    on_set(|set| {
        set.look(at(0.0, 1.6, -5.0), at(0.0, -1.5, 0.0));
        let bare = set.shoot();
        assert_eq!(share_of(&bare, is_grass), 0.0);
        for (name, preset) in GrassPreset::built_in() {
            let field = preset.to_field(&set.engine.resource_manager).unwrap();
            let node = set.add(at(0.0, 0.0, 0.0), field);
            assert!(share_of(&set.shoot(), is_grass) > 0.08, "{name}");
            set.graph()[node].set_visibility(false);
            assert_eq!(set.shoot(), bare, "{name}");
        }
    });
}

#[test]
fn cards_are_cut_out_by_their_alpha() {
    on_set(|set| {
        let ring = |x: u32, y: u32| {
            [0, 255, 0, if (20..44).contains(&y) && x < 99 { 0 } else { 255 }].into()
        };
        image::RgbaImage::from_fn(64, 64, ring).save("data/bands.png").unwrap();
        let mut card = upright(0.125, 1, 2.0);
        (*card.shape, *card.width) = (PlantShape::Cards, MinMax::new(2.0, 2.0));
        let texture = set.engine.resource_manager.request("data/bands.png");
        *card.texture = Some(fyrox::core::futures::executor::block_on(texture).unwrap());
        set.add(at(0.0, 0.0, 0.0), card);
        set.look(at(0.0, 1.0, -6.0), at(0.0, 1.0, 0.0));
        let picture = set.shoot();
        let shows = [0.3, 1.0, 1.7].map(|y| {
            let pixel = set.pixel_of(at(0.4, y, 0.0));
            is_grass(&picture[(pixel.x as u32, pixel.y as u32)])
        });
        assert_eq!(shows, [true, false, true]);
    });
}

#[test]
fn a_users_mesh_keeps_its_colour_and_bends_to_wind_and_actors() {
    on_set(|set| {
        let mut prefab = Scene::new();
        let cone = SurfaceData::make_cone(8, 1.0, 9.0, &Matrix4::identity());
        props::mesh(&mut prefab.graph, "Cone", at(5.0, 5.0, 5.0), cone, Color::opaque(255, 255, 0));
        let mut field = upright(2.0, 60, 0.8);
        *field.shape = PlantShape::Mesh;
        *field.model = Some(ModelResource::new_embedded(Model::new(
            fyrox::graph::NodeMapping::UseNames,
            prefab,
        )));
        set.add(at(0.0, 0.0, 0.0), field);
        set.look(at(0.0, 2.0, -4.0), at(0.0, 0.0, 0.0));
        let still = set.shoot();
        assert!(share_of(&still, |Rgb([r, g, b])| *r > 120 && *g > 120 && *b < 90) > 0.03);

        set.add(at(0.0, 0.0, -1.0), GrassActor::default());
        let pushed = set.shoot();
        *set.wind().intensity = 2.0;
        assert!(changes(&still, &pushed).len() > 200 && changes(&pushed, &set.shoot()).len() > 200);
    });
}

#[test]
fn colour_runs_up_a_ramp_and_takes_painted_tint() {
    on_set(|set| {
        let stops = r##"[(0, "#FF0000"), (0.25, "#FF0000"), (0.35, "#00FF00"), (0.55, "#00FF00"), (0.65, "#0000FF")]"##;
        let mut field = upright(1.0, 6000, 1.0);
        field.colors =
            preset(set, &format!("(colors: (unlit: true, variation: 0, ramp: {stops}))")).colors;
        let node = set.add(at(0.0, 0.0, 0.0), field);
        set.look(at(0.0, 0.5, -3.0), at(0.0, 0.5, 0.0));
        let picture = set.shoot();
        let rows = [0, 1, 2].map(|channel| {
            let is_pure =
                |p: &Rgb<u8>| (0..3).all(|i| if i == channel { p[i] > 150 } else { p[i] < 30 });
            middle_of(&pixels_where(&picture, is_pure)).y
        });
        assert!(rows[0] > rows[1] + 10.0 && rows[1] > rows[2] + 10.0, "{rows:?}");

        *set.field(node) = grass_lab::testing::field(4.0, 20_000);
        let mut brush = hard(BrushTool::Tint, 2.0);
        brush.color = Color::RED;
        stroke(set.field(node), brush, &[[1.5, -1.0]]);
        set.look_down(7.0);
        let red = pixels_where(&set.shoot(), |Rgb([r, g, b])| *r / 2 > *g && *r / 2 > *b);
        assert!(
            red.len() > 500 && (middle_of(&red) - set.pixel_of(at(1.5, 0.3, -1.0))).norm() < 5.0
        );
    });
}

#[test]
fn grass_receives_and_casts_shadows_unless_it_is_unlit() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        set.look(at(0.0, 2.0, -2.0), at(0.0, -1.0, 0.0));
        let node = set.add(at(0.0, 0.0, 0.0), field(3.0, 3000));
        let casting = set.shoot();
        *set.field(node).detail.shadow_distance = 0.0;
        let sunny = set.shoot();
        assert!(changes(&casting, &sunny).len() > 2000);

        let roof = props::block(set.graph(), "Roof", at(3.0, 5.0, 3.0), at(14.0, 0.2, 14.0));
        assert!(brightness(&set.shoot()) < 0.8 * brightness(&sunny));
        *set.field(node).colors.unlit = true;
        let under_roof = brightness(&set.shoot());
        set.graph().remove_node(roof);
        assert!((brightness(&set.shoot()) / under_roof - 1.0).abs() < 0.08);
    });
}

#[test]
fn a_shader_that_cannot_place_plants_is_reported_and_grass_still_shows() {
    on_set(|set| {
        set.look_down(4.0);
        let node = set.add(at(0.0, 0.0, 0.0), field(3.0, 4000));
        let built_in = set.shoot();
        *set.field(node).material = MaterialResource::new_embedded(Material::standard());
        assert!(set.warnings(node).contains("does not include <fyrox-grass/vertex>"));
        assert_eq!(set.shoot(), built_in);
    });
}

#[test]
fn absurd_settings_draw_a_bounded_number_of_blades() {
    on_set(|set| {
        set.look(at(0.0, 1.6, -5.0), at(0.0, 0.0, 0.0));
        let (mut largest, mut broken) = (field(4e9, u32::MAX), field(f32::NAN, 1000));
        (*largest.detail.full_distance, *largest.detail.view_distance) = (4e9, 4e9);
        (*broken.height, *broken.width) = (MinMax::new(f32::NAN, -1.0), MinMax::new(0.5, 0.0));
        for script in [largest, broken, field(50.0, u32::MAX)] {
            let node = set.add(at(0.0, 0.0, 0.0), script);
            assert!(share_of(&set.shoot(), is_grass) > 0.01);
            let stats = set.grass().stats();
            assert!(stats.blades_drawn < 1_500_000 && stats.draw_calls < 500, "{stats:?}");
            set.graph().remove_node(node);
        }
    });
}
