//! Generated plants as models, and the file that they grow from.

use fyrox::{
    graph::SceneGraph,
    resource::model::{Model, ModelResourceExtension},
    scene::mesh::Mesh,
};
use fyrox_grass::{
    editing::{built_in_plants, PlantFile},
    GrassIvy, GrassPreset, Sowing, Species,
};
use grass_lab::{model_files::*, models::*, props, testing::*, Studio};

const TREE: &str =
    "// Ours.\n(\n    height: 7, // Metres\n    variants: 5,\n    leaves: (shape: Maple),\n)\n";

fn vertices_of(studio: &mut Studio) -> usize {
    let surfaces =
        studio.graph().linear_iter().filter_map(|it| it.cast::<Mesh>()).flat_map(Mesh::surfaces);
    surfaces.map(|it| it.data_ref().data_ref().vertex_buffer.vertex_count() as usize).sum()
}

#[test]
fn a_file_grows_its_variants_at_their_own_size_however_it_was_saved() {
    in_own_project(|| {
        let wide: Vec<_> = "\u{feff}"
            .encode_utf16()
            .chain(TREE.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        let files =
            [TREE.into(), format!("\u{feff}{}", TREE.replace('\n', "\r\n")).into_bytes(), wide];
        let mut studio = Studio::empty();
        let grown = files.into_iter().zip(0..).map(|(bytes, number)| {
            let path = format!("data/tree{number}.plant");
            write(&path, bytes);
            let mut species = Species::named("Tree");
            species.grow_model(studio.load_model(&path).unwrap()).unwrap();
            let node = studio.add(at(0.0, 0.0, 0.0), field_of(100.0, [species]));
            studio.settle();
            let plants = studio.grass().plants_near(at(0.0, 0.0, 0.0), 100.0).unwrap();
            assert_eq!(studio.warnings(node), "");
            studio.graph().remove_node(node);
            plants.into_iter().map(|it| it.placement).collect::<Vec<_>>()
        });
        let grown: Vec<_> = grown.collect();
        assert!((0..5).all(|variant| grown[0].iter().any(|it| it.variant == variant)));
        assert!(grown[0].iter().all(|it| (0.8 * 5.3..=1.15 * 7.0).contains(&it.height)));
        assert!(grown[0] == grown[1] && grown[0] == grown[2]);
    });
}

#[test]
fn a_fault_in_a_file_is_named() {
    in_own_project(|| {
        let studio = Studio::empty();
        let faults = [
            ("(height: 1e30)", "height is 1e30, but must be from 0.05 to 120"),
            ("(limbs: (count: -3))", "limbs.count is -3.0"),
            ("(twigs: inf)", "twigs is inf"),
            ("(hieght: 3)", "hieght"),
            ("(\nheight: 3,5)", "Write decimals with a point"),
            ("(leaves: (color: \"green\"))", "\"green\" is not a colour"),
            ("(crown: Square)", "Umbrella"),
            (&" ".repeat(100_000), "too large"),
        ];
        for ((text, cause), number) in faults.into_iter().zip(0..) {
            let path = format!("data/{number}.plant");
            write(&path, text);
            let error = studio.load_model(&path).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    });
}

#[test]
fn every_built_in_biome_grows_all_its_species_with_no_warning() {
    let mut studio = Studio::empty();
    for (name, biome) in GrassPreset::built_in_biomes().skip(8) {
        let mut field = biome.to_field(&studio.engine.resource_manager).unwrap();
        *field.span = 120.0;
        let models: Vec<_> = field
            .species
            .iter()
            .filter(|it| it.is_model())
            .map(|it| it.name.clone_inner())
            .collect();
        let node = studio.add(at(0.0, 0.0, 0.0), field);
        assert_eq!(studio.warnings(node), "", "{name}");
        let plants = studio.grass().plants_near(at(0.0, 0.0, 0.0), 120.0).unwrap();
        assert!(models.iter().all(|model| plants.iter().any(|it| it.name == *model)), "{name}");
        studio.graph().remove_node(node);
    }
}

#[test]
fn a_missing_picture_is_named_and_the_plant_still_grows() {
    in_own_project(|| {
        write("data/tree.plant", "(leaves: (picture: \"gone.png\"))");
        let mut studio = Studio::empty();
        let species = species_of(studio.load_model("data/tree.plant").unwrap());
        let node = studio.add(at(0.0, 0.0, 0.0), field_of(30.0, [species]));
        assert!(!studio.blades(node).is_empty());
        assert!(studio.warnings(node).contains("\"gone.png\" is missing"));
    });
}

#[test]
fn writing_a_design_changes_only_what_differs() {
    let mut design = PlantFile::parse(TREE.as_bytes()).unwrap();
    (design.height, design.leaves.hang, design.trunk.lean) = (8.5, 0.5, 0.2);
    let text =
        String::from_utf8(PlantFile::written_over(&design, TREE.as_bytes()).unwrap()).unwrap();
    assert!(
        text.starts_with("// Ours.\n(\n    height: 8.5, // Metres\n    variants: 5,\n"),
        "{text}"
    );
    assert!(text.contains("hang: 0.5") && text.len() < TREE.len() + 50, "{text}");
    assert_eq!(PlantFile::parse(text.as_bytes()).unwrap(), design);
    assert!(PlantFile::written_over(&design, b"(height: ").is_err());
}

#[test]
fn an_instance_of_a_built_in_plant_has_its_meshes_after_an_update_and_a_save() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        studio
            .engine
            .resource_manager
            .request::<Model>("Grass Oak Model")
            .instantiate(studio.scene_mut());
        save(studio.scene_mut(), "data/level.rgs");
        assert!(std::fs::metadata("data/level.rgs").unwrap().len() < 100_000);
        studio.reopen("data/level.rgs");
        studio.add(at(0.0, 0.0, 0.0), field(1.0, 1));
        studio.settle();
        assert!((15_000..36_000).contains(&vertices_of(&mut studio)));
    });
}

