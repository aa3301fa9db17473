use fyrox::material::{Material, MaterialResource};
use fyrox_grass::{BrushTool, GrassPreset, MinMax, PlantShape};
use grass_lab::{testing::*, Studio};
use std::fs;

#[test]
fn every_built_in_preset_grows_without_warnings_and_survives_a_file() {
    let (mut studio, folder) = (Studio::empty(), tempfile::tempdir().unwrap());
    let resources = studio.engine.resource_manager.clone();
    for (name, preset) in GrassPreset::built_in() {
        let field = preset.to_field(&resources).unwrap();
        let path = folder.path().join(format!("prés {name}.ron"));
        GrassPreset::of(&field, &resources).unwrap().save(&path).unwrap();
        assert_eq!(GrassPreset::load(&path).unwrap(), preset, "{name}");

        let node = studio.add(at(0.0, 0.0, 0.0), field);
        assert_eq!(studio.warnings(node), "", "{name}");
        assert!(studio.grass().field(node).unwrap().blade_count() > 1000, "{name}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 8);
}

#[test]
fn applying_a_preset_changes_plant_and_density_and_keeps_area_rules_and_paint() {
    let studio = Studio::empty();
    let mut field = field(25.0, 100);
    *field.rules.slope = MinMax::new(0.0, 12.0);
    *field.surfaces = vec![studio.scene().graph.get_root()];
    stroke(&mut field, hard(BrushTool::Erase, 2.0), &[[0.0, 0.0]]);
    let before = field.clone();

    let preset = GrassPreset::from_ron("(span: 1, count: 40, shape: Triangle)").unwrap();
    preset.apply_to(&mut field, &studio.engine.resource_manager).unwrap();
    assert_eq!((*field.shape, field.density(), *field.span), (PlantShape::Triangle, 10.0, 25.0));
    assert_eq!(
        (field.rules, field.surfaces, field.paint),
        (before.rules, before.surfaces, before.paint)
    );
}

#[test]
fn files_as_people_save_them_load_like_clean_ones() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}// Pré\r\n(\r\n  span: 5, /* m */\r\n  height: (min: 1, max: 2.5),\r\n)";
    let clean = GrassPreset::from_ron("(span: 5.0, height: (min: 1.0, max: 2.5))").unwrap();
    let encodings: [Vec<u8>; 3] = [
        text.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encodings {
        let path = folder.path().join("Prairie d'été 2.RON");
        fs::write(&path, bytes).unwrap();
        assert_eq!(GrassPreset::load(path).unwrap(), clean);
    }
}

#[test]
fn a_save_that_fails_leaves_the_earlier_preset_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, earlier) =
        (folder.path().join("a.ron"), GrassPreset::from_ron("(span: 5)").unwrap());
    earlier.save(&path).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::create_dir(path.with_extension("ron-unfinished")).unwrap();
    assert!(GrassPreset::default().save(&path).unwrap_err().to_string().contains("a.ron"));
    assert_eq!(GrassPreset::load(path).unwrap(), earlier);
}

#[test]
fn a_bad_file_is_refused_with_its_name_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    let huge = " ".repeat(GrassPreset::MAX_BYTES + 1);
    for (text, causes) in [
        ("(\n  hieght: (min: 1, max: 2),\n)", ["line 2", "hieght"]),
        ("(\n\n  span: 2,5,\n)", ["line 3", "not a comma"]),
        ("(colors: (tip: \"green\"))", ["line 1", "#RRGGBB"]),
        (&huge, ["1048576 bytes", "too large"]),
    ] {
        fs::write(&path, text).unwrap();
        let error = GrassPreset::load(&path).unwrap_err().to_string();
        assert!(error.contains("mine.ron") && causes.iter().all(|c| error.contains(c)), "{error}");
    }
}

#[test]
fn a_material_that_is_no_file_is_refused_and_not_dropped() {
    let mut field = field(1.0, 1);
    *field.material = MaterialResource::new_embedded(Material::standard());
    let error = GrassPreset::of(&field, &Studio::empty().engine.resource_manager).unwrap_err();
    assert!(error.to_string().contains("material is not a file"));
}

#[test]
fn numbers_and_ranges_are_read_as_people_type_them_or_the_right_form_is_shown() {
    let read = GrassPreset::from_ron;
    for (typed, clean) in [
        (
            "(count: 300.0, seed: 7., texture_columns: 2.0)",
            "(count: 300, seed: 7, texture_columns: 2)",
        ),
        ("(count: 1e6, seed: 4294967295)", "(count: 1_000_000, seed: 0xFFFFFFFF)"),
        (
            "(height: (0.4, 0.9), rules: (slope: [0, 20]))",
            "(height: (min: 0.4, max: 0.9), rules: (slope: (max: 20, min: 0)))",
        ),
    ] {
        assert_eq!(read(typed).unwrap(), read(clean).unwrap(), "{typed}");
    }
    for (typed, form) in [
        ("(count: 2.5)", "`count: 60000`"),
        ("(span: 5, count: -1)", "`count: 60000`"),
        ("(height: 0.4)", "`height: (min: 0.3, max: 0.7)`"),
        ("(height: (0.4, 0.5, 0.6))", "`height: (min: 0.3, max: 0.7)`"),
        ("(shape: \"Cards\")", "`shape: Curved`"),
        ("(colors: (unlit: yes))", "`unlit: false`"),
    ] {
        let error = read(typed).unwrap_err().to_string();
        assert!(error.contains(form), "{typed}: {error}");
    }
}
