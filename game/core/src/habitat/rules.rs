//! The rules of growth, in one list. Drawing, counts, cuts, samples and explanations all read it.
//!
//! Saved scenes rely on the order in which the factors are multiplied.

use super::{
    landform::Landform,
    patterns::{EdgeResponse, Patterns},
};
use crate::{
    math::{lerp, smoothstep, Vec2, Vec3},
    noise::NoisePoint,
};

/// The height factor as density nears 0.
const SPARSE_HEIGHT: f32 = 0.55;
/// The factor right beside an excluded terrain layer, such as a path.
const PATHSIDE: Factor = Factor { density: 0.25, height: 0.45 };

/// The share of a species' plants that grow, and the factor on their height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor {
    pub density: f32,
    pub height: f32,
}

impl From<f32> for Factor {
    #[inline(always)]
    fn from(density: f32) -> Self {
        Self { density, height: 1.0 }
    }
}

/// 1 from `min` to `max`, falling to 0 over `softness` beyond each end.
#[derive(Clone, Copy, PartialEq)]
pub struct SoftRange {
    pub min: f32,
    pub max: f32,
    pub softness: f32,
}

impl SoftRange {
    #[inline]
    pub fn at(&self, value: f32) -> f32 {
        smoothstep(-self.softness, 0.0, -(self.min - value).max(value - self.max))
    }
}

/// The terrain layers that a species grows on.
#[derive(Clone, Default, PartialEq)]
pub struct LayerRules {
    /// An empty list allows all.
    pub grow_on: Vec<u32>,
    pub avoid: Vec<u32>,
    pub softness: f32,
    /// Plants thin out over this many metres toward the other layers.
    pub distance: f32,
}

impl LayerRules {
    pub fn names_any(&self) -> bool {
        !self.grow_on.is_empty() || !self.avoid.is_empty()
    }

    /// `share_of` gives the blend weight of some layers, or `None` off terrain, which is unaffected.
    #[inline]
    pub fn factor(&self, share_of: impl Fn(&[u32]) -> Option<f32>) -> f32 {
        let blend = self.softness / 2.0;
        let showing = |layers: &[u32]| match layers {
            [] => None,
            _ => Some(smoothstep(0.5 - blend, 0.5 + blend, share_of(layers)?)),
        };
        showing(&self.grow_on).unwrap_or(1.0) * (1.0 - showing(&self.avoid).unwrap_or(0.0))
    }
}

#[derive(Clone, PartialEq)]
pub struct Habitat {
    pub patterns: Patterns,
    /// In degrees from level.
    pub slope: SoftRange,
    pub altitude: Option<SoftRange>,
    /// The altitudes that the field's water leaves it.
    pub water: Option<SoftRange>,
    pub landform: Landform,
    pub layers: LayerRules,
    /// The bare margin round obstacles, and the width over which plants return, in metres.
    pub clearance: [f32; 2],
    pub edges: EdgeResponse,
}

/// The rules' inputs for one species at one point, evaluated lazily.
pub trait HabitatPoint {
    /// The share of the ground that the species' biome has.
    fn biome(&self) -> f32;
    /// The share of the plants that paint leaves.
    fn paint(&self) -> f32;
    /// How far the species was painted here in spite of its patterns and edges, from 0 to 1.
    fn sown(&self) -> f32;
    /// Whether an area's row puts the species here, in spite of paint, patterns and edges.
    fn is_in_row(&self) -> bool;
    fn areas(&self) -> Factor;
    fn noise_point(&self) -> NoisePoint;
    fn has_ground(&self) -> bool;
    /// The cosine of the slope.
    fn rise(&self) -> f32;
    fn altitude(&self) -> f32;
    /// In the field's space.
    fn normal(&self) -> Vec3;
    /// The ground's height at an offset from the point.
    fn height_beside(&self, offset: Vec2) -> Option<f32>;
    /// What the ground's shape allowed before the ground was sculpted in play, if it was.
    fn factor_before_sculpting(&self) -> Option<f32>;
    fn share_of_layers(&self, layers: &[u32]) -> Option<f32>;
    /// The share of the plants that taller species leave.
    fn light(&self) -> f32;
    /// The shares that are left by the species that it grows under, and by those that it avoids.
    fn shelter(&self) -> f32;
    fn room(&self) -> f32;
    fn mask(&self) -> f32;
    /// The three distances are in metres.
    fn distance_to_obstacle(&self) -> f32;
    fn distance_to_layers(&self) -> f32;
    fn distance_to_bare(&self) -> f32;
}

