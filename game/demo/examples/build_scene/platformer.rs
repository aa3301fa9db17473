//! The 2D level: a floor and a ceiling, each with its own hopper, foliage and ripples.

use crate::{props::placed, Outcome};
use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        color::Color,
        math::Rect,
    },
    graph::SceneGraph,
    material::{Material, MaterialResource},
    resource::texture::Texture,
    scene::{
        base::BaseBuilder,
        camera::{CameraBuilder, Exposure, OrthographicProjection, Projection},
        dim2::{
            collider::{ColliderBuilder, ColliderShape},
            rectangle::RectangleBuilder,
            rigidbody::RigidBodyBuilder,
        },
        graph::Graph,
        pivot::PivotBuilder,
        rigidbody::RigidBodyType,
        transform::TransformBuilder,
        Scene,
    },
};
use fyrox_grass::{Foliage2d, GrassActor, GrassWind, GroundRipple, MinMax};
use grass_demo::{Hopper, SideCamera};
use std::f32::consts::PI;

/// The side of the soil's texture, and the thickness of the ground, in metres.
const SOIL: f32 = 3.0;

/// Stretches of ground, each from one point of its surface to the next. The ceiling is the same,
/// turned over.
const GROUND: [[[f32; 2]; 2]; 9] = [
    [[-34.0, -0.3], [-24.0, -0.3]],
    [[-24.0, -3.0], [-17.0, -3.0]],
    [[-17.0, -3.0], [-13.0, -2.2]],
    [[-13.0, -2.2], [-9.0, -2.2]],
    [[-9.0, -3.0], [3.0, -3.0]],
    [[3.0, -3.0], [7.0, -2.1]],
    [[7.0, -2.1], [12.0, -2.1]],
    [[12.0, -2.8], [24.0, -2.8]],
    [[24.0, -0.3], [34.0, -0.3]],
];

/// X, size, and the column of the sprite sheet. Each stands on the stretch of ground there.
const PLANTS: [(f32, f32, u8); 9] = [
    (-20.0, 1.5, 0),
    (-11.0, 1.3, 1),
    (-6.5, 1.6, 0),
    (-3.4, 1.5, 1),
    (-2.8, 1.2, 1),
    (2.0, 1.2, 0),
    (9.5, 1.5, 0),
    (15.0, 1.6, 1),
    (19.0, 1.4, 0),
];

pub fn sized(name: &str, position: Vector3<f32>, size: [f32; 2], turn: f32) -> BaseBuilder {
    let transform = TransformBuilder::new()
        .with_local_position(position)
        .with_local_scale(Vector2::from(size).push(1.0))
        .with_local_rotation(UnitQuaternion::from_euler_angles(0.0, 0.0, turn));
    BaseBuilder::new().with_name(name).with_local_transform(transform.build())
}

pub fn column(index: u8) -> Rect<f32> {
    Rect::new(f32::from(index) / 4.0, 0.005, 0.25, 0.99)
}

pub fn build(resources: &ResourceManager) -> Outcome<Scene> {
    let [hills, soil, sheet] = ["hills.jpg", "soil.jpg", "sprites.png"].map(|name| {
        let mut material = Material::standard_2d();
        material.bind(
            "diffuseTexture",
            resources.request::<Texture>(format!("data/platformer/{name}")),
        );
        MaterialResource::new_embedded(material)
    });
    let mut scene = Scene::new();
    scene.set_skybox(None);
    scene.rendering_options.ambient_lighting_color = Color::opaque(200, 200, 200);
    let graph = &mut scene.graph;
    RectangleBuilder::new(sized("Hills", Vector3::z() * 2.0, [80.0, 11.0], 0.0))
        .with_material(hills)
        .with_uv_rect(Rect::new(0.0, 0.0, 2.5, 1.0))
        .build(graph);
    let view = OrthographicProjection { vertical_size: 4.5, z_near: 0.0, z_far: 20.0 };
    CameraBuilder::new(placed("Camera", -Vector3::z() * 5.0).with_script(SideCamera::default()))
        .with_projection(Projection::Orthographic(view))
        .with_exposure(Exposure::Manual(1.0))
        .build(graph);
    PivotBuilder::new(placed("Wind", Vector3::zeros()).with_script(GrassWind::default()))
        .build(graph);
    let mut ripple = GroundRipple::default();
    (*ripple.amplitude, *ripple.margin, *ripple.depth, *ripple.softness) = (0.2, 1.3, 3.2, 1.1);
    PivotBuilder::new(placed("Ripples", Vector3::zeros()).with_script(ripple)).build(graph);

    for up in [1.0, -1.0] {
        add_ground(graph, up, &soil);
        add_plants(graph, up, &sheet);
        add_hopper(graph, up, &sheet);
    }
    Ok(scene)
}

