//! Puts the screen-space passes into a camera's picture.
//!
//! Maps can be drawn only after the forward pass, so a picture is shaded with those of the frames before. Where
//! those will not do, as after a cut, both passes are drawn late, for that one frame.

use super::{
    drawing::{draw_map, ScreenInputs},
    haze::{HazeUniforms, Hazed},
    maps::{has_clouds, Maps, CANOPY},
    shade::ShadeUniforms,
    shader::{HAZE, MAP_NAMES, SHADE},
};
use crate::{
    engine::{draw_bundles, share_a_layer, RenderTarget, RenderTargets},
    render::shared::{numbered_mesh, smooth_noise, CameraStats, Frame, RenderClock, RenderState},
};
use fyrox::{
    core::math::TriangleDefinition,
    graphics::{
        error::FrameworkError,
        gpu_texture::{GpuTextureKind, PixelKind},
    },
    material::{
        shader::{ShaderResource, ShaderResourceExtension},
        Material, MaterialResource,
    },
    renderer::{
        bundle::{
            RenderContext, RenderDataBundle, RenderDataBundleStorage, RenderDataBundleStorageTrait,
            SurfaceInstanceData,
        },
        observer::ObserverPosition,
        RenderPassStatistics, SceneRenderPassContext,
    },
    scene::mesh::{surface::SurfaceResource, RenderPath},
};

/// A camera that has not been shaded for this long gives up its maps.
const KEEP_SECONDS: f64 = 4.0;

#[derive(Default)]
struct CameraMaps {
    maps: Maps,
    /// It binds the maps and the camera's G-buffer.
    shade: Option<MaterialResource>,
    /// The keys of the G-buffer's normals and of the maps, as that binds them.
    bound: Vec<Option<u64>>,
    /// A copy of the depth that the forward pass leaves.
    depths: Option<RenderTarget>,
    used_at: RenderClock,
}

/// A picture that has been begun.
#[derive(Clone, Copy)]
struct Picture {
    camera: usize,
    pass_number: usize,
    has_shade: bool,
    has_haze: bool,
    is_late: bool,
}

struct Resources {
    triangle: SurfaceResource,
    haze: MaterialResource,
}

#[derive(Default)]
pub(crate) struct ScreenRenderer {
    /// The faces of all probes share the first, and then come a frame's cameras in their order.
    cameras: Vec<CameraMaps>,
    /// The frame of the last picture, and how many cameras that frame has had.
    counted: (u64, usize),
    picture: Option<Picture>,
    resources: Option<Resources>,
}

/// Whether the forward pass writes a bundle's depth, as it does for water. A rectangle does so for its clear texels
/// too, which must not be hazed twice.
fn writes_depth(bundle: &RenderDataBundle) -> bool {
    let writes = || {
        let material = bundle.material.state();
        let shader = material
            .data_ref()
            .map(Material::shader)
            .filter(|it| **it != ShaderResource::standard_2d())?
            .state();
        let pass = shader.data_ref()?.definition.passes.iter().find(|it| it.name == "Forward")?;
        Some(pass.draw_parameters.depth_write)
    };
    bundle.render_path == RenderPath::Forward && writes() == Some(true)
}

impl Resources {
    fn new() -> Self {
        Self {
            triangle: numbered_mesh(vec![0, 1, 1 << 16], vec![TriangleDefinition([0, 1, 2])]),
            haze: MaterialResource::new_embedded(Material::from_shader(HAZE.clone())),
        }
    }

    fn push(
        &self,
        (material, order): (&MaterialResource, u64),
        write: impl FnOnce(&mut Vec<f32>),
        camera: &ObserverPosition,
        storage: &mut dyn RenderDataBundleStorageTrait,
    ) {
        let to_clip =
            camera.projection_matrix * camera.view_matrix.fixed_view::<3, 3>(0, 0).to_homogeneous();
        // A far point's W is a small difference, which an inverse in single precision would spoil.
        let world_transform = to_clip.cast::<f64>().try_inverse().unwrap_or_default().cast();
        let mut instance = SurfaceInstanceData { world_transform, ..Default::default() };
        write(&mut instance.blend_shapes_weights);
        storage.push(&self.triangle, material, RenderPath::Forward, order, instance);
    }
}

