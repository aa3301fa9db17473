//! A preset that is saved over keeps what a person typed, and follows the files that it names.

use crate::edits::check;
use fyrox::{core::futures::executor::block_on, scene::Scene};
use fyrox_grass::{GrassPreset, MinMax, PlantHabit, Species};
use grass_lab::{models::*, testing::*, Studio};
use proptest::{collection::vec, prelude::*};
use std::fs;

const TYPED: &str = r#"// The north meadow.
(
    count: 0, seed: 7, /* Not "ours" (yet). */
    species: [
        // By the pond.
        (
            name: "Reed // wet",
            density: 1e1, // Agreed on.
            height: (0.4, /* was 2 */ 0.9),
            colors: (patch: "5C8440") // Darker.
        ),
        (name: "Oak", density: 0.01, shape: Mesh, model: "Grass Oak Model"),
    ],
)
"#;

/// Returns the file's bytes after an edit of its species.
fn edited(studio: &Studio, bytes: &[u8], edit: impl FnOnce(&mut Vec<Species>)) -> Vec<u8> {
    let (folder, resources) = (tempfile::tempdir().unwrap(), &studio.engine.resource_manager);
    let path = folder.path().join("mix.biome");
    fs::write(&path, bytes).unwrap();
    let preset = GrassPreset::load(&path).unwrap();
    let mut species = preset.species(resources).unwrap();
    edit(&mut species);
    preset.with_species(&species, resources).unwrap().save(&path).unwrap();
    assert!(GrassPreset::load(&path).unwrap().species(resources).unwrap() == species);
    fs::read(path).unwrap()
}

#[test]
fn an_edit_changes_only_its_own_value_however_the_file_was_saved() {
    let studio = Studio::empty();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |it| it.into(),
        |it| it.replace('\n', "\r\n").into(),
        |it| format!("\u{feff}{it}").into(),
        |it| [&b"// Caf\xe9\n"[..], it.as_bytes()].concat(),
    ];
    for form in forms {
        assert_eq!(edited(&studio, &form(TYPED), |_| ()), form(TYPED));
        let thinner = edited(&studio, &form(TYPED), |all| *all[0].density = 2.5);
        assert_eq!(thinner, form(&TYPED.replace("1e1", "2.5")));
        let stiffer = edited(&studio, &form(TYPED), |all| *all[0].response.wind = 0.5);
        let added = ", // Darker.\n            response: (wind: 0.5),";
        assert_eq!(stiffer, form(&TYPED.replace(" // Darker.", added)));
    }
    let wide: Vec<_> =
        format!("\u{feff}{TYPED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        edited(&studio, &wide, |all| *all[0].density = 2.5),
        TYPED.replace("1e1", "2.5").as_bytes()
    );
}

#[test]
fn any_edits_keep_the_comments_and_the_keys_that_are_not_about_species() {
    check(vec((0..9u8, 0..4usize), 1..5), |edits| {
        let (studio, mut text) = (Studio::empty(), TYPED.as_bytes().to_vec());
        for (number, (kind, place)) in edits.into_iter().enumerate() {
            text = edited(&studio, &text, |all| {
                let at = place % all.len();
                match kind {
                    0 => *all[at].height = MinMax::new(1.0, 2.0),
                    1 => *all[at].mesh.own_size ^= true,
                    2 => *all[at].mesh.habit = PlantHabit::Tree,
                    3 => all[at].rename(&format!("New \"{number}\"")),
                    4 => {
                        all.insert(place.min(all.len()), Species::named(&format!("Added {number}")))
                    }
                    5 => *all[at].colors.variation = 0.125,
                    6 => all[at].rules.avoid_layers.push(2),
                    7 => all.retain(|it| *it.name != "Oak"),
                    _ => all.reverse(),
                }
            });
        }
        let text = String::from_utf8(text).unwrap();
        let kept = [
            "// The north meadow.\n(",
            "seed: 7, /* Not",
            "// By the pond.",
            "// Agreed on.",
            "/* was 2 */",
            "// Darker.",
        ];
        prop_assert!(kept.iter().all(|it| text.contains(it)), "{text}");
        Ok(())
    });
}

#[test]
fn a_saved_biome_follows_a_model_that_is_renamed_and_a_path_that_is_retyped() {
    in_own_project(|| {
        for name in ["pine", "fir"] {
            let mut tree = Scene::new();
            cone(&mut tree.graph, name, at(0.0, 0.0, 0.0), 6.0, BARK);
            save(&mut tree, format!("data/{name}.rgs"));
        }
        let resources = Studio::empty().engine.resource_manager.clone();
        let pine = species_of(block_on(resources.request("data/pine.rgs")).unwrap());
        GrassPreset::of_species(&[pine], &resources).unwrap().save("data/wood.biome").unwrap();
        fs::create_dir("data/trees").unwrap();
        block_on(resources.move_resource_by_path("data/pine.rgs", "data/trees/tall.rgs", false))
            .unwrap();

        let model_path = || {
            let studio = Studio::empty();
            let resources = &studio.engine.resource_manager;
            let species = GrassPreset::load("data/wood.biome").unwrap().species(resources).unwrap();
            resources
                .resource_path(block_on(species[0].model.clone_inner().unwrap()).unwrap())
                .unwrap()
        };
        assert_eq!(model_path().to_str(), Some("data/trees/tall.rgs"));
        let text = fs::read_to_string("data/wood.biome").unwrap();
        fs::write("data/wood.biome", text.replace("model: \"data/pine", "model: \"data/fir"))
            .unwrap();
        assert_eq!(model_path().to_str(), Some("data/fir.rgs"));
    });
}

#[test]
fn saving_over_a_file_with_a_typing_error_keeps_its_comments_and_an_edit_keeps_the_span() {
    let (studio, folder) = (Studio::empty(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mix.biome");
    for typed in [TYPED.replace("density", "densty"), TYPED.replace("]", "")] {
        fs::write(&path, typed).unwrap();
        GrassPreset::default().save(&path).unwrap();
        assert!(
            fs::read_to_string(&path).unwrap().contains("// By the pond.")
                && GrassPreset::load(&path).is_ok()
        );
    }
    let typed = "GrassPreset\n(span: 50, count: 20000)";
    assert_eq!(
        edited(&studio, typed.as_bytes(), |all| *all[0].density = 3.0),
        typed.replace("20000", "30000").as_bytes()
    );
}
