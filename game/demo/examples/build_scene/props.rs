//! Characters and rocks, from spheres and cylinders.

use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    material::{shader::ShaderResource, Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        graph::Graph,
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            MeshBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        transform::TransformBuilder,
    },
};

const SKIN: Color = Color::opaque(232, 184, 148);
const STRAW: Color = Color::opaque(222, 190, 112);
const LEATHER: Color = Color::opaque(92, 64, 44);
const BARK: Color = Color::opaque(104, 76, 52);
const STONE: Color = Color::opaque(138, 134, 124);

pub fn placed(name: &str, position: Vector3<f32>) -> BaseBuilder {
    BaseBuilder::new()
        .with_name(name)
        .with_local_transform(TransformBuilder::new().with_local_position(position).build())
}

#[derive(Clone, Copy)]
enum Form {
    /// Centred on its origin.
    Ball,
    /// A ball of few, flat faces.
    Boulder,
    /// Standing on its origin.
    Post,
}

/// Shares meshes and materials, so that the scene stores each once.
pub struct Props {
    forms: [SurfaceResource; 3],
    shader: ShaderResource,
    materials: Vec<(Color, MaterialResource)>,
}

impl Props {
    pub fn new(resources: &ResourceManager) -> Self {
        let unit = Matrix4::identity();
        let forms = [
            SurfaceData::make_sphere(12, 12, 1.0, &unit),
            boulder(),
            SurfaceData::make_cylinder(10, 1.0, 1.0, true, &unit),
        ];
        Self {
            forms: forms.map(SurfaceResource::new_embedded),
            shader: resources.request("data/flat.shader"),
            materials: Vec::new(),
        }
    }
}

/// A cube whose faces are cut into triangles, and whose corners are pushed onto a lumpy sphere.
fn boulder() -> SurfaceData {
    use fyrox::{scene::mesh::vertex::StaticVertex, utils::raw_mesh::RawMeshBuilder};
    const CUTS: usize = 3;
    let lumpy = |at: Vector3<f32>| {
        at.normalize() * (1.0 + 0.09 * at.dot(&Vector3::new(37.0, 71.0, 13.0)).sin())
    };
    let mut mesh = RawMeshBuilder::<StaticVertex>::new(0, 0);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        for cell in 0..CUTS * CUTS {
            let corner = |[across, up]: [usize; 2]| {
                let [u, v] = [cell % CUTS + across, cell / CUTS + up]
                    .map(|at| at as f32 * 2.0 / CUTS as f32 - 1.0);
                lumpy(
                    Vector3::ith(axis, side)
                        + Vector3::ith((axis + 1) % 3, u * side)
                        + Vector3::ith((axis + 2) % 3, v),
                )
            };
            for [a, b, c] in [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 1], [0, 1]]]
                .map(|triangle| triangle.map(corner))
            {
                let normal = (b - a).cross(&(c - a)).normalize();
                for position in [a, b, c] {
                    let tangent = (b - a).normalize().push(1.0);
                    mesh.insert(StaticVertex {
                        position,
                        normal,
                        tangent,
                        tex_coord: Default::default(),
                    });
                }
            }
        }
    }
    SurfaceData::from_raw_mesh(mesh.build())
}

