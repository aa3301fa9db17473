//! What a terrain's masks held before areas painted them. It is kept in a property of the terrain, so it is saved
//! and copied with those masks. `docs/file-formats.md` specifies it.

use fyrox::{
    core::algebra::Vector2,
    resource::texture::TextureResource,
    scene::{
        base::{Base, Property, PropertyValue},
        terrain::Terrain,
    },
};
use fyrox_grass_core::paint::{pack, unpack};
use std::collections::BTreeMap;

const PROPERTY: &str = "Under grass areas";

const TEXEL_BYTES: usize = 6;
/// All of a mask of 4,096².
const MAX_TEXELS: usize = 1 << 24;

/// A chunk's X and Z, and a layer.
type MaskKey = (i32, i32, u32);

#[derive(Default)]
struct CoveredMask {
    /// By index: the value before it was painted, and after.
    texels: BTreeMap<u32, [u8; 2]>,
    /// Caches its stored form.
    text: Option<String>,
}

#[derive(Default)]
pub(super) struct Covered {
    masks: BTreeMap<MaskKey, CoveredMask>,
    /// Those of layers that were removed, by their material's key, in case that is undone.
    removed: BTreeMap<u64, Vec<(MaskKey, CoveredMask)>>,
    pub is_dirty: bool,
}

fn parse(word: &str) -> Option<(MaskKey, CoveredMask)> {
    let [x, z, layer, count, text] = word.split(',').collect::<Vec<_>>()[..] else { return None };
    let count = count.parse::<usize>().ok().filter(|it| *it <= MAX_TEXELS)?;
    let bytes = unpack(text, TEXEL_BYTES, count * TEXEL_BYTES)?;
    let texels = bytes
        .chunks_exact(TEXEL_BYTES)
        .map(|it| (u32::from_le_bytes([it[0], it[1], it[2], it[3]]), [it[4], it[5]]));
    Some((
        (x.parse().ok()?, z.parse().ok()?, layer.parse().ok()?),
        CoveredMask { texels: texels.collect(), text: Some(text.into()) },
    ))
}

fn packed(texels: &BTreeMap<u32, [u8; 2]>) -> String {
    let bytes =
        texels.iter().flat_map(|(index, values)| index.to_le_bytes().into_iter().chain(*values));
    pack(&bytes.collect::<Vec<_>>(), TEXEL_BYTES)
}

impl Covered {
    pub fn read(terrain: &Base) -> Self {
        let masks = match terrain.find_first_property_ref(PROPERTY).map(|it| &it.value) {
            Some(PropertyValue::String(text)) => text.split(' ').filter_map(parse).collect(),
            _ => BTreeMap::new(),
        };
        Self { masks, ..Default::default() }
    }

    pub fn write(&mut self, terrain: &mut Base) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        let word = |((x, z, layer), mask): (&MaskKey, &mut CoveredMask)| {
            let text = mask.text.get_or_insert_with(|| packed(&mask.texels));
            format!("{x},{z},{layer},{},{text}", mask.texels.len())
        };
        let text = self.masks.iter_mut().map(word).collect::<Vec<_>>().join(" ");
        terrain.properties.retain(|it| it.name != PROPERTY);
        if !text.is_empty() {
            terrain
                .properties
                .push(Property { name: PROPERTY.into(), value: PropertyValue::String(text) });
        }
    }

    /// Follows layers that were added or removed. Both lists have the keys of their materials.
    pub fn renumber(&mut self, earlier: &[u64], now: &[u64]) {
        for (key, mask) in std::mem::take(&mut self.masks) {
            self.removed
                .entry(earlier.get(key.2 as usize).copied().unwrap_or_default())
                .or_default()
                .push((key, mask));
            self.is_dirty = true;
        }
        for (material, layer) in now.iter().zip(0..) {
            let masks = self.removed.remove(material).unwrap_or_default();
            self.is_dirty |= !masks.is_empty();
            self.masks.extend(masks.into_iter().map(|((x, z, _), mask)| ((x, z, layer), mask)));
        }
    }

    /// Follows masks that were resampled from another size. That blurs the paint by a texel.
    pub fn resize(&mut self, terrain: &Terrain, earlier: Vector2<u32>) {
        let size = terrain.mask_size();
        for ((x, z, layer), covered) in &mut self.masks {
            let mask = terrain
                .find_chunk(Vector2::new(*x, *z))
                .and_then(|it| it.layer_masks.get(*layer as usize));
            let pixels = mask
                .and_then(|it| Some(it.state().data_ref()?.data().to_vec()))
                .unwrap_or_default();
            let mut texels = BTreeMap::new();
            for (index, [base, _]) in &covered.texels {
                let at = [index % earlier.x, index / earlier.x];
                let [xs, zs] = [0, 1].map(|axis| {
                    let scaled = |at: u32| {
                        (u64::from(at) * u64::from(size[axis]) / u64::from(earlier[axis])) as u32
                    };
                    scaled(at[axis].saturating_sub(1))..(scaled(at[axis] + 2) + 1).min(size[axis])
                });
                let indices = zs.flat_map(|z| xs.clone().map(move |x| z * size.x + x));
                texels.extend(
                    indices.filter_map(|it| Some((it, [*base, *pixels.get(it as usize)?]))),
                );
            }
            (*covered, self.is_dirty) = (CoveredMask { texels, text: None }, true);
        }
    }

    /// Those that are painted in any mask of a chunk.
    pub fn texels(&self, chunk: Vector2<i32>) -> Vec<u32> {
        let masks = self.masks.range((chunk.x, chunk.y, 0)..=(chunk.x, chunk.y, u32::MAX));
        masks.flat_map(|it| it.1.texels.keys().copied()).collect()
    }

    /// Paints some distinct texels anew. `painted` is given a position in `texels`, and that texel's value without
    /// areas. It returns `None` where no area is. A texel that has been painted over by hand is left as it is.
    pub fn repaint(
        &mut self,
        (chunk, layer): (Vector2<i32>, u32),
        mask: &TextureResource,
        texels: &[u32],
        painted: impl Fn(usize, u8) -> Option<u8>,
    ) {
        let mut state = mask.state();
        let Some(texture) = state.data() else { return };
        let key = (chunk.x, chunk.y, layer);
        let (covered, mut changes) = (self.masks.entry(key).or_default(), Vec::new());
        for (at, &index) in texels.iter().enumerate() {
            let Some(&now) = texture.data().get(index as usize) else { continue };
            let known = covered.texels.get(&index).copied();

            let base = known.map_or(now, |it| it[0]);
            let (entry, new) = match painted(at, base) {
                wanted if known.is_some_and(|it| it[1] != now) => (wanted.and(known), now),
                wanted => (wanted.map(|it| [base, it]), wanted.unwrap_or(base)),
            };
            if entry != known {
                match entry {
                    Some(entry) => covered.texels.insert(index, entry),
                    None => covered.texels.remove(&index),
                };
                (covered.text, self.is_dirty) = (None, true);
            }
            changes.extend((new != now).then_some((index, new)));
        }
        if covered.texels.is_empty() {
            self.masks.remove(&key);
        }
        if !changes.is_empty() {
            let mut pixels = texture.modify();
            changes
                .into_iter()
                .for_each(|(index, value)| pixels.data_mut()[index as usize] = value);
        }
    }
}
