//! Sorts the model species of a scene's fields into groups, and draws those.

use super::{
    assets::ModelLibrary,
    coverage::LocalPass,
    crown::Crown,
    gather::Gathered,
    group::{Group, Members, KEEP_SECONDS},
    impostor_list::{submit_impostors, Casters, ImpostorList},
    layout::ModelUniforms,
    materials::page_material,
    member::Member,
    mesh_list::MeshList,
    page::Page,
    select::Shared,
    selection::BinnedImpostor,
    shader::{Geometry, ModelShader},
    submit::{ModelPass, Submission},
};
use crate::{
    error::GrassError,
    field::{Field, SpeciesView},
    render::shared::{gusts_of, quads, CameraStats, Frame, RenderClock, RenderState, QUADS_BYTES},
    scatter::InstanceSet,
};
use fyrox::{
    material::{shader::ShaderResource, Material},
    renderer::bundle::{RenderContext, RenderDataBundleStorage},
    scene::mesh::surface::SurfaceResource,
};
use fyrox_grass_core::math::Vec3;
use slab::Slab;

/// A field shares its draws again once it has stood still for this many updates.
const REST_UPDATES: u64 = 120;

/// What a scene needs only while it has models.
struct Resources {
    quads: SurfaceResource,
    shaders: Vec<ShaderResource>,
    gathered: Gathered,
    meshes: MeshList,
    /// The lists of each pass of a frame.
    impostors: Vec<Vec<ImpostorList>>,
}

/// Materials that bind the pages whose textures have changed, or all if `is_due`.
fn page_materials<P: Send + 'static>(
    pages: &mut Slab<Page<P>>,
    geometry: Geometry,
    [is_due, has_climate]: [bool; 2],
) -> impl Iterator<Item = Material> + '_ {
    let shader = ModelShader { geometry, is_unlit: false, has_climate };
    pages.iter_mut().filter_map(move |(_, page)| {
        let textures = (std::mem::take(&mut page.needs_upload) || is_due).then(|| page.textures());
        Some(page_material(textures??, shader))
    })
}

#[derive(Default)]
pub(crate) struct ModelRenderer {
    members: Members,
    groups: Slab<Group>,
    library: ModelLibrary,
    resources: Option<Resources>,
    updates: u64,
    has_climate: bool,
}

impl ModelRenderer {
    /// Syncs with a species whose field may have changed. `place` is the index of that, and of the view.
    pub fn update(
        &mut self,
        inputs: &SpeciesView,
        instances: &InstanceSet,
        field: &Field,
        place: [usize; 2],
        now: RenderClock,
    ) {
        let new = || Member { to_world: *inputs.to_world, ..Default::default() };
        let member = self.members.entry(inputs.serial).or_insert_with(new);
        if std::mem::replace(&mut member.to_world, *inputs.to_world) != *inputs.to_world {
            member.moved_in = Some(self.updates);
        }
        member.place = place;
        member.far.update(inputs, instances, now);
        let is_at_rest = member.moved_in.is_none_or(|it| it + REST_UPDATES < self.updates);
        let (earlier, model) = (member.group, &instances.model);
        let admits = |it: &Group| is_at_rest && it.admits(inputs, model);
        let is_alone = |it: &Group| it.members.len() == 1 && it.draws(inputs, model);
        let number = match earlier.filter(|it| admits(&self.groups[*it])) {
            Some(own) => own,
            None => match (self.groups.iter().find(|it| admits(it.1)), earlier) {
                (Some((other, _)), _) => other,
                (None, Some(own)) if is_alone(&self.groups[own]) => own,
                _ => self.groups.insert(Group::new(
                    inputs,
                    model,
                    self.library.add(model),
                    self.groups.vacant_key(),
                )),
            },
        };
        let group = &mut self.groups[number];
        let mut has_changed = group.members.insert(inputs.serial);
        if group.members.len() == 1 {
            (group.to_world, group.is_shared) = (*inputs.to_world, is_at_rest);
            if group.species != *inputs.species {
                group.set_species(inputs);
            }
        }
        let offset = group
            .to_world
            .inverse_transform_point(&inputs.to_world.translation.vector.into())
            .coords;
        has_changed |= (std::mem::replace(&mut member.offset, offset) - offset).amax() > 1e-4;
        has_changed |= member.sync(inputs, instances, field, now);
        group.revision += u64::from(has_changed);
        group.invalidate(member, inputs.dirty);
        group.tallest = group.tallest.max(instances.tallest);
        member.group = Some(number);
        if let Some(left) = earlier.filter(|it| *it != number) {
            self.leave(left, inputs.serial);
        }
    }

