//! The engine's hook after a camera's forward pass, where frame buffers can be drawn to.

use crate::engine::RenderTargets;
use fyrox::{
    core::log::Log,
    graphics::error::FrameworkError,
    renderer::{RenderPassStatistics, SceneRenderPass, SceneRenderPassContext},
};
use std::any::TypeId;

/// Has a scene's grass finish the picture of a camera.
type Finish = fn(
    &mut RenderTargets,
    &mut SceneRenderPassContext,
) -> Result<RenderPassStatistics, FrameworkError>;

pub(crate) struct ScreenPass {
    /// The owning plugin's type.
    owner: TypeId,
    /// `None` once it has failed.
    finish: Option<Finish>,
    targets: RenderTargets,
}

impl ScreenPass {
    pub fn new(owner: TypeId, finish: Finish) -> Self {
        Self { owner, finish: Some(finish), targets: RenderTargets::default() }
    }
}

impl SceneRenderPass for ScreenPass {
    /// The executor panics on an error, and a game can do without this pass.
    fn on_hdr_render(
        &mut self,
        mut ctx: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let Some(finish) = self.finish else { return Ok(RenderPassStatistics::default()) };
        let outcome =
            self.targets.sweep(&mut ctx).and_then(|()| finish(&mut self.targets, &mut ctx));
        outcome.or_else(|error| {
            self.finish = None;
            Log::warn(format!(
                "Far shadows and the atmosphere are off, because the driver refused them: {error}"
            ));
            Ok(RenderPassStatistics::default())
        })
    }

    fn source_type_id(&self) -> TypeId {
        self.owner
    }
}
