//! Model files of each format, as their makers write them.

use fyrox::{
    asset::io::FsResourceIo,
    core::algebra::Vector3,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        animation::AnimationPlayer,
        mesh::{
            buffer::{VertexAttributeUsage, VertexReadTrait},
            Mesh,
        },
    },
};
use fyrox_grass::{GrassPreset, MaskChannel, MaskSource, MaterialMaps};
use grass_lab::{model_files::*, models::*, testing::*, Studio};
use optimesh::{indexcodec::encode_index_buffer, vertexcodec::encode_vertex_buffer};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;
use std::sync::Arc;

const GREEN: [u8; 4] = [0, 200, 0, 255];

/// The corners of each mesh node's triangles, in its own space.
fn corners_of(model: &ModelResource) -> Vec<Vec<[f32; 3]>> {
    let of_mesh = |mesh: &Mesh| {
        let data = mesh.surfaces()[0].data();
        let data = data.data_ref();
        let position = |at: u32| {
            data.vertex_buffer.get(at as usize).unwrap().read_3_f32(VertexAttributeUsage::Position)
        };
        data.geometry_buffer
            .iter()
            .flat_map(|it| it.0)
            .map(|at| position(at).unwrap().into())
            .collect()
    };
    model
        .data_ref()
        .get_scene()
        .graph
        .linear_iter()
        .filter_map(|it| it.cast())
        .map(of_mesh)
        .collect()
}

fn card_corners() -> Vec<[f32; 3]> {
    CARD_INDICES.map(|it| CARD[it as usize]).into()
}

#[test]
fn every_encoding_of_a_mesh_gives_the_same_triangles() {
    in_own_project(|| {
        let mut quantised = Gltf::card();
        let shorts =
            CARD.map(|[x, y, z]| [x, y, z, 0.0].map(|it| ((it * 32_767.0) as i16).to_le_bytes()));
        let view = quantised.view(shorts.as_flattened().as_flattened());
        quantised.json["bufferViews"][view]["byteStride"] = 8.into();
        quantised.json["accessors"][0] = json!({"bufferView": view, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"});
        quantised.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);

        let (mut meshopt, mut packed) = (Gltf::card(), [[0; 512]; 2]);
        let lengths = [
            encode_vertex_buffer(&mut packed[0], bytemuck::cast_slice(&CARD), 4, 12),
            encode_index_buffer(&mut packed[1], &CARD_INDICES),
        ];
        for (at, (mode, count, stride)) in
            [("ATTRIBUTES", 4, 12), ("TRIANGLES", 6, 4)].into_iter().enumerate()
        {
            let view = meshopt.view(&packed[at][..lengths[at]]);
            let mut extension = meshopt.json["bufferViews"][view].clone();
            (extension["mode"], extension["count"], extension["byteStride"]) =
                (mode.into(), count.into(), stride.into());
            meshopt.json["bufferViews"][at] = json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": extension}});
        }

        let mut sparse = Gltf::card();
        sparse.json["accessors"][0]["bufferView"] = json!(null);
        let indices = json!({"bufferView": sparse.view(&[0, 1, 2, 3]), "componentType": 5121});
        sparse.json["accessors"][0]["sparse"] =
            json!({"count": 4, "indices": indices, "values": {"bufferView": 0}});

        let files = [
            ("plain card.gltf", Gltf::card()),
            ("a.glb", quantised),
            ("b.glb", meshopt),
            ("c.glb", draco_card()),
            ("d.glb", sparse),
        ];
        files.iter().for_each(|(name, file)| file.write(&format!("data/{name}")));
        let (fbx, utf16) = (Fbx::card([1.0; 3], &[]), CARD_OBJ.replace('\n', "\r\n"));
        write("data/e.fbx", fbx.to_binary());
        write("data/f.FBX", "\u{feff}; a comment\n".to_owned() + &fbx.to_text());
        write("data/g.obj", CARD_OBJ);
        write(
            "data/h.obj",
            [0xfeff]
                .into_iter()
                .chain(utf16.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
        let studio = Studio::empty();
        for name in files.iter().map(|it| it.0).chain(["e.fbx", "f.FBX", "g.obj", "h.obj"]) {
            let corners = &corners_of(&studio.load_model(&format!("data/{name}")).unwrap())[0];
            let is_same = |(a, b): (&[f32; 3], [f32; 3])| {
                (Vector3::from(*a) - Vector3::from(b)).norm() < 1e-4
            };
            assert!(
                corners.len() == 6 && corners.iter().zip(card_corners()).all(is_same),
                "{name}: {corners:?}"
            );
        }
    });
}

#[test]
fn nodes_that_share_meshes_each_get_their_own() {
    in_own_project(|| {
        let mut file = Gltf::card();
        let triangle = file.primitive(&CARD, &[0, 1, 2]);
        file.push("meshes", json!({"primitives": [triangle]}));
        file.json["nodes"] =
            json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 0}, {"name": "C", "mesh": 1}]);
        file.write("data/three.glb");
        let model = Studio::empty().load_model("data/three.glb").unwrap();
        assert_eq!(corners_of(&model).iter().map(Vec::len).collect::<Vec<_>>(), [6, 6, 3]);
    });
}

