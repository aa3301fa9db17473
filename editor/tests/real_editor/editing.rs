use crate::driver::*;
use fyrox::{
    core::pool::Handle,
    resource::texture::PLACEHOLDER,
    scene::{
        graph::Graph,
        mesh::buffer::{VertexAttributeUsage, VertexReadTrait},
        node::Node,
        tilemap::TileDefinitionHandle,
    },
};
use fyrox_grass::{
    BrushTool, FieldId, Foliage2d, GrassActor, GrassArea, GrassField, GrassScene, GrassWind,
    GroundRipple, PlantShape, Squishable,
};
use fyroxed_base::{
    scene::commands::graph::{DeleteSubGraphCommand, MoveNodeCommand},
    Message,
};
use grass_lab::{props, testing::*, Studio};

fn create_field(artist: &Artist) {
    artist.click("Create");
    artist.click("Grass Field");
}

#[test]
fn a_field_is_created_edited_undone_saved_and_reopened() {
    in_editor(
        |_| (),
        |artist| {
            create_field(artist);
            let created = artist.blades("Grass Field");
            assert_eq!(created.len(), 60_000);
            assert!(artist.sees("60,000 blades in all, 150.0 per m²"));

            artist.enter("Count", 5000u32);
            artist.enter("Span", 5f32);
            assert!(artist.sees("5,000 blades in all, 50.0 per m²"));
            artist.enter("Blades per m²", 20f32);
            let edited = artist.blades("Grass Field");
            assert_eq!(edited.len(), 2000);

            (0..3).for_each(|_| artist.undo());
            assert_eq!(artist.blades("Grass Field"), created);
            artist.undo();
            assert_eq!(artist.graph(|graph| FieldId::all(graph).count()), 0);
            assert!(!artist.sees("Grass Erase"));
            (0..4).for_each(|_| artist.redo());
            assert_eq!(artist.blades("Grass Field"), edited);

            artist.move_camera(at(5000.0, 300.0, 0.0));
            artist.save_and_reopen();
            assert_eq!(artist.blades("Grass Field"), edited);

            let mut game = Studio::empty();
            game.reopen(LEVEL);
            assert_eq!(game.blades(game.named("Grass Field")), edited);
        },
    );
}

#[test]
fn an_edit_of_a_lists_item_is_undone_and_redone() {
    let build = |graph: &mut _| {
        let mut field = field(2.0, 100);
        *field.rules.avoid_layers = vec![0];
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field);
    };
    in_editor(build, |artist| {
        let layers = || artist.field("Field").rules.avoid_layers.clone_inner();
        artist.select("Field");
        artist.enter("Avoid Layers", 2u32);
        artist.enter("Avoid Layers", 3u32);
        (0..2).for_each(|_| artist.undo());
        assert_eq!(layers(), [0]);
        (0..2).for_each(|_| artist.redo());
        assert_eq!(layers(), [3]);
    });
}

#[test]
fn showing_the_changed_items_of_any_list_makes_no_undo_step() {
    let build = |graph: &mut Graph| {
        let node = props::scripted(graph, "Lists", at(0.0, 0.0, 0.0), field(2.0, 100));
        graph[node].add_script(GrassArea::default());
        graph[node].add_script(Foliage2d::default());
        props::block(graph, "Rock", at(9.0, 0.0, 0.0), at(1.0, 1.0, 1.0));
        props::block(graph, "Log", at(-9.0, 0.0, 0.0), at(1.0, 1.0, 1.0));
    };
    in_editor(build, |artist| {
        let node = artist.node("Lists");
        artist.select("Lists");
        let step = artist.last_step();
        for (number, name) in [(1u8, "Rock"), (2, "Log")] {
            let other = artist.node(name);
            artist.graph(move |graph| {
                let field = graph[node].try_get_script_mut::<GrassField>().unwrap();
                *field.rules.keep_clear = vec![other];
                *field.mesh.weights = vec![number.into()];
                let area = graph[node].try_get_script_mut::<GrassArea>().unwrap();
                *area.species = vec![name.into()];
                *area.points = vec![at(number.into(), 0.0, 0.0).into()];
                let foliage = graph[node].try_get_script_mut::<Foliage2d>().unwrap();
                *foliage.textures = vec![(number == 2).then(|| PLACEHOLDER.resource())];
                *foliage.top_down.tiles = vec![TileDefinitionHandle::new(0, 0, number.into(), 0)];
            });
            artist.send(|_| Message::ForceSync);
            assert_eq!(artist.last_step(), step);
        }
    });
}

