//! The meadow of the main level, painted with the brushes that the editor uses.

use crate::{land, props::placed, Outcome};
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Vector2, Vector3},
        color::Color,
        futures::executor::block_on,
        pool::Handle,
    },
    scene::{graph::Graph, node::Node, pivot::PivotBuilder},
};
use fyrox_grass::{
    AreaEffect, Brush, BrushTool, GrassArea, GrassField, GrassPreset, MinMax, Paintable,
    PlantCollider, PlantPlacement, Species, Stroke,
};

/// The middle line of the wheat, and its width.
const WHEAT: ([[f32; 2]; 3], f32) = ([[-17.0, 22.0], [-24.0, 34.0], [-36.0, 44.0]], 17.0);

/// The same for the tall grass that hides the player.
const THICKET: ([[f32; 2]; 3], f32) = ([[8.0, 1.0], [11.0, 4.0], [17.0, 9.0]], 6.5);

/// The same for the wood: an arm that reaches the player, and the far ridge.
const WOODS: [([[f32; 2]; 3], f32); 2] = [
    ([[33.0, 17.0], [48.0, 20.0], [78.0, 52.0]], 40.0),
    ([[-85.0, 70.0], [-20.0, 98.0], [70.0, 92.0]], 46.0),
];

const TRACK: [[f32; 2]; 4] = [[2.0, 9.0], [-3.0, 12.5], [-9.0, 14.5], [-14.0, 18.5]];
/// X, Z and height.
const LONE_OAKS: [[f32; 3]; 6] = [
    [-13.0, 12.0, 8.5],
    [-6.0, 52.0, 10.0],
    [-20.0, -22.0, 9.0],
    [28.0, -14.0, 8.0],
    [-48.0, 4.0, 11.0],
    [4.0, -58.0, 11.5],
];
const LONE_HAZELS: [[f32; 3]; 7] = [
    [-3.0, -1.0, 1.4],
    [4.8, 5.2, 1.5],
    [-5.0, 6.5, 1.2],
    [8.5, 16.0, 1.6],
    [-7.5, 11.0, 1.3],
    [7.0, -7.0, 1.5],
    [-3.0, -8.0, 1.3],
];
const BOULDERS: [[f32; 3]; 5] =
    [[-4.6, 2.5, 0.9], [-5.6, 1.5, 0.55], [8.0, 11.0, 0.8], [6.5, 27.0, 1.4], [-8.0, -9.0, 1.1]];

fn biome_species(biome: &str, resources: &ResourceManager) -> Outcome<Vec<Species>> {
    let (_, preset) =
        GrassPreset::built_in_biomes().find(|(name, _)| *name == biome).ok_or("no such biome")?;
    Ok(preset.species(resources)?)
}

fn place_each(field: &mut GrassField, name: &str, places: &[[f32; 3]]) -> Outcome {
    let species = field.all_species().into_iter().find(|it| *it.name == name);
    let species = species.ok_or("no such species")?.id();
    for (&[x, z, height], number) in places.iter().zip(0..) {
        let mut placement = PlantPlacement::new(Vector2::new(x, z), height);
        (placement.variant, placement.heading) = (number % 3, 50.0 * number as f32);
        field.plants.place(species, placement)?;
    }
    Ok(())
}

/// Props of the meadow's field, so that its grass keeps out of them and snow lies on them.
fn add_boulders(field: &mut GrassField, resources: &ResourceManager) -> Outcome {
    let props = biome_species("Old clearing", resources)?;
    let mut boulder = props.into_iter().find(|it| *it.name == "Boulder").ok_or("no boulder")?;
    *boulder.density = 0.0;
    field.species.push(boulder);
    place_each(field, "Boulder", &BOULDERS)
}

/// Finishes a stroke that has begun.
fn drag(
    field: &mut GrassField,
    mut stroke: Stroke,
    points: impl IntoIterator<Item = [f32; 2]>,
) -> Outcome {
    for point in points {
        stroke.move_to(field, Vector2::from(point))?;
    }
    stroke.finish(field);
    Ok(())
}

fn brush(tool: BrushTool, size: f32, strength: f32, hardness: f32) -> Brush {
    let mut brush = Brush::new(tool, size);
    (brush.strength, brush.hardness) = (strength, hardness);
    brush
}

pub fn preset_field(name: &str, span: f32, resources: &ResourceManager) -> Outcome<GrassField> {
    let (_, preset) =
        GrassPreset::built_in().find(|(known, _)| *known == name).ok_or("no such preset")?;
    let mut field = GrassField::default();
    *field.span = span;
    preset.apply_to(&mut field, resources)?;
    Ok(field)
}

