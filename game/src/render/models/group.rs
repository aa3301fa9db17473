//! The fields that grow one species and are turned the same way. They share their selections.

use super::{
    assets::ModelLibrary,
    coverage::LocalPass,
    impostor_list::ListSource,
    member::{Member, Outline},
    mesh_list::MeshList,
    near::{Listed, Lister},
    selection::{NearPlant, Selection},
    species::SpeciesTexels,
    submit::{BatchKey, ModelPass},
};
use crate::{
    engine::{share_a_layer, RectExt},
    field::SpeciesView,
    model::LoadedModel,
    render::shared::RenderClock,
    settings::{Species, SpeciesId},
};
use fyrox::{core::algebra::Isometry3, fxhash::FxHashMap, scene::collider::BitMask};
use fyrox_grass_core::{math::Vec3, rect::Rect};
use smallvec::SmallVec;
use std::{collections::BTreeSet, sync::Arc};

/// A pass that has not come for this long gives up its selection.
pub(super) const KEEP_SECONDS: f64 = 4.0;

/// Members by their serials.
pub(super) type Members = FxHashMap<usize, Member>;

pub(super) struct Group {
    id: SpeciesId,
    pub species: Species,
    texels: SpeciesTexels,
    pub model: Arc<LoadedModel>,
    /// The number of that in the library.
    pub number: usize,
    is_on_surface: bool,
    /// From its space, which is that of its first member.
    pub to_world: Isometry3<f32>,
    /// A field that moves has a group to itself.
    pub is_shared: bool,
    pub members: BTreeSet<usize>,
    /// The members that have carried plants.
    pub carrying: Vec<usize>,
    /// The greatest height that any of its plants has had.
    pub tallest: f32,
    /// Rises whenever its selections must be made again.
    pub revision: u64,
    /// From 1 to 1.4. It keeps the groups of a scene from making their selections in the same frame.
    pub jitter: f32,
    /// One for each pass of a frame, in their order.
    pub selections: Vec<Selection>,
    /// The first frame that might have shown it.
    pub first_frame: Option<u64>,
}

impl Group {
    /// `index` is its own among the groups.
    pub fn new(
        inputs: &SpeciesView,
        model: &Arc<LoadedModel>,
        number: usize,
        index: usize,
    ) -> Self {
        let is_on_surface = inputs.scatter.orientation.is_some();
        Self {
            id: inputs.id,
            species: inputs.species.clone(),
            texels: SpeciesTexels::of(inputs.species, inputs.year, is_on_surface),
            model: model.clone(),
            number,
            is_on_surface,
            to_world: *inputs.to_world,
            is_shared: true,
            members: BTreeSet::new(),
            carrying: Vec::new(),
            tallest: 0.0,
            revision: 0,
            jitter: 1.0 + 0.4 * (index as f32 * 0.618_034).fract(),
            selections: Vec::new(),
            first_frame: None,
        }
    }

    pub fn set_species(&mut self, SpeciesView { species, year, .. }: &SpeciesView) {
        (self.species, self.texels) =
            ((*species).clone(), SpeciesTexels::of(species, year, self.is_on_surface));
        self.revision += 1;
    }

    /// Whether it could take up a species' settings.
    pub fn draws(&self, inputs: &SpeciesView, model: &Arc<LoadedModel>) -> bool {
        Arc::ptr_eq(&self.model, model)
            && self.is_on_surface == inputs.scatter.orientation.is_some()
    }

    /// Whether a field at rest can be a member.
    pub fn admits(&self, inputs: &SpeciesView, model: &Arc<LoadedModel>) -> bool {
        self.is_shared
            && self.draws(inputs, model)
            && self.to_world.rotation == inputs.to_world.rotation
            && self.species == *inputs.species
    }

    /// Has the selections made again that may hold a member's plants in `dirty`.
    pub fn invalidate(&mut self, member: &Member, dirty: &[Rect]) {
        let Some(outline @ Outline { bounds: [min, max], .. }) = member.outline else { return };
        let Some(rect) = dirty.iter().copied().reduce(Rect::union) else { return };
        let mut roots = rect
            .intersection(Rect::under(&outline.aabb()).padded(0.1))
            .between_heights(min.y, max.y);
        roots.offset(member.offset);
        self.selections.iter_mut().for_each(|it| it.invalidate(&roots, outline.reach()));
    }