/// The turn that stands something on the floor, or hangs it from the ceiling.
fn turn_for(up: f32) -> f32 {
    PI * (1.0 - up) / 2.0
}

fn add_ground(graph: &mut Graph, up: f32, soil: &MaterialResource) {
    let group = PivotBuilder::new(placed("Ground", Vector3::zeros())).build(graph);
    for ends in GROUND {
        let [from, to] = ends.map(|end| Vector2::from(end) * up);
        let (along, length) = ((to - from).normalize(), (to - from).norm());
        let centre = (from + to - Vector2::new(-along.y, along.x) * SOIL) / 2.0;
        let layer = |name, y: f32, z, length: f32, rows: [f32; 2]| {
            RectangleBuilder::new(sized(
                name,
                Vector3::new(0.0, y * up, z),
                [length, SOIL],
                turn_for(up),
            ))
            .with_material(soil.clone())
            .with_uv_rect(Rect::new(0.0, rows[0], length / SOIL, rows[1] - rows[0]))
        };
        // Slopes lie behind level ground, and their fill closes the wedges between.
        let [z, overlap] = if along.y == 0.0 { [0.005, 0.0] } else { [0.01, 1.6] };
        let sprite = layer("Soil", 0.0, z, length, [0.004, 0.996]).build(graph);
        let depth = if along.y == 0.0 { 2.0 } else { 0.2 };
        let fill = layer("Fill", -depth, 0.015, length + overlap, [0.12, 0.996]).build(graph);
        let collider = ColliderBuilder::new(placed("Collider", Vector3::zeros()))
            .with_shape(ColliderShape::cuboid(length / 2.0, SOIL / 2.0))
            .with_friction(0.0)
            .build(graph);
        let base = sized("Stretch", centre.push(0.0), [1.0; 2], (along.y / along.x).atan());
        let body =
            RigidBodyBuilder::new(base.with_child(sprite).with_child(fill).with_child(collider))
                .with_body_type(RigidBodyType::Static)
                .build(graph);
        graph.link_nodes(body, group);
    }
}

fn add_plants(graph: &mut Graph, up: f32, sheet: &MaterialResource) {
    let mut strip = Foliage2d::strip(34.0, 680);
    (*strip.seed, *strip.height) = ((2.0 + up) as u32, MinMax::new(0.4, 0.85));
    (*strip.cutting.regrow_time, *strip.cutting.stubble) = (8.0, 0.14);
    let cutting = strip.cutting.clone();
    let base = sized("Grass Strip", -Vector3::y() * 2.4 * up, [1.0; 2], turn_for(up));
    PivotBuilder::new(base.with_script(strip)).build(graph);

    let group = PivotBuilder::new(placed("Plants", Vector3::zeros())).build(graph);
    for (x, size, picture) in PLANTS {
        let ground = GROUND.iter().find(|[_, to]| x < to[0]).map_or(0.0, |[from, _]| from[1]);
        let mut foliage = Foliage2d::default();
        foliage.cutting = cutting.clone();
        (*foliage.spring.bend_factor, *foliage.spring.stiffness) = (0.35, 36.0);
        let place = (Vector2::new(x, ground + size * 0.46) * up).push(0.012);
        let plant = RectangleBuilder::new(
            sized("Plant", place, [size; 2], turn_for(up)).with_script(foliage),
        )
        .with_material(sheet.clone())
        .with_uv_rect(column(picture))
        .build(graph);
        graph.link_nodes(plant, group);
    }
}

fn add_hopper(graph: &mut Graph, up: f32, sheet: &MaterialResource) {
    let sprite = RectangleBuilder::new(sized("Sprite", Vector3::y() * 0.2 * up, [1.2; 2], 0.0))
        .with_material(sheet.clone())
        .with_uv_rect(column(if up > 0.0 { 2 } else { 3 }))
        .with_flip_y(up < 0.0)
        .build(graph);
    let collider = ColliderBuilder::new(placed("Collider", Vector3::zeros()))
        .with_shape(ColliderShape::ball(0.4))
        .with_friction(0.0)
        .build(graph);
    let mut actor = GrassActor::default();
    *actor.radius = 0.4;
    let name = if up > 0.0 { "Hopper" } else { "Upward Hopper" };
    let base = placed(name, Vector3::new(1.0, -0.6 * up, 0.0)).with_script(actor);
    RigidBodyBuilder::new(
        base.with_script(Hopper::default()).with_child(sprite).with_child(collider),
    )
    .with_gravity_scale(2.6 * up)
    .with_rotation_locked(true)
    .with_can_sleep(false)
    .build(graph);
}
