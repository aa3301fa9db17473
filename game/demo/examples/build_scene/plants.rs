//! The fields of the main level, painted with the brushes that the editor uses.

use crate::{land, props::placed, Outcome};
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    scene::{graph::Graph, node::Node, pivot::PivotBuilder},
};
use fyrox_grass::{Brush, BrushTool, GrassField, GrassPreset, Paintable, Stroke};

/// The middle line of the wheat, and its width.
const WHEAT: ([[f32; 2]; 3], f32) = ([[-17.0, 22.0], [-24.0, 34.0], [-36.0, 44.0]], 17.0);

/// The same for the tall grass that hides the player.
const THICKET: ([[f32; 2]; 3], f32) = ([[8.0, 1.0], [11.0, 4.0], [17.0, 9.0]], 6.5);

fn paint(
    field: &mut GrassField,
    brush: Brush,
    points: impl IntoIterator<Item = [f32; 2]>,
) -> Outcome {
    let mut stroke = Stroke::begin(field, brush)?;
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

/// Points along the path, this far to its side.
fn beside_path(offset: f32, from: i16, to: i16) -> impl Iterator<Item = [f32; 2]> {
    (from..=to).map(f32::from).map(move |z| [land::path_x(z) + offset, z])
}

pub fn preset_field(name: &str, span: f32, resources: &ResourceManager) -> Outcome<GrassField> {
    let (_, preset) =
        GrassPreset::built_in().find(|(known, _)| *known == name).ok_or("no such preset")?;
    let mut field = GrassField::default();
    *field.span = span;
    preset.apply_to(&mut field, resources)?;
    Ok(field)
}

pub fn add_fields(
    graph: &mut Graph,
    resources: &ResourceManager,
    terrain: Handle<Node>,
    scenery: Handle<Node>,
) -> Outcome {
    let field_of = |name: &str| -> Outcome<GrassField> {
        let mut field = preset_field(name, land::SPAN, resources)?;
        *field.surfaces = vec![terrain];
        *field.rules.avoid_layers = vec![land::PATH_LAYER];
        *field.rules.keep_clear = vec![scenery];
        Ok(field)
    };

    let mut meadow = field_of("Meadow")?;
    *meadow.detail.view_distance = 240.0;
    paint(&mut meadow, brush(BrushTool::Erase, WHEAT.1, 0.9, 0.8), WHEAT.0)?;
    let mut trim = brush(BrushTool::Height, 6.0, 1.0, 0.3);
    trim.height = 0.6;
    paint(&mut meadow, trim, beside_path(0.0, -60, 60))?;
    paint(&mut meadow, brush(BrushTool::Erase, THICKET.1, 0.8, 0.5), THICKET.0)?;
    let mut gold = brush(BrushTool::Tint, 26.0, 0.5, 0.1);
    gold.color = Color::opaque(214, 186, 84);
    paint(&mut meadow, gold, [[26.0, 40.0], [44.0, 58.0]])?;

    let mut flowers = field_of("Flowers")?;
    *flowers.seed = 2;
    flowers.clear();
    paint(&mut flowers, brush(BrushTool::Paint, 3.0, 0.7, 0.2), beside_path(-2.3, -30, 45))?;
    paint(&mut flowers, brush(BrushTool::Paint, 2.4, 0.45, 0.2), beside_path(2.0, 2, 45))?;
    for [x, z, size] in [
        [3.6, 1.0, 3.0],
        [-9.0, 7.0, 9.0],
        [14.0, 24.0, 14.0],
        [-12.0, -14.0, 12.0],
        [15.0, -12.0, 10.0],
    ] {
        paint(&mut flowers, brush(BrushTool::Paint, size, 0.8, 0.2), [[x, z]])?;
    }

    let mut wheat = field_of("Wheat")?;
    *wheat.seed = 3;
    wheat.clear();
    paint(&mut wheat, brush(BrushTool::Paint, WHEAT.1, 1.0, 0.85), WHEAT.0)?;

    let mut tall = field_of("Tall grass")?;
    *tall.seed = 4;
    tall.clear();
    paint(&mut tall, brush(BrushTool::Paint, THICKET.1, 1.0, 0.6), THICKET.0)?;

    for (name, field) in
        [("Meadow", meadow), ("Tall Grass", tall), ("Flowers", flowers), ("Wheat", wheat)]
    {
        PivotBuilder::new(placed(name, Vector3::zeros()).with_script(field)).build(graph);
    }
    Ok(())
}