/// All that scenes and scripts may rely on.
fn outline_of(model: &ModelResource) -> Vec<String> {
    let data = model.data_ref();
    let graph = &data.get_scene().graph;
    let describe = |node: &fyrox::scene::node::Node| {
        let surfaces = node
            .cast::<Mesh>()
            .iter()
            .flat_map(|it| it.surfaces())
            .map(|it| {
                let (data, bones) =
                    (it.data(), it.bones().iter().map(|it| graph[*it].name()).collect::<Vec<_>>());
                let shapes =
                    data.data_ref().blend_shapes_container.as_ref().map(|it| it.blend_shapes.len());
                format!(
                    "{bones:?} {shapes:?} {}",
                    data.data_ref().vertex_buffer.has_attribute(VertexAttributeUsage::BoneWeight)
                )
            })
            .collect::<Vec<_>>();
        let shapes = node.cast::<Mesh>().map(|it| it.blend_shapes().to_vec());
        let animations = node
            .cast::<AnimationPlayer>()
            .iter()
            .flat_map(|it| it.animations().iter())
            .map(|it| format!("{} {:?} {}", it.name(), it.time_slice(), it.track_bindings().len()))
            .collect::<Vec<_>>();
        format!(
            "{} {} {:?} {surfaces:?} {shapes:?} {animations:?}",
            node.name(),
            node.parent(),
            node.local_transform().matrix()
        )
    };
    graph.linear_iter().map(describe).collect()
}

#[test]
fn other_models_keep_the_nodes_skins_and_animations_that_the_engine_gives_them() {
    use fyrox::{
        asset::manager::ResourceManager,
        resource::{
            gltf::GltfLoader,
            model::{loader::ModelLoader, Model},
        },
    };
    in_own_project(|| {
        animated_card().write("data/a.glb");
        let mut fbx = Fbx::card([1.0; 3], &[]);
        write("data/b.fbx", fbx.to_text());
        fbx.2[2].2.push(Fbx::leaf("AnimationCurveNode", json!([20, "T", ""])));
        fbx.2[3].2.push(Fbx::leaf("C", json!(["OP", 20, 2, "Lcl Translation"])));
        write("data/c.fbx", fbx.to_text());
        let studio = Studio::empty();
        let plain = ResourceManager::new(
            Arc::new(FsResourceIo),
            studio.engine.resource_manager.task_pool(),
        );
        plain.add_loader(GltfLoader {
            resource_manager: plain.clone(),
            default_import_options: Default::default(),
        });
        plain.add_loader(ModelLoader {
            resource_manager: plain.clone(),
            serialization_context: studio.engine.serialization_context.clone(),
            dyn_type_constructors: studio.engine.dyn_type_constructors.clone(),
            default_import_options: Default::default(),
        });
        plain.update_or_load_registry();
        for (path, has) in
            [("data/a.glb", "Grow"), ("data/b.fbx", "Card"), ("data/c.fbx", "AnimationPlayer")]
        {
            let theirs =
                fyrox::core::futures::executor::block_on(plain.request::<Model>(path)).unwrap();
            let ours = outline_of(&studio.load_model(path).unwrap());
            assert_eq!(ours, outline_of(&theirs));
            assert!(ours.concat().contains(has), "{ours:?}");
        }
    });
}

fn warnings_of(studio: &mut Studio, path: &str) -> String {
    let species = species_of(studio.load_model(path).unwrap());
    let field = studio.add(at(0.0, 0.0, 0.0), field_of(5.0, [species]));
    assert!(!studio.blades(field).is_empty(), "{path}");
    studio.warnings(field)
}

#[test]
fn a_picture_is_found_wherever_its_pack_keeps_it_but_never_among_another_models() {
    in_own_project(|| {
        let cases = [
            ("textures\\leaf.png", "mesh/textures/leaf.png", true),
            ("C:\\Users\\Maker\\work\\maps\\leaf.png", "mesh/Textures/LEAF.PNG", true),
            ("/home/maker/leaf.psd", "Textures/leaf.webp", true),
            ("..\\..\\..\\..\\..\\leaf.png", "leaf.png", true),
            ("leaf.png", "other_tree/leaf.png", false),
        ];
        for (at, (named, kept, _)) in cases.iter().enumerate() {
            write(
                format!("data/{at}/pack/mesh/card.fbx"),
                Fbx::card([1.0; 3], &[("DiffuseColor", named)]).to_binary(),
            );
            write_picture(&format!("data/{at}/pack/{kept}"), [GREEN; 2]);
        }
        let mut studio = Studio::empty();
        for (at, (named, _, is_found)) in cases.into_iter().enumerate() {
            let warnings = warnings_of(&mut studio, &format!("data/{at}/pack/mesh/card.fbx"));
            assert_eq!(warnings.is_empty(), is_found, "{named}: {warnings}");
        }
    });
}

