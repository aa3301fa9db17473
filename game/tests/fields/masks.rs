//! Density from a ground's vertex colours, or from a texture on its UVs.

use fyrox::{
    core::{color::Color, pool::Handle},
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource, TextureWrapMode},
    scene::{
        mesh::{
            buffer::{
                VertexAttributeDataType, VertexAttributeDescriptor, VertexAttributeUsage,
                VertexReadTrait, VertexWriteTrait,
            },
            Mesh,
        },
        node::Node,
    },
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};

fn masked(source: MaskSource) -> (Studio, Handle<Node>, Handle<Node>) {
    let mut studio = Studio::empty();
    let (ground, mut meadow) =
        (props::ground(studio.graph(), at(0.0, 0.0, 0.0), 10.0, Color::WHITE), field(10.0, 40_000));
    (*meadow.surfaces, *meadow.mask.source, *meadow.mask.channel) =
        (vec![ground], source, MaskChannel::Green);
    let field = studio.add(at(0.0, 0.0, 0.0), meadow);
    (studio, ground, field)
}

fn densities(studio: &mut Studio) -> [f32; 2] {
    studio.settle();
    [-5.0, 5.0].map(|x| studio.grass().sample(at(x, 0.0, 0.0)).density.round())
}

#[test]
fn vertex_colours_give_the_density_and_their_absence_is_reported() {
    let (mut studio, ground, field) = masked(MaskSource::VertexColor);
    assert!(studio.warnings(field).contains("no vertex colours"));
    let data = studio.graph()[ground].cast::<Mesh>().unwrap().surfaces()[0].data();
    {
        let (mut data, usage) = (data.data_ref(), VertexAttributeUsage::Color);
        let mut vertices = data.vertex_buffer.modify();
        let colors = VertexAttributeDescriptor {
            usage,
            data_type: VertexAttributeDataType::U8,
            size: 4,
            divisor: 0,
            shader_location: 7,
            normalized: true,
        };
        vertices.add_attribute(colors, [0u8; 4]).unwrap();
        for mut vertex in vertices.iter_mut() {
            let is_green = vertex.read_3_f32(VertexAttributeUsage::Position).unwrap().x > 0.0;
            vertex.write_4_u8(usage, [255, 255 * u8::from(is_green), 0, 255].into()).unwrap();
        }
    }
    assert_eq!((densities(&mut studio), studio.warnings(field)), ([25.0, 75.0], String::new()));
    *studio.field(field).mask.inverted = true;
    studio.field(field).cover_all_sides();
    assert_eq!(densities(&mut studio), [75.0, 25.0]);
}

#[test]
fn a_texture_gives_the_density_and_follows_edits() {
    let (mut studio, _, field) = masked(MaskSource::Texture);
    assert!(studio.warnings(field).contains("has no texture"));
    let pixels = (0..64 * 64).flat_map(|it| [0, 255 * u8::from(it % 64 < 32), 255]).collect();
    let mut texture = Texture::from_bytes(
        TextureKind::Rectangle { width: 64, height: 64 },
        TexturePixelKind::RGB8,
        pixels,
    )
    .unwrap();
    texture.set_s_wrap_mode(TextureWrapMode::ClampToEdge);
    let texture = TextureResource::new_embedded(texture);
    *studio.field(field).mask_texture = Some(texture.clone());
    let halves = densities(&mut studio);
    assert!(halves == [0.0, 100.0] || halves == [100.0, 0.0], "{halves:?}");
    assert!((19_500..20_500).contains(&studio.blades(field).len()));
    texture.data_ref().modify().data_mut().fill(51);
    assert_eq!(densities(&mut studio), [20.0; 2]);
}
