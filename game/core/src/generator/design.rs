//! What a `.plant` file holds. Files leave out what they do not change, so no default may ever change.

use super::{
    controls::{choices, settings, visited, About, Control, ControlValue, Rgb, Setting},
    mesh::PlantPart,
};
use crate::{climate::PlantYear, error::Error, math::lerp};
use serde::{Deserialize, Serialize};

choices! {
    /// What grows from a trunk.
    PlantForm {
        /// Limbs that fork into leafy twigs.
        Woody,
        /// Large single leaves, as on a palm or a fern.
        Fronds,
        /// Thick, blunt arms.
        Cactus,
    }
}

choices! {
    /// A crown's outline from the side.
    CrownShape { Round, Dome, Oval, Flame, Cone, Column, Umbrella }
}

choices! {
    /// The pattern of a bark.
    BarkKind { Furrowed, Plated, Smooth, Papery, Fibrous, Ringed, Jointed, Ribbed }
}

choices! {
    /// The outline of a leaf.
    LeafShape {
        Oval, Toothed, Lobed, Maple, Lance, Needles, Tufts, Scales, Feather, Fern, Fan, Paddle, Sword, Ivy,
    }
}

settings! {
    Trunk {
        /// How far up the crown the trunk goes before it forks. A spruce has 1.
        leader: f32 = 0.3, [0.0, 1.0, 0.05] "0–1";
        /// How much wider its roots make it at the ground, in its own widths.
        flare: f32 = 0.7, [0.0, 4.0, 0.1] "×";
        /// How much its middle swells, as a baobab's does, in its own widths.
        bulge: f32 = 0.0, [0.0, 2.0, 0.05] "×";
        /// How far its top is from over its foot, as a share of its height.
        lean: f32 = 0.04, [0.0, 0.6, 0.02] "×";
        /// The width of the ground that several stems stand on, as a share of the height.
        clump: f32 = 0.15, [0.0, 1.0, 0.02] "×";
    }
}

settings! {
    Limbs {
        /// How many boughs, fronds or arms each stem has.
        count: f32 = 26.0, [0.0, 120.0, 1.0] "";
        /// Their angle from straight up. For fronds, that of the lowest.
        angle: f32 = 60.0, [10.0, 150.0, 5.0] "°";
        /// The angle at which branches part.
        fork: f32 = 42.0, [15.0, 80.0, 5.0] "°";
        /// How much they curve up toward the light.
        rise: f32 = 0.3, [0.0, 1.0, 0.05] "0–1";
        /// From slender at 0 to as stout as they can be at 1.
        thickness: f32 = 0.6, [0.0, 1.0, 0.05] "0–1";
        /// The size of a bough. Under 1 there are gaps between them.
        size: f32 = 1.0, [0.2, 2.0, 0.05] "×";
        /// How flat a bough is. Near 1 they lie in tiers.
        flatness: f32 = 0.3, [0.0, 1.0, 0.05] "0–1";
        /// How far toward the trunk a bough has twigs.
        depth: f32 = 0.3, [0.0, 1.0, 0.05] "0–1";
        /// How uneven the crown's outline is.
        ragged: f32 = 0.3, [0.0, 1.0, 0.05] "0–1";
    }
}

settings! {
    Bark {
        /// Its pattern.
        kind: BarkKind = BarkKind::Furrowed;
        /// The colour of its lightest parts. It tints your own picture too.
        color: Rgb = Rgb([0xA4, 0x92, 0x7A]);
        /// The size at which its pattern repeats.
        size: f32 = 0.6, [0.02, 4.0, 0.05] "m";
        /// How much darker thin branches are.
        twig_shade: f32 = 0.2, [0.0, 1.0, 0.05] "0–1";
        /// How green its foot is.
        moss: f32 = 0.0, [0.0, 1.0, 0.05] "0–1";
        /// Your own picture of bark, which repeats both ways.
        picture: String = String::new();
        /// The normal map of that picture.
        normal_map: String = String::new();
    }
}

