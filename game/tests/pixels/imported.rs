//! How the materials of model files look, and the nodes that stand in for plants.

use crate::set::*;
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        color::Color,
        futures::executor::block_on,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{GrassActor, GrassScene, MaterialMaps, PlantPlacement, PlantShape, Species};
use grass_lab::{model_files::*, models::*, testing::*};
use image::{LumaA, Rgb, RgbImage};
use serde_json::{json, Value};

const ORIGIN: Vector3<f32> = Vector3::new(0.0, 0.0, 0.0);
const RED: [u8; 4] = [220, 10, 10, 255];
const GREEN: [u8; 4] = [10, 220, 10, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn plant_one(set: &mut Set, mut species: Species, placement: PlantPlacement) -> Handle<Node> {
    (*species.density, *species.colors.variation) = (0.0, 0.0);
    let (id, mut field) = (species.id(), field_of(50.0, [species]));
    field.plants.place(id, placement).unwrap();
    set.add(ORIGIN, field)
}

/// The pixels on the left and the right of a card, which has the magenta ground behind it.
fn halves_of(set: &mut Set, mut species: Species) -> [Rgb<u8>; 2] {
    (*species.sway_yaw, *species.sway_pitch) = Default::default();
    let node = plant_one(set, species, PlantPlacement::new([0.0; 2].into(), 1.0));
    set.look(at(0.0, 1.6, -1.6), at(0.0, 0.5, 0.0));
    let picture = set.shoot();
    set.graph().remove_node(node);
    [0.25, -0.25]
        .map(|x| set.pixel_of(at(x, 0.5, 0.0)))
        .map(|it| picture[(it.x as u32, it.y as u32)])
}

fn names(pixels: [Rgb<u8>; 2]) -> [&'static str; 2] {
    pixels.map(|Rgb(pixel)| match pixel.map(|it| it > pixel.into_iter().max().unwrap() / 3 * 2) {
        [true, false, false] => "red",
        [false, true, false] => "green",
        [true, false, true] => "hole",
        [true, true, true] => "grey",
        _ => "other",
    })
}

fn look_of(set: &mut Set, path: &str) -> [Rgb<u8>; 2] {
    let species = species_of(set.load_model(path).unwrap());
    halves_of(set, species)
}

#[test]
fn gltf_materials_look_as_the_specification_says() {
    on_set(|set| {
        write_picture("data/my maps/red & green.webp", [RED, GREEN]);
        write_picture("data/faint.png", [[220, 10, 10, 20], [10, 220, 10, 90]]);
        let (picture, map) = ("my%20maps/red%20%26%20green.webp", json!({"index": 0}));
        let card = |map: &Value, mut material: Value, picture| {
            material["pbrMetallicRoughness"] =
                json!({"baseColorTexture": map, "metallicFactor": 0});
            Gltf::card().with_material(material, picture)
        };
        let shifted =
            json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}});
        let turned = json!({"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 1.57, "scale": [1, 0.2], "offset": [0.6, 0]}}});
        let mut second_set = card(&json!({"index": 0, "texCoord": 1}), json!({}), picture);
        second_set.first_primitive()["attributes"]["TEXCOORD_1"] =
            second_set.floats(&[[0.25, 0.5]; 4]).into();
        let mut painted = Gltf::card();
        painted.first_primitive()["attributes"]["COLOR_0"] = painted
            .floats(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])
            .into();
        let glossy = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": map, "glossinessFactor": 0}}});
        let cases = [
            ("a picture", card(&map, json!({}), picture), ["red", "green"]),
            ("no material", Gltf::card(), ["grey", "grey"]),
            ("an offset", card(&shifted, json!({}), picture), ["green", "red"]),
            ("a rotation", card(&turned, json!({}), picture), ["green", "green"]),
            ("a second set", second_set, ["red", "red"]),
            ("vertex colours", painted, ["red", "green"]),
            ("glossiness", Gltf::card().with_material(glossy, picture), ["red", "green"]),
            (
                "unlit",
                card(&map, json!({"extensions": {"KHR_materials_unlit": {}}}), picture),
                ["red", "green"],
            ),
            ("opaque", card(&map, json!({}), "faint.png"), ["red", "green"]),
            (
                "a cutoff",
                card(&map, json!({"alphaMode": "MASK", "alphaCutoff": 0.2}), "faint.png"),
                ["hole", "green"],
            ),
            (
                "the usual cutoff",
                card(&map, json!({"alphaMode": "MASK"}), "faint.png"),
                ["hole", "hole"],
            ),
        ];
        for (case, file, wanted) in cases {
            let path = format!("data/plant with {case}.gltf");
            file.write(&path);
            let pixels = look_of(set, &path);
            assert_eq!(names(pixels), wanted, "{case}: {pixels:?}");
        }
    });
}