impl Props {
    /// About 1.5 m tall, facing +Z, with its origin at its feet.
    pub fn add_character(
        &mut self,
        graph: &mut Graph,
        name: &str,
        position: Vector3<f32>,
        coat: Color,
    ) -> Handle<Node> {
        let root = PivotBuilder::new(placed(name, position)).build(graph).to_base();
        self.add(graph, root, "Coat", (Form::Ball, coat), [0.0, 0.8, 0.0], [0.23, 0.36, 0.19]);
        self.add(
            graph,
            root,
            "Pack",
            (Form::Ball, LEATHER),
            [0.0, 0.88, -0.18],
            [0.15, 0.18, 0.11],
        );
        self.add(graph, root, "Head", (Form::Ball, SKIN), [0.0, 1.28, 0.0], [0.17; 3]);
        self.add(graph, root, "Hat", (Form::Ball, STRAW), [0.0, 1.4, 0.0], [0.16, 0.13, 0.16]);
        self.add(graph, root, "Brim", (Form::Ball, STRAW), [0.0, 1.38, 0.0], [0.33, 0.03, 0.33]);
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            self.add(
                graph,
                root,
                "Eye",
                (Form::Ball, Color::BLACK),
                [x * 0.06, 1.29, 0.15],
                [0.02; 3],
            );
            for (limb, joint, color, [width, length]) in [
                ("Leg", [0.1, 0.56], LEATHER, [0.08, 0.3]),
                ("Arm", [0.25, 1.02], coat, [0.062, 0.22]),
            ] {
                let at = Vector3::new(x * joint[0], joint[1], 0.0);
                let joint =
                    PivotBuilder::new(placed(&format!("{side} {limb}"), at)).build(graph).to_base();
                graph.link_nodes(joint, root);
                self.add(
                    graph,
                    joint,
                    limb,
                    (Form::Ball, color),
                    [0.0, 0.04 - length, 0.0],
                    [width, length, width],
                );
            }
        }
        root
    }

    /// Hidden, and pointing along its holder's +Z.
    pub fn add_scythe(&mut self, graph: &mut Graph, holder: Handle<Node>) -> Handle<Node> {
        let scythe = PivotBuilder::new(placed("Scythe", Vector3::zeros()).with_visibility(false))
            .build(graph)
            .to_base();
        graph.link_nodes(scythe, holder);
        self.add(graph, scythe, "Handle", (Form::Ball, BARK), [0.0, 0.5, 0.65], [0.03, 0.03, 0.7]);
        self.add(
            graph,
            scythe,
            "Blade",
            (Form::Ball, Color::WHITE),
            [0.22, 0.48, 1.3],
            [0.36, 0.012, 0.07],
        );
        scythe
    }

    /// An exclamation mark over a character's head.
    pub fn add_alarm(&mut self, graph: &mut Graph, character: Handle<Node>) -> Handle<Node> {
        let alarm = PivotBuilder::new(placed("Alarm", Vector3::y() * 1.75)).build(graph).to_base();
        graph.link_nodes(alarm, character);
        self.add(graph, alarm, "Dot", (Form::Ball, Color::RED), [0.0; 3], [0.075; 3]);
        self.add(
            graph,
            alarm,
            "Bar",
            (Form::Ball, Color::RED),
            [0.0, 0.36, 0.0],
            [0.075, 0.25, 0.075],
        );
        alarm
    }

    pub fn add_flame(&mut self, graph: &mut Graph, lantern: Handle<Node>) {
        let flame = Color::opaque(255, 226, 150);
        self.material(flame).data_ref().set_property("glow", 1f32);
        self.add(graph, lantern, "Flame", (Form::Ball, flame), [0.0; 3], [0.06, 0.09, 0.06]);
        self.add(graph, lantern, "Cap", (Form::Ball, LEATHER), [0.0, 0.1, 0.0], [0.08, 0.03, 0.08]);
    }

    /// A smooth ball of ground.
    pub fn add_globe(&mut self, graph: &mut Graph, radius: f32) -> Handle<Node> {
        let ball = SurfaceData::make_sphere(40, 40, radius, &Matrix4::identity());
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(ball))
            .with_material(self.material(Color::opaque(0x66, 0x74, 0x30)));
        MeshBuilder::new(placed("Planet", -Vector3::y() * radius))
            .with_surfaces(vec![surface.build()])
            .build(graph)
            .to_base()
    }

    pub fn add_boulder(
        &mut self,
        graph: &mut Graph,
        parent: Handle<Node>,
        at: Vector3<f32>,
        size: f32,
    ) -> Handle<Node> {
        self.add(graph, parent, "Boulder", (Form::Boulder, STONE), at.into(), [size; 3])
    }

    /// A disc of ground whose top is at height 0.
    pub fn add_lawn(&mut self, graph: &mut Graph, radius: f32) -> Handle<Node> {
        let turf = (Form::Post, Color::opaque(0x44, 0x76, 0x26));
        self.add(
            graph,
            graph.root(),
            "Ground",
            turf,
            [0.0, -1.0, 0.0],
            [1.6 * radius, 1.0, 1.6 * radius],
        )
    }

    /// A square of ploughed soil, which reaches `span` metres to each side.
    pub fn add_furrows(&mut self, graph: &mut Graph, centre: Vector3<f32>, span: f32) {
        const RIDGES: u8 = 21;
        let plot = PivotBuilder::new(placed("Furrows", centre)).build(graph).to_base();
        let width = 2.0 * span / f32::from(RIDGES);
        for ridge in 0..RIDGES {
            let soil =
                (Form::Post, Color::opaque(0x6A + 5 * (ridge % 3), 0x4A + 3 * (ridge % 3), 0x30));
            let x = width * (f32::from(ridge) + 0.5) - span;
            let node = self.add(
                graph,
                plot,
                "Ridge",
                soil,
                [x, 0.0, -span],
                [0.62 * width, 2.0 * span, 0.06],
            );
            let lying = UnitQuaternion::from_euler_angles(std::f32::consts::FRAC_PI_2, 0.0, 0.0);
            graph[node].local_transform_mut().set_rotation(lying);
        }
    }

    fn add(
        &mut self,
        graph: &mut Graph,
        parent: Handle<Node>,
        name: &str,
        (form, color): (Form, Color),
        at: [f32; 3],
        scale: [f32; 3],
    ) -> Handle<Node> {
        let surface = SurfaceBuilder::new(self.forms[form as usize].clone())
            .with_material(self.material(color));
        let mesh = MeshBuilder::new(placed(name, at.into()))
            .with_surfaces(vec![surface.build()])
            .build(graph);
        graph[mesh].local_transform_mut().set_scale(scale.into());
        graph.link_nodes(mesh, parent);
        mesh.to_base()
    }

    fn material(&mut self, color: Color) -> MaterialResource {
        if let Some((_, material)) = self.materials.iter().find(|(known, _)| *known == color) {
            return material.clone();
        }
        let mut material = Material::from_shader(self.shader.clone());
        material.set_property("diffuseColor", color);
        let material = MaterialResource::new_embedded(material);
        self.materials.push((color, material.clone()));
        material
    }
}
