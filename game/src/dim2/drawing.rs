//! Turns those of a node's 2D plants that a camera sees into quads.

use super::{
    colliders::Colliders,
    foliage::{Foliage, OWN_SPRITE},
    pictures::SpritePicture,
    quad::{Pose, Quad, CLIPPING_SECONDS},
    sorting::SortedQuads,
    sprites::{view_of_plane, Sprites},
    strip::SpritePlant,
    sway::Sway,
};
use crate::math::{lerp, share_a_layer, Rect, Vec2};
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
/// Bounds on one view of top-down plants: their number, and their square metres.
const MAX_IN_VIEW: f32 = 250_000.0;
const MAX_AREA_IN_VIEW: f32 = 4e6;
const TRODDEN_SHADE: f32 = 0.3;

impl Foliage {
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
        if sprite.is_some() {
            self.show(OWN_SPRITE, frame);
        }
        if let Some((sprite, group)) = sprite.zip(self.groups.get(&OWN_SPRITE)) {
            let pose = self.pose(&group.plants[0].0, &group.plants[0].1);
            if !pose.is_at_rest() {
                sprites.bend(sprite, pose, ctx);
            }
            drawn += 1;
        }
        let is_shown =
            node.global_visibility() && share_a_layer(*node.render_mask, ctx.render_mask);
        if is_shown && self.settings.is_top_down() {
            drawn += self.draw_top_down(frame, colliders, &mut sprites.sorted, ctx);
        } else if is_shown && !self.pictures.is_empty() {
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
            Some((z, Rect::around(corners.map(|corner| self.plane.local(corner)))?))
        };
        // Where a camera stands in the sprites' own plane, only the order can put plants in front.
        let Some((z, view)) = view_at(wanted_z).or_else(|| view_at(self.z)) else { return 0 };
        let order = ctx.calculate_sorting_index(self.plane.origin.push(wanted_z));