#[test]
fn a_colourless_material_takes_the_picture_that_its_pack_plainly_means() {
    in_own_project(|| {
        let cases: [(&[&str], bool); 4] = [
            (&["Blends/Textures/card.png", "Blends/Textures/other.png"], true),
            (&["Texture/palette.png"], true),
            (&["Texture/palette.png", "Texture/winter.png"], false),
            (&["preview.png"], false),
        ];
        for (at, (pictures, _)) in cases.iter().enumerate() {
            write(format!("data/{at}/pack/mesh/card.fbx"), Fbx::card([0.8; 3], &[]).to_binary());
            pictures
                .iter()
                .for_each(|it| write_picture(&format!("data/{at}/pack/{it}"), [GREEN; 2]));
        }
        let studio = Studio::empty();
        for (at, (pictures, is_taken)) in cases.into_iter().enumerate() {
            let model = studio.load_model(&format!("data/{at}/pack/mesh/card.fbx")).unwrap();
            let model = model.data_ref();
            let mesh = model
                .get_scene()
                .graph
                .linear_iter()
                .find_map(|it| it.cast::<fyrox::scene::mesh::Mesh>());
            let material = mesh.unwrap().surfaces()[0].material().data_ref();
            assert_eq!(
                material.bindings().values().any(|it| it.as_texture().is_some()),
                is_taken,
                "{pictures:?}"
            );
        }
    });
}

#[test]
fn a_model_grows_without_a_missing_or_damaged_file_which_a_message_names_until_it_is_replaced() {
    in_own_project(|| {
        let material =
            json!({"name": "Leaf", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        for name in ["gone.png", "bad.png", "packed.ktx2"] {
            Gltf::card().with_material(material.clone(), name).write(&format!("data/{name}.glb"));
        }
        ["data/bad.png", "data/packed.ktx2"].iter().for_each(|it| write(it, "no picture"));
        write("data/card.mtl.obj", CARD_OBJ);
        write_picture("data/new.png", [GREEN; 2]);
        let mut studio = Studio::empty();
        for path in ["gone.png.glb", "bad.png.glb", "packed.ktx2.glb", "card.mtl.obj"] {
            let (warnings, name) = (
                warnings_of(&mut studio, &format!("data/{path}")),
                path.rsplit_once('.').unwrap().0,
            );
            assert!(warnings.contains(&format!("\"{name}\"")), "{warnings}");
        }

        let resources = studio.engine.resource_manager.clone();
        let text = r#"(count: 0, species: [(name: "A", shape: Mesh, model: "data/gone.png.glb",
            material_maps: [(name: "Leaf", color_map: "data/new.png")])])"#;
        let preset = GrassPreset::from_ron(&GrassPreset::from_ron(text).unwrap().to_ron()).unwrap();
        let field = preset.to_field(&resources).unwrap();
        fyrox::core::futures::executor::block_on(
            field.species[0].material_maps[0].color_map.clone().unwrap(),
        )
        .unwrap();
        let node = studio.add(at(0.0, 0.0, 0.0), field);
        assert!(studio.warnings(node).is_empty() && !studio.blades(node).is_empty());
        studio.field(node).species[0].material_maps[0].name = "Laef".into();
        assert!(studio.warnings(node).contains("no material \"Laef\", only \"Leaf\""));
        let species = species_of(studio.field(node).species[0].model.clone_inner().unwrap());
        let node = studio.add(at(0.0, 0.0, 0.0), field_of(5.0, [species.clone()]));
        assert_eq!(
            *studio.grass().field(node).unwrap().completed(&species).material_maps,
            [MaterialMaps::named("Leaf")]
        );
    });
}