#[test]
fn every_property_has_an_editor_and_a_selection_shows_its_extent() {
    let build = |graph: &mut _| {
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(2.0, 100));
        props::scripted(graph, "Actor", at(0.0, 0.0, 0.0), GrassActor::default());
        props::scripted(graph, "Bush", at(0.0, 0.0, 0.0), Squishable::default());
        props::scripted(graph, "Strip", at(0.0, 0.0, 0.0), Foliage2d::strip(2.0, 10));
        props::scripted(graph, "Ripple", at(0.0, 0.0, 0.0), GroundRipple::default());
        props::scripted(graph, "Wind", at(0.0, 0.0, 0.0), GrassWind::default());
    };
    in_editor(build, |artist| {
        let mut lines = Vec::new();
        for (node, row) in [
            ("Wind", "Field Pitch"),
            ("Field", "Keep Clear"),
            ("Actor", "Falloff"),
            ("Bush", "Threshold"),
            ("Strip", "Exit Force"),
            ("Ripple", "Wavelength"),
        ] {
            artist.select(node);
            let texts = artist.texts();
            assert!(texts.iter().any(|text| text == row), "{node} has no {row}");
            assert!(!texts.iter().any(|text| text.contains("Editor Is Missing")), "{node}");
            lines.push(artist.lines());
        }
        assert!(lines[1] >= lines[0] + 12 && lines[2] >= lines[0] + 64, "{lines:?}");
    });
}

#[test]
fn a_bad_number_in_the_inspector_is_explained_in_the_panel() {
    in_editor(
        |graph| _ = props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(2.0, 100)),
        |artist| {
            artist.select("Field");
            artist.enter("Count", 4_000_000_000u32);
            assert!(artist.texts().iter().any(|text| text.contains("Using 160000")));
            artist.undo();
            artist.enter("Span", f32::NAN);
            artist.enter("Blades per m²", f32::NAN);
            assert_eq!(artist.blades("Field").len(), 100);
        },
    );
}

#[test]
fn saving_twice_without_an_edit_changes_nothing_of_the_grass() {
    let build = |graph: &mut _| {
        let mut script = field(9.0, 100);
        stroke(&mut script, hard(BrushTool::Tint, 2.0), &[[-8.0, -8.0], [8.0, 8.0]]);
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), script);
    };
    in_editor(build, |artist| {
        let [first, second] = [(); 2].map(|()| {
            artist.save_and_reopen();
            field_in_file(LEVEL)
        });
        assert!(first.contains("tint_0_0") && first == second);
    });
}

#[test]
fn a_field_fits_the_selected_mesh_follows_it_and_survives_its_deletion() {
    in_editor(
        |graph| _ = props::block(graph, "Slab", at(3.0, 1.0, 0.0), at(4.0, 2.0, 4.0)),
        |artist| {
            artist.select("Slab");
            create_field(artist);
            artist.click("Grass Erase");
            artist.drag(&[at(2.0, 2.0, 1.0)]);
            let (blades, paint) = (artist.blades("Grass Field"), artist.field("Grass Field").paint);
            assert!((1200..2400).contains(&blades.len()), "{}", blades.len());
            assert!(blades.iter().all(|blade| (blade.root.y - 2.0).abs() < 0.01));

            let slab: Handle<Node> = artist.node("Slab");
            artist
                .command(move || MoveNodeCommand::new(slab, at(3.0, 1.0, 0.0), at(3.0, 4.0, 0.0)));
            assert!(artist
                .blades("Grass Field")
                .iter()
                .all(|blade| (blade.root.y - 5.0).abs() < 0.01));
            artist.undo();

            let log = Warnings::listen();
            artist.command(move || DeleteSubGraphCommand::new(slab));
            assert_eq!(artist.blades("Grass Field"), []);
            assert_eq!(artist.field("Grass Field").paint, paint);
            assert_eq!(log.about("Grass field").len(), 1);
            artist.undo();
            assert_eq!(artist.blades("Grass Field"), blades);
        },
    );
}

#[test]
fn a_script_put_on_a_terrain_by_hand_covers_it_at_the_same_density() {
    in_editor(
        |graph| _ = props::terrain(graph, 4.0, 16),
        |artist| {
            let terrain = artist.node("Terrain");
            artist.graph(move |graph| graph[terrain].add_script(GrassField::default()));
            artist.select("Terrain");
            assert_eq!(artist.blades("Terrain").len(), 64 * 150);
        },
    );
}

#[test]
fn a_preset_from_the_panel_is_one_undo_step() {
    in_editor(
        |graph| _ = props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(5.0, 100)),
        |artist| {
            artist.select("Field");
            artist.click("Grass Library Tab");
            artist.scroll_to("Grass Plant Flowers");
            artist.hold_shift(true);
            artist.click("Grass Plant Flowers");
            artist.hold_shift(false);
            let flowers = artist.field("Field");
            assert_eq!(
                (*flowers.shape, *flowers.span, *flowers.count),
                (PlantShape::Cards, 5.0, 600)
            );
            artist.undo();
            assert_eq!(artist.blades("Field").len(), 100);
            artist.redo();
            artist.save_and_reopen();
            assert_eq!(artist.field("Field").texture, flowers.texture);
        },
    );
}

