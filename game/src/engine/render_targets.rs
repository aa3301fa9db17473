//! Lets materials read textures that exist only on the GPU, and a render pass draw materials. The engine's
//! texture cache takes a GPU texture under the name of any resource, so each has a stub of one pixel.

use fyrox::{
    core::{math::Rect, pool::Handle},
    graphics::{
        error::FrameworkError,
        framebuffer::{Attachment, GpuFrameBuffer},
        gpu_texture::{GpuTexture, PixelKind},
    },
    renderer::{
        bundle::{BundleRenderContext, RenderDataBundleStorage},
        RenderPassStatistics, SceneRenderPassContext,
    },
    resource::texture::{
        Texture, TextureKind, TextureMagnificationFilter, TextureMinificationFilter,
        TexturePixelKind, TextureResource, TextureWrapMode,
    },
    scene::node::Node,
};
use std::rc::Rc;

/// A depth texture and maybe a colour one, which can be drawn to for as long as either is held.
pub(crate) struct RenderTarget {
    pub depth: TextureResource,
    pub color: Option<TextureResource>,
    pub size: [usize; 2],
}

struct Entry {
    stub: TextureResource,
    texture: GpuTexture,
    frame_buffer: Option<GpuFrameBuffer>,
}

/// A render pass owns these, so that they go with the graphics context.
#[derive(Default)]
pub(crate) struct RenderTargets(Vec<Entry>);

/// The web cannot filter a depth texture.
fn stub(is_filtered: bool) -> TextureResource {
    let kind = TextureKind::Rectangle { width: 1, height: 1 };
    let mut texture = Texture::from_bytes(kind, TexturePixelKind::RGBA8, vec![255; 4])
        .expect("the bytes fill a pixel");
    let (smaller, larger) = match is_filtered {
        true => (TextureMinificationFilter::Linear, TextureMagnificationFilter::Linear),
        false => (TextureMinificationFilter::Nearest, TextureMagnificationFilter::Nearest),
    };
    texture.set_minification_filter(smaller);
    texture.set_magnification_filter(larger);
    texture.set_anisotropy_level(1.0);
    texture.set_s_wrap_mode(TextureWrapMode::ClampToEdge);
    texture.set_t_wrap_mode(TextureWrapMode::ClampToEdge);
    TextureResource::new_embedded(texture)
}

impl RenderTargets {
    /// Frees the textures that nobody holds, and keeps the rest in the engine's cache, which a game may clear.
    pub fn sweep(&mut self, ctx: &mut SceneRenderPassContext) -> Result<(), FrameworkError> {
        for Entry { stub, .. } in self.0.extract_if(.., |it| it.stub.use_count() == 1) {
            ctx.texture_cache.unload(&stub);
        }
        for Entry { stub, texture, .. } in &self.0 {
            let cached = ctx.texture_cache.get(ctx.server, ctx.resource_manager, stub);
            if !cached.is_some_and(|it| Rc::ptr_eq(&it.gpu_texture.0, &texture.0)) {
                ctx.texture_cache.unload(stub);
                ctx.texture_cache.try_register(ctx.server, stub, texture.clone())?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        entry: Entry,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<TextureResource, FrameworkError> {
        ctx.texture_cache.try_register(ctx.server, &entry.stub, entry.texture.clone())?;
        let stub = entry.stub.clone();
        self.0.push(entry);
        Ok(stub)
    }

    /// A resource for one of the engine's own textures.
    pub fn share(
        &mut self,
        texture: &GpuTexture,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<TextureResource, FrameworkError> {
        match self.0.iter().find(|it| Rc::ptr_eq(&it.texture.0, &texture.0)) {
            Some(known) => Ok(known.stub.clone()),
            None => self.add(
                Entry { stub: stub(false), texture: texture.clone(), frame_buffer: None },
                ctx,
            ),
        }
    }

    /// The frame buffer of `target`, which is made unless it has this size in this graphics context.
    pub fn frame_buffer(
        &mut self,
        target: &mut Option<RenderTarget>,
        size: [usize; 2],
        (depth_kind, color_kind): (PixelKind, Option<PixelKind>),
        ctx: &mut SceneRenderPassContext,
    ) -> Result<GpuFrameBuffer, FrameworkError> {
        let entry_of = |target: &RenderTarget| self.0.iter().find(|it| it.stub == target.depth);
        if let Some(known) = target
            .as_ref()
            .filter(|it| it.size == size)
            .and_then(entry_of)
            .and_then(|it| it.frame_buffer.clone())
        {
            return Ok(known);
        }
        let create = |kind| ctx.server.create_2d_render_target("Grass", kind, size[0], size[1]);
        let (depth, color) = (create(depth_kind)?, color_kind.map(create).transpose()?);
        let attachment = match depth_kind {
            PixelKind::D24S8 => Attachment::depth_stencil(depth.clone()),
            _ => Attachment::depth(depth.clone()),
        };
        let colors = color.iter().cloned().map(Attachment::color).collect();
        let frame_buffer = ctx.server.create_frame_buffer(Some(attachment), colors)?;
        let depth =
            Entry { stub: stub(false), texture: depth, frame_buffer: Some(frame_buffer.clone()) };
        let color = color.map(|texture| Entry { stub: stub(true), texture, frame_buffer: None });
        *target = Some(RenderTarget {
            depth: self.add(depth, ctx)?,
            color: color.map(|it| self.add(it, ctx)).transpose()?,
            size,
        });
        Ok(frame_buffer)
    }
}

/// Draws one pass of some materials. `is_drawn` is given the node of each draw, and whether that is skinned.
pub(crate) fn draw_bundles(
    bundles: &RenderDataBundleStorage,
    pass: &str,
    (frame_buffer, viewport): (&GpuFrameBuffer, Rect<i32>),
    is_drawn: impl Fn(Handle<Node>, bool) -> bool,
    ctx: &mut SceneRenderPassContext,
) -> Result<RenderPassStatistics, FrameworkError> {
    bundles.render_to_frame_buffer(
        ctx.server,
        ctx.geometry_cache,
        ctx.shader_cache,
        |_| true,
        |it| is_drawn(it.node_handle, !it.bone_matrices.is_empty()),
        BundleRenderContext {
            texture_cache: ctx.texture_cache,
            render_pass_name: &pass.into(),
            frame_buffer,
            viewport,
            uniform_memory_allocator: ctx.uniform_memory_allocator,
            resource_manager: ctx.resource_manager,
            use_pom: false,
            light_position: &Default::default(),
            ambient_light: Default::default(),
            scene_depth: Some(ctx.depth_texture),
            renderer_resources: ctx.renderer_resources,
        },
    )
}
