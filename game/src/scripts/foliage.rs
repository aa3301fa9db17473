use crate::{
    dim2::FoliageSettings,
    error::GrassError,
    paint::Paint,
    settings::{
        prelude::*, within_limits, FoliageLayout, FoliageSpring, FoliageTopDown, FoliageWind,
        GrassCutting, GrassSeason,
    },
};
use fyrox::{
    core::pool::Handle,
    resource::texture::TextureResource,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::math::Vec2;

/// Spring foliage for 2D games. On a sprite, it makes that plant bend and swing. With a Count, on
/// any node, it also scatters a strip of plants, or with a top-down density, an area of them.
///
/// Plants grow along the node's Y axis, so turn a strip over for a ceiling. The sprite and its
/// material are never changed.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "8a41c6d3-27f9-4e50-b3a8-6d0e95c1f708")]
#[visit(optional)]
#[non_exhaustive]
pub struct Foliage2d {
    /// The number of plants along each floor of the strip, when all of it is covered. 0 is no
    /// strip.
    #[reflect(min_value = 0.0, max_value = 100000.0, step = 10.0)]
    pub count: InheritableVariable<u32>,

    /// Half the strip's length, in metres. The same count of plants spreads over it.
    #[reflect(min_value = 0.125, max_value = 8192.0, step = 1.0)]
    pub span: InheritableVariable<f32>,

    /// Plants grow on every floor up to this far above or below the node, in metres.
    #[reflect(min_value = 0.125, max_value = 1000.0, step = 0.5)]
    pub reach: InheritableVariable<f32>,

    /// Any whole number. The same seed always gives the same plants.
    #[reflect(min_value = 0.0, max_value = 4294967295.0, step = 1.0)]
    pub seed: InheritableVariable<u32>,

    /// The least and greatest height of the strip's plants, in metres.
    #[reflect(min_value = 0.01, max_value = 50.0, step = 0.05)]
    pub height: InheritableVariable<MinMax>,

    /// Their least and greatest width, as a multiple of what their picture's proportions give.
    #[reflect(min_value = 0.05, max_value = 20.0, step = 0.05)]
    pub stretch: InheritableVariable<MinMax>,

    /// Sprites that the strip copies, with their material, atlas rectangle, colour and flips.
    /// They may be hidden. With no sprites or textures it copies its own node, or grows tufts.
    pub sprites: InheritableVariable<Vec<Handle<Node>>>,

    /// Pictures for the strip, each of one plant with its root at the bottom. Up to 64 sprites
    /// and textures are used.
    pub textures: InheritableVariable<Vec<Option<TextureResource>>>,

    /// How the strip's plants stand and look.
    pub layout: FoliageLayout,
    /// Fills the whole rectangle, for a game that is seen from above.
    pub top_down: FoliageTopDown,

    /// How plants bend and swing back.
    pub spring: FoliageSpring,

    /// How the wind pushes them.
    pub wind: FoliageWind,

    /// What happens to plants that are cut.
    pub cutting: GrassCutting,

    /// How they pass the year, and how top-down plants burn.
    pub season: GrassSeason,
    /// Actors and cuts touch these plants if they share one of these layers.
    pub layers: InheritableVariable<BitMask>,

    /// What has been painted on the strip with the grass brush.
    pub paint: InheritableVariable<Paint>,
}

impl Default for Foliage2d {
    fn default() -> Self {
        Self {
            count: 0.into(),
            span: 4.0.into(),
            reach: 2.0.into(),
            seed: 1.into(),
            height: MinMax::new(0.35, 0.7).into(),
            stretch: MinMax::new(0.85, 1.15).into(),
            sprites: Default::default(),
            textures: Default::default(),
            layout: Default::default(),
            top_down: Default::default(),
            spring: Default::default(),
            wind: Default::default(),
            cutting: Default::default(),
            season: Default::default(),
            layers: BitMask(1).into(),
            paint: Default::default(),
        }
    }
}

impl Foliage2d {
    const MAX_COUNT: u32 = 100_000;
    const MAX_SPAN: f32 = 8192.0;
    const MAX_REACH: f32 = 1000.0;

    /// A strip of `count` plants that reaches `span` metres to each side of its node.
    pub fn strip(span: f32, count: u32) -> Self {
        Self { span: span.into(), count: count.into(), ..Default::default() }
    }

    /// For a top-down game: this many plants on each square metre, `span` metres to each side of its
    /// node and `reach` up and down.
    pub fn top_down(span: f32, reach: f32, density: f32) -> Self {
        let top_down = FoliageTopDown { density: density.into(), ..Default::default() };
        Self { span: span.into(), reach: reach.into(), top_down, ..Default::default() }
    }

    /// `problems` gets a line for each number that was out of its range.
    pub(crate) fn settings(&self, problems: &mut Vec<String>) -> FoliageSettings {
        let foliage = within_limits(self, "", problems);
        problems.extend(foliage.paint.map.problem());
        FoliageSettings {
            count: *foliage.count,
            span: *foliage.span,
            reach: *foliage.reach,
            seed: *foliage.seed,
            height: *foliage.height,
            stretch: *foliage.stretch,
            layers: *foliage.layers,
            sprites: foliage.sprites.take(),
            textures: foliage.textures.take(),
            paint: foliage.paint.take().map,
            layout: foliage.layout,
            top_down: foliage.top_down,
            spring: foliage.spring,
            wind: foliage.wind,
            cutting: foliage.cutting,
            season: foliage.season,
        }
    }

    /// Enlarges the strip to hold `corner`, by whole plants, so that none of them moves.
    pub(crate) fn widen_to(&mut self, corner: Vec2) -> Result<(), GrassError> {
        let used = self.settings(&mut Vec::new());
        if used.is_top_down() {
            if corner.x > Self::MAX_SPAN || corner.y > Self::MAX_REACH {
                return Err(GrassError::new(format!("The foliage cannot grow that far: it may reach {} m sideways and {} m up or down.", Self::MAX_SPAN, Self::MAX_REACH)));
            }
            (*self.span, *self.reach) = (used.span.max(corner.x), used.reach.max(corner.y));
            return Ok(());
        }
        if used.count == 0 {
            return Err(GrassError::new("There is no strip to paint, as Count is 0. Raise it."));
        }
        let spacing = 2.0 * f64::from(used.span) / f64::from(used.count);
        let added = (f64::from(corner.x - used.span) / spacing).ceil().max(0.0);
        let span = (f64::from(used.span) + added * spacing) as f32;
        let (count, reach) = (f64::from(used.count) + 2.0 * added, used.reach.max(corner.y));
        if span > Self::MAX_SPAN || reach > Self::MAX_REACH || count > Self::MAX_COUNT.into() {
            return Err(GrassError::new(format!(
                "The strip cannot grow that far: it may reach {} m sideways and {} m up or down, \
                 with {} plants on a floor. Add another strip.",
                Self::MAX_SPAN,
                Self::MAX_REACH,
                Self::MAX_COUNT
            )));
        }
        (*self.span, *self.count, *self.reach) = (span, count as u32, reach);
        Ok(())
    }
}
