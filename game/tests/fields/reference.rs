//! Writes the settings reference from the scripts themselves, and checks that the manual has it.

use fyrox::core::{
    algebra::{Vector2, Vector3},
    color::Color,
    reflect::prelude::*,
};
use fyrox_grass::*;
use fyrox_grass_core::generator::{Control, ControlValue, PlantDesign};
use std::{any::Any, env, fmt::Write, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");

const OPENING: &str = "# Settings reference

Every property of every script, of a species and of a plant's file, with its tooltip. The inspector shows `sway_yaw` as Sway Yaw. A number \
out of its range is brought into it, with a message.
";

/// `None` for a value that has no short form, and whether it is a number.
fn describe(value: &dyn Reflect) -> (Option<String>, bool) {
    fn shown<T: Any>(value: &dyn Reflect, show: impl Fn(&T) -> String) -> Option<String> {
        let mut text = None;
        value.as_any(&mut |any| text = any.downcast_ref().map(&show));
        text
    }
    let number = shown(value, f32::to_string)
        .or_else(|| shown(value, u32::to_string))
        .or_else(|| shown(value, i32::to_string))
        .or_else(|| shown(value, |it: &MinMax| format!("{} to {}", it.min, it.max)))
        .or_else(|| shown(value, |it: &Vector2<f32>| format!("{}, {}", it.x, it.y)))
        .or_else(|| shown(value, |it: &Vector3<f32>| format!("{}, {}, {}", it.x, it.y, it.z)));
    let color = shown(value, |it: &Color| format!("#{:02X}{:02X}{:02X}", it.r, it.g, it.b));
    let word = Some(format!("{value:?}")).filter(|word| word.chars().all(char::is_alphabetic));
    (number.clone().or(color).or(word), number.is_some())
}

fn list(settings: &dyn Reflect, group: &str, page: &mut String) {
    settings.fields_ref(&mut |properties| {
        for property in properties {
            let name = format!("{group}{}", property.name);
            let tooltip = property.doc.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(!tooltip.is_empty(), "{name} has no tooltip");
            let (value, mut described) = (property.value.field_value_as_reflect(), None);
            value.as_inheritable_variable(&mut |variable| {
                described = variable.map(|variable| describe(variable.inner_value_ref()));
            });
            let described = described.or(Some(describe(value)).filter(|it| it.1));
            let Some((default, is_number)) = described else {
                writeln!(page, "| **{name}** | | | {tooltip} |").unwrap();
                list(value, &format!("{name}."), page);
                continue;
            };
            let range = property.min_value.zip(property.max_value);
            assert!(range.is_some() || !is_number, "{name} has no range");
            let range = range.map(|(min, max)| format!("{min} to {max}")).unwrap_or_default();
            let default = default.unwrap_or_default();
            writeln!(page, "| `{name}` | {default} | {range} | {tooltip} |").unwrap();
        }
    });
}

#[test]
fn the_reference_lists_every_property_with_its_default_range_and_tooltip() {
    let scripts: [(&str, &dyn Reflect); 12] = [
        ("GrassField", &GrassField::default()),
        ("Species", &Species::default()),
        ("GrassArea", &GrassArea::default()),
        ("AreaPoint", &AreaPoint::default()),
        ("GrassActor", &GrassActor::default()),
        ("GrassWind", &GrassWind::default()),
        ("GrassAtmosphere", &fyrox_grass::GrassAtmosphere::default()),
        ("GrassClimate", &fyrox_grass::GrassClimate::default()),
        ("GrassIvy", &GrassIvy::default()),
        ("Squishable", &Squishable::default()),
        ("Foliage2d", &Foliage2d::default()),
        ("GroundRipple", &GroundRipple::default()),
    ];
    let mut page = OPENING.to_string();
    for (name, script) in scripts {
        page += &format!(
            "\n## {name}\n\n| Property | Default | Range | Meaning |\n| --- | --- | --- | --- |\n"
        );
        list(script, "", &mut page);
    }
    page +=
        "\n## A plant's file\n\n| Key | Default | Range | Meaning |\n| --- | --- | --- | --- |\n";
    for Control { path, tooltip, range: [least, most, _], unit, value } in
        PlantDesign::default().controls()
    {
        let unit = if ["m", "°"].contains(&unit) { unit } else { "" };
        let (default, range) = match value {
            ControlValue::Number(it) => (it.to_string(), format!("{least} to {most} {unit}")),
            ControlValue::Color(it) => (it.into(), String::new()),
            ControlValue::Choice(index, names) => (names[index].into(), names.join(", ")),
            ControlValue::Path(_) => Default::default(),
        };
        writeln!(page, "| `{path}` | {default} | {} | {tooltip} |", range.trim()).unwrap();
    }
    if env::var_os("GRASS_WRITE_REFERENCE").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let written = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(
        written == page,
        "Run this test with GRASS_WRITE_REFERENCE=1 to update docs/settings.md."
    );
}

#[test]
fn the_readmes_two_lines_are_those_that_this_workspace_compiles() {
    let read =
        |path| fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (readme, compiled) =
        (read("README.md"), read("editor/src/main.rs") + &read("executor/src/main.rs"));
    let block = readme.lines().skip_while(|line| *line != "```rust").skip(1);
    let code = block.take_while(|line| *line != "```").filter(|line| !line.starts_with("//"));
    assert_eq!(code.map(|line| compiled.contains(line)).collect::<Vec<_>>(), [true; 2]);
}