/// What a stretch of ground may have that thins a species. It has no holes and no obstacles.
pub struct HabitatRegion {
    pub is_painted: bool,
    pub has_areas: bool,
    pub has_biomes: bool,
    pub is_flat: bool,
    /// The least Y of any normal.
    pub min_rise: f32,
    /// Whether the species depends on the plants of others.
    pub has_neighbours: bool,
    pub has_mask: bool,
}

/// Rules run cheapest first: the ground lookup costs most. `Plan` and `Ground` also shorten the plants that
/// they thin; `Edge` rules set their own heights. Where `Biome` thins them, others take their place.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Biome,
    Plan,
    Ground,
    Edge,
}

struct Rule<'a, P> {
    stage: Stage,
    /// Why a point is bare, for the user.
    reason: &'static str,
    may_thin: &'a dyn Fn(&HabitatRegion) -> bool,
    factor: &'a dyn Fn(&P) -> Factor,
}

impl Habitat {
    /// Once this is inlined, no call of a rule is dynamic.
    #[inline(always)]
    fn for_each_rule<P: HabitatPoint>(&self, mut visit: impl FnMut(Rule<P>)) {
        visit(Rule {
            stage: Stage::Biome,
            reason: "another biome has this ground",
            may_thin: &|region| region.has_biomes,
            factor: &|point| point.biome().into(),
        });
        visit(Rule {
            stage: Stage::Plan,
            reason: "it is erased",
            may_thin: &|region| region.is_painted,
            factor: &|point| if point.is_in_row() { 1.0 } else { point.paint() }.into(),
        });
        visit(Rule {
            stage: Stage::Plan,
            reason: "an area keeps it out",
            may_thin: &|region| region.has_areas,
            factor: &P::areas,
        });
        visit(Rule {
            stage: Stage::Plan,
            reason: "its patches, drifts or clusters leave a gap",
            may_thin: &|_| self.patterns.has_any(),
            factor: &|point| {
                if !self.patterns.has_any() || point.is_in_row() {
                    return 1.0.into();
                }
                lerp(self.patterns.share_at(point.noise_point()), 1.0, point.sown()).into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "there is none of its ground",
            may_thin: &|_| false,
            factor: &|point| f32::from(point.has_ground()).into(),
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "the ground is outside its Slope",
            may_thin: &|region| self.slope.min > 0.0 || self.by_slope(region.min_rise) < 1.0,
            factor: &|point| {
                point
                    .factor_before_sculpting()
                    .unwrap_or_else(|| self.by_slope(point.rise()))
                    .into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "it does not grow on this terrain layer",
            may_thin: &|region| !region.is_flat && self.layers.names_any(),
            factor: &|point| self.layers.factor(|it| point.share_of_layers(it)).into(),
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "a Keep Clear node is in the way",
            may_thin: &|_| false,
            factor: &|point| {
                let margin = self.clearance[0].max(f32::MIN_POSITIVE);
                smoothstep(margin, margin + self.clearance[1], point.distance_to_obstacle()).into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "the ground is outside its Altitude",
            may_thin: &|_| self.altitude.is_some(),
            factor: &|point| {
                let band = self.altitude.filter(|_| point.factor_before_sculpting().is_none());
                band.map_or(1.0, |it| it.at(point.altitude())).into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "the ground is outside its heights Above Water",
            may_thin: &|_| self.water.is_some(),
            factor: &|point| {
                let band = self.water.filter(|_| point.factor_before_sculpting().is_none());
                band.map_or(1.0, |it| it.at(point.altitude())).into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "the ground is not the hollow, the ridge or the facing slope that it likes",
            may_thin: &|_| self.landform.has_any(),
            factor: &|point| {
                if !self.landform.has_any() || point.factor_before_sculpting().is_some() {
                    return 1.0.into();
                }
                self.by_landform(point).into()
            },
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "none of the species that it grows Under is near",
            may_thin: &|region| region.has_neighbours,
            factor: &|point| point.shelter().into(),
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "a species that it is to Avoid is near",
            may_thin: &|region| region.has_neighbours,
            factor: &|point| point.room().into(),
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "a taller plant's Clearing keeps it out",
            may_thin: &|region| region.has_neighbours,
            factor: &|point| point.light().into(),
        });
        visit(Rule {
            stage: Stage::Ground,
            reason: "its Mask is dark",
            may_thin: &|region| region.has_mask,
            factor: &|point| point.mask().into(),
        });
        visit(Rule {
            stage: Stage::Edge,
            reason: "its rules for edges leave a gap",
            may_thin: &|region| !region.is_flat && self.layers.distance > 0.0,
            factor: &|point| {
                if self.layers.distance == 0.0 || point.is_in_row() {
                    return 1.0.into();
                }
                let away = smoothstep(0.0, self.layers.distance, point.distance_to_layers());
                Factor {
                    density: lerp(PATHSIDE.density, 1.0, away),
                    height: lerp(PATHSIDE.height, 1.0, away),
                }
            },
        });
        visit(Rule {
            stage: Stage::Edge,
            reason: "its rules for edges leave a gap",
            may_thin: &|_| self.edges.has_any(),
            factor: &|point| {
                if !self.edges.has_any() || point.is_in_row() {
                    return 1.0.into();
                }
                let (density, height) =
                    self.edges.at(point.distance_to_layers().min(point.distance_to_bare()));
                Factor { density: lerp(density, 1.0, point.sown()), height }
            },
        });
    }

    /// The product of all rules at a point. Stops with `None` under `min_density`, which must be over 0.
    #[inline(always)]
    pub fn at<P: HabitatPoint>(&self, point: &P, min_density: f32) -> Option<Factor> {
        let share = self.multiply(Stage::Biome, point, 1.0.into(), min_density)?.density;
        let plan = self.multiply(Stage::Plan, point, 1.0.into(), min_density)?;
        let ground = self.multiply(Stage::Ground, point, 1.0.into(), min_density)?;
        let density = plan.density * ground.density;
        let height = lerp(SPARSE_HEIGHT, 1.0, density) * plan.height * ground.height;
        self.multiply(Stage::Edge, point, Factor { density: density * share, height }, min_density)
    }

    #[inline(always)]
    fn multiply<P: HabitatPoint>(
        &self,
        stage: Stage,
        point: &P,
        mut all: Factor,
        min_density: f32,
    ) -> Option<Factor> {
        self.for_each_rule(
            #[inline(always)]
            |rule: Rule<P>| {
                if rule.stage == stage && all.density >= min_density {
                    let own = (rule.factor)(point);
                    all = Factor {
                        density: all.density * own.density,
                        height: all.height * own.height,
                    };
                }
            },
        );
        (all.density >= min_density).then_some(all)
    }

    /// The reason of the rule that takes the most plants away, if that is over half of them. Among equals
    /// the biome and the ground's rules come first, since painting cannot mend those.
    pub fn why_bare<P: HabitatPoint>(&self, point: &P) -> Option<&'static str> {
        let (mut worst, mut reason) = ((0.5, false), None);
        self.for_each_rule(|rule: Rule<P>| {
            let rank =
                ((rule.factor)(point).density, !matches!(rule.stage, Stage::Biome | Stage::Ground));
            if rank < worst {
                (worst, reason) = (rank, Some(rule.reason));
            }
        });
        reason
    }

    /// Whether the species plainly grows in full, and at its own height, all over a region.
    #[inline]
    pub fn is_even<P: HabitatPoint>(&self, region: &HabitatRegion) -> bool {
        let mut may_thin = false;
        self.for_each_rule(|rule: Rule<P>| may_thin = may_thin || (rule.may_thin)(region));
        !may_thin
    }

    /// How far from a change of paint or ground plants may change, in metres.
    pub fn reach(&self) -> f32 {
        let furthest =
            (f32::from(self.edges.has_any()) * self.edges.width).max(self.layers.distance);
        // The margin covers the distance grid's resolution.
        if furthest > 0.0 {
            furthest + 0.5
        } else {
            0.0
        }
    }

    pub fn reads_altitude(&self) -> bool {
        self.altitude.is_some() || self.water.is_some()
    }

    /// What all the rules on the ground's shape allow together.
    pub fn by_shape(&self, point: &impl HabitatPoint) -> f32 {
        let bands =
            [self.altitude, self.water].into_iter().flatten().map(|it| it.at(point.altitude()));
        self.by_slope(point.rise()) * bands.product::<f32>() * self.by_landform(point)
    }

    fn by_landform(&self, point: &impl HabitatPoint) -> f32 {
        self.landform.by_facing(|| point.normal())
            * self.landform.by_relief(|it| point.height_beside(it))
    }

    #[inline]
    fn by_slope(&self, rise: f32) -> f32 {
        // The Taylor series bounds the cosine from above, so most ground skips `acos`.
        let squared = self.slope.max.to_radians().powi(2);
        if self.slope.min <= 0.0 && rise > 1.0001 - squared / 2.0 + squared * squared / 24.0 {
            return 1.0;
        }
        self.slope.at(if rise >= 1.0 { 0.0 } else { libm::acosf(rise.max(-1.0)).to_degrees() })
    }
}
