//! Model plants: their look, their levels of detail, their shadows and their motion.

use crate::set::*;
use fyrox::{
    core::{
        algebra::{Matrix4, Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{
        base::{LevelOfDetail, LodGroup},
        graph::Graph,
        light::directional::FrustumSplitOptions,
        mesh::{surface::SurfaceData, Mesh},
        node::Node,
    },
};
use fyrox_grass::{
    BrushTool, GrassActor, GrassTier, MinMax, PlantHabit, PlantPlacement, PlantShape, SquishMode,
    Stroke,
};
use grass_lab::{models::*, props, testing::*};
use image::{Rgb, RgbImage};

pub const ORIGIN: Vector3<f32> = Vector3::new(0.0, 0.0, 0.0);

pub fn leafy(height: f32) -> ModelResource {
    model_of(|graph| _ = tree(graph, ORIGIN, height, 600))
}

/// One plant, upright on the origin.
pub fn plant_one(set: &mut Set, model: ModelResource, height: f32) -> Handle<Node> {
    let mut species = species_of(model);
    (*species.density, *species.colors.variation) = (0.0, 0.0);
    (*species.sway_yaw, *species.sway_pitch) = Default::default();
    let (id, mut field) = (species.id(), field_of(50.0, [species]));
    field.plants.place(id, PlantPlacement::new(Vector2::zeros(), height)).unwrap();
    set.add(ORIGIN, field)
}

pub fn is_leaf(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *g > r.saturating_add(8) && *g > b.saturating_add(8)
}

fn is_bark(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *r > g.saturating_add(8) && g > b
}

/// The pixels of leaves, and their light.
pub fn leaves(picture: &RgbImage) -> [f32; 2] {
    let light = light_of(picture, |x, y| is_leaf(&picture[(x, y)]));
    [pixels_where(picture, is_leaf).len() as f32, light]
}

#[test]
fn a_plant_stands_where_the_same_model_would_and_has_its_colours() {
    on_set(|set| {
        set.look(at(0.0, 4.0, -11.0), at(0.0, 4.0, 0.0));
        let nodes = tree(set.graph(), ORIGIN, 8.0, 600);
        let by_hand = set.shoot();
        nodes.into_iter().for_each(|it| set.graph().remove_node(it));
        plant_one(set, leafy(8.0), 8.0);
        let grown = set.shoot();
        let under_crown = set.pixel_of(at(0.0, 2.8, 0.0)).y;
        for (test, from_row) in [(is_leaf as fn(&_) -> _, 0.0), (is_bark, under_crown)] {
            // Bark within the crown is darkened by occlusion.
            let is_open = |it: &Vector2<f32>| it.y > from_row;
            let [theirs, ours] = [&by_hand, &grown]
                .map(|it| Vec::from_iter(pixels_where(it, test).into_iter().filter(is_open)));
            assert!((middle_of(&theirs) - middle_of(&ours)).norm() < 5.0);
            let ratio = ours.len() as f32 / theirs.len() as f32;
            assert!((0.8..1.2).contains(&ratio), "{ratio}");
        }
    });
}

#[test]
fn a_stem_meets_its_spot_though_the_crown_leans_and_roots_stay_under_the_ground() {
    on_set(|set| {
        let model = model_of(|graph| {
            let [trunk, crown] = tree(graph, at(7.0, 0.0, 3.0), 8.0, 600);
            graph[crown].local_transform_mut().offset(at(1.5, 0.0, 0.0));
            let roots = cone(graph, "Roots", at(0.0, -1.5, 0.0), 1.5, Color::opaque(255, 255, 0));
            graph.link_nodes(roots, trunk);
        });
        let node = plant_one(set, model, 8.0);
        set.look(at(0.0, 1.0, -4.0), at(0.0, 0.5, 0.0));
        let picture = set.shoot();
        let (bark, foot) = (pixels_where(&picture, is_bark), set.pixel_of(at(0.0, 0.0, -0.27)));
        let lowest = bark.iter().map(|it| it.y).fold(0.0, f32::max);
        assert!((middle_of(&bark).x - foot.x).abs() < 2.0 && (lowest - foot.y).abs() < 2.0);

        *set.field(node).species[0].mesh.sink = -1.0;
        let is_root = |Rgb([r, g, b]): &Rgb<u8>| *g > 60 && r.abs_diff(*g) < g / 3 && *b < g / 2;
        let roots = [picture, set.shoot()].map(|it| share_of(&it, is_root));
        assert!(roots[0] < 0.001 && roots[1] > 0.003, "{roots:?}");
    });
}

#[test]
fn every_level_down_to_the_impostor_has_the_whole_models_outline_and_light_from_any_side() {
    on_set(|set| {
        plant_one(set, leafy(8.0), 8.0);

        set.engine.set_frame_size((2 * SIDE, 2 * SIDE)).unwrap();
        // Distances are to the middle of the crown, whose area falls with their square.
        let (centre, mut triangles) = (at(0.0, 5.44, 0.0), Vec::new());
        for toward in [at(0.3, 0.1, -1.0), at(1.0, 1.0, 0.6), at(0.0, 1.0, 0.0)] {
            // Far off, the whole model's own leaves swell to whole pixels. So areas are held to that from nearby.
            let mut near_area = None;
            // Through each change of level, in steps that are narrower than its fade.
            for distance in (0..22).map(|step| 14.0 * 1.09f32.powi(step)) {
                set.look(centre + toward.normalize() * distance, centre);
                let [whole, shown] = [false, true].map(|is_on| {
                    set.tune(|quality| quality.thinning = is_on);
                    leaves(&set.shoot())
                });
                triangles.push(set.grass().stats().triangles);
                let near_area = *near_area.get_or_insert(whole[0] * distance * distance);
                let (area, light) =
                    (shown[0] * distance * distance / near_area, shown[1] / whole[1]);
                let is_alike = (0.85..1.2).contains(&area) && (0.8..1.25).contains(&light);
                assert!(is_alike, "{area} and {light} from {distance} m toward {toward:?}");
            }
        }
        assert!(triangles[0] > 1200 && triangles[21] == 2, "{triangles:?}");
    });
}

#[test]
fn a_models_own_levels_show_one_at_a_time_by_their_names_or_their_group() {
    let colors = [Color::opaque(0, 200, 0), BARK];
    let named = |graph: &mut Graph| {
        for (name, color) in ["Fir_LOD0", "Fir_LOD1"].into_iter().zip(colors) {
            cone(graph, name, ORIGIN, 8.0, color);
        }
    };
    let grouped = |graph: &mut Graph| {
        let [near, far] = colors.map(|color| cone(graph, "Fir", ORIGIN, 8.0, color));
        let levels =
            vec![LevelOfDetail::new(0.3, 1.0, vec![far]), LevelOfDetail::new(0.0, 0.3, vec![near])];
        graph[near].set_lod_group(Some(LodGroup { levels }));
    };
    on_set(|set| {
        for model in [model_of(named), model_of(grouped)] {
            let node = plant_one(set, model, 8.0);
            let seen = [15.0, 48.0].map(|distance| {
                set.look(at(0.0, 4.0, distance), at(0.0, 4.0, 0.0));
                let picture = set.shoot();
                [is_leaf, is_bark].map(|test| pixels_where(&picture, test).len() > 5)
            });
            assert_eq!(seen, [[true, false], [false, true]]);
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn a_wood_reaches_the_horizon_in_few_draws_and_a_second_field_shares_its_geometry() {
    on_set(|set| {
        let mut species = species_of(leafy(10.0));
        *species.density = 0.002;
        set.add(ORIGIN, field_of(500.0, [species.clone()]));
        set.look(at(0.0, 120.0, -520.0), at(0.0, 0.0, -200.0));
        let [whole, shown] = [false, true].map(|is_on| {
            set.tune(|quality| quality.thinning = is_on);
            leaves(&set.shoot())[0]
        });
        let stats = set.grass().stats();
        assert!(whole > 1000.0 && (0.9..1.1).contains(&(shown / whole)), "{shown} of {whole}");
        assert!(stats.draw_calls < 20 && stats.triangles < 10_000, "{stats:?}");

        set.add(at(0.0, 0.0, -400.0), field_of(10.0, [species]));
        set.shoot();
        assert!(set.grass().stats().bytes < stats.bytes + 100_000);
    });
}

#[test]
fn a_plant_casts_its_shadow_from_near_and_from_the_air() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        let sun = set.named("Sun");
        set.graph()[sun].as_directional_light_mut().csm_options.split_options =
            FrustumSplitOptions::Absolute { far_planes: [5.0, 30.0, 120.0] };
        for (height, altitude) in [(0.6, 2.0), (10.0, 25.0), (10.0, 100.0)] {
            let node = plant_one(set, leafy(height), height);
            set.look_down(altitude);
            let picture = set.shoot();
            let light_at = |side: f32| {
                let spot = set.pixel_of(at(0.45, 0.0, 0.46) * (side * 0.8 * height / 0.766));
                light_of(&picture, |x, y| (Vector2::new(x as f32, y as f32) - spot).norm() < 2.0)
            };
            assert!(light_at(-1.0) < 0.7 * light_at(1.0), "{height} m from {altitude} m");
            set.tune(|quality| quality.tier = GrassTier::Low);
            assert!(changes(&set.shoot(), &picture).len() > 20);
            let stats = set.grass().stats();
            set.graph()[node].set_cast_shadows(false);
            set.shoot();
            assert_eq!(stats.draw_calls, set.grass().stats().draw_calls);
            set.tune(|quality| quality.tier = GrassTier::Medium);
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn wind_moves_a_trees_leaves_and_leaves_its_foot_still() {
    on_set(|set| {
        plant_one(set, leafy(8.0), 8.0);
        set.look(at(0.0, 4.0, -10.0), at(0.0, 4.0, 0.0));
        *set.wind().intensity = 1.0;
        let before = set.shoot();
        set.run(0.7);
        let (moved, knee) = (changes(&before, &set.shoot()), set.pixel_of(at(0.0, 1.0, 0.0)).y);
        assert!(moved.len() > 200 && moved.iter().filter(|it| it.y > knee).count() < 5);
    });
}

#[test]
fn a_bush_parts_and_squishes_in_each_mode_and_a_tree_ignores_a_passer_by() {
    on_set(|set| {
        set.look(at(0.0, 0.6, -2.0), at(0.0, 0.5, 0.0));
        let node = plant_one(set, leafy(1.0), 1.0);
        let crown = |set: &mut Set| middle_of(&pixels_where(&set.shoot(), is_leaf));
        let rest = crown(set);
        let actor = set.add(at(-0.3, 0.5, 0.0), actor_of(0.6));
        let away = (set.pixel_of(at(1.0, 0.5, 0.0)).x - rest.x).signum();
        assert!((crown(set).x - rest.x) * away > 8.0);

        *set.script::<GrassActor>(actor).push_strength = 0.0;
        *set.field(node).species[0].trails.depth = 0.0;
        set.place(actor, at(0.0, 0.7, 0.0));
        for mode in [SquishMode::ObjectDistance, SquishMode::VertexDistance, SquishMode::History] {
            *set.field(node).species[0].squish.mode = mode;
            set.run(0.3);
            assert!(crown(set).y > rest.y + 3.0, "{mode:?}");
        }

        *set.script::<GrassActor>(actor).push_strength = 1.0;
        *set.field(node).species[0].mesh.habit = PlantHabit::Tree;
        assert!((crown(set) - rest).norm() < 0.5);
    });
}

#[test]
fn a_removed_plant_is_gone_as_a_mesh_and_as_an_impostor() {
    on_set(|set| {
        let node = plant_one(set, leafy(8.0), 8.0);
        let id = set.grass().plants_near(ORIGIN, 1.0).unwrap()[0].id;
        for distance in [12.0, 120.0] {
            set.look(at(0.0, 4.0, distance), at(0.0, 4.0, 0.0));
            let whole = share_of(&set.shoot(), is_leaf);
            set.grass_mut().remove_plant(node, id).unwrap();
            assert!(whole > 0.0 && share_of(&set.shoot(), is_leaf) == 0.0);
            set.grass_mut().restore_plant(node, id);
            assert_eq!(share_of(&set.shoot(), is_leaf), whole);
        }
    });
}

#[test]
fn plants_that_are_placed_or_painted_on_cleared_ground_show_as_meshes_and_as_impostors() {
    on_set(|set| {
        for distance in [15.0, 150.0] {
            let mut species = species_of(leafy(8.0));
            *species.density = 0.05;
            let (id, mut field) = (species.id(), field_of(50.0, [species]));
            field.clear_species(&[id]);
            let node = set.add(ORIGIN, field);
            set.look(at(0.0, 4.0, -distance), at(0.0, 4.0, 0.0));
            let shown = |set: &mut Set| leaves(&set.shoot())[0];
            assert_eq!(shown(set), 0.0);
            let place = PlantPlacement::new(Vector2::new(-3.0, 1.0), 8.0);
            set.field(node).plants.place(id, place).unwrap();
            let one = shown(set);
            let stroke = Stroke::begin(set.field(node), hard(BrushTool::Paint, 16.0)).unwrap();
            let mut stroke = stroke.only(&[id]).unwrap();
            stroke.move_to(set.field(node), Vector2::new(10.0, 18.0)).unwrap();
            stroke.finish(set.field(node));
            let many = shown(set);
            assert!(one > 10.0 && many > 1.3 * one, "{one} and {many} at {distance}");
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn a_gltf_files_linear_colours_come_out_as_the_file_means_them() {
    on_set(|set| {
        set.look(at(0.0, 1.0, 3.0), at(0.0, 0.5, 0.0));
        let shots = [false, true].map(|is_linear| {
            let node = plant_one(
                set,
                model_of(|graph| {
                    let color = Color::opaque(0, if is_linear { 55 } else { 128 }, 0);
                    let node = cone(graph, "Plant", ORIGIN, 1.0, color);
                    let material = graph[node].cast::<Mesh>().unwrap().surfaces()[0].material();
                    if is_linear {
                        material.data_ref().set_property("roughnessFactor", 1f32);
                    }
                }),
                1.0,
            );
            let picture = set.shoot();
            set.graph().remove_node(node);
            picture
        });
        assert!(share_of(&shots[0], is_leaf) > 0.01 && changes(&shots[0], &shots[1]).is_empty());
    });
}

#[test]
fn a_mesh_of_nearly_twenty_thousand_vertices_grows_as_a_blade() {
    on_set(|set| {
        let ball = SurfaceData::make_sphere(134, 134, 0.5, &Matrix4::identity());
        assert!((16_385..20_000).contains(&ball.vertex_buffer.vertex_count()));
        let mut field = upright(2.0, 6, 1.0);
        *field.model = Some(model_of(|it| _ = props::mesh(it, "Ball", ORIGIN, ball, Color::GREEN)));
        (*field.shape, *field.mesh.habit) = (PlantShape::Mesh, PlantHabit::Blade);
        *field.height = MinMax::new(0.6, 0.6);
        set.add(ORIGIN, field);
        set.look(at(0.0, 3.0, -4.0), ORIGIN);
        assert!(share_of(&set.shoot(), is_leaf) > 0.02);
    });
}

#[test]
fn a_floating_plant_is_drawn_on_its_water() {
    on_set(|set| {
        let mut species =
            species_of(model_of(|it| _ = cone(it, "Lily", ORIGIN, 0.5, Color::opaque(0, 200, 0))));
        (*species.density, *species.habitat.floats) = (0.5, true);
        *species.habitat.above_water = MinMax::new(-9.0, -0.5);
        let mut field = field_of(3.0, [species]);
        *field.rules.water_level = 3.0;
        set.add(ORIGIN, field);
        set.look(at(0.0, 3.0, -10.0), at(0.0, 3.0, 0.0));
        let middle = middle_of(&pixels_where(&set.shoot(), is_leaf));
        assert!((middle.y - set.pixel_of(at(0.0, 3.15, 0.0)).y).abs() < 3.0, "{middle}");
    });
}
