//! Draws a map's casters into it.

use super::maps::{Map, CANOPY, OCCLUDERS};
use crate::{
    engine::{draw_bundles, RenderTargets},
    render::{
        models::ModelRenderer,
        shared::{CameraStats, Frame, RenderState},
    },
};
use fyrox::{
    core::{color::Color, math::Rect, pool::Handle},
    graph::SceneGraph,
    graphics::{error::FrameworkError, gpu_texture::PixelKind},
    renderer::{
        bundle::{RenderDataBundleStorage, RenderDataBundleStorageOptions},
        RenderPassStatistics, SceneRenderPassContext,
    },
    scene::{
        graph::Graph,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};

/// A node narrower than this, in metres, is no roof. It may move, and its map is seldom drawn.
const MIN_OCCLUDER: f32 = 0.9;

/// What the passes read of the rest of the renderer.
pub(crate) struct ScreenInputs<'a> {
    pub frame: &'a Frame<'a>,
    pub state: &'a RenderState,
    pub models: &'a mut ModelRenderer,
    pub stats: &'a mut CameraStats,
}

/// `pass_number` is that of the camera's models.
pub(super) fn draw_map(
    (map, number): (&mut Map, usize),
    pass_number: usize,
    ScreenInputs { frame, state, models, stats }: &mut ScreenInputs,
    targets: &mut RenderTargets,
    ctx: &mut SceneRenderPassContext,
) -> Result<RenderPassStatistics, FrameworkError> {
    let Some(content) = map.wanted else { return Ok(RenderPassStatistics::default()) };
    let (side, observer, graph) = (
        content.projection.side,
        content.projection.observer(&ctx.observer.position),
        &ctx.scene.graph,
    );
    let kinds = (PixelKind::D16, (number == CANOPY).then_some(PixelKind::R8));
    let frame_buffer = targets.frame_buffer(&mut map.target, [side; 2], kinds, ctx)?;
    let viewport = Rect::new(0, 0, side as i32, side as i32);
    frame_buffer.clear(viewport, Some(Color::TRANSPARENT), Some(1.0), None);
    map.drawn = Some((content, state.clock.frames));
    let mut statistics = RenderPassStatistics::default();
    if number == OCCLUDERS {
        // The grass is busy with this call, and so draws nothing.
        let (pass, options) =
            ("DirectionalShadow", RenderDataBundleStorageOptions { collect_lights: false });
        let bundles = RenderDataBundleStorage::from_graph(
            graph,
            ctx.observer.render_mask,
            ctx.elapsed_time,
            &observer,
            pass.into(),
            options,
            ctx.dynamic_surface_cache,
        );
        let is_roof = |node, is_skinned: bool| {
            let width = graph
                .try_get_node(node)
                .map(|it| 2.0 * it.world_bounding_box().half_extents().xz().max());
            !is_skinned && width.is_ok_and(|it| it > MIN_OCCLUDER) && !is_carried(graph, node)
        };
        statistics += draw_bundles(&bundles, pass, (&frame_buffer, viewport), is_roof, ctx)?;
    }
    let mut bundles = RenderDataBundleStorage::new_empty(observer);
    models.submit_casters((pass_number, content.reach), (frame, state), &mut bundles, stats);
    let pass = if number == CANOPY { "Canopy" } else { "FarShadow" };
    statistics += draw_bundles(&bundles, pass, (&frame_buffer, viewport), |_, _| true, ctx)?;
    Ok(statistics)
}

/// Whether a node is part of a body that can move.
fn is_carried(graph: &Graph, node: Handle<Node>) -> bool {
    let moves = |it: &Node| {
        it.cast::<RigidBody>().is_some_and(|it| it.body_type() != RigidBodyType::Static)
    };
    std::iter::successors(graph.try_get_node(node).ok(), |it| graph.try_get_node(it.parent()).ok())
        .any(moves)
}
