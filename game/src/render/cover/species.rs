//! What one species of blades or cards adds to far cover.

use crate::{
    field::SpeciesView,
    model::Picture,
    render::shared::pack_autumn,
    scatter::{drifting, CoarseScatter},
    settings::{PlantShape, Species},
};
use fyrox::resource::texture::TextureResource;
use fyrox_grass_core::{
    frame_map::FrameMap,
    math::{smoothstep, Vec2, Vec3},
};

/// Its colour is tabled for this many shades.
const SHADES: usize = 32;

/// The height up a far blade whose colour it shows, on average. See `grass_shownWeight` in `shaders/color.glsl`.
const SHOWN_HEIGHT: f32 = 0.52;

/// From above, a plant hides this share of its width times its height: a blade, which tapers and bends, and
/// three solid cards.
const BLADE_AREA: f32 = 0.3;
const CARDS_AREA: f32 = 0.7;

/// Petals stand above the grass, and so show this many times as much as leaves of their size.
const PETAL_EXPOSURE: f32 = 3.0;

/// A card's texture, as it looks from afar.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CardColors {
    /// The share of it that is solid, and the share of that which is petals.
    solid: f32,
    petal_share: f32,
    /// The mean colours of its leaves and of its petals, each times its share.
    leaves: Vec3,
    petals: Vec3,
}

/// Those of a scene's cards, by their textures and the versions of those. `None` while one is loading.
pub(super) type Cards = FrameMap<(TextureResource, u64), Option<CardColors>>;

/// A texture that is loaded again has its pixels at another address.
fn version_of(texture: &TextureResource) -> u64 {
    texture
        .state()
        .data_ref()
        .map_or(0, |it| it.modifications_count() ^ it.data().as_ptr().addr() as u64)
}

impl CardColors {
    fn of(texture: &TextureResource) -> Option<Self> {
        const SIDE: u16 = 64;
        let picture = Picture::of(texture.state().data_ref()?)?;
        let (mut count, mut petal_count, mut leaves, mut petals) =
            (0.0, 0.0, Vec3::zeros(), Vec3::zeros());
        for uv in (0..SIDE * SIDE).map(|it| {
            Vec2::new(f32::from(it % SIDE), f32::from(it / SIDE)).add_scalar(0.5) / f32::from(SIDE)
        }) {
            let [red, green, blue, alpha] = picture.at(uv).map(|it| f32::from(it) / 255.0);
            if alpha >= 0.5 {
                // As in `shaders/fragment.glsl`.
                let color = Vec3::new(red, green, blue);
                let petal = smoothstep(0.85, 0.97, red.max(blue) / green.max(0.01))
                    * smoothstep(0.45, 0.6, color.max());
                let (leaf, petal) = (1.0 - petal, PETAL_EXPOSURE * petal);
                (count, petal_count) = (count + leaf + petal, petal_count + petal);
                (leaves, petals) = (leaves + color * leaf, petals + color * petal);
            }
        }
        let (solid, count) = (count / f32::from(SIDE * SIDE), f32::max(count, 1.0));
        Some(Self {
            solid,
            petal_share: petal_count / count,
            leaves: leaves / count,
            petals: petals / count,
        })
    }

