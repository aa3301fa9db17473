//! Keeps a field's [`Surface`] in step with the scene, and the ground of each facet with that.

use super::{
    node_list::NodeList,
    part::GroundPart,
    sheet::Sheet,
    sources::GeometryCache,
    surface::Surface,
    tracker::{clearing_of, surface_problem, update_obstacles, update_parts},
    Ground,
};
use crate::{math::Area, pause::Sliced, settings::SiteSettings};
use fyrox::{
    core::algebra::Matrix4,
    fxhash::{hash64, FxHashSet},
    scene::graph::NodePool,
};
use std::sync::Arc;

/// While a surface keeps changing, it is dealt out again at this many triangles for each update.
const TRIANGLES_AN_UPDATE: usize = 500;

/// A game spends about 2 ms of an update on that, or a thousand triangles' worth.
const SLICES_AN_UPDATE: usize = 2;

#[derive(Default)]
pub(crate) struct SurfaceTracker {
    pub surface: Surface,
    /// Rises whenever that is replaced.
    pub revision: u64,
    /// In field space, with each one's place in the list of surfaces.
    parts: Vec<GroundPart>,
    places: Vec<usize>,
    obstacles: Vec<GroundPart>,
    obstacles_revision: u64,
    signatures: [u64; 2],
    /// For how many updates the surface has been out of date.
    waited: Option<usize>,
    /// The next surface. The last stays until it is ready.
    dealing: Option<Sliced<Surface>>,
}

impl SurfaceTracker {
    pub fn update(
        &mut self,
        site: &SiteSettings,
        world_to_field: &Matrix4<f32>,
        nodes: &NodePool,
        cache: &mut GeometryCache,
        problems: &mut Vec<String>,
    ) {
        let [surfaces, keep_clear] = NodeList::of_site(site);
        let place = world_to_field.map(f32::to_bits);
        let placed = |signatures: [u64; 2]| signatures.map(|it| hash64(&(it, place)));
        // One that is known to be out of date is read when it can be dealt out again.
        let (earlier, is_waiting) =
            (self.signatures, self.waited.is_some() && self.dealing.is_some());
        let mut signatures = placed(cache.watch(site, nodes).each_ref().map(|it| it.signature));
        if signatures[1] != earlier[1] || signatures[0] != earlier[0] && !is_waiting {
            signatures = placed(cache.watch_whole(site, nodes));
        }
        signatures[0] = if is_waiting { earlier[0] } else { signatures[0] };
        self.signatures = signatures;
        let (mut changed, node) = (Vec::new(), |handle| nodes.try_borrow(handle).ok());
        let mut is_changing = false;
        if earlier[0] != signatures[0] {
            let (mut parts, mut places, mut known) = (Vec::new(), Vec::new(), FxHashSet::default());
            for (place, roots) in site.surfaces.chunks(1).enumerate() {
                let nodes = NodeList { roots, ..surfaces }.nodes(&node);
                let found = cache.parts_of(nodes, true, world_to_field, None);
                parts.extend(found.into_iter().filter(|it| known.insert(it.id)));
                places.resize(parts.len(), place);
            }
            is_changing = !parts.iter().map(|it| it.id).eq(self.parts.iter().map(|it| it.id));
            (self.parts, self.places) =
                (update_parts(std::mem::take(&mut self.parts), parts, &mut changed), places);
            is_changing |= !std::mem::take(&mut changed).is_empty();
        }
        self.deal(is_changing, cache.is_game);
        if earlier[1] != signatures[1] {
            let parts = cache.parts_of(keep_clear.nodes(&node), false, world_to_field, None);
            self.obstacles = update_parts(std::mem::take(&mut self.obstacles), parts, &mut changed);
            self.obstacles_revision += u64::from(!changed.is_empty());
        }
        problems.extend(surface_problem(site, nodes, Some(&self.parts)));
        problems.extend(self.surface.problem.clone());
    }

    /// Slices go by triangles and not by the clock, so that the game's answers do not depend on its speed.
    fn deal(&mut self, is_changing: bool, may_wait: bool) {
        self.waited = self.waited.map(|it| it + 1).or(is_changing.then_some(1));
        let is_due = |waited: &mut usize| {
            !is_changing || *waited * TRIANGLES_AN_UPDATE >= self.surface.triangles
        };
        if self.dealing.is_none() && self.waited.take_if(is_due).is_some() {
            self.dealing = Some(Sliced::new(Surface::new(self.parts.clone(), self.places.clone())));
        }
        let Some(dealing) = &mut self.dealing else { return };
        let slices = if may_wait && self.revision > 0 { SLICES_AN_UPDATE } else { usize::MAX };
        if let Some(surface) = (0..slices).find_map(|_| dealing.advance()) {
            (self.surface, self.revision, self.dealing) = (surface, self.revision + 1, None);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.waited.is_none() && self.dealing.is_none()
    }

    /// Makes `ground` that of one of its sheets. Returns the areas in which plants may have changed.
    pub fn follow_sheet(
        &self,
        ground: &mut Ground,
        sheet: &Arc<Sheet>,
        site: &SiteSettings,
        cache: &mut GeometryCache,
    ) -> Vec<Area> {
        let (floor, clearing) = (hash64(&Arc::as_ptr(sheet)), clearing_of(site));
        let signatures = [floor, hash64(&(floor, self.obstacles_revision))];
        let is_all_new = ground.signatures[0] != floor || ground.clearing != clearing;
        let mut changed = Vec::from_iter(is_all_new.then(|| Area::centred(f32::MAX)));
        if is_all_new {
            *ground = Ground { sheet: Some(sheet.clone()), clearing, ..Default::default() };
        }
        if std::mem::replace(&mut ground.signatures, signatures) != signatures {
            let turn = sheet.facet.matrix().transpose().to_homogeneous();
            let turned = |it: &GroundPart| {
                GroundPart::new(it.id, it.geometry.clone(), it.colors.clone(), turn * it.to_field)
            };
            let parts = self.obstacles.iter().filter_map(turned).collect();
            update_obstacles(ground, parts, cache, (!is_all_new).then_some(&mut changed));
        }
        ground.age();
        changed
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.parts.iter().any(GroundPart::has_vertex_colors)
    }
}