impl ScreenRenderer {
    /// Those that a scene may need.
    pub fn shaders(
        frame: &Frame,
        has_models: bool,
    ) -> impl Iterator<Item = &'static ShaderResource> {
        let has_shade = frame.air.is_some() || has_models && frame.has_far_shadows();
        has_shade.then(|| &*SHADE).into_iter().chain(frame.air.map(|_| &*HAZE))
    }

    pub fn sweep(&mut self, now: RenderClock) {
        for camera in
            self.cameras.iter_mut().filter(|it| now.is_long_after(it.used_at, KEEP_SECONDS))
        {
            *camera = CameraMaps { used_at: now, ..Default::default() };
        }
    }

    pub fn shift_origin(&mut self) {
        self.cameras.iter_mut().for_each(|it| it.maps.forget());
    }

    /// Call after the models of a camera, whose pass had this number.
    pub fn begin(&mut self, pass_number: usize, inputs: ScreenInputs, ctx: &mut RenderContext) {
        let ScreenInputs { frame, state, models, stats } = inputs;
        let earlier = if self.counted.0 == state.clock.frames { self.counted.1 } else { 0 };
        self.counted = (state.clock.frames, earlier + usize::from(!state.view.is_probe));
        let air = frame.air.filter(|it| share_a_layer(it.render_mask, ctx.render_mask));
        let (frame, casters) = (&Frame { air, ..*frame }, models.casters(pass_number, state.clock));
        let (has_shade, has_haze) = (casters.is_some() || has_clouds(frame), air.is_some());
        self.picture = None;
        if !has_shade && !has_haze {
            return;
        }
        let camera = if state.view.is_probe { 0 } else { self.counted.1 };
        self.cameras.resize_with(self.cameras.len().max(camera + 1), Default::default);
        self.resources.get_or_insert_with(Resources::new);
        let own = &mut self.cameras[camera];
        own.used_at = state.clock;
        let rows = if state.view.is_probe { 0.0 } else { frame.rows };
        own.maps.want(
            &Frame { rows, ..*frame },
            (ctx.observer_position, state.distance_per_depth),
            casters,
            state.clock.frames,
        );
        let is_ready = own.shade.is_some()
            && !state.view.is_probe
            && own.maps.lacking(is_exact(frame, state)).next().is_none();
        let picture =
            Picture { camera, pass_number, has_shade, has_haze, is_late: has_shade && !is_ready };
        if !picture.is_late {
            self.submit(picture, true, frame, (ctx.observer_position, ctx.storage), stats);
        }
        self.picture = Some(picture);
    }

    fn submit(
        &self,
        picture: Picture,
        with_haze: bool,
        frame: &Frame,
        (camera, storage): (&ObserverPosition, &mut dyn RenderDataBundleStorageTrait),
        stats: &mut CameraStats,
    ) {
        let (Some(resources), own) = (&self.resources, &self.cameras[picture.camera]) else {
            return;
        };
        let frame = &Frame { air: frame.air.filter(|_| picture.has_haze), ..*frame };
        if let Some(shade) = own.shade.as_ref().filter(|_| picture.has_shade) {
            resources.push(
                (shade, 0),
                |it| ShadeUniforms::new(frame, camera, &own.maps).write(it),
                camera,
                storage,
            );
            stats.draw_calls += 1;
        }
        if let Some(air) = frame.air.filter(|_| with_haze) {
            let uniforms = HazeUniforms::new(air, frame.lighting, camera, Hazed::Deferred);
            resources.push((&resources.haze, 1), |it| uniforms.write(it), camera, storage);
            stats.draw_calls += 1;
        }
    }

    /// Call after that camera's forward pass.
    pub fn finish(
        &mut self,
        mut inputs: ScreenInputs,
        targets: &mut RenderTargets,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let mut statistics = RenderPassStatistics::default();
        let Some(picture) = self.picture.take() else { return Ok(statistics) };
        let (frame, camera, own) =
            (inputs.frame, &ctx.observer.position, &mut self.cameras[picture.camera]);
        if picture.has_shade {
            let normals = targets.share(ctx.normal_texture, ctx)?;
            // A new size or graphics context brings a new G-buffer, and the second loses the maps.
            if own.bound.first() != Some(&Some(normals.key())) {
                own.maps.forget();
            }
            let mut due: Vec<_> = own.maps.lacking(is_exact(frame, inputs.state)).collect();
            due.extend(own.maps.next_due().filter(|_| due.is_empty()));
            for number in due {
                statistics += draw_map(
                    (&mut own.maps.0[number], number),
                    picture.pass_number,
                    &mut inputs,
                    targets,
                    ctx,
                )?;
            }
            let maps = own.maps.0.each_ref().map(|it| it.target.as_ref());
            let keys =
                || [Some(normals.key())].into_iter().chain(maps.map(|it| Some(it?.depth.key())));
            if !own.bound.iter().copied().eq(keys()) {
                own.bound = keys().collect();
                let mut shade = Material::from_shader(SHADE.clone());
                shade.bind("grassNormals", normals);
                shade.bind("grassBaked", targets.share(ctx.ambient_texture, ctx)?);
                shade.bind("grassClouds", smooth_noise());
                shade.bind("grassCanopy", maps[CANOPY].and_then(|it| it.color.clone()));
                for (name, map) in MAP_NAMES.into_iter().zip(maps) {
                    shade.bind(name, map.map(|it| it.depth.clone()));
                }
                own.shade = Some(MaterialResource::new_embedded(shade));
            }
        }
        let mut late = RenderDataBundleStorage::new_empty(camera.clone());
        // The editor's gizmos write their depth too, and must stay clear.
        let has_forward = picture.has_haze
            && frame.is_game
            && ctx.bundle_storage.bundles.iter().any(writes_depth);
        if picture.is_late {
            self.submit(picture, !has_forward, frame, (camera, &mut late), inputs.stats);
        }
        if has_forward {
            let hazed = if picture.is_late { Hazed::All } else { Hazed::Forward };
            self.submit_over_forward(
                (picture.camera, hazed),
                &mut inputs,
                &mut late,
                targets,
                ctx,
            )?;
        }
        if !late.bundles.is_empty() {
            statistics += draw_bundles(
                &late,
                "Forward",
                (ctx.framebuffer, ctx.observer.viewport),
                |_, _| true,
                ctx,
            )?;
        }
        Ok(statistics)
    }

    /// Hazes what the forward pass has drawn over the haze.
    fn submit_over_forward(
        &mut self,
        (camera, hazed): (usize, Hazed),
        ScreenInputs { frame, stats, .. }: &mut ScreenInputs,
        storage: &mut RenderDataBundleStorage,
        targets: &mut RenderTargets,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<(), FrameworkError> {
        let (Some(resources), Some(air), GpuTextureKind::Rectangle { width, height }) =
            (&self.resources, frame.air, ctx.depth_texture.kind())
        else {
            return Ok(());
        };
        let (depths, observer) = (&mut self.cameras[camera].depths, &ctx.observer.position);
        let copy = targets.frame_buffer(depths, [width, height], (PixelKind::D24S8, None), ctx)?;
        let (width, height) = (width as i32, height as i32);
        ctx.framebuffer
            .blit_to(&copy, 0, 0, width, height, 0, 0, width, height, false, true, false);
        let mut material = Material::from_shader(HAZE.clone());
        material.bind("grassDepths", depths.as_ref().map(|it| it.depth.clone()));
        let uniforms = HazeUniforms::new(air, frame.lighting, observer, hazed);
        resources.push(
            (&MaterialResource::new_embedded(material), 2),
            |it| uniforms.write(it),
            observer,
            storage,
        );
        stats.draw_calls += 1;
        Ok(())
    }

    /// GPU memory.
    pub fn bytes(&self) -> usize {
        let copy = |it: &CameraMaps| it.depths.as_ref().map_or(0, |it| 4 * it.size[0] * it.size[1]);
        self.cameras.iter().map(|it| it.maps.bytes() + copy(it)).sum()
    }
}

/// With no time budget, and in a probe, a picture must not depend on the frames before it.
fn is_exact(frame: &Frame, state: &RenderState) -> bool {
    frame.quality.scatter_budget.is_none() || state.view.is_probe
}
