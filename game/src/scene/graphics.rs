//! Reads the renderer's quality settings and the sky's light.

use super::{node::GrassScene, runtime::Runtime};
use crate::{
    engine::{compile_with, RenderTargets},
    ground::{average_color, ColorMap},
};
use fyrox::{
    engine::GraphicsContext,
    graphics::error::FrameworkError,
    renderer::{RenderPassStatistics, SceneRenderPassContext},
    resource::texture::TextureResource,
    scene::{skybox::SkyBox, EnvironmentLightingSource, Scene},
};
use fyrox_grass_core::math::{Vec2, Vec3};

#[derive(Default)]
pub(super) struct GraphicsState {
    pub culls_occluded: bool,
    /// Whether `follow_renderer` has run since the last update.
    pub is_followed: bool,
    /// A sky's cube map, the light that it gives, and its colour at the horizon.
    sky: Option<(TextureResource, [Vec3; 2])>,
}

/// Approximate sky light on level ground, in linear colour.
fn light_of(sky: &SkyBox) -> Vec3 {
    let linear = |face: Option<TextureResource>| {
        let color = face.and_then(|face| average_color(face.state().data_ref()?));
        color.unwrap_or_default().map(|channel| channel.powf(2.2))
    };
    let sides = [sky.left(), sky.right(), sky.front(), sky.back()].map(linear);
    linear(sky.top()) * 0.6 + sides.iter().sum::<Vec3>() * 0.1
}

/// In linear colour. The ground side of a sky's horizon is the darker, whichever way up its pictures are.
fn horizon_of(sky: &SkyBox) -> Vec3 {
    let of_face = |face: Option<TextureResource>| {
        let map = ColorMap::of(face?.state().data_ref()?, 32)?;
        let row = |v: f32| {
            (0..8u8)
                .map(|it| map.sample(Vec2::new((f32::from(it) + 0.5) / 8.0, v), 1.0 / 32.0))
                .sum::<Vec3>()
                / 8.0
        };
        let [upper, lower] = [0.47, 0.53].map(row);
        Some(if upper.sum() > lower.sum() { upper } else { lower }.map(|channel| channel.powf(2.2)))
    };
    [sky.left(), sky.right(), sky.front(), sky.back()].into_iter().filter_map(of_face).sum::<Vec3>()
        / 4.0
}

impl GrassScene {
    /// Suits a scene's running grass to the renderer's settings and to the scene's sky. A game's
    /// scripts do this in every update; it is for tools, in which scripts do not run.
    pub fn follow_renderer(scene: &Scene, graphics: &GraphicsContext) {
        let GraphicsContext::Initialized(graphics) = graphics else { return };
        compile_with(&graphics.renderer.server);
        let Some(grass) = Self::find(&scene.graph) else { return };
        let (quality, options) =
            (graphics.renderer.get_quality_settings(), &scene.rendering_options);
        let runtime = &mut *grass.runtime_in_place();
        let known = &mut runtime.graphics.sky;
        let sky = scene.skybox_ref().and_then(|sky| Some((sky, sky.cubemap_ref()?)));
        known.take_if(|(cube, _)| sky.is_none_or(|(_, now)| now != cube));
        let colors = sky.map(|(sky, cube)| {
            known.get_or_insert_with(|| (cube.clone(), [light_of(sky), horizon_of(sky)])).1
        });
        let ambient = match options.environment_lighting_source {
            EnvironmentLightingSource::AmbientColor => {
                options.ambient_lighting_color.srgb_to_linear_f32().xyz()
            }
            EnvironmentLightingSource::SkyBox => colors.map_or(Vec3::zeros(), |[light, _]| light),
        };
        let lighting = &mut runtime.surroundings.lighting;
        lighting.has_soft_shadows = quality.csm_settings.pcf;
        lighting.ambient = ambient * options.environment_lighting_brightness.max(0.0);
        let backdrop = options.clear_color.map_or(lighting.ambient, |it| it.as_frgb());
        lighting.horizon = colors.map_or(backdrop, |[_, horizon]| horizon);
        lighting.lacks_sun_shadows = !quality.csm_settings.enabled;
        lighting.has_ssao = quality.use_ssao;
        runtime.graphics.culls_occluded = quality.use_occlusion_culling;
    }

    /// What [`ScreenPass`](crate::render::ScreenPass) does for each camera.
    pub(crate) fn finish_camera(
        targets: &mut RenderTargets,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let Some(grass) = Self::find(&ctx.scene.graph) else {
            return Ok(RenderPassStatistics::default());
        };
        let Runtime { renderer, surroundings, .. } = &mut *grass.runtime_in_place();
        renderer.finish_camera(&surroundings.frame(), targets, ctx)
    }
}
