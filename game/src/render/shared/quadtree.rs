//! Hierarchical frustum culling over the quadtree of a species' lattice. Only visited cells are cached, each
//! with its ground's height range.

use super::{
    clock::{RenderClock, KEEP_FRAMES},
    frustum::{FourBoxes, Frustum},
    viewpoint::Viewpoint,
};
use crate::{
    engine::{distance_to_box, Aabb},
    field::SpeciesView,
    settings::MinMax,
};
use fyrox::{core::algebra::Matrix4, fxhash::FxHashMap};
use fyrox_grass_core::{
    lattice::Cell,
    math::Vec3,
    rect::Rect,
    simd::{f32x4, CmpLt},
};
use smallvec::SmallVec;
use std::cell::OnceCell;

/// A corner and a level. It leaves the seed out, so that a new one finds the old plants.
pub(crate) type CellKey = ([i32; 2], u8);

/// What one pass sees, in field space.
pub(crate) struct PassView {
    pub eye: Vec3,
    /// In world space, and used only for its lens.
    pub view: Viewpoint,
    pub frustum: Option<Frustum>,
}

impl PassView {
    pub fn new(inputs: &SpeciesView, view: Viewpoint, to_clip: Option<&Matrix4<f32>>) -> Self {
        let frustum = to_clip.map(|it| Frustum::new(&(it * inputs.to_world.to_homogeneous())));
        Self {
            eye: inputs.to_world.inverse_transform_point(&view.eye.into()).coords,
            view,
            frustum,
        }
    }

    /// Whether an AABB, padded by `margin`, is culled.
    #[inline]
    pub fn is_outside(&self, bounds: &Aabb, margin: f32) -> bool {
        self.frustum.as_ref().is_some_and(|it| it.is_outside(bounds, margin))
    }
}

/// The limits of one walk.
pub(crate) struct Walk<'a, F> {
    pub inputs: &'a SpeciesView<'a>,
    pub pass_view: &'a PassView,
    pub now: RenderClock,
    /// No root shows from this apparent distance on, or beyond this many metres.
    pub view_distance: f32,
    pub horizon: f32,
    /// Plants reach this many metres above their roots, and `overhang` further in all directions. That is
    /// given a cell's roots, and their distance.
    pub height: f32,
    pub overhang: F,
}

impl<F> Walk<'_, F> {
    /// A bit for each quadrant that may show at its parent's heights. The others then need no node.
    fn seen_quadrants(&self, cell: &Cell, heights: MinMax, overhang: f32) -> i32 {
        let rect = cell.rect();
        let half = (rect.max.x - rect.min.x) / 2.0;
        let x = f32x4::new([0.0, half, 0.0, half]) + rect.min.x;
        let z = f32x4::new([0.0, 0.0, half, half]) + rect.min.y;
        let up_to =
            |top: f32| FourBoxes([[x, heights.min.into(), z], [x + half, top.into(), z + half]]);
        let PassView { eye, view, frustum } = self.pass_view;
        let apparent = up_to(heights.max).distances(*eye) * view.scale + view.offset;
        let culled = frustum
            .as_ref()
            .map_or(f32x4::ZERO, |it| it.are_outside(&up_to(heights.max + self.height), overhang));
        (apparent.cmp_lt(f32x4::splat(self.view_distance)) & !culled).move_mask()
    }
}

/// A cell that may show.
pub(crate) struct SeenCell {
    pub cell: Cell,
    pub roots: Aabb,
    /// From the eye to its nearest root, in metres.
    pub distance: f32,
    pub overhang: f32,
}

pub(crate) enum Step {
    Split,
    Next,
    Stop,
}

struct QuadNode<T> {
    /// Caches [`SpeciesView::root_heights`].
    heights: OnceCell<Option<MinMax>>,
    last_seen: RenderClock,
    data: T,
}

#[derive(Default)]
pub(crate) struct Quadtree<T> {
    nodes: FxHashMap<CellKey, QuadNode<T>>,
    swept_in: u64,
}

impl<T: Default> Quadtree<T> {
    /// The heights of the roots in all of the field's square.
    pub fn heights(&mut self, inputs: &SpeciesView, now: RenderClock) -> Option<MinMax> {
        self.touch(&inputs.scatter.lattice.top, inputs, now).0
    }

