//! Brings settings that an earlier format stored up to date. Each format has a frozen fixture in
//! `tests/fixtures`. Cuts and plant ids need the running plants, so `field::migration` converts those.
//!
//! | Format | Adds |
//! | --- | --- |
//! | 1 | A field of one plant. It stored no format number |
//! | 2 | Species, and habits of meshes |
//! | 3 | Ids of a preset's files, other plants on each side of a surface, props, habitats, biome layers, and spacing in rows and between species |

use super::{
    area::AreaRow,
    mesh::{GrassMesh, PlantHabit},
    placement::GrassPlacement,
    plant::PlantShape,
    rules::GrassRules,
};

/// The format that this release writes.
pub(crate) const FORMAT: u32 = 3;

/// Migrates the own plant of a field or a preset.
pub(crate) fn migrate_plant(format: u32, shape: PlantShape, mesh: &mut GrassMesh) {
    if format < 2 && shape == PlantShape::Mesh {
        *mesh.habit = PlantHabit::Blade;
    }
}

pub(crate) fn migrate_placement(format: u32, placement: &mut GrassPlacement) {
    if format < 3 && placement.is_surface() {
        *placement.repeats_sides = true;
    }
}

/// Call before a row is read, since an area stores no format. One from format 2 then keeps all its plants.
pub(crate) fn prepare_row(row: &mut AreaRow) {
    row.keeps_spacing.set_value_silent(false);
}

/// Call before a field's rules are read. One that was stored without this key then keeps all its plants.
pub(crate) fn prepare_rules(rules: &mut GrassRules) {
    rules.spaces_species.set_value_silent(false);
}
