//! A small scene in which plants sit for their pictures.

use crate::create::{ground_node, sun_node};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        color::Color,
        pool::Handle,
    },
    engine::{Engine, GraphicsContext},
    graph::SceneGraph,
    graphics::framebuffer::ReadTarget,
    resource::texture::{
        Texture, TextureKind, TextureMinificationFilter, TexturePixelKind, TextureResource,
        TextureResourceExtension,
    },
    scene::{
        base::BaseBuilder,
        camera::{Camera, CameraBuilder, Exposure, PerspectiveProjection, Projection},
        node::Node,
        pivot::PivotBuilder,
        skybox::SkyBox,
        EnvironmentLightingSource, Scene,
    },
};
use fyrox_grass::{
    Brush, BrushTool, FieldId, GrassField, GrassScene, GrassWind, PlantPlacement, PlantShape,
    Species, Stroke,
};

use std::time::Duration;

/// The side of the ground that a mix grows on, in metres.
const MIX_SPAN: f32 = 40.0;
/// A mix taller than this is pictured from outside, where no crown hides it.
const TREE_HEIGHT: f32 = 4.0;

/// A large model takes several updates of this much.
const MODEL_BUDGET: Duration = Duration::from_millis(10);

const FIELD_OF_VIEW: f32 = 0.6;
const BACKDROP: Color = Color::opaque(44, 52, 60);
const SKY: Color = Color::opaque(132, 176, 220);
const SOIL: Color = Color::opaque(112, 100, 56);

/// One scene serves for all, so that its shaders are compiled once.
pub(super) struct ThumbnailScene {
    /// In pixels. It is drawn at twice this, and averaged down.
    side: u32,
    scene: Scene,
    field: Handle<Node>,
    ground: Handle<Node>,
    camera: Handle<Camera>,
}

impl ThumbnailScene {
    pub fn new(side: u32) -> Self {
        let mut scene = Scene::new();
        let options = &mut scene.rendering_options;
        options.render_target = Some(TextureResource::new_render_target(2 * side, 2 * side));
        options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
        options.ambient_lighting_color = Color::repeat_opaque(190);
        let graph = &mut scene.graph;
        graph.add_node(sun_node(UnitQuaternion::from_euler_angles(-0.8, 0.5, 0.0)));
        let ground = graph.add_node(ground_node(Vector3::zeros(), 100.0, SOIL));
        let mut calm = GrassWind::default();
        *calm.intensity = 0.0;
        let scripts = BaseBuilder::new().with_script(GrassField::default()).with_script(calm);
        let field = PivotBuilder::new(scripts).build(graph).to_base();
        let lens = PerspectiveProjection { fov: FIELD_OF_VIEW, z_near: 0.01, z_far: 400.0 };
        let camera = CameraBuilder::new(BaseBuilder::new())
            .with_projection(Projection::Perspective(lens))
            .with_exposure(Exposure::Manual(1.0))
            .build(graph);
        GrassScene::of(graph);
        Self { side, scene, field, ground, camera }
    }

    /// Whether the last picture is not whole yet, and should be asked for again.
    pub fn is_waiting(&self) -> bool {
        GrassScene::find(&self.scene.graph).is_some_and(|it| {
            it.quality().scatter_budget.is_some() && it.stats().chunks_waiting > 0
        })
    }

    fn set_budget(&mut self, budget: Option<Duration>) {
        let grass = GrassScene::of(&mut self.scene.graph);
        let mut quality = grass.quality();
        quality.scatter_budget = budget;
        grass.set_quality(quality);
    }

    /// One plant, or one tuft of blades, filling the picture.
    pub fn of_plant(&mut self, engine: &mut Engine, species: &Species) -> Option<TextureResource> {
        let (mut field, mut species) = (GrassField::default(), species.clone());
        let is_blade = matches!(*species.shape, PlantShape::Curved | PlantShape::Triangle);
        (*species.detail.full_distance, *species.detail.view_distance) = (500.0, 1000.0);
        *field.span = if is_blade { (0.3 * species.height.max).clamp(0.125, 6.0) } else { 0.125 };
        if !is_blade {
            (*species.sway_yaw, *species.sway_pitch) = Default::default();
        }

        let mut widest = species.width.max;
        self.set_budget(species.is_model().then_some(MODEL_BUDGET));
        // The scene takes up a new budget in an update.
        self.step();
        let is_model = species.is_model();
        if is_model {
            // Scattered on so small a square, a tree would be thinned out as a thicket.
            *species.density = 0.0;
            field.plants.place(species.id(), PlantPlacement::new(Default::default(), 2.0)).ok()?;
        }
        field.set_all_species(vec![species]);
        *field.count = if is_blade { 90 } else { u32::from(!is_model) };
        self.plant(field, false);

        let (mut middle, mut tallest) = (Vector3::zeros(), 0.01f32);
        GrassScene::find(&self.scene.graph)?.field(self.field)?.for_each_blade(|blade| {
            (tallest, widest) = (tallest.max(blade.height), widest.max(0.8 * blade.width));
            middle = if is_blade { middle } else { blade.root };
        });
        let look = middle + Vector3::y() * tallest * 0.48;
        let distance = 0.6 * tallest.max(widest) / (FIELD_OF_VIEW / 2.0).tan();
        self.shoot(engine, look + Vector3::new(0.0, 0.25, -1.0).normalize() * distance, look)
    }

