//! Turns the 2D plants that a camera sees into quads.

use super::{
    quad::Quad,
    sprites::{view_between, view_of_plane, Sprites},
};
use crate::{
    dim2::{Foliage, SpritePicture, SpritePlant, WindSampler, World2d, MAX_OFFSET, OWN_SPRITE},
    engine::share_a_layer,
    render::shared::CameraStats,
};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    renderer::bundle::RenderContext,
    scene::{
        dim2::rectangle::{Rectangle, RectangleVertex},
        node::{Node, NodeTrait},
    },
};
use fyrox_grass_core::{math::Vec2, rect::Rect};

/// Bounds on one view of top-down plants: their number, and their square metres.
const MAX_IN_VIEW: f32 = 250_000.0;
const MAX_AREA_IN_VIEW: f32 = 4e6;
/// A trail is this much darker, so that it shows from above.
const TRODDEN_SHADE: f32 = 0.3;

#[derive(Default)]
pub(crate) struct FoliageRenderer {
    sprites: Sprites,
}

impl FoliageRenderer {
    /// 2D plants sway only in view, so this also tells the `world` what the camera sees.
    pub fn draw(
        &mut self,
        world: &mut World2d,
        air: &WindSampler,
        stats: &mut CameraStats,
        ctx: &mut RenderContext,
    ) {
        let view = match ctx.frustum {
            Some(_) => world.depths.and_then(|it| view_between(ctx.observer_position, it)),
            None => Some(Rect::EVERYWHERE),
        };
        let nodes = world.wake_in_view(view, ctx.frustum, air);
        self.sprites.materials.clear();
        for picture in
            nodes.iter().filter_map(|it| world.foliage_of(*it)).flat_map(|it| &it.pictures)
        {
            if !self.sprites.materials.contains(&picture.material.key()) {
                self.sprites.materials.push(picture.material.key());
            }
        }
        for node in nodes.into_iter().filter_map(|it| ctx.graph.try_get_node(it).ok()) {
            stats.plants_2d += self.draw_node(world, node, ctx);
        }
        stats.draw_calls += self.sprites.finish(&world.sorted_actors, ctx);
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.sprites.bytes()
    }

    /// Returns the number of plants drawn.
    fn draw_node(&mut self, world: &mut World2d, node: &Node, ctx: &RenderContext) -> usize {
        let handle = node.handle();
        let sprite = node
            .cast::<Rectangle>()
            .filter(|it| it.should_be_rendered(ctx.frustum, ctx.render_mask));
        if sprite.is_some() {
            world.show_sprite(handle);
        }
        let Some(foliage) = world.foliage_of(handle) else { return 0 };
        let mut drawn = 0;
        if let Some((sprite, group)) = sprite.zip(foliage.groups.get(&OWN_SPRITE)) {
            let pose = foliage.pose(&group.plants[0].0, &group.plants[0].1, &world.climate);
            if !pose.is_at_rest() {
                self.sprites.bend(sprite, pose, ctx);
            }
            drawn += 1;
        }
        if foliage.pictures.is_empty()
            || !node.global_visibility()
            || !share_a_layer(*node.render_mask, ctx.render_mask)
        {
            return drawn;
        }
        if foliage.settings.is_top_down() {
            return drawn + self.draw_top_down(world, handle, ctx).unwrap_or(0);
        }
        let layers =
            [false, true].map(|is_in_front| self.draw_layer(world, handle, is_in_front, ctx));
        drawn + layers.iter().flatten().sum::<usize>()
    }

    /// Draws a strip's back or front plants. Returns their number, or `None` out of view.
    fn draw_layer(
        &mut self,
        world: &mut World2d,
        node: Handle<Node>,
        is_in_front: bool,
        ctx: &RenderContext,
    ) -> Option<usize> {
        let foliage = world.foliage_of(node)?;
        let nearer = if is_in_front { 1 } else { -1 };
        let toward_camera = ctx.observer_position.view_matrix[(2, 2)].signum();
        let wanted_z = foliage.z + toward_camera * nearer as f32 * *foliage.settings.layout.depth;
        let view_at = |z| Some((z, view_of(foliage, z, ctx)?));
        // Where a camera stands in the sprites' own plane, only the order can put plants in front.
        let (z, view) = view_at(wanted_z).or_else(|| view_at(foliage.z))?;
        let order = ctx.calculate_sorting_index(foliage.plane.origin.push(wanted_z));

        let view = view.padded(MAX_OFFSET * *foliage.settings.spring.bend_factor + 0.5);
        let groups = world.show_plants(node, view);
        let foliage = world.foliage_of(node)?;
        let (view, mut drawn) = (view.padded(foliage.strip().largest().max()), 0);
        for (place, key) in (0..).zip(self.sprites.materials.clone()) {
            let mut materials = foliage.pictures.iter().map(|picture| &picture.material);
            let Some(material) = materials.find(|material| material.key() == key) else { continue };
            let vertices =
                self.sprites.layer(material, order.saturating_add_signed(nearer * place));
            for (plant, sway) in groups.iter().flat_map(|index| &foliage.groups[index].plants) {
                let picture = &foliage.pictures[plant.picture];
                if plant.is_in_front == is_in_front
                    && picture.material.key() == key
                    && view.contains(plant.root)
                {
                    let (quad, pose) = (
                        quad_of(foliage, plant, picture, z),
                        foliage.pose(plant, sway, &world.climate),
                    );
                    vertices.extend(quad.standing(&pose).0);
                    vertices.extend(quad.clipping(&pose).iter().flat_map(|clipping| clipping.0));
                    drawn += 1;
                }
            }
        }
        Some(drawn)
    }

