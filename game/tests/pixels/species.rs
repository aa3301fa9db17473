//! Several species in one field, as they are drawn.

use crate::set::*;
use fyrox::graph::SceneGraph;
use fyrox::{
    core::{algebra::Vector2, color::Color},
    material::{shader::ShaderResource, Material, MaterialResource},
};
use fyrox_grass::{
    parse_shader, BiomeId, BiomeLayer, BrushTool, GrassActor, GrassField, GrassPreset, MinMax,
    Species, Stroke,
};
use grass_lab::testing::*;
use image::Rgb;

fn plain(name: &str, color: Color) -> Species {
    let mut species = upright(1.0, 1200, 0.3).all_species()[0].copy_named(name);
    (*species.colors.root, *species.colors.tip, *species.colors.unlit) = (color, color, true);
    (*species.colors.variation, *species.sway_pitch) = (0.0, MinMax::new(30.0, 30.0));
    species
}

fn is_pure(channel: usize) -> impl Fn(&Rgb<u8>) -> bool {
    move |pixel| (0..3).all(|at| if at == channel { pixel[at] > 90 } else { pixel[at] < 40 })
}

#[test]
fn each_species_is_drawn_where_it_is_painted_and_can_be_hidden() {
    on_set(|set| {
        let (red, green) = (plain("Red", Color::RED), plain("Green", Color::GREEN));
        let ids = [red.id(), green.id()];
        let mut script = field(4.0, 0);
        script.set_all_species(vec![red, green]);
        script.clear_species(&ids[..1]);
        let node = set.add(at(0.0, 0.0, 0.0), script);
        set.look_down(7.0);
        assert_eq!(share_of(&set.shoot(), is_pure(0)), 0.0);

        let script = set.field(node);
        let stroke = Stroke::begin(script, hard(BrushTool::Paint, 2.0)).unwrap();
        let mut stroke = stroke.only(&ids[..1]).unwrap().replacing(&ids[1..]).unwrap();
        stroke.move_to(script, Vector2::new(1.5, -1.0)).unwrap();
        let (picture, middle) = (set.shoot(), set.pixel_of(at(1.5, 0.1, -1.0)));
        assert!((middle_of(&pixels_where(&picture, is_pure(0))) - middle).norm() < 5.0);
        assert!(pixels_where(&picture, is_pure(1)).iter().all(|it| (it - middle).norm() > 15.0));

        set.grass_mut().hide_species(node, &ids[1..]);
        let solo = set.shoot();
        assert!(share_of(&picture, is_pure(1)) > 0.3 && share_of(&solo, is_pure(1)) == 0.0);
        assert!(share_of(&solo, is_pure(0)) > 0.02);
    });
}

