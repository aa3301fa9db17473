//! The top-down level: a painted field of tufts, with bushes and a stroller among them.

use crate::{
    platformer::{column, sized},
    props::placed,
    Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Vector2, Vector3},
        color::Color,
        math::Rect,
    },
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::texture::Texture,
    scene::{
        camera::{CameraBuilder, Exposure, OrthographicProjection, Projection},
        dim2::rectangle::RectangleBuilder,
        pivot::PivotBuilder,
        Scene,
    },
};
use fyrox_grass::{Brush, BrushTool, Foliage2d, GrassActor, GrassWind, MinMax, Stroke};
use grass_demo::Stroller;

/// Half the level's side, in metres.
const SPAN: f32 = 44.0;
/// X and Y of each foot, the size, and the column of the sprite sheet.
const BUSHES: [([f32; 2], f32, u8); 6] = [
    ([3.6, 1.2], 2.0, 0),
    ([-4.6, 1.9], 1.7, 1),
    ([-3.0, -2.9], 2.1, 0),
    ([5.8, -2.6], 1.6, 1),
    ([9.0, 6.0], 2.2, 0),
    ([-10.0, -7.0], 2.0, 0),
];

fn painted_field() -> Outcome<Foliage2d> {
    let mut field = Foliage2d::top_down(SPAN, SPAN, 20.0);
    (*field.height, *field.cutting.regrow_time, *field.cutting.stubble) =
        (MinMax::new(0.45, 0.75), 10.0, 0.14);
    let (mut lane, mut gold) =
        (Brush::new(BrushTool::Erase, 2.2), Brush::new(BrushTool::Tint, 9.0));
    (gold.color, gold.strength, gold.noise, gold.noise_size) =
        (Color::opaque(255, 214, 120), 0.8, 0.6, 2.5);
    lane.hardness = 0.6;
    for (brush, y) in [(lane, -1.6), (gold, 4.0)] {
        let mut stroke = Stroke::begin(&field, brush)?;
        for x in (-38..=38).map(|it| it as f32) {
            stroke.move_to(&mut field, Vector2::new(x, y + 1.4 * (0.35 * x).sin() - 0.2 * x))?;
        }
        stroke.finish(&mut field);
    }
    Ok(field)
}

pub fn build(resources: &ResourceManager) -> Outcome<Scene> {
    let [dirt, sheet] = ["data/dirt.jpg", "data/platformer/sprites.png"].map(|path| {
        let mut material = Material::standard_2d();
        material.bind("diffuseTexture", resources.request::<Texture>(path));
        MaterialResource::new_embedded(material)
    });
    let mut scene = Scene::new();
    scene.set_skybox(None);
    scene.rendering_options.ambient_lighting_color = Color::opaque(200, 200, 200);
    let graph = &mut scene.graph;
    RectangleBuilder::new(sized("Ground", Vector3::z(), [2.0 * SPAN; 2], 0.0))
        .with_material(dirt)
        .with_color(Color::opaque(150, 195, 120))
        .with_uv_rect(Rect::new(0.0, 0.0, 24.0, 24.0))
        .build(graph);
    PivotBuilder::new(placed("Wind", Vector3::zeros()).with_script(GrassWind::default()))
        .build(graph);

    let bushes = PivotBuilder::new(placed("Bushes", Vector3::zeros())).build(graph);
    for ([x, y], size, picture) in BUSHES {
        let base = sized("Bush", Vector3::new(x, y + size / 2.0, 0.0), [size; 2], 0.0);
        let bush = RectangleBuilder::new(base)
            .with_material(sheet.clone())
            .with_uv_rect(column(picture))
            .build(graph);
        graph.link_nodes(bush, bushes);
    }
    let mut field = painted_field()?;
    *field.top_down.sorted = vec![bushes.to_base()];
    PivotBuilder::new(placed("Field", Vector3::zeros()).with_script(field)).build(graph);

    let sprite = RectangleBuilder::new(sized("Sprite", Vector3::y() * 0.55, [1.3; 2], 0.0))
        .with_material(sheet)
        .with_uv_rect(column(2))
        .build(graph);
    let view = OrthographicProjection { vertical_size: 4.5, z_near: 0.0, z_far: 20.0 };
    let camera = CameraBuilder::new(placed("Camera", -Vector3::z() * 5.0))
        .with_projection(Projection::Orthographic(view))
        .with_exposure(Exposure::Manual(1.0))
        .build(graph);
    let mut actor = GrassActor::default();
    *actor.radius = 0.45;
    let base =
        placed("Stroller", Vector3::y() * 0.4).with_script(actor).with_script(Stroller::default());
    PivotBuilder::new(base.with_child(sprite).with_child(camera)).build(graph);
    Ok(scene)
}
