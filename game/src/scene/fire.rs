//! The game's side of fire, and its step in each update.

use super::{node::GrassScene, plants::check_ball, runtime::Runtime};
use crate::{
    engine::{distance_to_box, share_a_layer, RectExt},
    error::GrassError,
    interaction::Cut,
    settings::FieldId,
    state::{spread_fire, FuelBed},
};
use fyrox::scene::collider::BitMask;
use fyrox_grass_core::{
    fire::{Burns, CELL_SIDE, FLAME_SECONDS},
    layers::{tick_of, time_of},
    math::Vec3,
    rect::Rect,
};
use serde::{Deserialize, Serialize};

const CELL_AREA: f32 = CELL_SIDE * CELL_SIDE;

/// What fire has done to a place, from [`GrassScene::fire_at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FireState {
    /// Nothing, or its plants have grown back.
    Unburnt,
    /// It has flames.
    Burning,
    /// It has burnt, and not all of its plants have grown back.
    Burnt,
}

impl Runtime {
    /// Those that have burns.
    fn burnt_beds(&self) -> impl Iterator<Item = (FieldId, &dyn FuelBed)> {
        let of_fields =
            self.fields.running.iter().flat_map(|field| field.beds().map(|it| (field.id, it)));
        of_fields
            .chain(self.world_2d.beds().map(|(node, it)| (node.into(), it)))
            .filter(|it| !it.1.cuts().burns.is_empty())
    }

    /// None on a client, whose fires are its server's. A field that is loading has no fuel yet, so its fire waits.
    fn beds_mut(&mut self, needs_fuel: bool) -> Vec<&mut dyn FuelBed> {
        let fields = self.fields.running.iter_mut().filter(|it| !(needs_fuel && it.is_loading));
        fields
            .flat_map(|it| it.beds_mut())
            .chain(self.world_2d.beds_mut())
            .take_while(|_| self.sharing.replica.is_none())
            .collect()
    }

    /// When a fire that can spread next reaches a cell.
    pub fn next_fire_time(&mut self) -> Option<f64> {
        self.beds_mut(true).iter().filter_map(|it| it.cuts().burns.next_tick()).min().map(time_of)
    }

    /// Returns the area that it has lit, in square metres.
    pub fn spread_fire(&mut self, until: f64) -> f32 {
        let is_due = self
            .burnt_beds()
            .any(|it| it.1.cuts().burns.next_tick().is_some_and(|it| it <= tick_of(until)));
        let weather = self.surroundings.climate.weather;
        if is_due {
            spread_fire(&mut self.beds_mut(true), until, &weather) as f32 * CELL_AREA
        } else {
            0.0
        }
    }

    fn ignite(&mut self, shape: &Cut) {
        let reach = self.surroundings.climate.weather.reach;
        self.beds_mut(true).into_iter().for_each(|it| it.ignite(shape, reach));
    }

    pub fn update_fire(&mut self) {
        if self.events.is_game() {
            Vec::from_iter(self.surroundings.actors.torches())
                .iter()
                .for_each(|it| self.ignite(it));
        }
        let now = self.fields.saved.now;
        self.spread_fire(now);
        let (actors, mut touched) = (&self.surroundings.actors, Vec::new());
        for (field, bed) in self.burnt_beds() {
            let is_in = |at: &usize| {
                let push = &actors.pushes[*at];
                share_a_layer(BitMask(push.layers), bed.layers())
                    && bed.burn_age_at(push.centre) < FLAME_SECONDS
            };
            touched.extend((0..actors.pushes.len()).filter(is_in).map(|it| (it, field)));
        }
        touched.sort_by_key(|it| it.0);
        touched.dedup_by_key(|it| it.0);
        touched.into_iter().for_each(|(at, field)| {
            self.fire_contacts.touch(&actors.steps[at], field, &mut self.events)
        });
        self.fire_contacts.end_frame(&mut self.events);
    }

