use crate::{
    ground::{GroundPoint, GroundRegion},
    math::Vec2,
};
use std::cell::OnceCell;

/// A point of a field's plan, whose ground is found at most once however many species ask.
pub(super) struct Spot<'r, 'a> {
    pub at: Vec2,
    pub region: &'r GroundRegion<'a>,
    ground: OnceCell<Option<GroundPoint<'a>>>,
}

impl<'r, 'a> Spot<'r, 'a> {
    pub fn new(region: &'r GroundRegion<'a>, at: Vec2) -> Self {
        Self { at, region, ground: OnceCell::new() }
    }

    /// For a point whose ground was found before.
    pub fn on(region: &'r GroundRegion<'a>, at: Vec2, ground: Option<GroundPoint<'a>>) -> Self {
        Self { at, region, ground: ground.into() }
    }

    /// Its ground, if anything has asked for that.
    pub fn ground_found(&self) -> Option<&Option<GroundPoint<'a>>> {
        self.ground.get()
    }

    pub fn ground(&self) -> Option<GroundPoint<'a>> {
        *self.ground.get_or_init(|| self.region.point(self.at))
    }
}
