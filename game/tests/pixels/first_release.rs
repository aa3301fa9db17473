//! Draws with a frozen shader that was written against the first release.

use crate::set::*;
use fyrox::{
    core::futures::executor::block_on,
    material::{shader::Shader, Material, MaterialResource},
};
use fyrox_grass::GrassActor;
use grass_lab::testing::*;
use image::Rgb;

#[test]
fn the_first_releases_shader_gets_every_input_that_it_was_promised() {
    on_set(|set| {
        let source = include_str!("../fixtures/format-1/custom.shader");
        std::fs::write("data/custom.shader", source).unwrap();
        let shader = set.engine.resource_manager.request::<Shader>("data/custom.shader");
        let mut field = upright(5.0, 30_000, 0.5);
        *field.sway_pitch = fyrox_grass::MinMax::new(15.0, 20.0);
        *field.material =
            MaterialResource::new_embedded(Material::from_shader(block_on(shader).unwrap()));
        let node = set.add(at(0.0, 0.0, 0.0), field);
        set.add(at(2.0, 0.0, 1.0), GrassActor::default());
        set.look_down(7.0);
        let picture = set.shoot();
        assert_eq!(set.warnings(node), "");

        let red = pixels_where(&picture, |Rgb([r, _, b])| *r > 100 && *b < r / 2);
        assert!((middle_of(&red) - set.pixel_of(at(2.0, 0.2, 1.0))).norm() < 6.0);
        assert!(share_of(&picture, |Rgb([r, _, b])| *b > 100 && *r < b / 2) > 0.2);
        assert_eq!(share_of(&picture, |pixel| pixel.0.iter().all(|channel| *channel > 160)), 0.0);
    });
}