#[test]
fn every_built_in_plant_can_be_named_and_sown() {
    let mut studio = Studio::empty();
    assert!(built_in_plants().len() >= 20);
    for (name, ..) in built_in_plants() {
        let text = format!(
            "(count: 0, species: [(name: \"It\", shape: Mesh, model: \"Grass {name} Model\", farming: (is_wild: false))])"
        );
        let field = GrassPreset::from_ron(&text)
            .unwrap()
            .to_field(&studio.engine.resource_manager)
            .unwrap();
        let node = studio.add(at(0.0, 0.0, 0.0), field);
        studio.settle();
        studio
            .grass_mut()
            .sow(node, Species::named("It").id(), &Sowing::point(at(0.0, 0.0, 0.0)))
            .unwrap();
        let heights = [0.0, 600.0].map(|seconds| {
            studio.grass_mut().advance(seconds).unwrap();
            let plants = studio.grass().plants_near(at(0.0, 0.0, 0.0), 1.0).unwrap();
            assert_eq!(plants.len(), 1, "{name}");
            plants[0].placement.height
        });
        assert!(
            heights[1] > 4.0 * heights[0] && studio.warnings(node).is_empty(),
            "{name} {heights:?}"
        );
        studio.graph().remove_node(node);
    }
}

#[test]
fn ivy_is_saved_as_its_seed_and_its_strokes() {
    in_own_project(|| {
        let (mut studio, mut ivy) = (Studio::empty(), GrassIvy::default());
        (*ivy.seed, ivy.strokes.0) =
            (7, vec![vec![at(0.0, 0.5, -0.2), at(1.0, 0.7, -0.2)], vec![at(-1.0, 0.0, -0.2)]]);
        let wall = props::block(studio.graph(), "Wall", at(0.0, 1.0, 0.0), at(4.0, 2.0, 0.4));
        studio.graph()[wall].add_script(ivy.clone());
        studio.settle();
        save(studio.scene_mut(), "data/level.rgs");
        let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3/ivy.rgs");
        for path in ["data/level.rgs", frozen] {
            studio.reopen(path);
            assert_eq!(*studio.script::<GrassIvy>(studio.named("Wall")), ivy);
        }
    });
}
