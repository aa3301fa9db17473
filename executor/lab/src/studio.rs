//! An engine with the real renderer, which updates and draws only when told to.

#[cfg(not(target_arch = "wasm32"))]
use crate::window::Window;
use fyrox::{
    asset::{io::FsResourceIo, manager::ResourceManager},
    core::{futures::executor::block_on, pool::Handle, task::TaskPool},
    dpi::PhysicalSize,
    engine::{
        ApplicationLoopController, Engine, EngineInitParams, GraphicsContextParams,
        SerializationContext,
    },
    graphics::framebuffer::ReadTarget,
    graphics_gl::server::GlGraphicsServer,
    gui::constructor::new_widget_constructor_container,
    renderer::{
        bundle::RenderDataBundleStorage, observer::ObserverPosition, QualitySettings,
        RenderDataContainer, Renderer,
    },
    scene::{camera::Camera, graph::Graph, node::Node, Scene, SceneLoader},
    window::WindowAttributes,
};
use fyrox_grass::{GrassPlugin, GrassScene};
use glow::HasContext;
use image::{imageops, DynamicImage, RgbImage, RgbaImage};
use std::{cell::Cell, path::Path, sync::Arc, time::Duration};

/// The seconds that one update lasts.
pub const STEP: f32 = 1.0 / 60.0;

/// Resources resolve from `data/` in the current folder.
pub struct Studio {
    /// The engine, for what the methods here do not cover.
    pub engine: Engine,
    /// The grass's time budget for making blades. With none, the same scene gives the same picture.
    pub scatter_budget: Option<Duration>,
    scene: Handle<Scene>,
    #[cfg(not(target_arch = "wasm32"))]
    window: Option<Window>,
}

fn engine(window_attributes: WindowAttributes) -> Result<Engine, String> {
    let task_pool = Arc::from(TaskPool::new());
    let mut engine = Engine::new(EngineInitParams {
        graphics_context_params: GraphicsContextParams {
            window_attributes,
            vsync: false,
            ..Default::default()
        },
        serialization_context: Arc::new(SerializationContext::new()),
        widget_constructors: Arc::new(new_widget_constructor_container()),
        dyn_type_constructors: Default::default(),
        resource_manager: ResourceManager::new(Arc::new(FsResourceIo), task_pool.clone()),
        task_pool,
    })
    .map_err(|error| format!("Cannot start the engine: {error}"))?;
    engine.add_plugin(GrassPlugin::default());
    if cfg!(target_arch = "wasm32") || Path::new("data").is_dir() {
        engine.resource_manager.update_or_load_registry();
    } else {
        // Scanning would create the folder.
        engine.resource_manager.state().resource_registry.lock().status_flag().mark_as_loaded();
    }
    Ok(engine)
}

/// Has a graph hand over its draws for a camera, and draws none of them.
pub fn collect_for(graph: &Graph, camera: &Camera) -> RenderDataBundleStorage {
    let (view, cache) = (ObserverPosition::from_camera(camera), &mut Default::default());
    let (mask, pass) = (*camera.render_mask, "GBuffer".into());
    RenderDataBundleStorage::from_graph(graph, mask, 0.0, &view, pass, Default::default(), cache)
}

impl Studio {
    /// An engine with no window, which cannot draw.
    pub fn headless() -> Result<Self, String> {
        Self::unopened([1; 2])
    }

    /// An engine whose window will have this many pixels, once its graphics context is made.
    pub fn unopened([width, height]: [u32; 2]) -> Result<Self, String> {
        let window = WindowAttributes::default().with_title("grass-lab").with_resizable(false);
        Ok(Self {
            engine: engine(window.with_inner_size(PhysicalSize::new(width, height)))?,
            scatter_budget: None,
            scene: Handle::NONE,
            #[cfg(not(target_arch = "wasm32"))]
            window: None,
        })
    }

