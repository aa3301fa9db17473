//! Grows each node's ivy in the background when it is first drawn, and draws it in one call. Far ivy has fewer and
//! larger leaves.

use super::{
    layout::{ModelUniforms, IVY_DISTANCE, IVY_MIN_SHARE},
    shader::{map_name, Geometry, ModelShader},
    submit::MESH_ORDER,
};
use crate::{
    engine::{distance_to_box, share_a_layer, Aabb, Scripted, WarningLog},
    ground::MeshSupport,
    import::textures_of,
    render::shared::{gusts_of, CameraStats, Frame, Viewpoint},
    settings::IvySettings,
};
use fyrox::{
    core::{algebra::UnitQuaternion, math::TriangleDefinition, pool::Handle},
    graph::SceneGraph,
    graphics::ElementRange,
    material::{shader::ShaderResource, Material, MaterialResource},
    renderer::{
        bundle::{RenderContext, SurfaceInstanceData},
        is_shadow_pass,
    },
    resource::texture::TextureResource,
    scene::{
        graph::Graph,
        mesh::{
            buffer::{
                TriangleBuffer, VertexAttributeDataType, VertexAttributeDescriptor,
                VertexAttributeUsage, VertexBuffer, VertexTrait,
            },
            surface::{SurfaceData, SurfaceResource},
            RenderPath,
        },
        node::Node,
    },
};
use fyrox_grass_core::{
    frame_map::FrameMap,
    generator::{
        grow_ivy, IvyVertex, LeafShape, PlantDesign, PlantForm, PlantPart, Rgb, MAX_LEAVES,
    },
    job::{has_workers, Job},
    math::{rigid_frame, transformed, Vec3},
};
use std::sync::{Arc, LazyLock};

/// Where there are no threads, a camera does this many slices of growth, of about a millisecond each.
const SLICES_PER_CAMERA: usize = 3;

/// Ivy ends where its leaves are this many of their lengths off, and a fifth of a pixel.
const VIEW_DISTANCE: f32 = 5000.0;

/// A support under this many metres tall is taken for a beam, and ivy hangs under it. A taller one stands on something.
const MAX_BEAM_HEIGHT: f32 = 1.0;

/// A changed support is read once it has stayed so for this many pictures, so that a turning wheel costs nothing.
const SETTLING_PICTURES: u8 = 8;

static SHADER: LazyLock<ShaderResource> = LazyLock::new(|| {
    ModelShader { geometry: Geometry::Ivy, is_unlit: false, has_climate: true }.get()
});

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Vertex(IvyVertex);

impl VertexTrait for Vertex {
    fn layout() -> &'static [VertexAttributeDescriptor] {
        use VertexAttributeUsage::*;
        const fn floats(
            usage: VertexAttributeUsage,
            size: u8,
            shader_location: u8,
        ) -> VertexAttributeDescriptor {
            let data_type = VertexAttributeDataType::F32;
            VertexAttributeDescriptor {
                usage,
                data_type,
                size,
                divisor: 0,
                shader_location,
                normalized: false,
            }
        }
        static LAYOUT: [VertexAttributeDescriptor; 6] = [
            floats(Position, 3, 0),
            floats(TexCoord0, 2, 1),
            floats(Normal, 3, 2),
            floats(Custom0, 4, 3),
            floats(Custom1, 4, 4),
            floats(Color, 3, 5),
        ];
        &LAYOUT
    }
}

struct Grown {
    surface: SurfaceResource,
    material: MaterialResource,
    bounds: Aabb,
    /// Of its stems, and of its leaves.
    triangles: [usize; 2],
    bytes: usize,
    /// From its mesh's axes to its node's.
    turn: UnitQuaternion<f32>,
    is_cut_short: bool,
}