    /// Takes up what the game or a tool has done to a species since the update.
    pub fn refresh(&mut self, inputs: &SpeciesView, field: &Field, now: RenderClock) {
        let (Some(member), Some(instances)) =
            (self.members.get_mut(&inputs.serial), inputs.instances)
        else {
            return;
        };
        let Some(group) = member.group.map(|it| &mut self.groups[it]) else { return };
        group.revision += u64::from(member.sync(inputs, instances, field, now));
        if !inputs.carried.is_empty() {
            group.carrying.push(inputs.serial);
        }
    }

    fn leave(&mut self, number: usize, serial: usize) {
        let group = &mut self.groups[number];
        group.members.remove(&serial);
        group.revision += 1;
        if group.members.is_empty() {
            self.groups.remove(number);
        }
    }

    pub fn remove(&mut self, serial: usize) {
        if let Some(group) = self.members.remove(&serial).and_then(|it| it.group) {
            self.leave(group, serial);
        }
    }

    pub fn end_update(&mut self, now: RenderClock, has_climate: bool) {
        let shaders = || ModelShader::all_lit(has_climate).map(ModelShader::get).collect();
        if std::mem::replace(&mut self.has_climate, has_climate) != has_climate {
            self.resources.iter_mut().for_each(|it| it.shaders = shaders());
        }
        self.updates += 1;
        self.library.sweep(now);
        for (_, group) in self
            .groups
            .iter_mut()
            .filter(|(number, _)| (*number as u64 + self.updates).is_multiple_of(16))
        {
            group.forget_unused(now);
        }
        for lists in self.resources.iter_mut().flat_map(|it| &mut it.impostors) {
            lists.retain(|it| !now.is_long_after(it.used_at, KEEP_SECONDS));
        }
        match self.groups.is_empty() {
            true => {
                self.resources = None;
                self.library
                    .mesh_pages
                    .iter_mut()
                    .for_each(|it| it.1.materials = Default::default());
            }
            false => {
                _ = self.resources.get_or_insert_with(|| Resources {
                    quads: quads(),
                    shaders: shaders(),
                    gathered: Gathered::default(),
                    meshes: MeshList::default(),
                    impostors: Vec::new(),
                })
            }
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.members.values_mut().for_each(|it| it.to_world.translation.vector += offset);
        self.groups.iter_mut().for_each(|(_, it)| it.to_world.translation.vector += offset);
    }

    pub fn begin_camera(&mut self) {
        self.groups.iter_mut().for_each(|(_, it)| it.carrying.clear());
        self.resources.iter_mut().for_each(|it| it.meshes.crowns.clear());
        self.library.begin_camera();
    }

    /// Those of the present camera.
    pub fn crowns(&self) -> &[Crown] {
        self.resources.as_ref().map_or(&[], |it| &it.meshes.crowns)
    }

    /// Without `ctx` it only makes the plants.
    pub fn draw(&mut self, mut pass: ModelPass, ctx: Option<&mut RenderContext>) {
        let Self { members, groups, library, resources: Some(resources), .. } = self else {
            return;
        };
        let Resources { quads, gathered, meshes, impostors, .. } = resources;
        let (frame, view, slot, now) =
            (pass.frame, pass.state.view, pass.state.pass_number, pass.state.clock);
        let (shape, is_shadow) = (pass.shape, pass.is_shadow);
        // Most groups have the same space.
        let (mut spaces, mut seen) = (Vec::<LocalPass>::new(), Vec::new());
        let mut shared = Shared { members, library, gathered };
        for (number, group) in &mut *groups {
            if spaces.last().is_none_or(|it| it.to_world != group.to_world) {
                spaces.push(LocalPass::new(
                    group.to_world,
                    view,
                    shape.as_ref(),
                    frame.lighting.sun.direction,
                ));
            }
            let (space, render_mask) = (spaces.len() - 1, ctx.as_ref().map(|it| it.render_mask));
            if group.update_selection((&mut pass, &spaces[space], render_mask), &mut shared) {
                seen.push((number, space));
            }
        }
        if !is_shadow {
            library.sync();
            let waiting = |it: &Group| library.waiting(it.number, it.selections[slot].need);
            pass.stats.camera.chunks_waiting +=
                seen.iter().map(|it| waiting(&groups[it.0])).sum::<usize>();
        }
        let Some(ctx) = ctx.filter(|_| !seen.is_empty()) else { return };
        let list = |(number, space): (usize, usize)| {
            groups[number].list(
                (&mut pass, &spaces[space], ctx.render_mask),
                members,
                library,
                meshes,
            )
        };
        let sources = seen.into_iter().filter_map(list).collect();

        let out = &mut Submission {
            storage: ctx.storage,
            surface: quads,
            frame,
            gusts: gusts_of(frame.wind_settings),
            uniforms: ModelUniforms::new(frame, &view, ctx.observer_position, is_shadow),
            stats: &mut pass.stats.camera,
        };
        impostors.resize_with(impostors.len().max(slot + 1), Vec::new);
        submit_impostors(&mut impostors[slot], sources, &library.impostor_pages, now, out);
        meshes.submit(library, is_shadow, out);
    }

    /// Those of a camera's pass in this frame.
    pub fn casters(&self, pass_number: usize, now: RenderClock) -> Option<Casters> {
        let lists = self.resources.as_ref()?.impostors.get(pass_number)?.iter();
        lists
            .filter(|it| it.used_at.frames == now.frames)
            .filter_map(ImpostorList::casters)
            .reduce(Casters::union)
    }

    /// Draws those that are within `reach` metres of that camera, for the observer of `storage`.
    pub fn submit_casters(
        &mut self,
        (pass_number, reach): (usize, f32),
        (frame, state): (&Frame, &RenderState),
        storage: &mut RenderDataBundleStorage,
        stats: &mut CameraStats,
    ) {
        let Some(Resources { quads, impostors, .. }) = &mut self.resources else { return };
        let uniforms = ModelUniforms::new(frame, &state.view, &storage.observer_position, true);
        let out = &mut Submission {
            storage,
            surface: quads,
            frame,
            gusts: gusts_of(frame.wind_settings),
            uniforms,
            stats,
        };
        for list in impostors.get_mut(pass_number).into_iter().flatten() {
            if list.used_at.frames == state.clock.frames {
                list.submit_casters(reach, &self.library.impostor_pages, out);
            }
        }
    }

    /// Keeps bakes going, and helps them for as long as there is time.
    pub fn work(&mut self, has_time: impl FnMut() -> bool) {
        self.library.work(has_time);
    }

    pub fn set_storing(&mut self, is_storing: bool) {
        self.library.is_storing = is_storing;
    }

    pub fn store(&self) -> Result<(), GrassError> {
        self.library.store()
    }

    /// Those that any model may need.
    pub fn shaders(&self) -> impl Iterator<Item = &ShaderResource> {
        self.resources.iter().flat_map(|it| &it.shaders)
    }

    /// Materials with the pages that must be uploaded, or with all if `is_due`. The CPU has no copy of those.
    pub fn pages(&mut self, is_due: bool) -> impl Iterator<Item = Material> + '_ {
        let flags = [is_due, self.has_climate];
        page_materials(&mut self.library.mesh_pages, Geometry::TiledMesh, flags)
            .chain(page_materials(&mut self.library.impostor_pages, Geometry::FlatImpostor, flags))
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let shared = |it: &Resources| {
            2 * QUADS_BYTES
                + it.meshes.bytes()
                + it.impostors.iter().flatten().map(ImpostorList::bytes).sum::<usize>()
                + it.gathered.impostors.capacity() * size_of::<BinnedImpostor>()
        };
        self.members.values().map(|it| size_of::<Member>() + it.far.bytes()).sum::<usize>()
            + self.groups.iter().map(|it| it.1.bytes()).sum::<usize>()
            + self.resources.as_ref().map_or(0, shared)
            + self.library.bytes()
    }
}
