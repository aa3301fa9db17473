//! The nodes of a plain test level.

use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    material::{Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        camera::{CameraBuilder, OrthographicProjection, PerspectiveProjection, Projection},
        dim2::{
            collider::{ColliderBuilder, ColliderShape},
            rectangle::RectangleBuilder,
            rigidbody::RigidBodyBuilder,
        },
        graph::Graph,
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        rigidbody::RigidBodyType,
        terrain::{Layer, Terrain, TerrainBuilder},
        transform::TransformBuilder,
    },
    script::ScriptTrait,
};

fn placed(name: &str, position: Vector3<f32>, rotation: UnitQuaternion<f32>) -> BaseBuilder {
    let transform =
        TransformBuilder::new().with_local_position(position).with_local_rotation(rotation);
    BaseBuilder::new().with_name(name).with_local_transform(transform.build())
}

/// An empty node that carries `script`.
pub fn scripted(
    graph: &mut Graph,
    name: &str,
    position: Vector3<f32>,
    script: impl ScriptTrait,
) -> Handle<Node> {
    PivotBuilder::new(placed(name, position, Default::default()).with_script(script))
        .build(graph)
        .to_base()
}

/// A camera with a vertical field of view of 60°. `look` must differ from `eye`.
pub fn camera(graph: &mut Graph, eye: Vector3<f32>, look: Vector3<f32>) -> Handle<Node> {
    let forward = (look - eye).normalize();
    let up = if forward.xz().norm() < 1e-4 { Vector3::z() } else { Vector3::y() };
    CameraBuilder::new(placed("Camera", eye, UnitQuaternion::face_towards(&forward, &up)))
        .with_projection(perspective(60.0))
        .build(graph)
        .to_base()
}

/// A view this many degrees high.
pub fn perspective(degrees: f32) -> Projection {
    Projection::Perspective(PerspectiveProjection {
        fov: degrees.to_radians(),
        z_near: 0.1,
        z_far: 2000.0,
    })
}

/// A view that reaches this many metres above and below its middle.
pub fn orthographic(half_height: f32) -> Projection {
    Projection::Orthographic(OrthographicProjection {
        vertical_size: half_height,
        z_near: 0.1,
        z_far: 2000.0,
    })
}

/// A sun 50° above the horizon, ahead and to the left of a camera that looks along +Z.
pub fn sun(graph: &mut Graph) -> Handle<Node> {
    let toward = Vector3::new(0.45, 0.766, 0.46);
    let rotation = UnitQuaternion::rotation_between(&Vector3::y(), &toward).unwrap_or_default();
    let light = BaseLightBuilder::new(placed("Sun", Vector3::zeros(), rotation))
        .with_color(Color::opaque(255, 244, 222))
        .with_intensity(2.2)
        .with_scatter_enabled(false);
    DirectionalLightBuilder::new(light).build(graph).to_base()
}

/// A plain mesh.
pub fn mesh(
    graph: &mut Graph,
    name: &str,
    position: Vector3<f32>,
    data: SurfaceData,
    color: Color,
) -> Handle<Node> {
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data))
        .with_material(MaterialResource::new_embedded(material));
    MeshBuilder::new(placed(name, position, Default::default()))
        .with_surfaces(vec![surface.build()])
        .build(graph)
        .to_base()
}

/// A level square that reaches `span` to each side of `centre`.
pub fn ground(graph: &mut Graph, centre: Vector3<f32>, span: f32, color: Color) -> Handle<Node> {
    let lie_flat =
        Matrix4::new_rotation(Vector3::x() * 90f32.to_radians()) * Matrix4::new_scaling(2.0 * span);
    mesh(graph, "Ground", centre, SurfaceData::make_quad(&lie_flat), color)
}

/// A grey box.
pub fn block(
    graph: &mut Graph,
    name: &str,
    centre: Vector3<f32>,
    size: Vector3<f32>,
) -> Handle<Node> {
    let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&size));
    mesh(graph, name, centre, cube, Color::opaque(128, 128, 128))
}

/// A grey ball of about `2 × sides²` triangles.
pub fn ball(graph: &mut Graph, centre: Vector3<f32>, radius: f32, sides: usize) -> Handle<Node> {
    let ball = SurfaceData::make_sphere(sides, sides, radius, &Matrix4::identity());
    mesh(graph, "Ball", centre, ball, Color::opaque(128, 128, 128))
}

/// A 2D camera on the Z axis that sees `half_height` metres up and down, with +X on the left.
pub fn flat_camera(graph: &mut Graph, half_height: f32) -> Handle<Node> {
    let view = OrthographicProjection { vertical_size: half_height, z_near: 0.0, z_far: 20.0 };
    CameraBuilder::new(placed("Camera", -Vector3::z() * 5.0, Default::default()))
        .with_projection(Projection::Orthographic(view))
        .build(graph)
        .to_base()
}

/// A plain 2D sprite.
pub fn sprite(
    graph: &mut Graph,
    centre: Vector3<f32>,
    size: [f32; 2],
    color: Color,
) -> Handle<Node> {
    let base = placed("Sprite", centre, Default::default());
    let sprite = RectangleBuilder::new(base).with_color(color).build(graph);
    graph[sprite].local_transform_mut().set_scale(Vector2::from(size).push(1.0));
    sprite.to_base()
}

/// A static 2D body with one collider, turned by `degrees`.
pub fn ledge(
    graph: &mut Graph,
    [x, y]: [f32; 2],
    degrees: f32,
    shape: ColliderShape,
) -> Handle<Node> {
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(graph);
    let turn = UnitQuaternion::from_euler_angles(0.0, 0.0, degrees.to_radians());
    RigidBodyBuilder::new(placed("Ledge", Vector3::new(x, y, 0.0), turn).with_child(collider))
        .with_body_type(RigidBodyType::Static)
        .build(graph)
        .to_base()
}

/// A flat terrain of two layers, with holes enabled, that reaches `span` to each side of the
/// origin. It has four chunks, each `cells` across, which must be a power of two.
pub fn terrain(graph: &mut Graph, span: f32, cells: u32) -> Handle<Terrain> {
    let layer = || Layer {
        material: MaterialResource::new_embedded(Material::standard_terrain()),
        ..Default::default()
    };
    TerrainBuilder::new(BaseBuilder::new().with_name("Terrain"))
        .with_chunk_size(Vector2::repeat(span))
        .with_width_chunks(-1..1)
        .with_length_chunks(-1..1)
        .with_height_map_size(Vector2::repeat(cells + 3))
        .with_block_size(Vector2::repeat(cells.min(256) / 2 + 1))
        .with_mask_size(Vector2::repeat(cells.min(128)))
        .with_holes(true)
        .with_layers(vec![layer(), layer()])
        .build(graph)
}

/// Sets every height of a terrain from its own X and Z.
pub fn sculpt(terrain: &mut Terrain, height: impl Fn(f32, f32) -> f32) {
    let cells = terrain.height_map_size().x as usize - 3;
    for chunk in terrain.chunks_ref() {
        let (corner, cell) = (chunk.local_position(), chunk.physical_size() / cells as f32);
        let mut map = chunk.heightmap().data_ref();
        map.set_anisotropy_level(1.0);
        let mut map = map.modify();
        for (index, value) in map.data_mut_of_type::<f32>().into_iter().flatten().enumerate() {
            // The map has a margin of one value.
            let [x, z] = [index % (cells + 3), index / (cells + 3)].map(|at| at as f32 - 1.0);
            *value = height(corner.x + x * cell.x, corner.y + z * cell.y);
        }
    }
    terrain.update_quad_trees();
}
