//! Ties the key in the ids of a row's plants to its area.

use super::ids::PlantId;
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, uuid::Uuid},
    fxhash::{FxHashMap, FxHashSet},
    scene::node::Node,
};
use fyrox_grass_core::math::Vec3;

/// Points within this many metres of each other are in the same place.
const SAME_PLACE: f32 = 0.01;

/// The engine remaps the handle when a field is copied or instanced with the area, so the key holds there too.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, serde::Serialize, serde::Deserialize)]
pub(crate) struct RowLink {
    #[serde(skip)]
    pub node: Handle<Node>,
    /// The area's place among its node's.
    #[reflect(hidden)]
    pub index: usize,
    /// The node's own id, which tells it from a later one with its handle. Nil in a prefab instance,
    /// where a game may give it another.
    #[reflect(hidden)]
    pub instance: Uuid,
    /// The mean of the area's points, in field space.
    #[reflect(hidden)]
    pub centre: Vec3,
    /// The metres from there within which its plants stand.
    #[reflect(hidden)]
    pub reach: f32,
    /// Its first and last point, in its node's space.
    #[reflect(hidden)]
    pub ends: [Vec3; 2],
    /// On a path, the numbers of the plants at those. They keep the rest's while one end is extended or cut back.
    #[reflect(hidden)]
    pub steps: [i32; 2],
    #[reflect(hidden)]
    pub key: u32,
}

fn is_at(a: Vec3, b: Vec3) -> bool {
    (a - b).norm() < SAME_PLACE
}

impl RowLink {
    fn is_on_node_of(&self, other: &Self) -> bool {
        let is_unknown = self.instance.is_nil() || other.instance.is_nil();
        self.node == other.node && (is_unknown || self.instance == other.instance)
    }

    fn lies_as(&self, other: &Self) -> bool {
        is_at(self.centre, other.centre)
            && [0, 1].iter().all(|it| is_at(self.ends[*it], other.ends[*it]))
    }

    /// Whether the two differ by no more than rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.node, self.index, self.steps) == (other.node, other.index, other.steps)
            && self.lies_as(other)
    }

    pub fn is_valid(&self) -> bool {
        let size = self.centre.norm() + self.ends[0].norm() + self.ends[1].norm() + self.reach;
        size.is_finite() && self.key < PlantId::ROW_KEYS
    }

    fn continue_from(&mut self, earlier: &Self) {
        let is_kept = [0, 1].map(|it| is_at(self.ends[it], earlier.ends[it]));
        let end = usize::from(is_kept == [false, true]);
        let shift = earlier.steps[end].wrapping_sub(self.steps[end]);
        (self.key, self.steps) = (earlier.key, self.steps.map(|it| it.wrapping_add(shift)));
    }

    /// Gives each row the key of the known link that it continues. The rest keep their own, unless taken.
    /// Known keys are unique.
    pub fn match_up(rows: &mut [Self], known: &[Self]) {
        let mut by_node = FxHashMap::<_, Vec<usize>>::default();
        known.iter().enumerate().for_each(|(at, it)| by_node.entry(it.node).or_default().push(at));
        let mut by_x: Vec<_> = (0..known.len()).collect();
        by_x.sort_by(|a, b| known[*a].centre.x.total_cmp(&known[*b].centre.x));

        // Best match first: unchanged; an earlier script removed; moved; recreated in place.
        let tests: [fn(&Self, &Self) -> bool; 4] = [
            |a, b| a.is_on_node_of(b) && a.index == b.index && a.lies_as(b),
            |a, b| a.is_on_node_of(b) && a.lies_as(b),
            |a, b| a.is_on_node_of(b) && a.index == b.index,
            Self::lies_as,
        ];
        let (mut is_matched, mut is_used) = (vec![false; rows.len()], vec![false; known.len()]);
        for test in tests {
            for (row, is_matched) in rows.iter_mut().zip(&mut is_matched).filter(|it| !*it.1) {
                let first =
                    by_x.partition_point(|it| known[*it].centre.x < row.centre.x - SAME_PLACE);
                let near = by_x[first..]
                    .iter()
                    .take_while(|it| known[**it].centre.x <= row.centre.x + SAME_PLACE);
                let candidates = by_node.get(&row.node).into_iter().flatten().chain(near).copied();
                if let Some(at) =
                    candidates.filter(|it| !is_used[*it] && test(row, &known[*it])).min()
                {
                    row.continue_from(&known[at]);
                    (*is_matched, is_used[at]) = (true, true);
                }
            }
        }
        let mut taken: FxHashSet<_> = known.iter().map(|it| it.key).collect();
        for (row, _) in rows.iter_mut().zip(is_matched).filter(|it| !it.1) {
            while !taken.insert(row.key) {
                row.key = (row.key + 1) % PlantId::ROW_KEYS;
            }
        }
    }

    /// Serialises all but the key, as `docs/file-formats.md` specifies.
    pub fn to_text(self) -> String {
        let Self {
            node,
            index,
            instance,
            centre,
            reach,
            ends: [first, last],
            steps: [from, to],
            ..
        } = self;
        let points =
            [centre, first, last].map(|it| format!("{} {} {}", it.x, it.y, it.z)).join(" ");
        format!(
            "3 {} {} {index} {instance} {from} {to} {points} {reach}",
            node.index(),
            node.generation()
        )
    }

    pub fn from_text(key: u32, text: &str) -> Option<Self> {
        let words: Vec<_> = text.split_whitespace().collect();
        let ["3", node, generation, index, instance, from, to, ref points @ ..] = words[..] else {
            return None;
        };
        let numbers = points.iter().map(|it| it.parse::<f32>().ok().filter(|it| it.is_finite()));
        let numbers: [f32; 10] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let [centre, first, last] =
            [0, 3, 6].map(|at| Vec3::from_column_slice(&numbers[at..at + 3]));
        (key < PlantId::ROW_KEYS).then_some(Self {
            node: Handle::new(node.parse().ok()?, generation.parse().ok()?),
            index: index.parse().ok()?,
            instance: Uuid::parse_str(instance).ok()?,
            centre,
            reach: numbers[9],
            ends: [first, last],
            steps: [from.parse().ok()?, to.parse().ok()?],
            key,
        })
    }
}