#[test]
fn the_panel_picks_surfaces_layers_and_what_to_keep_clear() {
    let build = |graph: &mut _| {
        props::terrain(graph, 4.0, 16);
        props::block(graph, "House", at(0.0, 0.0, 0.0), at(4.0, 4.0, 4.0));
        props::scripted(graph, "Field", at(30.0, 5.0, 0.0), field(1.0, 400));
    };
    in_editor(build, |artist| {
        artist.select_all(&["Field", "Terrain"]);
        artist.click("Grass Ground Tab");
        artist.click("Grass Grow On Selected");
        assert_eq!(artist.blades("Field").len(), 6400);
        artist.select_all(&["House", "Field"]);
        artist.click("Grass Keep Selected Clear");
        let cleared = artist.blades("Field");
        assert!((4200..4800).contains(&cleared.len()), "{}", cleared.len());
        artist.click("Grass Layer 0");
        assert_eq!(artist.blades("Field"), []);
        artist.undo();
        assert_eq!(artist.blades("Field"), cleared);
    });
}

#[test]
fn presets_and_images_go_out_and_come_back_through_the_file_dialogs() {
    let build = |graph: &mut _| {
        let mut script = field(4.0, 640);
        stroke(&mut script, hard(BrushTool::Erase, 3.0), &[[1.0, 1.0]]);
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), script);
    };
    in_editor(build, |artist| {
        artist.select("Field");
        let blades = artist.blades("Field");
        artist.click("Grass Ground Tab");
        artist.use_file("Grass Export PNG", "data/mask.png");
        artist.use_file("Grass Save Preset", "data/mine.ron");
        artist.click("Grass Clear");
        artist.enter("Blades per m²", 3f32);
        artist.use_file("Grass Import PNG", "data/mask.png");
        artist.use_file("Grass Load Preset", "data/mine.ron");
        assert_eq!(artist.blades("Field"), blades);

        artist.use_file("Grass Import PNG", "data/mine.ron");
        assert!(artist.texts().iter().any(|text| text.starts_with("Cannot import data/mine.ron")));
        assert_eq!(artist.blades("Field"), blades);
    });
}

#[cfg(unix)]
#[test]
fn a_slow_import_shows_progress_and_can_be_cancelled() {
    let build =
        |graph: &mut _| _ = props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(4.0, 640));
    in_editor(build, |artist| {
        let mut bare = field(4.0, 640);
        fyrox_grass::Paintable::clear(&mut bare);
        let png = bare.export_png(fyrox_grass::PaintLayer::Density).unwrap();
        artist.select("Field");
        artist.click("Grass Ground Tab");
        for (pipe, cancels, blades) in [("first.png", true, 640), ("second.png", false, 0)] {
            // Reading a pipe takes until it is written.
            assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
            artist.use_file("Grass Import PNG", pipe);
            assert!(artist.sees("Grass Progress"));
            if cancels {
                artist.click("Grass Cancel");
                assert!(!artist.sees("Grass Progress"));
            }
            std::fs::write(pipe, &png).unwrap();
            assert!((0..1000).any(|_| !artist.sees("Grass Progress")));
            assert_eq!(artist.blades("Field").len(), blades);
        }
        artist.undo();
        assert_eq!(artist.blades("Field").len(), 640);
    });
}

#[test]
fn a_dragged_actor_treads_the_preview_but_does_not_cut_it() {
    let build = |graph: &mut _| {
        let mut mower = GrassActor::default();
        *mower.cuts = true;
        props::scripted(graph, "Actor", at(0.0, 0.0, 0.0), mower);
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(5.0, 1000));
    };
    in_editor(build, |artist| {
        let actor = artist.node("Actor");
        for x in [0.0, 0.8, 1.6] {
            artist.command(move || {
                MoveNodeCommand::new(actor, at(x, 0.0, 0.0), at(x + 0.8, 0.0, 0.0))
            });
        }
        let behind =
            artist.graph(|graph| GrassScene::find(graph).unwrap().sample(at(0.5, 0.0, 0.0)));
        assert!(behind.trampled > 0.5 && behind.cut == 0.0, "{behind:?}");
    });
}

#[test]
fn the_preview_has_a_quality_of_its_own() {
    in_editor(
        |_| (),
        |artist| {
            create_field(artist);
            artist.click("Grass Quality");
            artist.click("High");
            artist.enter("Preview Budget", 50f32);
            let quality = artist.graph(|graph| GrassScene::find(graph).unwrap().quality());
            assert_eq!(
                (quality.tier, quality.blade_budget),
                (fyrox_grass::GrassTier::High, 50_000)
            );
        },
    );
}

#[test]
fn a_scene_with_only_a_small_cube_gets_ground_and_a_sun_once() {
    let build =
        |graph: &mut _| _ = props::block(graph, "Cube", at(0.0, 0.0, 0.0), at(1.0, 1.0, 1.0));
    in_editor(build, |artist| {
        for _ in 0..2 {
            create_field(artist);
        }
        let count = |name| {
            artist
                .graph(move |graph| graph.linear_iter().filter(|node| node.name() == name).count())
        };
        assert_eq!(["Ground", "Sun"].map(count), [1, 1]);
        let ground = artist.node("Ground");
        let normal = artist.graph(move |graph| {
            let data = graph[ground].as_mesh().surfaces()[0].data();
            let data = data.data_ref();
            data.vertex_buffer.get(0).unwrap().read_3_f32(VertexAttributeUsage::Normal).unwrap()
        });
        assert!(normal.normalize().y > 0.99, "{normal:?}");
    });
}