    /// Returns the number of plants drawn, or `None` out of view.
    fn draw_top_down(
        &mut self,
        world: &mut World2d,
        node: Handle<Node>,
        ctx: &RenderContext,
    ) -> Option<usize> {
        let foliage = world.foliage_of(node)?;
        let (settings, largest) = (&foliage.settings, foliage.strip().largest().max());
        let view = view_of(foliage, foliage.z, ctx)?
            .padded(MAX_OFFSET * *settings.spring.bend_factor)
            .intersection(settings.rect().padded(largest));
        if view.min.x > view.max.x || view.min.y > view.max.y {
            return None;
        }
        // A larger view is far too wide to show single plants, so only its middle has them.
        let max_area = (MAX_IN_VIEW / *settings.top_down.density).min(MAX_AREA_IN_VIEW);
        let middle = (view.min + view.max) / 2.0;
        let half =
            (view.max - middle) * (max_area / (view.max - view.min).product()).sqrt().min(1.0);
        let view = Rect::spanning(middle - half, middle + half);
        let groups = world.show_plants(node, view);

        let (foliage, sorted) = (world.foliage_of(node)?, &mut self.sprites.sorted);
        let z = sorted.begin(foliage.z, &foliage.settings.top_down.sorted);
        let materials: Vec<_> =
            foliage.pictures.iter().map(|it| sorted.material(&it.material)).collect();
        let (view, mut drawn) = (view.padded(largest), 0);
        let plants = groups.iter().flat_map(|index| &foliage.groups[index].plants);
        for (plant, sway) in plants.filter(|it| view.contains(it.0.root)) {
            let pose = foliage.pose(plant, sway, &world.climate);
            let mut quad = quad_of(foliage, plant, &foliage.pictures[plant.picture], z);
            if pose.trodden > 0.0 {
                let shade =
                    |channel: u8| (f32::from(channel) * (1.0 - TRODDEN_SHADE * pose.trodden)) as u8;
                for RectangleVertex { color, .. } in &mut quad.0 {
                    *color =
                        Color::from_rgba(shade(color.r), shade(color.g), shade(color.b), color.a);
                }
            }
            for quad in [quad.standing(&pose)].into_iter().chain(quad.clipping(&pose)) {
                sorted.push(foliage.plane.in_world(plant.root).y, materials[plant.picture], quad);
            }
            drawn += 1;
        }
        Some(drawn)
    }
}

/// What a camera sees at a depth, in the foliage's plane.
fn view_of(foliage: &Foliage, z: f32, ctx: &RenderContext) -> Option<Rect> {
    Rect::around(view_of_plane(ctx.observer_position, z).map(|it| foliage.plane.local(it)))
}

fn quad_of(foliage: &Foliage, plant: &SpritePlant, picture: &SpritePicture, z: f32) -> Quad {
    let Color { r, g, b, a } = picture.color;
    let [r, g, b] = [(r, 0), (g, 1), (b, 2)].map(|(c, i)| (f32::from(c) * plant.tint[i]) as u8);
    Quad([(1, 1), (0, 1), (0, 0), (1, 0)].map(|(side, end): (usize, usize)| {
        let across = (side as f32 - 0.5) * plant.size.x;
        let rise = end as f32 * plant.size.y + plant.slope * across - *foliage.settings.layout.sink;
        let column = side ^ usize::from(plant.is_mirrored);
        RectangleVertex {
            position: foliage.plane.in_world(plant.root + Vec2::new(across, rise)).push(z),
            tex_coord: Vec2::new(picture.uv[column].x, picture.uv[end].y),
            color: Color::from_rgba(r, g, b, a),
        }
    }))
}
