//! Finds the cells of one size that a pass can see, by walking the lattice's quadtree.

use crate::{
    math::{distance_to_box, Rect, Vec3},
    render::{frustum::Frustum, inputs::SpeciesInputs, viewpoint::Viewpoint},
    scatter::{Cell, InstanceSet},
    settings::MinMax,
};
use fyrox::fxhash::FxHashMap;
use smallvec::SmallVec;

/// The cache of heights starts again past this many, and a search ends at this many.
const MAX_KNOWN: usize = 20_000;
const MAX_FOUND: usize = 4000;

/// What one pass sees, in field space.
pub(super) struct Sight {
    pub eye: Vec3,
    /// In world space, and used only for its lens.
    pub view: Viewpoint,
    pub frustum: Option<Frustum>,
}

impl Sight {
    pub fn apparent(&self, point: Vec3) -> f32 {
        self.view.apparent((point - self.eye).norm())
    }
}

#[derive(Clone, Copy)]
struct Known {
    area: Rect,
    /// Of its ground.
    heights: Option<MinMax>,
    /// It plainly has none of the species.
    is_bare: bool,
}

/// The cells that have been looked at.
#[derive(Default)]
pub(super) struct Cells(FxHashMap<([i32; 2], u8), Known>);

impl Cells {
    pub fn forget_in(&mut self, areas: &[Rect]) {
        if !areas.is_empty() || self.0.len() > MAX_KNOWN {
            let is_full = self.0.len() > MAX_KNOWN;
            self.0.retain(|_, own| !is_full && !areas.iter().any(|it| it.overlaps(&own.area)));
        }
    }

    /// Of all the site's ground.
    pub fn heights(&mut self, inputs: &SpeciesInputs, instances: &InstanceSet) -> Option<MinMax> {
        self.visit(&inputs.scatter.lattice.top, inputs, instances).heights
    }

    #[inline]
    fn visit(&mut self, cell: &Cell, inputs: &SpeciesInputs, instances: &InstanceSet) -> Known {
        let measure = || {
            let area = cell.area().clipped(Rect::centred(inputs.span));
            // A species' lattice is shifted a little.
            let is_bare = instances.is_bare_in(&inputs.maps, area.padded(0.01));
            Known { area: area.padded(0.01), heights: inputs.maps.ground.heights_in(area), is_bare }
        };
        *self.0.entry((cell.corner, cell.level)).or_insert_with(measure)
    }

    /// The cells of a level within an apparent distance, each with its own, the nearest first. Plants
    /// reach `reach` sideways.
    pub fn find(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        sight: &Sight,
        level: u8,
        within: f32,
        reach: f32,
    ) -> SmallVec<[(Cell, f32); 24]> {
        let lattice = &inputs.scatter.lattice;
        let distance_if_seen = |cell: &Cell, heights: MinMax| {
            let plan = cell.area().clipped(Rect::centred(inputs.span));
            let mut bounds = plan.between_heights(heights.min, heights.max);
            let distance = sight.view.apparent(distance_to_box(sight.eye, &bounds));
            bounds.max.y += instances.tallest;
            let is_outside = |it: &Frustum| it.is_outside(&bounds, reach);
            (distance < within && !sight.frustum.as_ref().is_some_and(is_outside))
                .then_some(distance)
        };
        let mut pending = SmallVec::<[_; 64]>::from_slice(&lattice.quarters(level));
        let mut found = SmallVec::<[(Cell, f32); 24]>::new();
        while let Some(cell) = pending.pop().filter(|_| found.len() < MAX_FOUND) {
            let children = cell.children().filter(|it| lattice.touches(it));
            let Known { heights: Some(heights), is_bare: false, .. } =
                self.visit(&cell, inputs, instances)
            else {
                continue;
            };
            let Some(distance) = distance_if_seen(&cell, heights) else { continue };
            if cell.level <= level {
                found.push((cell, distance));
            } else {
                // What is out of view even at its parent's heights needs none of its own.
                pending.extend(children.filter(|it| distance_if_seen(it, heights).is_some()));
            }
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * (1 + size_of::<(([i32; 2], u8), Known)>())
    }
}