settings! {
    Leaves {
        /// Their outline.
        shape: LeafShape = LeafShape::Oval;
        /// Their mean colour.
        color: Rgb = Rgb([0x55, 0x80, 0x30]);
        /// The length of a leaf or a needle.
        size: f32 = 0.11, [0.005, 1.0, 0.01] "m";
        /// Multiplies a leaf's width.
        width: f32 = 1.0, [0.3, 2.0, 0.05] "×";
        /// How much their colours differ.
        variation: f32 = 0.4, [0.0, 1.0, 0.05] "0–1";
        /// The length of a sprig: a twig with its leaves, which is one card.
        sprig: f32 = 0.9, [0.05, 5.0, 0.05] "m";
        /// The width of a sprig or a frond, as a share of its length.
        sprig_width: f32 = 0.9, [0.05, 1.2, 0.05] "×";
        /// Sprigs point up at -1, and hang as a willow's do at 1.
        hang: f32 = 0.1, [-1.0, 1.0, 0.05] "−1–1";
        /// How far the sides of a sprig or a frond rise from its middle, or fall under 0.
        fold: f32 = -0.2, [-1.0, 1.0, 0.05] "−1–1";
        /// Your own picture of a sprig or a frond, with its stalk at the middle of the bottom edge.
        picture: String = String::new();
    }
}

settings! {
    Flowers {
        /// How many clusters it has.
        count: f32 = 0.0, [0.0, 900.0, 1.0] "";
        /// The colour of their petals.
        color: Rgb = Rgb([0xF6, 0xD8, 0xE0]);
        /// The width of a cluster.
        size: f32 = 0.3, [0.02, 2.0, 0.02] "m";
        /// How many flowers a cluster has.
        blooms: f32 = 12.0, [1.0, 120.0, 1.0] "";
        /// How many petals a flower has.
        petals: f32 = 5.0, [3.0, 24.0, 1.0] "";
        /// Your own picture of a cluster.
        picture: String = String::new();
    }
}

settings! {
    Fruit {
        /// How many it bears.
        count: f32 = 0.0, [0.0, 80.0, 1.0] "";
        /// Their colour.
        color: Rgb = Rgb([0xC0, 0x30, 0x20]);
        /// The width of one.
        size: f32 = 0.08, [0.005, 0.6, 0.01] "m";
        /// Its length, in widths. A fir cone has about 3.
        length: f32 = 1.0, [0.5, 6.0, 0.1] "×";
    }
}

choices! {
    /// What becomes of its leaves in a scene that has seasons.
    LeafHabit { Evergreen, Deciduous }
}

settings! {
    Season {
        /// Deciduous leaves turn and fall, and open again in spring.
        foliage: LeafHabit = LeafHabit::Evergreen;
        /// The colour that they turn.
        autumn_color: Rgb = Rgb([0xD9, 0x96, 0x2B]);
        /// The time of year from which its flowers, or leaves that are not green, show their colour.
        bloom_start: f32 = 0.0, [0.0, 1.0, 0.02] "0–1";
        /// The time of year until which they do. They are green for the rest of it.
        bloom_end: f32 = 1.0, [0.0, 1.0, 0.02] "0–1";
    }
}

settings! {
    /// A kind of plant, from which any number of variants grow.
    PlantDesign {
        /// Each seed gives other plants of the same kind.
        seed: f32 = 1.0, [0.0, 1000000.0, 1.0] "";
        /// How many different plants it gives.
        variants: f32 = 3.0, [1.0, 64.0, 1.0] "";
        /// Woody plants fork into twigs. Palms and ferns have Fronds, and a Cactus has blunt arms.
        form: PlantForm = PlantForm::Woody;
        /// The height of the tallest variant, when it is mature.
        height: f32 = 10.0, [0.05, 120.0, 0.1] "m";
        /// The crown's width, as a share of the height.
        spread: f32 = 0.9, [0.05, 4.0, 0.05] "×";
        /// The crown's outline from the side.
        crown: CrownShape = CrownShape::Round;
        /// The share of the height that is under the crown.
        bare_trunk: f32 = 0.25, [0.0, 1.0, 0.02] "0–1";
        /// The trunk's width, as a share of the height.
        girth: f32 = 0.06, [0.002, 1.2, 0.005] "×";
        /// How fast its wood thins at forks. Less keeps limbs thick: a yucca has about 0.5.
        taper: f32 = 1.0, [0.2, 1.0, 0.05] "×";
        /// How many stems come out of the ground.
        stems: f32 = 1.0, [1.0, 32.0, 1.0] "";
        /// How crooked it is.
        gnarl: f32 = 0.4, [0.0, 1.0, 0.05] "0–1";
        /// How many twigs its branches end in.
        twigs: f32 = 260.0, [1.0, 700.0, 1.0] "";
        /// How far its branches or fronds bend under their weight.
        droop: f32 = 0.2, [0.0, 1.0, 0.05] "0–1";
        /// How thick its foliage is. At 0 it is dead.
        leafiness: f32 = 1.0, [0.0, 3.0, 0.05] "×";
        /// It is a sapling at 0.1, mature at 1, and a veteran with dead boughs at 2.
        age: f32 = 1.0, [0.05, 2.0, 0.05] "×";
        /// The trunk, or each stem.
        trunk: Trunk = Trunk::default();
        /// What grows from the trunk.
        limbs: Limbs = Limbs::default();
        /// The surface of its wood.
        bark: Bark = Bark::default();
        /// Its foliage.
        leaves: Leaves = Leaves::default();
        /// Its flowers, if it has any.
        flowers: Flowers = Flowers::default();
        /// Its fruit, if it has any.
        fruit: Fruit = Fruit::default();
        /// How it passes the year.
        season: Season = Season::default();
    }
}