#[test]
fn fbx_and_obj_have_their_colours_and_opacity_maps_and_the_artist_can_give_others() {
    on_set(|set| {
        write_picture("data/textures/leaf.png", [GREEN; 2]);
        write_picture("data/textures/leaf mask.png", [WHITE, BLACK]);
        write_picture("data/red.png", [RED; 2]);
        let maps = [
            ("DiffuseColor", "D:\\work\\leaf.png"),
            ("TransparentColor", "textures\\leaf mask.png"),
        ];
        write("data/leaf.fbx", Fbx::card([0.0; 3], &maps).to_binary());
        write("data/leaf.obj", CARD_OBJ);
        write(
            "data/card.mtl",
            "newmtl Leaf\n\tKd 0.5\n\tmap_Kd -bm 1 textures/leaf.png\n\tmap_d leaf mask.png",
        );
        for path in ["data/leaf.fbx", "data/leaf.obj"] {
            assert_eq!(names(look_of(set, path)), ["green", "hole"], "{path}");
        }

        write("data/pack/obj/card.obj", CARD_OBJ);
        write("data/pack/obj/card.mtl", "newmtl Leaf\nKd 0.64 0.64 0.64");
        write_picture("data/pack/Textures/Oak_Leaf.png", [RED, GREEN]);
        assert_eq!(names(look_of(set, "data/pack/obj/card.obj")), ["red", "green"]);

        // A linear 0.1 is 89 in sRGB.
        write("data/plant.fbx", Fbx::card([0.0, 0.1, 0.0], &[]).to_binary());
        let mut species = species_of(set.load_model("data/plant.fbx").unwrap());
        let own = halves_of(set, species.clone())[0];
        species.material_maps.push(MaterialMaps::named("Leaf"));
        species.material_maps[0].color = Color::opaque(0, 89, 0);
        assert!(
            halves_of(set, species.clone())[0][1].abs_diff(own[1]) < 4 && own[1] > 40,
            "{own:?}"
        );
        let texture = |path| block_on(set.engine.resource_manager.request(path)).ok();
        let maps = &mut species.material_maps[0];
        (maps.color, maps.color_map, maps.opacity_map) =
            (Color::WHITE, texture("data/red.png"), texture("data/textures/leaf mask.png"));
        assert_eq!(names(halves_of(set, species)), ["red", "hole"]);
    });
}

/// Only desktop OpenGL swizzles a grey texture, so this bites with `scripts/test --gles`.
#[test]
fn a_card_that_is_grey_with_alpha_is_grey_and_cut_out() {
    on_set(|set| {
        image::ImageBuffer::from_fn(32, 32, |_, y| LumaA([200, 255 * u8::from(y >= 16)]))
            .save("data/grey.png")
            .unwrap();
        let mut cards = upright(2.0, 300, 1.0);
        (*cards.shape, *cards.width) = (PlantShape::Cards, fyrox_grass::MinMax::new(1.0, 1.0));
        *cards.texture = block_on(set.engine.resource_manager.request("data/grey.png")).ok();
        set.add(ORIGIN, cards);
        set.look(at(0.0, 1.0, -4.0), at(0.0, 0.5, 0.0));
        let picture = set.shoot();
        let [low, high] = [0.25, 0.9]
            .map(|y| set.pixel_of(at(0.0, y, -2.0)))
            .map(|it| picture[(it.x as u32, it.y as u32)]);
        assert_eq!(names([low, high]), ["grey", "hole"], "{low:?} {high:?}");
    });
}