    pub fn forget_unused(&mut self, now: RenderClock) {
        let is_unused = |it: &Selection| now.is_long_after(it.made_at, KEEP_SECONDS);
        while self.selections.pop_if(|it| is_unused(it)).is_some() {}
        self.selections
            .iter_mut()
            .filter(|it| it.key.is_some() && is_unused(it))
            .for_each(|it| *it = Selection::default());
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.selections.iter().map(Selection::bytes).sum::<usize>()
    }

    /// Lists the meshes of the present pass's selection, and returns its impostors.
    pub fn list<'a>(
        &'a self,
        (pass, local, render_mask): (&mut ModelPass, &LocalPass, BitMask),
        members: &Members,
        library: &'a ModelLibrary,
        list: &mut MeshList,
    ) -> Option<ListSource<'a>> {
        let (frame, is_shadow) = (pass.frame, pass.is_shadow);
        let (selection, assets) =
            (&self.selections[pass.state.pass_number], &library.models[self.number]);
        let (place, frames) = library.places_of(self.number);
        let (detail, place) = selection.detail.as_ref().zip(place)?;
        let is_unlit = !is_shadow && (*self.species.colors.unlit || frame.is_debugging());
        let key = BatchKey { page: assets.mesh_page, is_unlit, to_world: self.to_world };
        let mut lister = Lister {
            list,
            key,
            model: self.number,
            place,
            species: &self.texels,
            detail,
            frame,
            pass_view: &local.view,
            is_shadow,
            shadows_from: pass.state.shadows_from * f32::from(!local.view.view.is_orthographic()),
            shadow_length: frame.lighting.longest_shadow(1.0),
            listed: Listed::default(),
        };
        let views: SmallVec<[_; 2]> =
            selection.members.iter().map(|it| members[it].view(pass.fields)).collect();
        for near in &selection.near {
            if let Some(inputs) = views[near.member]
                .as_ref()
                .filter(|_| lister.listed.triangles < detail.max_triangles)
            {
                lister.add(near, inputs, None);
            }
        }
        for member in self.carrying.iter().filter_map(|it| members.get(it)) {
            let is_drawn = |it: Outline| {
                share_a_layer(it.render_mask, render_mask) && (it.casts_shadows || !is_shadow)
            };
            let Some(inputs) =
                &member.view(pass.fields).filter(|_| member.outline.is_some_and(is_drawn))
            else {
                continue;
            };
            for (carried, instances) in
                inputs.carried.iter().zip(inputs.instances.into_iter().cycle())
            {
                let near = NearPlant::new(&carried.instance, inputs, instances, member.offset, 0);
                lister.add(&near, inputs, Some(carried.hidden_parts));
            }
        }
        let (listed, impostors) =
            (lister.listed, selection.impostors.shown() * usize::from(frames.is_some()));
        let triangles = listed.triangles + 2 * impostors;
        pass.stats.camera.blades += if is_shadow { 0 } else { listed.plants + impostors };
        pass.stats.camera.triangles += triangles;
        if triangles > 0 {
            pass.stats.by_species.push((
                self.id,
                listed.batches.len() + impostors.min(1),
                triangles,
            ));
        }
        let up = || {
            let member = &members[self.members.first().filter(|_| self.is_on_surface)?];
            Some(
                member
                    .view(pass.fields)?
                    .scatter
                    .orientation?
                    .up_at(local.view.eye - member.offset),
            )
        };
        Some(ListSource {
            key: BatchKey { page: assets.impostor_page, ..key },
            impostors: &selection.impostors,
            place: frames.filter(|_| !selection.impostors.plants.is_empty())?,
            up: up().unwrap_or(Vec3::y()),
            species: &self.texels,
            mean_roughness: assets.mean_roughness,
            profiles: &self.model.profiles,
            centres: &assets.bake.table()?.centres,
        })
    }
}