/// The last variant is this much smaller than the first.
const SIZE_RANGE: f32 = 0.24;

/// Of a cactus, on all its stems.
const MAX_ARMS: f32 = 64.0;

impl PlantDesign {
    /// The extension of its files.
    pub const EXTENSION: &'static str = "plant";

    /// Every setting, in the order of a file.
    pub fn controls(&self) -> Vec<Control> {
        let mut controls = Vec::new();
        self.clone().visit(About::default(), &mut |it| controls.push(it.clone()));
        controls
    }

    /// Changes the setting at a path. A number is brought into its range.
    pub fn set(&mut self, path: &str, value: &ControlValue) {
        self.visit(About::default(), &mut |control| {
            let [least, most, step] = control.range;
            match value {
                _ if control.path != path => (),
                ControlValue::Number(number) => {
                    let number = if step == 1.0 { number.round() } else { *number };
                    control.value = ControlValue::Number(number.max(least).min(most));
                }
                _ => control.value = value.clone(),
            }
        });
    }

    /// Fails at the first number that is out of its range.
    pub fn check(&self) -> Result<(), Error> {
        for Control { path, range: [least, most, step], value, .. } in self.controls() {
            let ControlValue::Number(number) = value else { continue };
            if !(least..=most).contains(&number) || step == 1.0 && number.fract() != 0.0 {
                let whole = if step == 1.0 { "a whole number " } else { "" };
                return Err(Error(format!(
                    "{path} is {number:?}, but must be {whole}from {least} to {most}"
                )));
            }
        }
        Ok(())
    }

    /// Whether the setting at a path does anything for this plant.
    pub fn uses(&self, path: &str) -> bool {
        let (is_woody, has) = (self.form == PlantForm::Woody, |part| self.has(part));
        let is_painted = has(PlantPart::Leaf) && self.leaves.picture.is_empty();
        match path {
            "taper" | "crown" | "twigs" | "trunk.leader" | "limbs.fork" | "limbs.size"
            | "limbs.flatness" | "limbs.depth" | "bark.twig_shade" => is_woody,
            "limbs.thickness" | "limbs.rise" => self.form != PlantForm::Fronds,
            "leafiness" | "droop" => self.form != PlantForm::Cactus,
            "trunk.clump" => self.stems > 1.0,
            "bark.kind" => self.bark.picture.is_empty(),
            "bark.normal_map" => !self.bark.picture.is_empty(),
            "leaves.shape" | "leaves.color" | "leaves.width" => is_painted,
            "leaves.size" => is_painted && is_woody,
            "leaves.sprig" | "leaves.hang" => has(PlantPart::Leaf) && is_woody,
            "flowers.color" | "flowers.blooms" | "flowers.petals" => {
                has(PlantPart::Petal) && self.flowers.picture.is_empty()
            }
            "flowers.count" | "fruit.count" => true,
            "season.autumn_color" if self.season.foliage == LeafHabit::Evergreen => false,
            _ if path.starts_with("season.") => has(PlantPart::Leaf) || has(PlantPart::Petal),
            _ if path.starts_with("leaves.") => has(PlantPart::Leaf),
            _ if path.starts_with("flowers.") => has(PlantPart::Petal),
            _ if path.starts_with("fruit.") => has(PlantPart::Fruit),
            _ => true,
        }
    }

    fn has(&self, part: PlantPart) -> bool {
        match part {
            PlantPart::Wood => true,
            PlantPart::Leaf => self.leafiness > 0.0 && self.form != PlantForm::Cactus,
            PlantPart::Petal => self.flowers.count > 0.0,
            PlantPart::Fruit => self.fruit.count > 0.0,
        }
    }

    pub fn year(&self) -> PlantYear {
        let Season { foliage, autumn_color, bloom_start, bloom_end } = self.season;
        PlantYear {
            autumn: (foliage == LeafHabit::Deciduous).then_some(autumn_color.0),
            bloom: [bloom_start.min(bloom_end), bloom_start.max(bloom_end)],
        }
    }