fn two_trees() -> fyrox::resource::model::ModelResource {
    model_of(|graph| {
        [(0.0, 6.0), (12.0, 8.0)]
            .into_iter()
            .for_each(|(x, height)| _ = tree(graph, at(x, 0.0, 0.0), height, 300))
    })
}

fn second_tree(set: &mut Set, species: Species) -> RgbImage {
    let mut placement = PlantPlacement::new([1.0, 0.0].into(), 7.0);
    (placement.variant, placement.heading) = (1, 70.0);
    plant_one(set, species, placement);
    *set.wind().intensity = 1.0;
    set.run(0.5);
    set.look(at(0.0, 4.0, -12.0), at(0.0, 3.0, 0.0));
    set.shoot()
}

#[test]
fn a_plant_that_is_replaced_by_its_own_model_looks_the_same_and_then_follows_its_node() {
    on_set(|set| {
        let model = two_trees();
        let before = second_tree(set, species_of(model.clone()));
        let plant = set.grass().plants_near(ORIGIN, 5.0).unwrap().remove(0);
        let node = GrassScene::replace_plant(set.scene_mut(), &plant, &model).unwrap();
        set.draw().unwrap();
        let at_once = set.picture(None).unwrap();
        assert!(changes(&before, &at_once).len() < 10 && changes(&before, &set.shoot()).len() < 10);

        set.graph()[node]
            .local_transform_mut()
            .set_rotation(UnitQuaternion::from_euler_angles(0.0, 0.0, 1.2));
        let crown = middle_of(&pixels_where(&set.shoot(), is_leaf));
        assert!((crown - set.pixel_of(at(-3.4, 2.0, 0.0))).norm() < 12.0, "{crown:?}");
        set.graph().remove_node(node);
        assert_eq!(share_of(&set.shoot(), is_leaf), 0.0);
    });
}

fn is_leaf(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *g > r.saturating_add(8) && *g > b.saturating_add(8)
}

#[test]
fn a_live_prefab_changes_no_pixel_until_its_script_hides_a_part() {
    on_set(|set| {
        let mut species = species_of(two_trees());
        species.prefab = species.model.clone();
        let before = second_tree(set, species);
        let actor = set.add(at(5.0, 0.0, 0.0), GrassActor::default());
        assert!(changes(&before, &set.shoot()).len() < 10);

        let is_crown = |it: &(Handle<Node>, &Node)| it.1.name() == "Crown" && it.1.is_enabled();
        let crown = set.graph().pair_iter().find(is_crown).unwrap().0;
        set.graph()[crown].set_visibility(false);
        let (bare, trunk) = (set.shoot(), set.pixel_of(at(1.0, 1.0, 0.0)));
        let is_bark = |Rgb([r, g, b]): Rgb<u8>| r > g && g > b;
        assert!(share_of(&bare, is_leaf) == 0.0 && is_bark(bare[(trunk.x as u32, trunk.y as u32)]));
        set.place(actor, at(40.0, 0.0, 0.0));
        set.settle();
        assert!(changes(&before, &set.shoot()).len() < 10);
    });
}

#[test]
fn a_rock_stands_still_in_a_gale_and_under_an_actor() {
    on_set(|set| {
        let species = species_of(set.load_model("Grass Rock Model").unwrap());
        set.look(at(0.0, 2.0, -4.0), at(0.0, 0.5, 0.0));
        let empty = set.shoot();
        plant_one(set, species, PlantPlacement::new([0.0; 2].into(), 1.5));
        let calm = set.shoot();
        *set.wind().intensity = 3.0;
        set.add(at(0.3, 0.5, 0.0), GrassActor::default());
        set.run(1.0);
        assert!(changes(&empty, &calm).len() > 2000 && changes(&calm, &set.shoot()).is_empty());
    });
}
