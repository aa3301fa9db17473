//! A small level with something of everything, and random edits of it.
//!
//! `PROPTEST_CASES` and `GRASS_RANDOM_SEED` choose a longer or another run.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        color::Color,
    },
    graph::SceneGraph,
    scene::{node::Node, terrain::Terrain, Scene},
};
use fyrox_grass::{
    Brush, BrushTool, FieldId, GrassArea, GrassField, GrassPreset, GrassScene, MinMax, PaintEdit,
    PaintLayer, Paintable, PlantPlacement, SpeciesId, Stroke,
};
use grass_lab::{props, testing::*, Studio};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{RngAlgorithm, TestCaseResult, TestRng, TestRunner},
};
use std::env;

const MIX: &str = r#"(count: 0, span: 6, species: [
    (name: "Grass", density: 25, community: (edge_height: 0.5)),
    (name: "Daisy", density: 4, spacing: 0.3, shape: Cards, texture: "Grass Daisy",
        community: (drift: (min: 0, max: 0.6))),
    (name: "Bush", density: 0.08, spacing: 1.5, shape: Mesh, model: "Grass Bush Model"),
])"#;

type Point = [f32; 2];

/// `species` is a place in the field's list, or for paint, past it for the whole mix.
#[derive(Clone, Debug)]
pub enum Edit {
    Stroke { tool: BrushTool, size: f32, strength: f32, species: usize, path: Vec<Point> },
    Clear { species: usize },
    Reset { species: usize, layer: PaintLayer },
    Seed(u32),
    Span(f32),
    Density { species: usize, factor: f32 },
    Height { species: usize, most: f32 },
    Slope { species: usize, most: f32 },
    Plant(Point),
    Road { points: Vec<Point>, width: f32 },
    Move { node: &'static str, to: Point, turn: f32 },
    Toggle(&'static str),
    Sculpt(Point),
}

/// Tests a property on seeded cases.
pub fn check<S: Strategy>(strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let setting = |name, usual| env::var(name).map_or(usual, |it| it.parse().unwrap());
    let config = ProptestConfig {
        cases: setting("PROPTEST_CASES", 24),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    };
    let seed = setting("GRASS_RANDOM_SEED", 1).to_le_bytes().repeat(8);
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
    let result = TestRunner::new_with_rng(config, random).run(&strategy, test);
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn point() -> impl Strategy<Value = Point> {
    [-7f32..7.0, -7f32..7.0]
}

pub fn paint_edit() -> impl Strategy<Value = Edit> {
    use BrushTool::*;
    let tool = select(vec![Paint, Erase, Erase, Smooth, Height, Tint]);
    let layer = select(vec![PaintLayer::Density, PaintLayer::Height, PaintLayer::Tint]);
    let stroke = (tool, 0.1f32..5.0, 0.1f32..=1.0, 0..5usize, vec(point(), 1..4));
    prop_oneof![
        8 => stroke.prop_map(|(tool, size, strength, species, path)| {
            Edit::Stroke { tool, size, strength, species, path }
        }),
        1 => (0..4usize).prop_map(|species| Edit::Clear { species }),
        1 => (0..5usize, layer).prop_map(|(species, layer)| Edit::Reset { species, layer }),
    ]
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let node = || select(vec!["Rock", "Road", "Terrain", "Field"]);
    prop_oneof![
        5 => paint_edit(),
        1 => prop_oneof![any::<u32>().prop_map(Edit::Seed), (2f32..9.0).prop_map(Edit::Span)],
        1 => (0..3usize, 0.2f32..2.0).prop_map(|(species, factor)| Edit::Density { species, factor }),
        1 => (0..3usize, 0.3f32..3.0).prop_map(|(species, most)| Edit::Height { species, most }),
        1 => (0..3usize, 5f32..60.0).prop_map(|(species, most)| Edit::Slope { species, most }),
        1 => point().prop_map(Edit::Plant),
        2 => (vec(point(), 0..5), 0.3f32..3.0).prop_map(|(points, width)| Edit::Road { points, width }),
        3 => (node(), point(), 0f32..6.0).prop_map(|(node, to, turn)| Edit::Move { node, to, turn }),
        1 => select(vec!["Rock", "Road"]).prop_map(Edit::Toggle),
        1 => point().prop_map(Edit::Sculpt),
    ]
}

fn chosen(field: &GrassField, species: usize) -> Option<[SpeciesId; 1]> {
    field.species.get(species).map(|it| [it.id()])
}

impl Edit {
    /// Panics unless it is one of `paint_edit`'s.
    pub fn paint(&self, field: &mut GrassField) -> PaintEdit {
        match *self {
            Self::Stroke { tool, size, strength, species, ref path } => {
                let mut brush = Brush::new(tool, size);
                (brush.strength, brush.height, brush.color) = (strength, 0.4, Color::RED);
                let mut stroke = Stroke::begin(field, brush).unwrap();
                if let Some(species) = chosen(field, species) {
                    stroke = stroke.only(&species).unwrap();
                }
                path.iter().for_each(|it| stroke.move_to(field, Vector2::from(*it)).unwrap());
                stroke.finish(field)
            }
            Self::Clear { species } => match chosen(field, species) {
                Some(species) => field.clear_species(&species),
                None => field.clear(),
            },
            Self::Reset { species, layer } => match chosen(field, species) {
                Some(species) => field.reset_species_layer(&species, layer),
                None => field.reset_layer(layer),
            },
            _ => unreachable!(),
        }
    }
}

pub struct Level<'a> {
    pub studio: &'a mut Studio,
}

impl<'a> Level<'a> {
    /// The field grows on a terrain: from above, or as a surface.
    pub fn new(studio: &'a mut Studio, is_surface: bool) -> Self {
        let mut scene = Scene::new();
        let (graph, resources) = (&mut scene.graph, &studio.engine.resource_manager);
        let terrain = props::terrain(graph, 8.0, 16);
        props::sculpt(&mut graph[terrain], |x, z| 0.4 * (0.6 * x).sin() + 0.02 * z);
        let rock = props::block(graph, "Rock", at(2.0, 0.0, 2.0), at(1.5, 3.0, 2.5));
        let road = GrassArea::path([at(-5.0, 0.0, -2.0), at(5.0, 0.0, -1.0)], 1.0);
        props::sun(graph);
        props::scripted(graph, "Road", Vector3::zeros(), road);
        let mut field = GrassPreset::from_ron(MIX).unwrap().to_field(resources).unwrap();
        (*field.surfaces, *field.rules.keep_clear) = (vec![terrain.to_base()], vec![rock]);
        if is_surface {
            field.cover_all_sides();
        }
        props::scripted(graph, "Field", Vector3::zeros(), field);
        studio.show(scene);
        studio.settle();
        Self { studio }
    }

    fn node(&mut self, name: &str) -> &mut Node {
        let node = self.studio.named(name);
        &mut self.studio.graph()[node]
    }

    pub fn field(&mut self) -> &mut GrassField {
        self.node("Field").try_get_script_mut().unwrap()
    }

    pub fn apply(&mut self, edit: &Edit) {
        match *edit {
            Edit::Seed(seed) => *self.field().seed = seed,
            Edit::Span(span) => *self.field().span = span,
            Edit::Density { species, factor } => *self.field().species[species].density *= factor,
            Edit::Height { species, most } => {
                *self.field().species[species].height = MinMax::new(0.2, most)
            }
            Edit::Slope { species, most } => {
                *self.field().species[species].rules.slope = MinMax::new(0.0, most)
            }
            Edit::Plant(point) => {
                let (bush, placement) =
                    (self.field().species[2].id(), PlantPlacement::new(point.into(), 1.5));
                self.field().plants.place(bush, placement).unwrap();
            }
            Edit::Road { ref points, width } => {
                let points = points.iter().map(|[x, z]| at(*x, 0.0, *z));
                *self.node("Road").try_get_script_mut().unwrap() = GrassArea::path(points, width);
            }
            Edit::Move { node, to: [x, z], turn } => {
                let turn = UnitQuaternion::from_euler_angles(0.0, turn, 0.0);
                let transform = self.node(node).local_transform_mut();
                transform.set_position(at(x, 0.0, z) / 2.0).set_rotation(turn);
            }
            Edit::Toggle(node) => {
                let node = self.node(node);
                let is_enabled = node.is_enabled();
                node.set_enabled(!is_enabled);
            }
            Edit::Sculpt([hill_x, hill_z]) => {
                let terrain = self.node("Terrain").cast_mut::<Terrain>().unwrap();
                props::sculpt(terrain, |x, z| {
                    0.4 * (0.6 * x).sin()
                        + 0.02 * z
                        + (1.0 - (x - hill_x).hypot(z - hill_z) / 2.0).max(0.0)
                });
            }
            _ => _ = edit.paint(self.field()),
        }
        self.studio.settle();
    }

    /// Drops all that the running grass has made.
    pub fn start_afresh(&mut self) {
        let node = self.studio.grass().handle();
        self.studio.graph().remove_node(node);
        GrassScene::of(self.studio.graph());
        self.studio.settle();
        assert_eq!(FieldId::all(self.studio.graph()).count(), 1);
    }
}