    /// Opens a window of this many pixels. A process can open only one.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn open(size: [u32; 2]) -> Result<Self, String> {
        let mut studio = Self { window: Some(Window::new()?), ..Self::unopened(size)? };
        studio.start_graphics()?;
        Ok(studio)
    }

    /// Makes the window and its graphics context, as a game does each time it is resumed.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn start_graphics(&mut self) -> Result<(), String> {
        self.window.as_mut().ok_or("A headless engine cannot draw.")?.open(&mut self.engine)?;
        self.set_quality(false)
    }

    /// The engine's high preset, or its low one without cascaded shadows. Neither has SSAO, which
    /// is random.
    pub fn set_quality(&mut self, is_high: bool) -> Result<(), String> {
        let mut quality = if is_high { QualitySettings::high() } else { QualitySettings::low() };
        quality.csm_settings.enabled = is_high;
        quality.use_ssao = false;
        self.change_quality(|it| *it = quality)
    }

    /// Changes the engine's settings.
    pub fn change_quality(
        &mut self,
        change: impl FnOnce(&mut QualitySettings),
    ) -> Result<(), String> {
        let mut quality = self.renderer().get_quality_settings();
        change(&mut quality);
        self.renderer().set_quality_settings(&quality).map_err(|error| error.to_string())
    }

    /// Reads a scene file, and waits for what it uses.
    pub fn load(&self, path: &Path) -> Result<Scene, String> {
        block_on(self.read(path))
    }

    /// The same, for a browser, which cannot block.
    pub async fn read(&self, path: &Path) -> Result<Scene, String> {
        let engine = &self.engine;
        let loading = SceneLoader::from_file(
            path,
            &FsResourceIo,
            engine.serialization_context.clone(),
            engine.dyn_type_constructors.clone(),
            engine.resource_manager.clone(),
        );
        let (loader, _) = loading
            .await
            .map_err(|error| format!("Cannot read the scene {}: {error}", path.display()))?;
        Ok(loader.finish().await)
    }

    /// Replaces the scene, waits for its resources, and starts its scripts without letting time pass.
    pub fn show(&mut self, scene: Scene) {
        while self.engine.resource_manager.state().count_pending_resources() > 0 {
            std::thread::sleep(Duration::from_millis(5));
        }
        grass_demo::lighten_sky(&scene);
        if self.scene.is_some() {
            self.engine.scenes.remove(self.scene);
        }
        self.scene = self.engine.scenes.add(scene);
        self.scene_mut().graph.update_hierarchical_data();
        self.engine.register_scripted_scene(self.scene);
        self.update(0.0);
    }

    /// The scene that is shown.
    pub fn scene(&self) -> &Scene {
        &self.engine.scenes[self.scene]
    }

    /// The scene that is shown.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.engine.scenes[self.scene]
    }

    /// The grass of the scene that is shown. Panics if it has none.
    pub fn grass(&self) -> &GrassScene {
        GrassScene::find(&self.scene().graph).expect("the scene has running grass")
    }

    /// Runs one update of `dt` seconds.
    pub fn update(&mut self, dt: f32) {
        let controller = ApplicationLoopController::Headless { running: &Cell::new(true) };
        self.engine.update(dt, controller, &mut 0.0, Default::default());
    }

    /// Draws a frame, waits until it is finished, and returns its number of draw calls.
    pub fn draw(&mut self) -> Result<usize, String> {
        self.apply_scatter_budget();
        self.engine.render().map_err(|error| format!("Cannot draw: {error}"))?;
        self.renderer().graphics_server().finish();
        Ok(self.renderer().get_statistics().geometry.draw_calls)
    }

    /// Waits until all that has been handed over is drawn. A browser does so only to read a pixel.
    pub fn finish_drawing(&mut self) {
        let mut pixel = [0; 4];
        let into = glow::PixelPackData::Slice(Some(&mut pixel));
        // SAFETY: the engine's context is current on this thread, and the pixel fits.
        unsafe { self.gl().read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, into) };
    }

    /// Has the scene hand over its draws for each camera, as in a frame, and draws none of them.
    pub fn collect(&mut self) {
        self.apply_scatter_budget();
        let graph = &self.scene().graph;
        let cameras = graph.linear_iter().filter_map(|node| node.cast::<Camera>());
        cameras.for_each(|camera| _ = collect_for(graph, camera));
    }

    /// The last frame drawn, or with a `camera`, what that drew to its own render target.
    pub fn picture(&mut self, camera: Option<Handle<Node>>) -> Result<RgbImage, String> {
        let scene = self.scene;
        let read = |drawn: &RenderDataContainer| {
            let bytes = drawn.ldr_scene_framebuffer.read_pixels(ReadTarget::Color(0))?;
            RgbaImage::from_raw(drawn.gbuffer.width as u32, drawn.gbuffer.height as u32, bytes)
        };
        let picture = self.renderer().scene_data_map.get(&scene).and_then(|drawn| match camera {
            Some(camera) => read(drawn.camera_data.get(&camera)?),
            None => read(&drawn.scene_data),
        });
        let picture = picture.ok_or("Cannot read the picture back.")?;
        Ok(DynamicImage::from(imageops::flip_vertical(&picture)).into_rgb8())
    }

    fn apply_scatter_budget(&mut self) {
        let scene = self.engine.scenes.try_get_mut(self.scene).ok();
        if let Some(grass) = scene.and_then(|scene| GrassScene::find_mut(&mut scene.graph)) {
            let mut quality = grass.quality();
            quality.scatter_budget = self.scatter_budget;
            grass.set_quality(quality);
        }
    }

    /// The name of the device that draws, and its driver's version. Panics without a window.
    pub fn renderer_name(&mut self) -> String {
        // SAFETY: the engine's context is current on this thread, and these only read from it.
        let mut text = |name| unsafe { self.gl().get_parameter_string(name) };
        format!("{}; {}", text(glow::RENDERER), text(glow::VERSION))
    }

    /// Draws as [`draw`](Self::draw) does, and also returns the time that the frame took on the GPU, by a
    /// timer query. OpenGL ES has none.
    pub fn draw_timed(&mut self) -> Result<(usize, Option<Duration>), String> {
        if self.gl().version().is_embedded {
            return Ok((self.draw()?, None));
        }
        // SAFETY: the engine's context is current on this thread, and it starts no timer query of its own.
        unsafe {
            let query = self.gl().create_query()?;
            self.gl().begin_query(glow::TIME_ELAPSED, query);
            let draws = self.draw();
            let gl = self.gl();
            gl.end_query(glow::TIME_ELAPSED);
            let nanoseconds = gl.get_query_parameter_u32(query, glow::QUERY_RESULT);
            gl.delete_query(query);
            Ok((draws?, Some(Duration::from_nanos(nanoseconds.into()))))
        }
    }

    /// The renderer's OpenGL context. Panics without a window.
    pub fn gl(&mut self) -> &glow::Context {
        let server = self.renderer().graphics_server().as_any().downcast_ref::<GlGraphicsServer>();
        &server.expect("the engine draws with OpenGL").gl
    }

    /// Panics without a window.
    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.engine.graphics_context.as_initialized_mut().renderer
    }
}
