//! Groups a model's textures into sets that one draw can bind.

use crate::model::{PlantMaterial, MAP_KINDS};
use fyrox::resource::texture::TextureResource;

/// GLSL ES guarantees 16 samplers, of which three hold no map.
pub(super) const MAPS_PER_KIND: usize = 3;

/// The textures that some of a model's looks are drawn with, in one draw.
#[derive(Clone, Default)]
pub(super) struct MapSet(pub [Vec<TextureResource>; MAP_KINDS]);

/// For each look: its set, and its slot there for each kind of map, or 0.
pub(super) type Slots = Vec<(usize, [u8; MAP_KINDS])>;

/// Packs a model's looks into few sets, by first fit.
pub(super) fn map_sets(looks: &[PlantMaterial]) -> (Vec<MapSet>, Slots) {
    let mut sets = vec![MapSet::default()];
    let place = |look: &PlantMaterial| {
        let textures = &look.maps.textures;
        let has_room = |(list, texture): (&Vec<_>, &Option<_>)| {
            list.len() < MAPS_PER_KIND || texture.as_ref().is_none_or(|it| list.contains(it))
        };
        let set = sets
            .iter()
            .position(|it| it.0.iter().zip(textures).all(has_room))
            .unwrap_or_else(|| {
                sets.push(MapSet::default());
                sets.len() - 1
            });
        let slot = |kind: usize| {
            let (Some(texture), list) = (&textures[kind], &mut sets[set].0[kind]) else { return 0 };
            if !list.contains(texture) {
                list.push(texture.clone());
            }
            list.iter().position(|it| it == texture).map_or(0, |at| at as u8 + 1)
        };
        (set, std::array::from_fn(slot))
    };
    let slots = looks.iter().map(place).collect();
    (sets, slots)
}