    fn color(&self, species: &Species, shade: f32) -> Vec3 {
        let ramp = &species.colors.petals;
        let petals = match ramp.points().is_empty() {
            true => self.petals,
            false => {
                let mean =
                    (0..8u8).map(|it| ramp.get_color(f32::from(it) / 7.0).as_frgb()).sum::<Vec3>()
                        / 8.0;
                let own = ramp.get_color((2.0 * (shade * 1.6).fract() - 1.0).abs()).as_frgb();
                mean.lerp(&own, drifting(species))
                    * (0.3 * self.petal_share + 0.7 * self.petals.max())
            }
        };
        // Light passes through petals, and the leaves are partly in their shade.
        self.leaves * (1.0 - 0.35 * *species.colors.root_shade)
            + petals * (1.0 + 0.4 * *species.colors.translucency)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct CoverSpecies {
    /// The index of its view in its field.
    pub view: usize,
    pub scatter: CoarseScatter,
    /// Its optical depth from above, where the rules allow all of it.
    pub depth: f32,
    colors: [Vec3; SHADES],
    card: Option<CardColors>,
}

/// How a site's far cover passes the year. Its tiles hold one colour for all species, so they pass it together.
#[derive(Clone, Copy, Default)]
pub(super) struct CoverSeason {
    /// That of the main species which is there all year, and its colour, which flowers give way to.
    pub autumn: f32,
    pub plain_color: [f32; 3],
    /// The flowers' mean dates.
    pub bloom: [f32; 2],
}

impl CoverSeason {
    pub fn of(species: &[(CoverSpecies, SpeciesView)]) -> Self {
        let weight = |it: &&(CoverSpecies, SpeciesView)| it.0.depth * it.1.usual_share;
        let flowers = species.iter().filter(|it| it.1.year.is_seasonal_flower());
        let sum: Vec3 = flowers.map(|it| Vec2::from(it.1.year.bloom).push(1.0) * weight(&it)).sum();
        let main =
            species.iter().max_by_key(|it| (!it.1.year.is_seasonal_flower(), weight(it).to_bits()));
        main.map_or_else(Self::default, |(own, view)| Self {
            autumn: pack_autumn(view.year),
            plain_color: own.color(0.5, [0; 4]).into(),
            bloom: if sum.z > 0.0 { (sum.xy() / sum.z).into() } else { [0.0, 1.0] },
        })
    }
}

impl CoverSpecies {
    pub fn new(inputs: &SpeciesView, view: usize, cards: &mut Cards) -> Self {
        let (species, colors) = (inputs.species, &inputs.species.colors);
        let texture = species.texture.as_ref().filter(|_| *species.shape == PlantShape::Cards);
        let card = texture
            .and_then(|it| *cards.touch((it.clone(), version_of(it)), || CardColors::of(it)));
        let blade = match colors.ramp.points().is_empty() {
            true => colors.root.as_frgb().lerp(&colors.tip.as_frgb(), SHOWN_HEIGHT),
            false => colors.ramp.get_color(SHOWN_HEIGHT).as_frgb(),
        };
        let color_of = |index: usize| {
            let shade = index as f32 / (SHADES - 1) as f32;
            let patchy = smoothstep(0.42, 0.9, shade) * *colors.variation * SHOWN_HEIGHT;
            match &card {
                Some(card) => {
                    card.color(species, shade).lerp(&colors.patch.as_frgb(), 0.3 * patchy)
                }
                None => {
                    blade.lerp(&colors.patch.as_frgb(), patchy) * (1.0 - 0.25 * *colors.root_shade)
                }
            }
        };
        let (scatter, area) = (
            CoarseScatter::new(inputs.scatter, &inputs.maps),
            card.as_ref().map_or(BLADE_AREA, |it| CARDS_AREA * it.solid),
        );
        let depth = scatter.density * species.width.at(0.5) * species.height.at(0.5) * area;
        Self { view, scatter, depth, colors: std::array::from_fn(color_of), card }
    }

    /// In sRGB. `tint` is premultiplied.
    #[inline]
    pub fn color(&self, shade: f32, tint: [u8; 4]) -> Vec3 {
        let color = self.colors[((shade * (SHADES - 1) as f32 + 0.5) as usize).min(SHADES - 1)];
        let [red, green, blue, alpha] = tint.map(|it| f32::from(it) / 255.0);
        let lightness =
            if self.card.is_some() { 1.6 * color.dot(&Vec3::new(0.3, 0.55, 0.15)) } else { 1.0 };
        color * (1.0 - alpha) + Vec3::new(red, green, blue) * lightness
    }
}