#[test]
fn every_species_of_every_built_in_biome_is_drawn() {
    on_set(|set| {
        set.look(at(0.0, 7.0, -12.0), at(0.0, 0.0, -2.0));
        let bare = set.shoot();
        for (name, biome) in GrassPreset::built_in_biomes() {
            let mut script = biome.to_field(&set.engine.resource_manager).unwrap();
            *script.span = 25.0;
            stroke(&mut script, hard(BrushTool::Erase, 1.5), &[[0.0, -20.0], [0.0, 20.0]]);
            let all = script.all_species();
            // A rare tree may miss the picture, and with it what grows under it.
            for (rare, x) in all
                .iter()
                .filter(|it| it.is_model() && *it.density < 0.021)
                .zip([5.0, -5.0, 8.0, -8.0, 3.0, -3.0])
            {
                script
                    .plants
                    .place(rare.id(), fyrox_grass::PlantPlacement::new([x, 0.0].into(), 3.0))
                    .unwrap();
            }
            let node = set.add(at(0.0, 0.0, 0.0), script);
            for shown in &all {
                let others: Vec<_> =
                    all.iter().map(Species::id).filter(|id| *id != shown.id()).collect();
                set.grass_mut().hide_species(node, &others);
                assert!(changes(&bare, &set.shoot()).len() > 5, "{} in {name}", *shown.name);
            }
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn what_is_drawn_after_edits_equals_what_a_new_field_draws() {
    on_set(|set| {
        set.look(at(0.0, 5.0, -7.0), at(0.0, 0.0, 0.0));
        let (_, meadow) = GrassPreset::built_in_biomes().next().unwrap();
        let script = meadow.to_field(&set.engine.resource_manager).unwrap();
        let node = set.add(at(0.0, 0.0, 0.0), script);
        let whole = set.shoot();
        // Its edge brings poppies and shortens grass some metres off, in chunks that it misses.
        stroke(set.field(node), hard(BrushTool::Erase, 1.0), &[[1.0, -3.0], [1.0, 3.0]]);
        set.field(node).species.swap(0, 3);
        let (edited, script): (_, GrassField) = (set.shoot(), set.field(node).clone());
        set.graph().remove_node(node);
        set.add(at(0.0, 0.0, 0.0), script);
        assert!(changes(&whole, &edited).len() > 1000);
        assert!(changes(&edited, &set.shoot()).len() < 10);
    });
}

/// Shows how far the shader lays each blade over, as the game's `trampled` measures it, on a flat
/// patch at its root.
const GAUGE: &str = r##"(name: "Gauge", resources: [], passes: [(name: "Forward",
    vertex_shader: r#"
        #include <fyrox-grass/vertex>
        void main() {
            GrassBlade blade = grassBlade();
            vec3 aim = blade.up * blade.height + grassPush(blade);
            float laid = min(max(length(blade.trample), atan(length(aim.xz), aim.y) / 1.45), 1.0);
            GrassVertex vertex = grassVertex();
            vertex.position = blade.root + 0.05 * vec3(2.0 * grassCorner.x, 1.0, 2.0 * grassCorner.y - 1.0);
            vertex.color = vec3(laid, 0.0, 0.0);
            grassEmit(vertex);
        }"#,
    fragment_shader: r#"
        #include <fyrox-grass/fragment>
        out vec4 color;
        void main() { color = grassSurface().color.r > THRESHOLD ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); }
    "#)])"##;

/// Push and springs are written in both Rust and GLSL. This holds the two together.
#[test]
fn the_shader_lays_plants_over_as_far_as_the_game_is_told() {
    on_set(|set| {
        set.look_down(4.0);
        let mut script = upright(3.0, 40_000, 0.5);
        (*script.colors.unlit, *script.trails.recovery_time) = (true, 0.5);
        (*script.trails.stiffness, *script.trails.depth) = (6.0, 0.9);
        let node = set.add(at(0.0, 0.0, 0.0), script);
        let walker = set.add(at(-2.5, 0.0, 0.0), GrassActor::default());
        set.walk(walker, at(1.0, 0.0, 0.0), 1.5, 60.0);
        for threshold in [0.25, 0.5] {
            let shader = parse_shader(&GAUGE.replace("THRESHOLD", &threshold.to_string())).unwrap();
            let material = Material::from_shader(ShaderResource::new_embedded(shader));
            *set.field(node).material = MaterialResource::new_embedded(material);
            let (picture, mut tally) = (set.shoot(), [[0; 2]; 2]);
            for (x, z) in (-20..20).flat_map(|x| (-12..12).map(move |z| (x, z))) {
                let point = at(x as f32 / 10.0, 0.05, z as f32 / 10.0);
                let (pixel, told) = (set.pixel_of(point), set.grass().sample(point).trampled);
                let drawn = is_pure(0)(&picture[(pixel.x as u32, pixel.y as u32)]);
                tally[usize::from(told > threshold)][usize::from(drawn)] += 1;
            }
            let [[neither, only_drawn], [only_told, both]] = tally;
            assert!(
                neither > 150 && both > 150 && (only_drawn + only_told) * 6 < both,
                "{tally:?}"
            );
        }
    });
}

#[test]
fn a_biome_shows_where_it_is_painted_and_costs_no_draw_out_of_view() {
    on_set(|set| {
        let mut heather = Species::named("Heather");
        (*heather.colors.root, *heather.colors.tip, *heather.colors.patch) =
            (Color::RED, Color::RED, Color::RED);
        let node = set.add(at(0.0, 0.0, 0.0), field(400.0, 60_000_000));
        set.look(at(0.0, 6.0, -10.0), at(0.0, 0.0, 0.0));
        let (plain, id) = (set.shoot(), heather.in_biome(BiomeId::of_name("Heath")).id());
        set.field(node).biome_layers.push(BiomeLayer::new("Heath", vec![heather]));
        let paint = |field: &mut GrassField, x: f32, z: f32| {
            let mut stroke = Stroke::begin(field, hard(BrushTool::Paint, 8.0))
                .unwrap()
                .of_biome(BiomeId::of_name("Heath"), &field.biome_layers)
                .unwrap();
            stroke.move_to(field, Vector2::new(x, z)).unwrap();
        };
        let is_red = |Rgb([r, g, b]): &Rgb<u8>| *r > 60 && *r / 2 > *g.max(b);
        paint(set.field(node), 0.0, -100.0);
        assert!(share_of(&set.shoot(), is_red) == 0.0 && share_of(&plain, is_red) == 0.0);
        assert_eq!(set.grass().cost_of(id).draw_calls, 0);
        paint(set.field(node), 3.0, 0.0);
        let red = pixels_where(&set.shoot(), is_red);
        assert!(set.grass().cost_of(id).draw_calls > 0);
        assert!(
            red.len() > 500 && (middle_of(&red) - set.pixel_of(at(3.0, 0.3, 0.0))).norm() < 20.0
        );
    });
}

#[test]
fn petals_leave_a_birchs_pale_trunk_as_it_is() {
    on_set(|set| {
        let picture = |set: &mut Set, petals: &str| {
            let text = format!(
                r#"(count: 0, span: 1, species: [(name: "B", density: 0, shape: Mesh, model: "Grass Birch Model", colors: (petals: [{petals}]))])"#
            );
            let mut field = GrassPreset::from_ron(&text)
                .unwrap()
                .to_field(&set.engine.resource_manager)
                .unwrap();
            field
                .plants
                .place(
                    Species::named("B").id(),
                    fyrox_grass::PlantPlacement::new(Vector2::zeros(), 12.0),
                )
                .unwrap();
            let node = set.add(at(0.0, 0.0, 0.0), field);
            let picture = set.shoot();
            set.graph().remove_node(node);
            picture
        };
        set.look(at(0.0, 1.0, -1.5), at(0.0, 0.6, 0.0));
        let (empty, plain, orange) =
            (set.shoot(), picture(set, ""), picture(set, r##"(0, "#FF8000")"##));
        assert!(changes(&empty, &plain).len() > 1000 && changes(&plain, &orange).len() < 20);
    });
}
