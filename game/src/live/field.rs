//! Follows one field's script, and works out which of its blades each change affects.

use crate::{
    math::{Area, Vec3},
    notices::Notices,
    render::{Drawing, Drawn, Frame, Shared, Source},
    scatter::{Lattice, Planting},
    surface::{self, Ground, ShapeCache},
    GrassField,
};
use fyrox::{
    core::algebra::Isometry3,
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
    pub fn new(script: &GrassField) -> Self {
        let settings = script.corrected(&mut Vec::new());
        Self {
            planting: planting_of(&settings, settings.lattice(), &Isometry3::identity()),
            settings,
            ground: Ground::default(),
            to_world: Isometry3::identity(),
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

    pub fn draw(
        &mut self,
        frame: &Frame,
        eye: Vec3,
        shared: &mut Shared,
        ctx: &mut RenderContext,
        drawn: &mut Drawn,
    ) {
        let is_masked = self.render_mask & ctx.render_mask == BitMask::none();
        if is_masked || is_shadow_pass(ctx.render_pass_name) && !self.casts_shadows {
            return;
        }
        let Self { settings: field, planting, ground, to_world, .. } = self;
        self.drawing.draw(
            &Source { field, planting, ground, to_world },
            frame,
            eye,
            shared,
            ctx,
            drawn,
        );
    }

    pub fn bytes(&self) -> usize {
        self.drawing.bytes() + self.ground.bytes() + self.settings.paint.bytes()
    }
}
