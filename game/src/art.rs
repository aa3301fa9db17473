//! The pictures that are built into the crate. Scenes refer to them by UUID, and presets by name.

use fyrox::{
    asset::{
        builtin::{BuiltInResource, DataSource},
        manager::ResourceManager,
        untyped::ResourceKind,
        Resource,
    },
    core::uuid::Uuid,
    resource::texture::{
        CompressionOptions, Texture, TextureImportOptions, TextureResource, TextureWrapMode,
    },
};
use fyrox_grass_core::climate::PlantYear;
use std::sync::LazyLock;

/// A picture's UUID is this plus its number.
const FIRST_UUID: u128 = 0x5b7e0c31_8f4a_4d92_b3e6_2a9c1d7f0e00;

struct Picture {
    number: u8,
    name: &'static str,
    png: &'static [u8],
}

macro_rules! picture {
    ($number:literal, $name:literal, $file:literal) => {
        Picture { number: $number, name: $name, png: include_bytes!(concat!("../assets/", $file)) }
    };
}

const CARDS: &[Picture] = &[
    picture!(0x20, "Grass Flowers", "flowers.png"),
    picture!(0x21, "Grass Wheat", "wheat.png"),
    picture!(0x30, "Grass Poppy", "plants/poppy.png"),
    picture!(0x31, "Grass Daisy", "plants/daisy.png"),
    picture!(0x32, "Grass Cornflower", "plants/cornflower.png"),
    picture!(0x33, "Grass Buttercup", "plants/buttercup.png"),
    picture!(0x34, "Grass Cow Parsley", "plants/cow_parsley.png"),
    picture!(0x35, "Grass Thistle", "plants/thistle.png"),
    picture!(0x36, "Grass Sage", "plants/sage.png"),
    picture!(0x37, "Grass Timothy", "plants/timothy.png"),
    picture!(0x38, "Grass Iris", "plants/iris.png"),
    picture!(0x39, "Grass Loosestrife", "plants/loosestrife.png"),
    picture!(0x3a, "Grass Foxglove", "plants/foxglove.png"),
    picture!(0x3b, "Grass Cattail", "plants/cattail.png"),
    picture!(0x3c, "Grass Reed", "plants/reed.png"),
    picture!(0x3d, "Grass Clover", "plants/clover.png"),
    picture!(0x3e, "Grass Dandelion", "plants/dandelion.png"),
    picture!(0x3f, "Grass Fern", "plants/fern.png"),
    picture!(0x40, "Grass Feather Grass", "plants/feather_grass.png"),
    picture!(0x41, "Grass Sagebrush", "plants/sagebrush.png"),
    picture!(0x42, "Grass Bluebell", "plants/bluebell.png"),
    picture!(0x43, "Grass Dock", "plants/dock.png"),
];

/// The pictures from this number on repeat both ways.
const FIRST_TILED: u8 = 0x60;

/// The built-in models' textures.
const MODEL_PICTURES: &[Picture] = &[
    picture!(0x50, "Grass Rough Bark", "models/rough_bark.png"),
    picture!(0x51, "Grass Birch Bark", "models/birch_bark.png"),
    picture!(0x52, "Grass Oak Leaves", "models/oak_leaves.png"),
    picture!(0x53, "Grass Birch Leaves", "models/birch_leaves.png"),
    picture!(0x54, "Grass Hazel Leaves", "models/hazel_leaves.png"),
    picture!(0x55, "Grass Spruce Needles", "models/spruce_needles.png"),
    picture!(0x56, "Grass Fern Frond", "models/fern_frond.png"),
    picture!(0x60, "Grass Stone", "models/stone.png"),
    picture!(0x61, "Grass Stone Normal", "models/stone_normal.png"),
    picture!(0x62, "Grass Dead Wood", "models/dead_bark.png"),
    picture!(0x63, "Grass Dead Wood Normal", "models/dead_bark_normal.png"),
    picture!(0x64, "Grass Cut Wood", "models/cut_wood.png"),
];

static TEXTURES: LazyLock<Vec<BuiltInResource<Texture>>> =
    LazyLock::new(|| CARDS.iter().chain(MODEL_PICTURES).map(decode).collect());

/// The plants of a 2D strip that has no pictures of its own.
pub(crate) static TUFTS: LazyLock<BuiltInResource<Texture>> =
    LazyLock::new(|| decode(&picture!(0x22, "Grass Tufts", "tufts.png")));

fn decode(picture: &Picture) -> BuiltInResource<Texture> {
    BuiltInResource::new(picture.name, DataSource::new("art.png", picture.png), |png| {
        let [across, along] = match picture.number {
            FIRST_TILED.. => [TextureWrapMode::Repeat; 2],
            _ if picture.name.ends_with("Bark") => {
                [TextureWrapMode::ClampToEdge, TextureWrapMode::MirroredRepeat]
            }
            _ => [TextureWrapMode::ClampToEdge; 2],
        };
        let options = TextureImportOptions::default()
            .with_compression(CompressionOptions::NoCompression)
            .with_anisotropy(1.0)
            .with_s_wrap_mode(across)
            .with_t_wrap_mode(along);
        let texture = Texture::load_from_memory(png, options).expect("built-in art is valid");
        let id = Uuid::from_u128(FIRST_UUID + u128::from(picture.number));
        Resource::new_ok(id, ResourceKind::External, texture)
    })
}

pub(crate) fn built_in_picture(name: &str) -> Option<TextureResource> {
    CARDS
        .iter()
        .chain(MODEL_PICTURES)
        .position(|it| it.name == name)
        .map(|at| TEXTURES[at].resource())
}

/// Any picture but a built-in plant's is taken for grass.
pub(crate) fn year_of_picture(picture: &TextureResource) -> PlantYear {
    let mut own = CARDS.iter().zip(&*TEXTURES).filter(|it| it.1.resource == *picture);
    let bloom = match own.next().map_or("", |it| &it.0.name["Grass ".len()..]) {
        "Sagebrush" => return PlantYear::EVERGREEN,
        "Bluebell" => [0.27, 0.42],
        "Dandelion" => [0.24, 0.62],
        "Daisy" | "Flowers" => [0.29, 0.72],
        "Buttercup" | "Cow Parsley" | "Iris" => [0.33, 0.58],
        "Poppy" | "Cornflower" | "Foxglove" => [0.41, 0.66],
        "Sage" | "Clover" => [0.37, 0.74],
        "Thistle" | "Loosestrife" => [0.46, 0.8],
        _ => return PlantYear::GRASS,
    };
    PlantYear { bloom, ..PlantYear::GRASS }
}

pub(crate) fn register_art(manager: &ResourceManager) {
    for texture in TEXTURES.iter().chain([&*TUFTS]) {
        manager.register_built_in_resource(texture.clone());
    }
}