async fn grow(
    IvySettings { mut design, color, upright }: IvySettings,
    support: Arc<MeshSupport>,
) -> Grown {
    design.strokes.iter_mut().flatten().for_each(|it| *it = transformed(&support.scale, *it));
    let Aabb { min, max } = support.bounds;
    let floor = if max.y - min.y < MAX_BEAM_HEIGHT { min.y - design.hang } else { min.y };
    let mesh = grow_ivy(&design, &*support, floor).await;
    let mut leaf = PlantDesign { form: PlantForm::Fronds, ..Default::default() };
    (leaf.leaves.shape, leaf.leaves.color, leaf.leaves.sprig_width) =
        (LeafShape::Ivy, Rgb([color.r, color.g, color.b]), 1.0);
    let (mut material, mut bounds) = (Material::from_shader(SHADER.clone()), Aabb::default());
    for (kind, texture) in textures_of(&leaf, PlantPart::Leaf).await.into_iter().enumerate() {
        material.bind(map_name(kind, 1), texture);
    }
    mesh.vertices.iter().for_each(|it| bounds.add_point(it.base));
    bounds.inflate(Vec3::repeat(8.0 * design.leaf_size + 0.5 * design.hang));
    let (bytes, triangles) = (
        2 * (size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles)),
        [mesh.stem_triangles, mesh.triangles.len() - mesh.stem_triangles],
    );
    let vertices =
        VertexBuffer::new(mesh.vertices.len(), mesh.vertices.into_iter().map(Vertex).collect());
    let indices = TriangleBuffer::new(mesh.triangles.into_iter().map(TriangleDefinition).collect());
    let data = SurfaceData::new(vertices.expect("the layout is the vertex's"), indices);
    let (surface, material) =
        (SurfaceResource::new_embedded(data), MaterialResource::new_embedded(material));
    Grown {
        turn: upright.inverse(),
        surface,
        material,
        bounds,
        triangles,
        bytes,
        is_cut_short: mesh.is_cut_short,
    }
}

#[derive(Default)]
struct Ivy {
    node: Handle<Node>,
    settings: Option<IvySettings>,
    /// The version of its node's meshes, and for how many pictures they have had it.
    seen: (u64, u8),
    revision: u64,
    /// With its version.
    support: Option<(u64, Result<Arc<MeshSupport>, String>)>,
    /// Whether its settings or its support have changed since it last began to grow.
    is_dirty: bool,
    growing: Option<Job<Grown>>,
    grown: Option<Grown>,
    gusts: Option<TextureResource>,
    warning_log: WarningLog,
}

impl Ivy {
    /// Growth that is under way is not dropped for a change, or a long drag would show nothing.
    fn work(&mut self, graph: &Graph, node: &Node, frame: &Frame, slices: &mut usize) {
        let upright = self.settings.as_ref().map(|it| it.upright).unwrap_or_default();
        let version = MeshSupport::version(graph, node, upright);
        self.seen =
            (version, if self.seen.0 == version { self.seen.1.saturating_add(1) } else { 0 });
        let is_due = self.seen.1 >= SETTLING_PICTURES
            || self.is_dirty
            || frame.quality.scatter_budget.is_none();
        if self.support.as_ref().is_none_or(|it| it.0 != version && is_due) {
            (self.support, self.is_dirty) =
                (Some((version, MeshSupport::read(graph, node, upright).map(Arc::new))), true);
        }
        if self.growing.is_none() && std::mem::take(&mut self.is_dirty) {
            match (self.settings.clone(), &self.support) {
                (Some(settings), Some((_, Ok(support)))) => {
                    self.growing = Some(Job::start(0, grow(settings, support.clone())))
                }
                _ => self.grown = None,
            }
        }
        let Some(job) = &self.growing else { return };
        if frame.quality.scatter_budget.is_none() {
            job.finish();
        }
        while !has_workers() && *slices > 0 && job.help() {
            *slices -= 1;
        }
        if let Some(grown) = job.take() {
            (self.grown, self.growing, self.gusts) = (Some(grown), None, None);
        }
    }

