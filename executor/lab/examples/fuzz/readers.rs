//! Hands any bytes to one of the project's readers, and then grows, queries and saves the result.
//!
//! Checksums and compression would stop a fuzzer at the door, so they are added here.

use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use fyrox::{
    core::{algebra::Vector2, visitor::prelude::*},
    graph::SceneGraph,
    scene::Scene,
};
use fyrox_grass::{
    editing::BrushTip, Brush, Cut, GrassChanges, GrassField, GrassPreset, GrassScene, GrassState,
    PaintLayer, StateScope, Stroke,
};
use grass_lab::{props, testing::*, Studio};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use std::time::Duration;

/// An input's first byte picks its reader, by its place here.
pub const READERS: [fn(&mut Studio, &[u8]); 9] =
    [paint, species_paint, plants, first_cuts, biome, image, cuts, model, state];

const MIX: &str = r#"(count: 200, span: 5, species: [
    (name: "Daisy", id: 1, density: 2, shape: Cards, texture: "Grass Daisy"),
    (name: "Fern", id: 2, density: 0.1, spacing: 1, shape: Mesh, model: "Grass Fern Model"),
])"#;
const CUT_TILE_BYTES: usize = 8 + 4 * 32 * 32;

fn mix(studio: &Studio) -> GrassField {
    GrassPreset::from_ron(MIX).unwrap().to_field(&studio.engine.resource_manager).unwrap()
}

/// One level for all inputs, so that each is also an edit of the one before.
pub fn level() -> Studio {
    let (mut studio, mut scene) = (Studio::headless().unwrap(), Scene::new());
    props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), mix(&studio));
    props::camera(&mut scene.graph, at(0.0, 2.0, -4.0), at(0.0, 0.0, 0.0));
    studio.show(scene);
    studio.scatter_budget = Some(Duration::from_millis(1));
    studio
}

fn play(studio: &mut Studio, field: Option<GrassField>) {
    let node = studio.named("Field");
    field.into_iter().for_each(|field| *studio.field(node) = field);
    studio.update(0.1);
    studio.collect();
    let (grass, origin) = (studio.grass(), at(0.5, 0.1, 0.5));
    let sample = grass.sample_around(origin);
    let answers = [sample.height, sample.density, sample.cut, grass.sight_blocked(origin, -origin)];
    assert!(answers.iter().all(|it| it.is_finite() && *it >= 0.0), "{answers:?}");
    grass.plants_near(origin, 2.0).ok();
}

fn to_text(value: &mut impl Visit) -> String {
    let mut visitor = Visitor::new();
    value.visit("Value", &mut visitor).unwrap();
    visitor.save_ascii_to_string()
}

fn from_bytes<T: Visit + Default>(bytes: &[u8]) -> T {
    let mut value = T::default();
    value.visit("Value", &mut Visitor::load_from_memory(bytes).unwrap()).unwrap();
    value
}

/// Reads lines of a name, a space and a text, and checks that a save then loses nothing.
fn read_lines<T: Visit + Default + PartialEq>(
    bytes: &[u8],
    stored: impl Fn(&str, &[u8]) -> String,
) -> T {
    let mut visitor = Visitor::new();
    let mut region = visitor.enter_region("Value").unwrap();
    for line in bytes.split(|it| *it == b'\n') {
        let mut parts = line.splitn(2, |it| *it == b' ');
        // The engine's text reader gives only names like these.
        let name = parts.next().unwrap_or_default().iter().map(|it| char::from(*it));
        let name: String =
            name.filter(|it| it.is_ascii_alphanumeric() || "_-+.".contains(*it)).collect();
        if let (Ok(mut line), Some(text)) =
            (region.enter_region(&format!("{name:_>1}")), parts.next())
        {
            stored(&name, text).visit("Line", &mut line).unwrap();
        }
    }
    drop(region);
    let mut value: T = from_bytes(&visitor.save_binary_to_vec().unwrap());
    let saved = to_text(&mut value);
    let mut again: T = from_bytes(saved.as_bytes());
    assert!(to_text(&mut again) == saved, "a second save differs:\n{saved}");
    assert!(again == value, "a save changes it:\n{saved}");
    value
}

/// Text after `!` is stored as it is. After `*` or `#`, it is repeated to fill a tile of one or four
/// bytes a texel, and packed.
fn signed(name: &str, text: &[u8]) -> String {
    let tile = |bytes: &[u8], depth: usize| {
        let bytes: Vec<u8> = bytes.iter().copied().cycle().take(depth * 128 * 128).collect();
        BASE64.encode(compress_to_vec(&bytes, 1))
    };
    let payload = match text {
        [b'!', rest @ ..] => return String::from_utf8_lossy(rest).into(),
        [b'*', rest @ ..] => tile(rest, 1),
        [b'#', rest @ ..] => tile(rest, 4),
        _ => String::from_utf8_lossy(text).into(),
    };
    format!("{:08x} {payload}", crc32fast::hash(format!("{name} {payload}").as_bytes()))
}

fn dab_and_play(studio: &mut Studio, mut field: GrassField) {
    let daisy = [field.species[0].id()];
    if let Ok(mut stroke) = Stroke::begin(&field, Brush::default()).and_then(|it| it.only(&daisy)) {
        stroke.move_to(&mut field, Vector2::new(0.3, 0.2)).ok();
        stroke.finish(&mut field);
    }
    play(studio, Some(field));
}

fn paint(studio: &mut Studio, bytes: &[u8]) {
    let mut field = mix(studio);
    *field.paint = read_lines(bytes, signed);
    dab_and_play(studio, field);
}

