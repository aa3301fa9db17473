//! Lays twigs and their leaves out on a card.

use super::{
    super::{design::LeafShape, random::Random},
    canvas::{to_vector, turned, Blade, Canvas},
    leaves::Leaf,
    Painting, Sprig,
};
use crate::math::{lerp, Vec2, Vec3};

/// Leaves and twigs stay this far inside the card, which filtering would otherwise smear.
const MARGIN: f32 = 0.008;

/// Bounds the work for tiny leaves on a wide card.
const MAX_BLADES: usize = 12_000;

/// A twig has side twigs if it is longer than this many leaves.
const MIN_FORKING: f32 = 2.4;

/// A conifer's spray comes to a point.
fn is_pointed(shape: LeafShape) -> bool {
    matches!(shape, LeafShape::Needles | LeafShape::Scales)
}

struct Layout<'a> {
    sprig: &'a Sprig,
    leaf: &'a Leaf,
    /// Of a leaf.
    length: f32,
    twigs: Vec<Blade<'a>>,
    /// The blades of each leaf, with its depth. Deeper ones are darker.
    leaves: Vec<(f32, Vec<Blade<'a>>)>,
    blades: usize,
    random: Random,
}

impl Layout<'_> {
    /// Whether a point is on the card, by a margin. Its corners are rounded, so that no straight edge shows.
    fn holds(&self, at: Vec2, margin: f32) -> bool {
        let taper = if is_pointed(self.sprig.shape) { (1.7 - 1.6 * at.y).min(1.0) } else { 1.0 };
        let [x, y] = [
            at.x / ((0.5 * self.sprig.width - margin) * taper).max(1e-3),
            (at.y - 0.5) / (0.5 - margin),
        ];
        (x * x * x).abs() + (y * y * y).abs() < 1.0
    }

    fn add_leaf(&mut self, base: Vec2, direction: Vec2, youth: f32, twig_depth: f32) {
        let random = &mut self.random;
        let span = direction * (self.length * random.between(0.7, 1.1));
        // Some are seen aslant.
        let width = span.norm() * self.leaf.width * random.between(0.45, 1.0).sqrt();
        let (depth, yellow) = (
            0.5 * (random.unit() + twig_depth),
            random.around(0.3 * youth, 0.5) * self.sprig.variation,
        );
        let color = to_vector(self.sprig.color).component_mul(&Vec3::new(
            1.0 + 0.45 * yellow,
            1.0 + 0.2 * yellow,
            1.0 - 0.2 * yellow,
        )) * (lerp(1.3, 0.76, depth) + 0.12 * youth);
        if self.blades < MAX_BLADES
            && self.holds(base + span, MARGIN)
            && self.holds(base + span * 0.55, MARGIN + 0.45 * width)
        {
            let mut blades = Vec::new();
            self.leaf.add(&mut blades, [base, span], (width, false), color, &mut self.random);
            self.blades += blades.len();
            self.leaves.push((depth, blades));
        }
    }

    /// A twig from `base`, as long as fits, with its side twigs and its leaves.
    fn add_twig(&mut self, base: Vec2, mut span: Vec2, order: u8) {
        for _ in 0..16 {
            span *= if self.holds(base + span, MARGIN + 0.75 * self.length) { 1.0 } else { 0.9 };
        }
        let (length, shape, depth) = (span.norm(), self.sprig.shape, self.random.unit());
        let bend = self.random.around(0.0, if order == 0 { 0.04 * self.sprig.width } else { 0.09 });
        let width = 0.003 + 0.008 * length * self.sprig.width.min(1.0);
        let twig =
            Blade::new(base, span, width, &self.leaf.stalk, to_vector(self.sprig.twig_color));
        self.twigs.push(Blade { bend, ..twig });
        let (along, across) = (span / length, Vec2::new(span.y, -span.x));
        let point =
            |share: f32| base + span * share + across * (4.0 * bend * share * (1.0 - share));
        // The gap between leaves and that between side twigs, in leaves; and the angle of each, in radians.
        let (gap, twig_gap, angle, fork) = match shape {
            LeafShape::Needles => (0.085, 1.0, 0.85, 0.75),
            LeafShape::Tufts => (0.022, 1.1, 0.7, 0.8),
            LeafShape::Scales => (0.17, 0.8, 0.5, 0.55),
            LeafShape::Sword => (0.014, 2.0, 0.9, 0.7),
            LeafShape::Lance => (0.19, 0.6, 0.6, 0.65),
            _ => (0.27, 0.62, 0.95, 0.85),
        };
        let orders = if matches!(shape, LeafShape::Tufts | LeafShape::Scales) { 1 } else { 2 };
        let forks = length > MIN_FORKING * self.length && order < orders;
        // Gaps between them keep a far sprig from looking like one great leaf.
        let least = if is_pointed(shape) { 0.075 } else { 0.125 };
        let twig_gap = (twig_gap * self.length * f32::from(order + 1)).max(least);
        let twigs = if forks { (length / twig_gap) as usize } else { 0 };
        for number in 0..twigs {
            let (share, side) = (
                lerp(0.1, 0.85, (number as f32 + self.random.unit() * 0.6) / twigs as f32),
                [-1.0, 1.0][number % 2],
            );
            let size = length
                * lerp(0.68, 0.28, share)
                * self.random.around(1.0, 0.25)
                * if order == 0 { 1.0 } else { 0.6 };
            let direction = turned(along, side * fork * self.random.around(1.0, 0.2));
            self.add_twig(point(share), direction * size, order + 1);
        }
        let bare = if order == 0 && forks || shape == LeafShape::Tufts { 0.22 } else { 0.12 };
        let count = (length * (1.0 - bare) / (gap * self.length)) as usize + 1;
        for number in 0..count {
            let (share, side) =
                (lerp(1.0, bare, number as f32 / count as f32), [-1.0, 1.0][number % 2]);
            let spread = match self.leaf.is_needle() || shape == LeafShape::Sword {
                true => 1.2 * self.random.unit().sqrt(),
                false => self.random.around(1.0, 0.35) * (0.6 * number as f32).min(1.0),
            };
            self.add_leaf(point(share), turned(along, side * angle * spread), share * share, depth);
        }
    }
}

pub async fn paint(sprig: &Sprig) -> Painting {
    let leaf = Leaf::new(sprig.shape, sprig.leaf_width);
    let mut canvas =
        Canvas::new(if sprig.width < 0.45 { [256, 1024] } else { [512; 2] }, sprig.width);
    let mut random = Random::new(sprig.shape as u64);
    let Some(length) = sprig.leaf_length else {
        let (mut blades, span) = (Vec::new(), Vec2::y() * (1.0 - MARGIN));
        let width = 0.96 * sprig.width * sprig.leaf_width.min(1.0);
        leaf.add(
            &mut blades,
            [Vec2::zeros(), span],
            (width, true),
            to_vector(sprig.color),
            &mut random,
        );
        canvas.paint(&blades).await;
        return canvas.finish().await;
    };
    let mut layout = Layout {
        sprig,
        leaf: &leaf,
        length,
        twigs: Vec::new(),
        leaves: Vec::new(),
        blades: 0,
        random,
    };
    layout.add_twig(Vec2::zeros(), Vec2::y(), 0);
    layout.leaves.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (under, over) = layout.leaves.split_at(layout.leaves.len() / 3);
    for (leaves, twigs) in [(under, &layout.twigs[..]), (over, &[])] {
        for (_, blades) in leaves {
            canvas.paint(blades).await;
        }
        canvas.paint(twigs).await;
    }
    canvas.finish().await
}