    fn draw(
        &mut self,
        node: &Node,
        (frame, view): (&Frame, &Viewpoint),
        stats: &mut CameraStats,
        ctx: &mut RenderContext,
    ) -> Option<()> {
        let (grown, leaf_size) = (self.grown.as_ref()?, self.settings.as_ref()?.design.leaf_size);
        let (world_transform, is_shadow) = (
            (rigid_frame(&node.global_transform()) * grown.turn).to_homogeneous(),
            is_shadow_pass(ctx.render_pass_name),
        );
        let bounds = grown.bounds.transform(&world_transform);
        let distance = view.apparent(distance_to_box(view.eye, &bounds)) / leaf_size;
        let is_seen = grown.triangles[1] > 0
            && distance < VIEW_DISTANCE
            && (node.cast_shadows() || !is_shadow);
        ctx.frustum
            .is_none_or(|it| it.is_intersects_aabb(&bounds))
            .then_some(())
            .filter(|()| is_seen)?;
        let gusts = gusts_of(frame.wind_settings);
        if self.gusts.replace(gusts.clone()).as_ref() != Some(&gusts) {
            grown.material.data_ref().bind("grassGusts", gusts);
        }
        // As in the shader, with a margin for the error of the ranks.
        let share = (1.02 * (IVY_DISTANCE / distance).powi(2).max(IVY_MIN_SHARE) * 1.25).min(1.0);
        let [stems, leaves] = grown.triangles;
        let (offset, leaves) = (
            if distance > 2.0 * IVY_DISTANCE { stems } else { 0 },
            (leaves as f32 * share) as usize,
        );
        let count = stems - offset + leaves.next_multiple_of(2);
        let mut uniforms = ModelUniforms::new(frame, view, ctx.observer_position, is_shadow);
        uniforms.leaf_size = leaf_size;
        let mut blend_shapes_weights = Vec::with_capacity(ModelUniforms::FLOATS);
        uniforms.write(&mut blend_shapes_weights);
        let element_range = ElementRange::Specific { offset, count };
        let instance = SurfaceInstanceData {
            world_transform,
            blend_shapes_weights,
            element_range,
            ..Default::default()
        };
        ctx.storage.push(
            &grown.surface,
            &grown.material,
            RenderPath::Deferred,
            MESH_ORDER,
            instance,
        );
        stats.draw_calls += 1;
        stats.triangles += count * usize::from(!is_shadow);
        Some(())
    }
}

/// By node, and by index among its scripts.
#[derive(Default)]
pub(crate) struct Ivies(FrameMap<(Handle<Node>, usize), Ivy>);

impl Ivies {
    pub fn update(&mut self, scripts: &[Scripted<IvySettings>]) {
        for &Scripted { node, index, checked } in scripts {
            let ivy = self.0.touch((node.handle(), index), || Ivy {
                node: node.handle(),
                ..Default::default()
            });
            if std::mem::replace(&mut ivy.revision, checked.revision) != checked.revision {
                (ivy.settings, ivy.is_dirty) = (Some(checked.settings.clone()), true);
            }
            let mut problems = checked.problems.clone();
            problems.extend(ivy.support.as_ref().and_then(|it| it.1.as_ref().err().cloned()));
            if ivy.grown.as_ref().is_some_and(|it| it.is_cut_short) {
                problems.push(format!(
                    "it has reached its limit of {MAX_LEAVES} leaves, so its last strokes are bare. Raise Leaf Size, or add another GrassIvy."
                ));
            }
            ivy.warning_log.publish("Ivy", node.name(), problems);
        }
        self.0.sweep(|_, _| ());
    }

    pub fn draw(
        &mut self,
        frame: &Frame,
        view: &Viewpoint,
        stats: &mut CameraStats,
        ctx: &mut RenderContext,
    ) {
        let (graph, mut slices) = (ctx.graph, SLICES_PER_CAMERA);
        for ivy in self.0.values_mut() {
            let Some(node) = graph.try_get_node(ivy.node).ok().filter(|it| it.global_visibility())
            else {
                continue;
            };
            if ctx.render_pass_name.as_str() == "GBuffer" {
                ivy.work(graph, node, frame, &mut slices);
            }
            if share_a_layer(*node.render_mask, ctx.render_mask) {
                ivy.draw(node, (frame, view), stats, ctx);
            }
        }
    }

    pub fn shader(&self) -> Option<&ShaderResource> {
        (!self.0.is_empty()).then(|| &*SHADER)
    }

    /// How many are growing.
    pub fn waiting(&self) -> usize {
        self.0
            .values()
            .filter(|it| it.growing.is_some() || it.is_dirty && it.support.is_some())
            .count()
    }

    pub fn bytes(&self) -> usize {
        let support = |it: &Ivy| Some(it.support.as_ref()?.1.as_ref().ok()?.bytes());
        self.0
            .values()
            .map(|it| it.grown.as_ref().map_or(0, |it| it.bytes) + support(it).unwrap_or(0))
            .sum()
    }
}