fn species_paint(studio: &mut Studio, bytes: &[u8]) {
    let mut field = mix(studio);
    *field.species_paint =
        read_lines(bytes, |name, text| signed(name.get(9..).unwrap_or(name), text));
    dab_and_play(studio, field);
}

fn plants(studio: &mut Studio, bytes: &[u8]) {
    let mut field = mix(studio);
    *field.plants = read_lines(bytes, |_, text| String::from_utf8_lossy(text).into());
    play(studio, Some(field));
}

/// Four numbers for the pace of regrowth, a line of removed plants, and then tiles of 16 bytes: a
/// key, and two times that are repeated.
fn first_cuts(studio: &mut Studio, bytes: &[u8]) {
    let Some((paces, bytes)) = bytes.split_first_chunk::<16>() else { return };
    let mut parts = bytes.splitn(2, |it| *it == b'\n');
    let removed = String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
    let tiles = parts.next().unwrap_or_default().chunks_exact(16);
    let tiles =
        tiles.flat_map(|it| it[..8].iter().chain(it[8..].iter().cycle()).take(CUT_TILE_BYTES));
    load_cuts(studio, 1, &tiles.copied().collect::<Vec<_>>(), paces, removed);
}

/// The stream of format 3, as it is before zlib.
fn cuts(studio: &mut Studio, bytes: &[u8]) {
    load_cuts(studio, 3, bytes, &[0; 16], String::new());
}

fn load_cuts(
    studio: &mut Studio,
    format: u32,
    stream: &[u8],
    paces: &[u8; 16],
    mut removed: String,
) {
    #[derive(Default, Visit)]
    struct Period {
        species: u32,
        age: f32,
        regrow_time: f32,
    }
    let number = |at: usize| f32::from_le_bytes(std::array::from_fn(|byte| paces[4 * at + byte]));
    let mut regrowth: Vec<_> =
        [0, 2].map(|at| Period { species: 0, age: number(at), regrow_time: number(at + 1) }).into();

    let (field, old) = (mix(studio), studio.grass().handle());
    let mut node = studio.named("Field");
    *studio.field(node) = field;
    let mut visitor = Visitor::new();
    {
        let mut grass = visitor.enter_region("Value").unwrap();
        fyrox::scene::base::Base::default().visit("Base", &mut grass).unwrap();
        let mut list = grass.enter_region("Cuts").unwrap();
        1u32.visit("Length", &mut list).unwrap();
        let mut record = list.enter_region("Item0").unwrap();
        node.visit("Node", &mut record).unwrap();
        format!("{format} {}", BASE64.encode(compress_to_vec_zlib(stream, 1)))
            .visit("Cuts", &mut record)
            .unwrap();
        regrowth.visit("Regrowth", &mut record).unwrap();
        removed.visit("Removed", &mut record).unwrap();
    }
    let loaded: GrassScene = from_bytes(&visitor.save_binary_to_vec().unwrap());
    studio.graph().remove_node(old);
    studio.graph().add_node(fyrox::scene::node::Node::new(loaded));
    studio.update(0.1);
    let sample = studio.grass().sample(at(0.5, 0.0, 0.5));
    assert!((0.0..=1.0).contains(&sample.cut) && sample.height.is_finite(), "{sample:?}");
    studio.grass_mut().cut(Cut::circle(at(0.0, 0.0, 0.0), 0.5)).unwrap();
    play(studio, None);
    to_text(studio.grass_mut());
    studio.grass_mut().state(StateScope::Scene).unwrap();
}

fn biome(studio: &mut Studio, bytes: &[u8]) {
    let Ok(preset) = GrassPreset::from_ron(&String::from_utf8_lossy(bytes)) else { return };
    let written = preset.to_ron();
    assert_eq!(GrassPreset::from_ron(&written).unwrap().to_ron(), written);
    let field = preset.to_field(&studio.engine.resource_manager);
    field.into_iter().for_each(|field| play(studio, Some(field)));
}

fn image(studio: &mut Studio, bytes: &[u8]) {
    let mut field = mix(studio);
    BrushTip::from_png(bytes).ok();
    if [PaintLayer::Density, PaintLayer::Tint].iter().all(|it| field.import_png(*it, bytes).is_ok())
    {
        play(studio, Some(field));
    }
}

fn model(studio: &mut Studio, bytes: &[u8]) {
    let extension = match bytes.first() {
        Some(b'g' | b'{') => "glb",
        Some(b'K' | b'F') => "fbx",
        Some(b'(' | b'/') => "plant",
        _ => "obj",
    };
    grass_lab::model_files::try_model(studio, extension, bytes);
}

/// A state or a message of changes, without its checksum.
fn state(studio: &mut Studio, bytes: &[u8]) {
    let signed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    let (state, changes) = (GrassState::from_bytes(&signed), GrassChanges::from_bytes(&signed));
    if state.is_err() && changes.is_err() {
        return;
    }
    let (node, field) = (studio.named("Field"), mix(studio));
    *studio.field(node) = field;
    studio.update(0.0);
    let before = studio.grass_mut().state(StateScope::Scene).unwrap();
    state.iter().for_each(|it| studio.grass_mut().apply_state(it));
    changes.iter().for_each(|it| _ = studio.grass_mut().apply_changes(it));
    play(studio, None);
    studio.grass().misfits();
    let again = studio.grass_mut().state(StateScope::Scene);
    again.iter().for_each(|it| _ = GrassState::from_bytes(&it.to_bytes()).unwrap());
    studio.grass_mut().apply_state(&before);
}
