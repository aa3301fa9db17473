//! The colours that plants take from their ground, their paint and their settings.

use crate::set::*;
use fyrox::{
    core::{algebra::Vector2, color::Color, futures::executor::block_on},
    graph::SceneGraph,
    material::MaterialResource,
    resource::texture::Texture,
    scene::mesh::Mesh,
};
use fyrox_grass::{BrushTool, GrassField, GrassPreset};
use grass_lab::{props, testing::*};
use image::{Rgb, RgbImage};

fn is_red(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *r > g.max(b).saturating_add(25)
}

fn is_blue(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *b > r.max(g).saturating_add(25)
}

/// Red with one blue quarter, laid on twice each way.
fn chequer(set: &Set, material: &MaterialResource, compression: &str) {
    let color = |x, y| Rgb(if x < 64 && y >= 64 { [0, 0, 220] } else { [220, 0, 0] });
    let path = format!("data/{compression}.png");
    RgbImage::from_fn(128, 128, color).save(&path).unwrap();
    std::fs::write(format!("{path}.options"), format!("(compression: {compression})")).unwrap();
    let texture = block_on(set.engine.resource_manager.request::<Texture>(path)).unwrap();
    material.data_ref().bind("diffuseTexture", texture);
    material.data_ref().set_property("texCoordScale", Vector2::repeat(2f32));
}

fn preset(set: &Set, ron: &str) -> GrassField {
    GrassPreset::from_ron(ron).unwrap().to_field(&set.engine.resource_manager).unwrap()
}

#[test]
fn far_blades_and_cards_take_the_colour_of_the_very_ground_under_them() {
    on_set(|set| {
        let mesh = props::ground(set.graph(), at(0.0, 0.1, 0.0), 10.0, Color::WHITE);
        let material = set.graph()[mesh].cast::<Mesh>().unwrap().surfaces()[0].material().clone();
        chequer(set, &material, "NoCompression");
        let terrain = props::terrain(set.graph(), 10.0, 16);
        props::sculpt(&mut set.graph()[terrain], |_, _| 0.1);
        let material = set.graph()[terrain].layers()[0].material.clone();
        chequer(set, &material, "Speed");
        let grounds = [mesh, terrain.to_base()];
        set.look_down(18.0);
        set.lens(props::orthographic(10.0));
        for (ground, shape) in grounds.into_iter().flat_map(|it| [(it, "Curved"), (it, "Cards")]) {
            grounds.iter().for_each(|it| _ = set.graph()[*it].set_visibility(*it == ground));
            let bare = set.shoot();
            let mut script = preset(
                set,
                &format!(
                    r#"(shape: {shape}, texture: "Grass Fern", width: (0.2, 0.3), sway_pitch: (50, 60), detail: (full_distance: 20, view_distance: 19.5, far_cover: false))"#
                ),
            );
            *script.surfaces = vec![ground];
            let node = set.add(at(0.0, 0.0, 0.0), script);
            // The plants alone are left, over magenta.
            set.graph()[ground].set_visibility(false);
            let grown = set.shoot();
            for (hue, other) in [(is_red as fn(&_) -> _, is_blue as fn(&_) -> _), (is_blue, is_red)]
            {
                let pairs = || grown.pixels().zip(bare.pixels()).filter(|(plant, _)| hue(plant));
                let (all, wrong) = (pairs().count(), pairs().filter(|(_, it)| other(it)).count());
                assert!(all > 500 && wrong < all / 8, "{shape} on {ground}: {wrong} of {all}");
            }
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn painted_tint_is_plain_from_the_air() {
    on_set(|set| {
        let node = set.add(at(0.0, 0.0, 0.0), field(60.0, 2_000_000));
        let mut brush = hard(BrushTool::Tint, 30.0);
        brush.color = Color::opaque(220, 60, 20);
        stroke(set.field(node), brush, &[[0.0, 0.0]]);
        set.look(at(0.0, 70.0, -60.0), at(0.0, 0.0, 0.0));
        let (picture, middle) = (set.shoot(), set.pixel_of(at(0.0, 0.0, 0.0)));
        let is_tinted = |Rgb([r, g, b]): &Rgb<u8>| *r / 3 > *g / 2 && *g > *b;
        let tinted = pixels_where(&picture, is_tinted);
        assert!(
            tinted.len() > 600 && (middle_of(&tinted) - middle).norm() < 3.0,
            "{}",
            tinted.len()
        );
    });
}

#[test]
fn petals_take_the_picked_colours_in_drifts_and_stems_stay_green() {
    on_set(|set| {
        let daisies = |petals: &str| {
            format!(
                r#"(count: 6000, shape: Cards, texture: "Grass Daisy", texture_columns: 2, width: (0.3, 0.4), growth: (patch_size: 4), colors: (unlit: true, petals: [{petals}]), detail: (full_distance: 30))"#
            )
        };
        let script = preset(set, &daisies(""));
        let node = set.add(at(0.0, 0.0, 0.0), script);
        set.look(at(0.0, 4.0, -9.0), at(0.0, 0.0, -3.0));
        let white = set.shoot();
        *set.field(node) = preset(set, &daisies(r##"(0.49, "#FF0000"), (0.51, "#0000FF")"##));
        let picked = set.shoot();
        for hue in [is_red, is_blue] {
            let petals = pixels_where(&picked, hue);
            // A flower is under 8 pixels wide.
            let neighbour =
                |at: &&Vector2<f32>| hue(&picked[((at.x as u32 + 8) % SIDE, at.y as u32)]);
            let (alike, by_chance) = (
                petals.iter().filter(neighbour).count() as f32 / petals.len() as f32,
                share_of(&picked, hue),
            );
            assert!(
                by_chance > 0.1 && share_of(&white, hue) == 0.0 && alike > by_chance + 0.1,
                "{alike} {by_chance}"
            );
        }
        let is_green = |Rgb([r, g, b]): &Rgb<u8>| *g > r.max(b).saturating_add(25);
        assert!(share_of(&picked, is_green) > 0.8 * share_of(&white, is_green));
    });
}