pub fn add_meadow(
    graph: &mut Graph,
    resources: &ResourceManager,
    terrain: Handle<Node>,
) -> Outcome {
    let mut field = GrassField::default();
    *field.span = land::SPAN;
    *field.biome =
        Some(block_on(resources.request("data/meadow.biome")).map_err(|it| it.to_string())?);
    *field.surfaces = vec![terrain];

    let all = field.all_species();
    let ids = |names: &[&str], are_listed: bool| -> Vec<_> {
        let chosen = all.iter().filter(|it| names.contains(&it.name.as_str()) == are_listed);
        chosen.map(Species::id).collect()
    };
    // These grow only where they are painted.
    field.clear_species(&ids(&["Wheat", "Field poppy", "Tall grass"], true));

    let crop = ["Wheat", "Field poppy"];
    let mut sowing = brush(BrushTool::Paint, WHEAT.1, 1.0, 0.85);
    sowing.keeps_drifts = true;
    let stroke = Stroke::begin(&field, sowing)?.only(&ids(&crop, true))?;
    drag(&mut field, stroke.replacing(&ids(&crop, false))?, WHEAT.0)?;

    let stroke = Stroke::begin(&field, brush(BrushTool::Paint, THICKET.1, 1.0, 0.6))?;
    let stroke = stroke.only(&ids(&["Tall grass"], true))?;
    drag(&mut field, stroke.replacing(&ids(&["Tall grass"], false))?, THICKET.0)?;

    let mut gold = brush(BrushTool::Tint, 26.0, 0.5, 0.1);
    gold.color = Color::opaque(214, 186, 84);
    let stroke = Stroke::begin(&field, gold)?.only(&ids(&["Meadow grass"], true))?;
    drag(&mut field, stroke, [[26.0, 40.0], [44.0, 58.0]])?;

    for (points, width) in WOODS {
        let stroke = Stroke::begin(&field, brush(BrushTool::Erase, width, 1.0, 0.7))?;
        drag(&mut field, stroke.only(&ids(&["Meadow grass"], false))?, points)?;
    }

    add_boulders(&mut field, resources)?;
    let wood = wood_beside(&field, resources)?;
    PivotBuilder::new(placed("Meadow", Vector3::zeros()).with_script(field)).build(graph);
    PivotBuilder::new(placed("Wood", Vector3::zeros()).with_script(wood)).build(graph);
    add_paths(graph);
    Ok(())
}

/// The bare path, its shorter verges, and a track that has been worn from it to the wheat.
fn add_paths(graph: &mut Graph) {
    let points =
        || (-21..=21).map(|step| step as f32 * 6.0).map(|z| land::on_ground(land::path_x(z), z));
    let mut path = GrassArea::path(points(), 2.0 * land::PATH_HALF_WIDTH - 0.5);
    let mut verges = GrassArea::path(points(), 2.0 * land::PATH_HALF_WIDTH);
    (*path.softness, *path.raggedness) = (0.5, 0.3);
    (*verges.effect, *verges.plant_height, *verges.density, *verges.softness) =
        (AreaEffect::Adjust, 0.6, 0.6, 1.25);
    let mut track = GrassArea::path(TRACK.map(|[x, z]| land::on_ground(x, z)), 0.6);
    (*track.effect, *track.flatten, *track.tint_amount) = (AreaEffect::Adjust, 0.85, 0.3);
    for (name, area) in [("Path", path), ("Verges", verges), ("Worn Track", track)] {
        PivotBuilder::new(placed(name, Vector3::zeros()).with_script(area)).build(graph);
    }
}

/// Woods and grass that are only seen from afar.
pub fn add_hills(graph: &mut Graph, resources: &ResourceManager, hills: Handle<Node>) -> Outcome {
    let biome = |name| biome_species(name, resources);
    let mut species = [biome("Wood")?, biome("Wildflower meadow")?].concat();
    species.retain(|it| ["Oak", "Spruce", "Meadow grass"].contains(&it.name.as_str()));
    for (tree, drift) in species.iter_mut().zip([MinMax::new(0.0, 0.27), MinMax::new(0.8, 1.0)]) {
        (*tree.community.drift, *tree.community.drift_size) = (drift, 330.0);
        (*tree.density, *tree.mesh.collider) = (0.8 * *tree.density, PlantCollider::None);
    }
    let mut field = GrassField::default();
    (*field.span, *field.surfaces) = (land::HILLS_SPAN, vec![hills]);
    field.set_all_species(species);
    let field =
        PivotBuilder::new(placed("Far Woods", Vector3::zeros()).with_script(field)).build(graph);
    let rim = land::SPAN - 1.0;
    let mut valley = GrassArea::polygon(
        [[-rim, -rim], [rim, -rim], [rim, rim], [-rim, rim]].map(|[x, z]| Vector3::new(x, 0.0, z)),
    );
    *valley.fields = vec![field.to_base()];
    PivotBuilder::new(placed("Valley", Vector3::zeros()).with_script(valley)).build(graph);
    Ok(())
}

/// The meadow's grass goes on under it.
fn wood_beside(meadow: &GrassField, resources: &ResourceManager) -> Outcome<GrassField> {
    let mut species = biome_species("Wood", resources)?;
    species.retain(Species::is_model);
    let mut field = GrassField::default();
    (field.span, field.surfaces, field.rules) =
        (meadow.span.clone(), meadow.surfaces.clone(), meadow.rules.clone());
    field.set_all_species(species);
    field.clear();
    for (points, width) in WOODS {
        let stroke = Stroke::begin(&field, brush(BrushTool::Paint, width, 1.0, 0.75))?;
        drag(&mut field, stroke, points)?;
    }
    place_each(&mut field, "Oak", &LONE_OAKS)?;
    place_each(&mut field, "Hazel", &LONE_HAZELS)?;
    Ok(field)
}
