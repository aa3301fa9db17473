//! Keeps a group's selection for the present pass up to date, and asks its model for what that needs.

use super::{
    assets::ModelLibrary,
    bake::Readiness,
    baking::Need,
    coverage::{Coverage, LocalPass},
    detail::{casts_far, view_distance, Detail, Sighting},
    gather::{view_of, Gather, Gathered},
    group::{Group, Members},
    layout::{ROUGH_SIDES, SHARP_SIDES},
    member::Outline,
    selection::{bin_of, SelectionKey},
    submit::ModelPass,
};
use crate::{
    engine::{distance_to_box, share_a_layer},
    model::{ELEVATIONS, FRAME_MARGIN},
    render::shared::{BuildTimer, TimeLimits, Viewpoint},
    timing::Stage,
};
use fyrox::scene::collider::BitMask;
use std::sync::Arc;

/// At the greatest margin the camera may move by this many of a species' heights, within these many metres.
/// Distance is cheap against angle, so it may always move by a share of that.
const MIN_SLACK: f32 = 0.3;
const SLACK_HEIGHTS: f32 = 1.5;
const SLACKS: [f32; 2] = [3.0, 30.0];

/// Shadows are filtered, so the frames that face the sun need this share of the sharpness of the camera's.
const SHADOW_SHARPNESS: f32 = 0.35;

/// What the groups of a scene select with.
pub(super) struct Shared<'a> {
    pub members: &'a mut Members,
    pub library: &'a mut ModelLibrary,
    pub gathered: &'a mut Gathered,
}

impl Group {
    /// Returns whether the pass may show any of its plants. Without a render mask it only makes them.
    pub fn update_selection(
        &mut self,
        (pass, local, render_mask): (&mut ModelPass, &LocalPass, Option<BitMask>),
        shared: &mut Shared,
    ) -> bool {
        let (view, frame, slot) = (pass.state.view, pass.frame, pass.state.pass_number);
        let casts_far = casts_far(&self.species, frame);
        let view_distance = view_distance(
            &self.species,
            &frame.quality,
            &view,
            pass.is_shadow && !(casts_far && pass.state.is_for_sun()),
        );
        if pass.state.nearest_caster(self.tallest, frame.lighting).max(0.0) >= view_distance {
            return false;
        }
        self.selections.resize_with(self.selections.len().max(slot + 1), Default::default);
        let limits =
            TimeLimits::of_pass(frame, pass.state, render_mask.is_some(), &mut self.first_frame);
        self.ask(self.selections[slot].need, limits, pass, shared.library);
        let key = SelectionKey {
            revision: self.revision,
            meshes: self.meshes_address(shared.library),
            lens: [view.scale, view.offset, frame.rows],
            octaves: pass.state.budget.octaves(),
            quality: frame.quality,
            render_mask,
            is_shadow: pass.is_shadow,
            deep_distance: match pass.is_shadow {
                true => f32::MAX,
                false => pass.state.shadowed_distance(frame.lighting),
            },
            horizon: pass.state.caster_horizon(frame.lighting),
            shadow_length: frame.lighting.far_shadow_length()
                * f32::from(casts_far && !pass.is_shadow),
        };
        let selection = &mut self.selections[slot];
        if selection.expires(&key, selection.coverage.holds(local), pass.state.clock, self.jitter) {
            let margin = selection.margin * self.jitter;
            let slack = margin.max(MIN_SLACK * self.jitter)
                * (SLACK_HEIGHTS * self.tallest).clamp(SLACKS[0], SLACKS[1]);
            selection.coverage =
                Coverage::new(local.view.eye, slack, margin, pass.shape.as_ref(), &self.to_world);
            self.select(key, view_distance, limits, (pass, local), shared);
        }
        let selection = &self.selections[slot];
        pass.stats.camera.chunks_waiting += selection.waiting;
        let is_empty = selection.near.is_empty() && selection.impostors.plants.is_empty();
        selection.detail.is_some() && !(pass.is_shadow && is_empty && self.carrying.is_empty())
    }