    /// Visits the cells that may show, from those of at least `min_level` round the origin down.
    pub fn walk<F: Fn(&Aabb, f32) -> f32>(
        &mut self,
        walk: &Walk<F>,
        min_level: u8,
        mut visit: impl FnMut(SeenCell, &mut T) -> Step,
    ) {
        let Walk { inputs, pass_view, .. } = *walk;
        let quarters = inputs.scatter.lattice.quarters(min_level).into_iter();
        let mut pending: SmallVec<[_; 64]> = quarters.filter(|it| inputs.may_grow_in(it)).collect();
        while let Some(cell) = pending.pop() {
            let (Some(heights), data) = self.touch(&cell, inputs, walk.now) else { continue };
            let (rect, within) = (cell.rect(), |at: f32| at.max(-inputs.span).min(inputs.span));
            let roots = Aabb::from_min_max(
                Vec3::new(within(rect.min.x), heights.min, within(rect.min.y)),
                Vec3::new(within(rect.max.x), heights.max, within(rect.max.y)),
            );
            let distance = distance_to_box(pass_view.eye, &roots);
            if pass_view.view.apparent(distance) >= walk.view_distance || distance > walk.horizon {
                continue;
            }
            let overhang = (walk.overhang)(&roots, distance);
            let top = Vec3::new(roots.max.x, roots.max.y + walk.height, roots.max.z);
            if pass_view.is_outside(&Aabb::from_min_max(roots.min, top), overhang) {
                continue;
            }
            match visit(SeenCell { cell, roots, distance, overhang }, data) {
                Step::Split => {
                    let seen = walk.seen_quadrants(&cell, heights, overhang);
                    for child in cell.children() {
                        let [x, z] = [0, 1].map(|it| u8::from(child.corner[it] != cell.corner[it]));
                        if seen >> (x + 2 * z) & 1 == 1 && inputs.may_grow_in(&child) {
                            pending.push(child);
                        }
                    }
                }
                Step::Next => (),
                Step::Stop => return,
            }
        }
    }

    #[inline]
    fn touch(
        &mut self,
        cell: &Cell,
        inputs: &SpeciesView,
        now: RenderClock,
    ) -> (Option<MinMax>, &mut T) {
        let node = self.node(cell);
        node.last_seen = now;
        (*node.heights.get_or_init(|| inputs.root_heights(cell)), &mut node.data)
    }

    #[inline]
    fn node(&mut self, cell: &Cell) -> &mut QuadNode<T> {
        let new = || QuadNode {
            heights: OnceCell::new(),
            last_seen: RenderClock::default(),
            data: T::default(),
        };
        self.nodes.entry((cell.corner, cell.level)).or_insert_with(new)
    }

    /// The cell must have been visited since the last sweep.
    #[inline]
    pub fn get_mut(&mut self, cell: &Cell) -> &mut T {
        &mut self.node(cell).data
    }

    /// The cell of this level that holds a corner of the lattice.
    pub fn around(&self, corner: [i32; 2], level: u8) -> Option<&T> {
        Some(&self.nodes.get(&(corner.map(|at| at >> level << level), level))?.data)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.nodes.values().map(|it| &it.data)
    }

    /// Forgets the heights of the cells that overlap any of `rects`, and visits those.
    pub fn invalidate(&mut self, rects: &[Rect], mut visit: impl FnMut(&mut T)) {
        let Some(all) = rects.iter().copied().reduce(Rect::union) else { return };
        for (&(corner, level), node) in &mut self.nodes {
            let rect = Cell { corner, level, ..Default::default() }.rect().padded(0.01);
            if all.overlaps(&rect) && rects.iter().any(|it| it.overlaps(&rect)) {
                node.heights.take();
                visit(&mut node.data);
            }
        }
    }

    pub fn is_sweep_due(&self, now: RenderClock) -> bool {
        now.frames >= self.swept_in + KEEP_FRAMES / 2
    }

    /// Visits every cell, and then drops those that have been unseen for this many seconds.
    pub fn sweep(
        &mut self,
        now: RenderClock,
        seconds: f64,
        mut visit: impl FnMut(CellKey, &mut T),
    ) {
        self.swept_in = now.frames;
        self.nodes.retain(|key, node| {
            visit(*key, &mut node.data);
            !now.is_long_after(node.last_seen, seconds)
        });
        if self.nodes.capacity() > 4 * self.nodes.len() {
            self.nodes.shrink_to_fit();
        }
    }

    /// Excludes the cells' heap data.
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<(CellKey, QuadNode<T>)>()
    }
}