        let view = view.padded(FURTHEST_OFFSET * *self.settings.spring.bend_factor + 0.5);
        let groups: Vec<_> =
            self.refresh_near(view, colliders).filter(|at| *at != OWN_SPRITE).collect();
        for index in &groups {
            self.show(*index, frame);
        }
        let (view, mut drawn) = (view.padded(self.strip().largest().max()), 0);
        for (place, key) in (0..).zip(sprites.materials.clone()) {
            let mut materials = self.pictures.iter().map(|picture| &picture.material);
            let Some(material) = materials.find(|material| material.key() == key) else { continue };
            let vertices = sprites.layer(material, order.saturating_add_signed(nearer * place));
            for (plant, sway) in groups.iter().flat_map(|index| &self.groups[index].plants) {
                let picture = &self.pictures[plant.picture];
                if plant.is_in_front == is_in_front
                    && picture.material.key() == key
                    && view.contains(plant.root)
                {
                    let (quad, pose) = (self.quad(plant, picture, z), self.pose(plant, sway));
                    vertices.extend(quad.standing(&pose).0);
                    vertices.extend(quad.clipping(&pose).iter().flat_map(|clipping| clipping.0));
                    drawn += 1;
                }
            }
        }
        drawn
    }

    fn draw_top_down(
        &mut self,
        frame: u64,
        colliders: &Colliders,
        sorted: &mut SortedQuads,
        ctx: &RenderContext,
    ) -> usize {
        let Some(view) = Rect::around(
            view_of_plane(ctx.observer_position, self.z).map(|it| self.plane.local(it)),
        ) else {
            return 0;
        };
        let mut view = view
            .padded(FURTHEST_OFFSET * *self.settings.spring.bend_factor)
            .clipped(self.settings.area().padded(self.strip().largest().max()));
        if view.min.x > view.max.x || view.min.y > view.max.y || self.pictures.is_empty() {
            return 0;
        }
        // A view of more than this is far too wide to show single plants, so only its middle has them.
        let (middle, most) = (
            (view.min + view.max) / 2.0,
            (MAX_IN_VIEW / *self.settings.top_down.density).min(MAX_AREA_IN_VIEW),
        );
        let half = (view.max - middle) * (most / (view.max - view.min).product()).sqrt().min(1.0);
        view = Rect::spanning(middle - half, middle + half);
        let groups: Vec<_> =
            self.refresh_near(view, colliders).filter(|at| *at != OWN_SPRITE).collect();
        groups.iter().for_each(|index| self.show(*index, frame));
        let z = sorted.begin(self.z, &self.settings.top_down.sorted);
        let materials: Vec<_> =
            self.pictures.iter().map(|it| sorted.material(&it.material)).collect();
        let (view, mut drawn) = (view.padded(self.strip().largest().max()), 0);
        for (plant, sway) in groups
            .iter()
            .flat_map(|index| &self.groups[index].plants)
            .filter(|it| view.contains(it.0.root))
        {
            let (mut quad, pose) =
                (self.quad(plant, &self.pictures[plant.picture], z), self.pose(plant, sway));
            // A trail is darker, so that it shows from above.
            let shade =
                |channel: u8| (f32::from(channel) * (1.0 - TRODDEN_SHADE * pose.trodden)) as u8;
            quad.0.iter_mut().filter(|_| pose.trodden > 0.0).for_each(|it| {
                it.color = Color::from_rgba(
                    shade(it.color.r),
                    shade(it.color.g),
                    shade(it.color.b),
                    it.color.a,
                )
            });
            for quad in [quad.standing(&pose)].into_iter().chain(quad.clipping(&pose)) {
                sorted.push(self.plane.in_world(plant.root).y, materials[plant.picture], quad);
            }
            drawn += 1;
        }
        drawn
    }

    pub fn pose(&self, plant: &SpritePlant, sway: &Sway) -> Pose {
        let cutting = &self.settings.cutting;
        let cut = self.cuts.tiles.at(plant.cut_point(), self.cuts.now);
        let stubble = (*cutting.stubble / plant.size.y).min(1.0);
        let age = cut.map(|(cut, now)| now - cut.0).filter(|age| *age < CLIPPING_SECONDS);
        let throws = (plant.random * 7.0).fract() < *cutting.clippings && stubble < 1.0;
        let trail =
            (!self.trails.is_empty()).then(|| self.trails.at(plant.root, self.cuts.now)).flatten();
        let lean = trail.map_or(Vec2::zeros(), |(it, now)| {
            Vec2::from(it.lean.map(f32::from)) / 127.0 * self.trails.spring.lean(now - it.time)
        });
        Pose {
            plane: self.plane,
            trodden: lean.norm().min(1.0),
            slide: (sway.offset + lean.x).clamp(-FURTHEST_OFFSET, FURTHEST_OFFSET)
                * *self.settings.spring.bend_factor,
            standing: lerp(1.0, stubble, 1.0 - self.regrowth.growth(cut)),
            clipping: age.filter(|_| throws).map(|age| (age, plant.random)),
        }
    }

    fn quad(&self, plant: &SpritePlant, picture: &SpritePicture, z: f32) -> Quad {
        let Color { r, g, b, a } = picture.color;
        let [r, g, b] = [(r, 0), (g, 1), (b, 2)].map(|(c, i)| (f32::from(c) * plant.tint[i]) as u8);
        Quad([(1, 1), (0, 1), (0, 0), (1, 0)].map(|(side, end): (usize, usize)| {
            let across = (side as f32 - 0.5) * plant.size.x;
            let rise =
                end as f32 * plant.size.y + plant.slope * across - *self.settings.layout.sink;
            let column = side ^ usize::from(plant.is_mirrored);
            RectangleVertex {
                position: self.plane.in_world(plant.root + Vec2::new(across, rise)).push(z),
                tex_coord: Vec2::new(picture.uv[column].x, picture.uv[end].y),
                color: Color::from_rgba(r, g, b, a),
            }
        }))
    }
}