    /// The parts that it has, each of which is a material.
    pub fn parts(&self) -> impl Iterator<Item = PlantPart> + '_ {
        PlantPart::ALL.into_iter().filter(|it| self.has(*it))
    }

    /// What multiplies a part's texture.
    pub fn color_of(&self, part: PlantPart) -> Rgb {
        match part {
            PlantPart::Wood => self.bark.color,
            PlantPart::Fruit => self.fruit.color,
            PlantPart::Leaf | PlantPart::Petal => Rgb([255; 3]),
        }
    }

    /// The paths of the artist's own colour and normal maps for a part. Each may be empty.
    pub fn pictures_of(&self, part: PlantPart) -> [&str; 2] {
        match part {
            PlantPart::Wood if self.bark.picture.is_empty() => [""; 2],
            PlantPart::Wood => [&self.bark.picture, &self.bark.normal_map],
            PlantPart::Leaf => [&self.leaves.picture, ""],
            PlantPart::Petal => [&self.flowers.picture, ""],
            PlantPart::Fruit => [""; 2],
        }
    }

    /// Its height at its age, as a share of a mature plant's.
    fn stature(&self) -> f32 {
        libm::powf(self.age.min(1.0), 0.8) + 0.15 * (self.age - 1.0).max(0.0)
    }

    /// In metres.
    pub fn height_of(&self, variant: usize) -> f32 {
        let share = variant as f32 / (self.variants - 1.0).max(2.0);
        self.height * self.stature() * (1.0 - SIZE_RANGE * share.min(1.0))
    }

    /// How far apart its variants stand in a model, in metres.
    pub fn spacing(&self) -> f32 {
        (1.6 * self.height_of(0) * self.aged().spread.max(0.6)).ceil()
    }

    /// The proportions that it has at its age. A sapling is slim and straight, and a veteran stout and crooked.
    pub(super) fn aged(&self) -> Self {
        let (mut it, size) = (self.clone(), self.stature().min(1.0));
        let (youth, years) = (1.0 - self.age.min(1.0), (self.age - 1.0).max(0.0));
        it.girth *= 1.0 + 0.6 * years;
        it.gnarl = (it.gnarl * (1.0 - 0.5 * youth) + 0.25 * years).min(1.0);
        it.trunk.flare *= 1.0 - youth + 0.4 * years;
        it.trunk.bulge *= 1.0 - youth;
        it.stems = (it.stems * size.sqrt()).ceil();
        it.flowers.count = (it.flowers.count * size * size * size).floor();
        it.fruit.count = (it.fruit.count * size * size * size).floor();
        match it.form {
            PlantForm::Woody => {
                it.girth *= 1.0 - 0.65 * youth;
                it.spread *= 1.0 - 0.35 * youth + 0.15 * years;
                it.trunk.leader = lerp(it.trunk.leader, 1.0, 0.8 * youth);
                it.limbs.count = (it.limbs.count * size.sqrt()).ceil();
                it.twigs = (it.twigs * size * size.sqrt()).ceil();
                it.leaves.sprig *= size.sqrt();
            }
            // A palm has its full crown before it has a trunk.
            PlantForm::Fronds => {
                it.spread = (it.spread / size.sqrt()).min(it.spread.max(1.6));
                it.limbs.count = (it.limbs.count * size.sqrt()).ceil();
            }
            PlantForm::Cactus => {
                it.girth = (it.girth / size.sqrt()).min(it.girth.max(0.5));
                it.limbs.count = (it.limbs.count * (size * size + 0.6 * years))
                    .round()
                    .min((MAX_ARMS / it.stems).floor());
            }
        }
        it
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_has_a_tooltip_and_a_default_within_its_range() {
        let design = PlantDesign::default();
        assert!(design.check().is_ok());
        assert!(design.controls().iter().all(|it| it.tooltip.ends_with('.')));
    }

    #[test]
    fn an_absurd_number_is_named() {
        let message = |design: PlantDesign| design.check().unwrap_err().0;
        let mut design = PlantDesign { height: f32::NAN, ..Default::default() };
        assert_eq!(message(design.clone()), "height is NaN, but must be from 0.05 to 120");
        design.set("height", &ControlValue::Number(1e9));
        design.limbs.count = 2.5;
        assert_eq!(design.height, 120.0);
        assert!(message(design).starts_with("limbs.count is 2.5, but must be a whole number"));
    }
}
