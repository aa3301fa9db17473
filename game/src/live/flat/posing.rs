//! Turns the plants of one bed that a camera sees into quads.

use super::bed::{Bed, OWN_SPRITE};
use crate::{
    math::{lerp, share_a_layer, Area, Vec2},
    motion::{Regrowth, Sway},
    render::{view_of_plane, Picture, Pose, Quad, Sprites, CLIPPING_SECONDS},
    scatter::Sprig,
    surface::Colliders,
};
use fyrox::{
    core::color::Color,
    graph::SceneGraph,
    renderer::bundle::RenderContext,
    scene::{
        dim2::rectangle::{Rectangle, RectangleVertex},
        node::NodeTrait,
    },
};

/// No gale or kick shows a plant bent further than this.
const FURTHEST_OFFSET: f32 = 3.0;

impl Bed {
    /// Returns the number of plants drawn.
    pub fn draw(
        &mut self,
        frame: u64,
        colliders: &Colliders,
        sprites: &mut Sprites,
        ctx: &RenderContext,
    ) -> usize {
        let Ok(node) = ctx.graph.try_get_node(self.node) else { return 0 };
        let mut drawn = 0;
        let sprite = node.cast::<Rectangle>();
        let sprite =
            sprite.filter(|sprite| sprite.should_be_rendered(ctx.frustum, ctx.render_mask));
        if let Some((sprite, patch)) = sprite.zip(self.patches.get(&OWN_SPRITE)) {
            let pose = self.pose(&patch.plants[0].0, &patch.plants[0].1);
            if !pose.is_at_rest() {
                sprites.bend(sprite, pose, ctx);
            }
            self.patches.entry(OWN_SPRITE).and_modify(|patch| patch.seen_in = Some(frame));
            drawn += 1;
        }
        let is_shown =
            node.global_visibility() && share_a_layer(*node.render_mask, ctx.render_mask);
        if is_shown && !self.pictures.is_empty() {
            for is_in_front in [false, true] {
                drawn += self.draw_layer(is_in_front, frame, colliders, sprites, ctx);
            }
        }
        drawn
    }

    fn draw_layer(
        &mut self,
        is_in_front: bool,
        frame: u64,
        colliders: &Colliders,
        sprites: &mut Sprites,
        ctx: &RenderContext,
    ) -> usize {
        let nearer = if is_in_front { 1 } else { -1 };
        let toward_camera = ctx.observer_position.view_matrix[(2, 2)].signum();
        let wanted_z = self.z + toward_camera * nearer as f32 * *self.settings.layout.depth;
        let view_at = |z| {
            let corners = view_of_plane(ctx.observer_position, z);
            Some((z, Area::around(corners.map(|corner| self.plane.local(corner)))?))
        };
        // Where a camera stands in the sprites' own plane, only the order can put plants in front.
        let Some((z, view)) = view_at(wanted_z).or_else(|| view_at(self.z)) else { return 0 };
        let order = ctx.calculate_sorting_index(self.plane.origin.push(wanted_z));

        let view = view.padded(FURTHEST_OFFSET * *self.settings.spring.bend_factor + 0.5);
        let patches: Vec<_> = self.tend(view, colliders).filter(|at| *at != OWN_SPRITE).collect();
        for index in &patches {
            self.patches.entry(*index).and_modify(|patch| patch.seen_in = Some(frame));
        }
        let (view, mut drawn) = (view.padded(self.strip().largest().max()), 0);
        for (place, key) in (0..).zip(sprites.materials.clone()) {
            let mut materials = self.pictures.iter().map(|picture| &picture.material);
            let Some(material) = materials.find(|material| material.key() == key) else { continue };
            let vertices = sprites.layer(material, order.saturating_add_signed(nearer * place));
            for (sprig, sway) in patches.iter().flat_map(|index| &self.patches[index].plants) {
                let picture = &self.pictures[sprig.picture];
                if sprig.is_in_front == is_in_front
                    && picture.material.key() == key
                    && view.contains(sprig.root)
                {
                    let (quad, pose) = (self.quad(sprig, picture, z), self.pose(sprig, sway));
                    vertices.extend(quad.standing(&pose).0);
                    vertices.extend(quad.clipping(&pose).iter().flat_map(|clipping| clipping.0));
                    drawn += 1;
                }
            }
        }
        drawn
    }

    pub fn pose(&self, sprig: &Sprig, sway: &Sway) -> Pose {
        let cutting = &self.settings.cutting;
        let cut = self.cuts.stamps.at(sprig.mark(), self.cuts.now);
        let stubble = (*cutting.stubble / sprig.size.y).min(1.0);
        let age = cut.map(|(cut, now)| now - cut.0).filter(|age| *age < CLIPPING_SECONDS);
        let throws = (sprig.random * 7.0).fract() < *cutting.clippings && stubble < 1.0;
        Pose {
            plane: self.plane,
            slide: sway.offset.clamp(-FURTHEST_OFFSET, FURTHEST_OFFSET)
                * *self.settings.spring.bend_factor,
            standing: lerp(1.0, stubble, 1.0 - Regrowth::new(cutting).growth(cut)),
            clipping: age.filter(|_| throws).map(|age| (age, sprig.random)),
        }
    }

    fn quad(&self, sprig: &Sprig, picture: &Picture, z: f32) -> Quad {
        let Color { r, g, b, a } = picture.color;
        let [r, g, b] = [(r, 0), (g, 1), (b, 2)].map(|(c, i)| (f32::from(c) * sprig.tint[i]) as u8);
        Quad([(1, 1), (0, 1), (0, 0), (1, 0)].map(|(side, end): (usize, usize)| {
            let across = (side as f32 - 0.5) * sprig.size.x;
            let rise =
                end as f32 * sprig.size.y + sprig.slope * across - *self.settings.layout.sink;
            let column = side ^ usize::from(sprig.is_mirrored);
            RectangleVertex {
                position: self.plane.in_world(sprig.root + Vec2::new(across, rise)).push(z),
                tex_coord: Vec2::new(picture.uv[column].x, picture.uv[end].y),
                color: Color::from_rgba(r, g, b, a),
            }
        }))
    }
}