    /// Visits every `stride`th cell with flames, in X and in Z, with its age.
    pub fn visit_flames(
        &self,
        point: Vec3,
        radius: f32,
        stride: usize,
        mut visit: impl FnMut(Vec3, f32),
    ) {
        for (_, bed) in self.burnt_beds() {
            let (own, cuts) = (bed.local(point), bed.cuts());
            let stride_in = |it: Rect| {
                stride
                    * usize::from(distance_to_box(own, &it.between_heights(own.y, own.y)) <= radius)
            };
            cuts.burns.visit_lit(cuts.now, FLAME_SECONDS, stride_in, |cell, age, _| {
                if let Some([root, _]) = bed
                    .ground_at(Burns::centre_of(cell))
                    .filter(|it| (it[0] - own).norm() <= radius)
                {
                    visit(bed.in_world(root), age);
                }
            });
        }
    }
}

impl GrassScene {
    /// Sets fire to the plants in a shape, and returns how many square metres have caught. A circle of no radius is a
    /// point. It then spreads as the scene's [`GrassClimate`](crate::GrassClimate) says, or as a default one would.
    ///
    /// On a client it does nothing, since fire comes from the server. Fails as [`cut`](Self::cut) does.
    pub fn ignite(&mut self, shape: Cut) -> Result<f32, GrassError> {
        shape.check()?;
        let (now, runtime) = (self.time(), self.runtime_mut());
        runtime.ignite(&shape);
        Ok(runtime.spread_fire(now))
    }

    /// Puts out the fire in a shape, and returns how many square metres were burning or smoking. Fire from outside it
    /// may come back. Fails as [`cut`](Self::cut) does.
    pub fn extinguish(&mut self, shape: Cut) -> Result<f32, GrassError> {
        shape.check()?;
        Ok(self
            .runtime_mut()
            .beds_mut(false)
            .into_iter()
            .map(|it| it.extinguish(Some(&shape)))
            .sum::<usize>() as f32
            * CELL_AREA)
    }

    /// Puts out the fire in every field that is running.
    pub fn extinguish_all(&mut self) {
        self.runtime_mut().beds_mut(false).into_iter().for_each(|it| _ = it.extinguish(None));
    }

    /// What fire has done to the ground under a point, which may be up to 2 m over it.
    pub fn fire_at(&self, point: Vec3) -> FireState {
        match self
            .runtime()
            .burnt_beds()
            .map(|it| it.1.burn_age_at(point))
            .fold(f32::INFINITY, f32::min)
        {
            ..FLAME_SECONDS => FireState::Burning,
            f32::INFINITY => FireState::Unburnt,
            _ => FireState::Burnt,
        }
    }

    /// A point for each quarter of a square metre that has flames within `radius` metres, the nearest first. Fails as
    /// [`plants_near`](Self::plants_near) does.
    pub fn flames_near(&self, point: Vec3, radius: f32) -> Result<Vec<Vec3>, GrassError> {
        check_ball(point, radius)?;
        let mut found = Vec::new();
        self.runtime().visit_flames(point, radius, 1, |it, _| found.push(it));
        found.sort_by_cached_key(|it| {
            ((it - point).norm_squared().to_bits(), it.x.to_bits(), it.z.to_bits())
        });
        Ok(found)
    }

    /// The square metres that have flames, added up over the running fields.
    pub fn burning_area(&self) -> f32 {
        self.area_lit(|_| FLAME_SECONDS)
    }

    /// The square metres that are burning or burnt, added up over the running fields.
    pub fn burnt_area(&self) -> f32 {
        self.area_lit(|it| it.cuts().burn_lifetime())
    }

    fn area_lit(&self, seconds: impl Fn(&dyn FuelBed) -> f32) -> f32 {
        let mut cells = 0u32;
        for (_, bed) in self.runtime().burnt_beds() {
            bed.cuts().burns.visit_lit(bed.cuts().now, seconds(bed), |_| 1, |_, _, _| cells += 1);
        }
        cells as f32 * CELL_AREA
    }
}
