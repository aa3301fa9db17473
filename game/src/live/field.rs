//! Follows one field's script, and works out which of its blades each change affects.

use super::{crowd::ActorId, outcome::Whereabouts};
use crate::{
    math::{share_a_layer, Area, Vec3},
    motion::{Cuts, Flow, Regrowth, Spring, Stamps, Trodden, Wake},
    notices::Notices,
    render::{Clippings, Drawing, Drawn, Frame, Reach, Shared, Source},
    scatter::{Lattice, Planting},
    surface::{self, Ground, ShapeCache},
    GrassField,
};
use fyrox::{
    core::algebra::Isometry3,
    fxhash::FxHashMap,
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::{collider::BitMask, graph::NodePool, node::Node},
};

pub(super) struct LiveField {
    /// A copy of the script, within its ranges.
    pub settings: GrassField,
    pub planting: Planting,
    pub ground: Ground,
    pub to_world: Isometry3<f32>,
    pub notices: Notices,
    pub trails: Stamps<Trodden>,
    /// Its clock is the trails' too.
    pub cuts: Cuts,
    pub clippings: Clippings,
    /// The actors that can touch it.
    pub reaches: Vec<Reach>,
    pub wake: Wake,
    /// The histories of those actors in field space, if it squishes by them.
    pub histories: Vec<Vec3>,
    /// The actors among its plants.
    pub inside: FxHashMap<ActorId, Whereabouts>,
    flows: Vec<Flow>,
    drawing: Drawing,
    /// The cameras that see it; none while its node is hidden.
    render_mask: BitMask,
    casts_shadows: bool,
}

fn planting_of(settings: &GrassField, lattice: Lattice, to_world: &Isometry3<f32>) -> Planting {
    let mut rules = settings.rules.clone();
    // The ground follows these nodes, and redoes only the areas around them.
    rules.keep_clear = Default::default();
    Planting {
        lattice,
        height: *settings.height,
        growth: settings.growth.clone(),
        altitude: rules.limits_altitude().then(|| to_world.to_homogeneous().row(1).transpose()),
        rules,
    }
}

impl LiveField {
    pub fn new(script: &GrassField, node: &Node, cuts: Cuts) -> Self {
        let settings = script.corrected(&mut Vec::new());
        Self {
            planting: planting_of(&settings, settings.lattice(), &Isometry3::identity()),
            to_world: settings.frame(&node.global_transform()),
            settings,
            ground: Ground::default(),
            trails: Stamps::default(),
            cuts,
            clippings: Clippings::default(),
            reaches: Vec::new(),
            wake: Wake::default(),
            histories: Vec::new(),
            inside: FxHashMap::default(),
            flows: Vec::new(),
            notices: Notices::default(),
            drawing: Drawing::default(),
            render_mask: BitMask::none(),
            casts_shadows: false,
        }
    }

    pub fn update(
        &mut self,
        script: &GrassField,
        node: &Node,
        nodes: &NodePool,
        shapes: &mut ShapeCache,
        frame: &Frame,
        shared: &mut Shared,
    ) {
        let mut problems = Vec::new();
        let settings = script.corrected(&mut problems);
        problems.extend(settings.paint.problem());
        self.to_world = settings.frame(&node.global_transform());
        self.render_mask =
            if node.global_visibility() { *node.render_mask } else { BitMask::none() };
        self.casts_shadows = node.cast_shadows();

        let to_field = self.to_world.inverse().to_homogeneous();
        let mut stale =
            surface::track(&mut self.ground, &settings, &to_field, nodes, shapes, &mut problems);
        stale.extend(settings.paint.areas_changed_since(&self.settings.paint));
        let points = |field: &GrassField| (*field.seed, *field.span, *field.count);
        let lattice = if points(&settings) == points(&self.settings) {
            self.planting.lattice
        } else {
            settings.lattice()
        };
        let planting = planting_of(&settings, lattice, &self.to_world);
        if planting != self.planting {
            stale = vec![Area::centred(f32::MAX)];
        }
        (self.settings, self.planting) = (settings, planting);

        self.drawing.update(&self.settings, &stale, frame, shared, &mut problems);
        self.notices.publish("Grass field", node.name(), problems);
    }

    /// Lets time pass, and forgets the trails and cuts that no longer show.
    pub fn age(&mut self, dt: f32) {
        self.cuts.now += f64::from(dt);
        let (now, settings) = (self.cuts.now, &self.settings);
        self.trails.forget_before(now - f64::from(Spring::new(&settings.trails).lifetime()));
        self.cuts.stamps.forget_before(now - f64::from(Regrowth::new(&settings.cutting).end));
        self.clippings.advance(dt);
        self.wake.advance(self.to_world.to_homogeneous(), dt);
    }

    pub fn feel(&mut self, flows: &[Flow]) {
        let settings = &self.settings;
        let response = |flow: &Flow| match flow.ring_layers {
            Some(layers) => {
                f32::from(share_a_layer(layers, *settings.layers)) * *settings.response.push
            }
            None => *settings.response.wind,
        };
        self.flows.splice(
            ..,
            flows
                .iter()
                .filter(|flow| response(flow) > 0.0)
                .map(|flow| flow.scaled(response(flow))),
        );
    }

    pub fn square(&self) -> Area {
        Area::centred(*self.settings.span)
    }

    pub fn to_field(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    pub fn draw(
        &mut self,
        frame: &Frame,
        eye: Vec3,
        shared: &mut Shared,
        ctx: &mut RenderContext,
        drawn: &mut Drawn,
    ) {
        let is_masked = !share_a_layer(self.render_mask, ctx.render_mask);
        if is_masked || is_shadow_pass(ctx.render_pass_name) && !self.casts_shadows {
            return;
        }
        let Self {
            settings: field,
            planting,
            ground,
            to_world,
            trails,
            cuts,
            reaches,
            histories,
            flows,
            ..
        } = self;
        if !is_shadow_pass(ctx.render_pass_name) {
            drawn.pass.draw_calls += self.clippings.draw(field, to_world, ctx);
        }
        self.drawing.draw(
            &Source { field, planting, ground, to_world, trails, cuts, reaches, histories, flows },
            frame,
            eye,
            shared,
            ctx,
            drawn,
        );
    }

    pub fn bytes(&self) -> usize {
        let marks = self.trails.bytes() + self.cuts.stamps.bytes();
        marks + self.drawing.bytes() + self.ground.bytes() + self.settings.paint.bytes()
    }
}