#[test]
fn the_vertex_colours_of_an_imported_ground_are_a_mask() {
    in_own_project(|| {
        let mut gltf = Gltf::card();
        gltf.first_primitive()["attributes"]["COLOR_0"] =
            gltf.floats(&[0.0, 1.0, 1.0, 0.0].map(|it| [0.0, it, 0.0])).into();
        gltf.write("data/a.glb");
        write("data/b.fbx", Fbx::card([1.0; 3], &[]).to_binary());
        for (path, scale) in [("data/a.glb", 20.0), ("data/b.fbx", 0.2)] {
            let mut studio = Studio::empty();
            let ground = studio.load_model(path).unwrap().instantiate(studio.scene_mut());
            let flat = fyrox::core::algebra::UnitQuaternion::from_euler_angles(
                std::f32::consts::FRAC_PI_2,
                0.0,
                0.0,
            );
            studio.graph()[ground]
                .local_transform_mut()
                .set_rotation(flat)
                .set_scale(Vector3::repeat(scale));
            let mut meadow = field(10.0, 40_000);
            (*meadow.surfaces, *meadow.mask.source, *meadow.mask.channel) =
                (vec![ground], MaskSource::VertexColor, MaskChannel::Green);
            studio.add(at(0.0, 0.0, 0.0), meadow);
            assert_eq!(
                [-5.0, 5.0].map(|x| studio.grass().sample(at(x, 0.0, 5.0)).density.round()),
                [75.0, 25.0],
                "{path}"
            );
        }
    });
}

#[test]
fn a_file_past_a_limit_is_refused_with_that_limit() {
    in_own_project(|| {
        let mut bomb = Gltf::card();
        bomb.json["accessors"][0] =
            json!({"componentType": 5126, "count": 4_000_000_000u64, "type": "VEC3"});
        bomb.write("data/bomb.glb");
        std::fs::File::create("data/huge.fbx").unwrap().set_len(3 << 30).unwrap();
        let mut instanced = Gltf::card();
        instanced.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
        instanced.write("data/instanced.glb");
        let studio = Studio::empty();
        for (name, cause) in [
            ("bomb.glb", "unpacks to over"),
            ("huge.fbx", "the most is 1024"),
            ("instanced.glb", "EXT_mesh_gpu_instancing"),
        ] {
            let error = studio.load_model(&format!("data/{name}")).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    });
}

/// `GRASS_FUZZ_ROUNDS` lengthens the run.
#[test]
fn no_damage_to_a_file_makes_a_reader_panic() {
    in_own_project(|| {
        let rounds = std::env::var("GRASS_FUZZ_ROUNDS").map_or(600, |it| it.parse().unwrap());
        fyrox::core::log::Log::enable_writing_to_stdout(false);
        let (mut studio, samples, mut random) =
            (Studio::empty(), samples(), Pcg32::seed_from_u64(29));
        assert!(samples.iter().all(|(extension, bytes)| try_model(&mut studio, extension, bytes)));
        let mut grown = 0;
        for _ in 0..rounds {
            let (extension, mut bytes) = samples.choose(&mut random).unwrap().clone();
            for _ in 0..random.gen_range(1..4) {
                let digits: Vec<_> =
                    (0..bytes.len()).filter(|it| bytes[*it].is_ascii_digit()).collect();
                let at = random.gen_range(0..bytes.len());
                match (random.gen_range(0..8), digits.choose(&mut random)) {
                    (0, _) => bytes.truncate(at + 1),
                    (1..4, Some(digit)) => {
                        bytes[*digit] = *b"0123456789-e".choose(&mut random).unwrap()
                    }
                    _ => bytes[at] = *[0, 0x7f, 0xff, random.gen()].choose(&mut random).unwrap(),
                }
            }
            grown += usize::from(try_model(&mut studio, extension, &bytes));
        }
        assert!((rounds / 20..rounds).contains(&grown), "{grown}");
    });
}

#[test]
fn an_fbx_6_file_keeps_its_mesh_its_scale_and_its_picture() {
    in_own_project(|| {
        write("data/old.fbx", CARD_FBX_6);
        let mut studio = Studio::empty();
        let model = studio.load_model("data/old.fbx").unwrap();
        assert_eq!(corners_of(&model), [card_corners()]);
        assert_eq!(species_of(model).height.max, 2.3);
        assert!(warnings_of(&mut studio, "data/old.fbx").contains("leaf.png"));
    });
}

#[test]
fn a_name_tells_a_toy_tree_from_a_bush_and_a_giant_mushroom_from_a_tree() {
    in_own_project(|| {
        let studio = Studio::empty();
        let [tree, bush, mushroom, rock] = [("tree", 1), ("bush", 1), ("mushroom", 3), ("rock", 9)]
            .map(|(name, scale)| {
                let (mut file, path) = (Gltf::card(), format!("data/{name}.glb"));
                file.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
                file.write(&path);
                species_of(studio.load_model(&path).unwrap())
            });
        assert!(tree.height == bush.height && *tree.density < *bush.density / 4.0);
        assert!(mushroom.height.max < 1.0 && rock.height.max > 9.0 && *rock.density > 0.001);
    });
}