    /// A meadow with a path through it, which shows the species that like edges.
    pub fn of_mix(&mut self, engine: &mut Engine, species: &[Species]) -> Option<TextureResource> {
        let mut field = GrassField::default();
        *field.span = MIX_SPAN;
        self.set_budget(None);
        self.step();
        let mut species = species.to_vec();
        // Whole meshes need no levels or impostors, which would take long to make.
        species
            .iter_mut()
            .filter(|it| it.is_model())
            .for_each(|it| *it.detail.full_distance = 500.0);
        field.set_all_species(species);
        let mut path = Stroke::begin(&field, Brush::new(BrushTool::Erase, 1.2)).ok()?;
        for point in [[-1.2, -8.0], [-0.6, 0.0], [2.5, 9.0]] {
            path.move_to(&mut field, point.into()).ok()?;
        }
        self.plant(field, true);
        let view = GrassScene::find(&self.scene.graph)?.field(self.field)?;
        let tallest = view.species().map(|it| it.height.max).fold(0.8, f32::max);
        drop(view);
        let look = Vector3::y() * 0.4 * tallest;
        let back = if tallest > TREE_HEIGHT {
            Vector3::new(0.0, 0.5 * tallest, -0.5 * MIX_SPAN - 1.5 * tallest)
        } else {
            Vector3::new(0.0, 1.1, -4.2) * tallest.sqrt()
        };
        self.shoot(engine, look + back, look)
    }

    fn plant(&mut self, field: GrassField, is_outdoors: bool) {
        self.scene.set_skybox(Some(SkyBox::from_single_color(if is_outdoors {
            SKY
        } else {
            BACKDROP
        })));
        self.scene.graph[self.ground].set_visibility(is_outdoors);
        FieldId::from(self.field)
            .get_mut(&mut self.scene.graph)
            .into_iter()
            .zip([field])
            .for_each(|(it, new)| *it = new);
        self.step();
    }

    /// Long enough that the plants of earlier pictures are let go.
    fn step(&mut self) {
        self.scene.update(Vector2::repeat(self.side as f32), 1.0, Default::default());
    }

    fn shoot(
        &mut self,
        engine: &mut Engine,
        eye: Vector3<f32>,
        look: Vector3<f32>,
    ) -> Option<TextureResource> {
        let turn = UnitQuaternion::face_towards(&(look - eye), &Vector3::y());
        self.scene.graph[self.camera].local_transform_mut().set_position(eye).set_rotation(turn);
        self.scene.graph.update_hierarchical_data();
        self.step();
        let GraphicsContext::Initialized(graphics) = &mut engine.graphics_context else {
            return None;
        };
        let drawn = graphics.renderer.render_scene(
            // The renderer keeps its buffers under this key, which no real scene has.
            Handle::new(u32::MAX - self.side, u32::MAX),
            &self.scene,
            0.0,
            0.0,
            &engine.resource_manager,
        );
        let pixels =
            drawn.ok()?.scene_data.ldr_scene_framebuffer.read_pixels(ReadTarget::Color(0))?;
        let kind = TextureKind::Rectangle { width: self.side, height: self.side };
        let mut picture = Texture::from_bytes(
            kind,
            TexturePixelKind::RGBA8,
            halved(&pixels, self.side as usize)?,
        )?;
        picture.set_minification_filter(TextureMinificationFilter::Linear);
        Some(TextureResource::new_embedded(picture))
    }
}

/// Averages each four pixels into an opaque one, and turns OpenGL's rows the right way up.
fn halved(pixels: &[u8], side: usize) -> Option<Vec<u8>> {
    let row = 8 * side;
    let byte = |index: usize| {
        let (x, y, channel) = (index / 4 % side, side - 1 - index / 4 / side, index % 4);
        let first = 2 * y * row + 8 * x + channel;
        let sum: u16 =
            [0, 4, row, row + 4].iter().map(|step| u16::from(pixels[first + step])).sum();
        if channel == 3 {
            255
        } else {
            (sum / 4) as u8
        }
    };
    (pixels.len() == 2 * side * row).then(|| (0..4 * side * side).map(byte).collect())
}