    fn meshes_address(&self, library: &ModelLibrary) -> usize {
        library.models[self.number].bake.table().map_or(0, |it| Arc::as_ptr(it).addr())
    }

    /// Blocks where time is unlimited. A camera asks for its shadows too.
    fn ask(
        &self,
        need: Need,
        limits: TimeLimits,
        pass: &mut ModelPass,
        library: &mut ModelLibrary,
    ) {
        if pass.is_shadow {
            return;
        }
        let at_once = match (limits.rest, limits.bare_nearby) {
            (None, _) => Readiness::All,
            (_, None) if !self.model.is_large => Readiness::Whole,
            _ => Readiness::Nothing,
        };
        if let Some(now) = library.want(self.number, need, at_once) {
            BuildTimer::new(&mut pass.stats.stopwatch, limits)
                .timed(|| library.finish(self.number, now));
        }
    }

    /// Makes the present pass's selection, whose coverage is set.
    fn select(
        &mut self,
        key: SelectionKey,
        view_distance: f32,
        limits: TimeLimits,
        (pass, local): (&mut ModelPass, &LocalPass),
        shared: &mut Shared,
    ) {
        let (view, slot, fields, frame) =
            (pass.state.view, pass.state.pass_number, pass.fields, pass.frame);
        let Coverage { eye, slack, .. } = self.selections[slot].coverage;
        let is_drawn =
            |it: &Outline| key.render_mask.is_none_or(|mask| share_a_layer(it.render_mask, mask));
        let (mut density, mut area, mut farthest, mut in_range) = (0f32, 0.0, 0f32, Vec::new());
        for (serial, member) in self.members.iter().map(|it| (*it, &shared.members[it])) {
            let Some(outline) = member.outline.filter(is_drawn) else { continue };
            let (eye, [min, max]) = (eye - member.offset, outline.bounds);
            (density, area) = (density.max(outline.density), area + (max - min).xz().product());
            farthest = farthest.max((eye - min).abs().sup(&(eye - max).abs()).norm() + slack);
            let distance = distance_to_box(eye, &outline.aabb());
            if view.apparent(distance - slack) < view_distance
                && (outline.casts_shadows || !key.is_shadow)
            {
                in_range.push((distance, serial, outline));
            }
        }
        in_range.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = in_range.first().map(|it| (&shared.members[&it.1], it.2));
        let nearest = nearest.and_then(|(member, outline)| {
            Some((member.view(fields)?, eye - member.offset, outline))
        });
        let sighting = nearest.as_ref().and_then(|(inputs, eye, outline)| {
            Some(Sighting {
                species: inputs.species,
                instances: inputs.instances?,
                density,
                area,
                farthest: view.apparent(farthest),
                altitude: view
                    .apparent_height(inputs.height_over(*eye, outline.bounds[1].y).max(0.0)),
                view: &view,
                rows: frame.rows,
                quality: &frame.quality,
                octaves: key.octaves,
            })
        });
        let altitude = sighting.as_ref().map_or(0.0, |it| it.altitude);
        // The LODs that fit the budget depend on the meshes, and more of those may then be needed.
        let (mut fitted_to, mut need) = (None, Need::default());
        while fitted_to != Some(self.meshes_address(shared.library)) {
            fitted_to = Some(self.meshes_address(shared.library));
            let table = shared.library.models[self.number].bake.table();
            self.selections[slot].detail = sighting.as_ref().map(|sighting| {
                let mut detail = Detail::new(sighting, view_distance);
                table.iter().for_each(|it| detail.fit(sighting, it));
                if key.shadow_length > 0.0 {
                    detail.needs = detail.needs.max(Readiness::Impostors);
                }
                need.readiness = detail.needs;
                detail
            });
            self.ask(need, limits, pass, shared.library);
        }
        let key = SelectionKey { meshes: self.meshes_address(shared.library), ..key };
        let extent =
            self.model.profiles.iter().map(|it| (2.0 * it.radius).hypot(1.0)).fold(0.0, f32::max);
        let pixels = Viewpoint::pixels_of(extent * FRAME_MARGIN, frame.rows);
        let sizes = [ROUGH_SIDES[0], SHARP_SIDES[0]].map(|it| it as f32 / pixels);
        let (selection, found) = (&mut self.selections[slot], &mut *shared.gathered);
        found.clear(std::mem::take(&mut selection.near));
        selection.members.clear();
        let limits = limits.with_turn(pass.state, &pass.stats.stopwatch);
        let mut timer = BuildTimer::new(&mut pass.stats.stopwatch, limits);
        for (_, serial, outline) in in_range {
            let (Some(member), Some(detail)) = (shared.members.get_mut(&serial), &selection.detail)
            else {
                continue;
            };
            let pass_view = view_of(&selection.coverage, local.view.view, member.offset);
            let shadow_length = key.shadow_length * f32::from(outline.casts_shadows);
            if pass_view
                .is_outside(&outline.aabb(), outline.reach() + shadow_length * outline.tallest)
            {
                continue;
            }
            let Some(inputs) = &member.view(fields) else { continue };
            let Some(instances) = inputs.instances else { continue };
            let (offset, now, listed) = (member.offset, pass.state.clock, found.near.len());
            let mut gather = Gather {
                inputs,
                instances,
                offset,
                pass_view,
                slack,
                detail,
                is_drawn: key.render_mask.is_some(),
                sizes: if key.is_shadow { [f32::MAX; 2] } else { sizes },
                horizon: key.horizon,
                shadow_length,
                now,
                timer: &mut timer,
                found,
            };
            gather.meshes(&mut member.far, selection.members.len());
            gather.impostors(&mut member.far);
            if found.near.len() > listed {
                selection.members.push(serial);
            }
        }
        pass.state.growths[0] += u64::from(timer.has_worked && key.render_mask.is_some());
        selection.near = std::mem::take(&mut found.near);
        selection.near.sort_by_cached_key(|it| (it.base - eye).norm_squared().to_bits());
        selection.near.shrink_to(2 * selection.near.len());
        let distances = selection
            .detail
            .map_or([0.0; 3], |it| [it.mesh_distance, it.thinning_distance, it.view_distance]);
        let deep_bins = usize::from(bin_of((key.deep_distance + slack).powi(2))) + 1;
        selection.impostors.set(
            &found.impostors,
            deep_bins,
            distances,
            (key.revision, key.shadow_length > 0.0),
        );
        // The nearest impostors are made last, and their frames should be ready by then.
        if let Some(detail) =
            selection.detail.filter(|it| found.waiting > 0 && it.needs == Readiness::Impostors)
        {
            let distance = (detail.mesh_distance * self.tallest).max(altitude);
            found.note_size((self.tallest / distance).min(sizes[1]), altitude / distance);
        }
        if !frame.lighting.lacks_sun_shadows {
            let near = sizes[1] * f32::from(found.has_near_casters);
            let largest = found.largest.into_iter().fold(near, f32::max);
            let row = (local.sun.y.abs() * (ELEVATIONS - 1) as f32).round() as usize;
            let own = &mut found.largest[row.min(ELEVATIONS - 1)];
            *own = own.max(SHADOW_SHARPNESS * largest);
        }
        need.sides = found.largest.map(|it| match (0.999 * it * pixels) as usize {
            0 => 0,
            side => side.next_power_of_two(),
        });
        (selection.key, selection.made_at, selection.is_dirty, selection.need) =
            (Some(key), pass.state.clock, false, need);
        (selection.waiting, selection.is_regrowing) = (found.waiting, found.is_regrowing);
        self.ask(need, limits, pass, shared.library);
        pass.stats.stopwatch.lap(Stage::Select);
    }
}
