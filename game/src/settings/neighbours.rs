//! Resolves the names under a species' Under and Avoid.

use super::{ids::SpeciesId, species::Species};

/// The model species that one species names. No chain of these leads back to it.
#[derive(Clone, Default)]
pub(crate) struct NamedSpecies {
    /// `None` if it grows anywhere.
    pub under: Option<Vec<SpeciesId>>,
    pub avoid: Vec<SpeciesId>,
}

/// A chain of species that each name the next. Bit `b` of `names[a]` says that `a` names `b`.
fn chain(names: &[u128], from: usize, to: usize, seen: &mut u128) -> Option<Vec<usize>> {
    if from == to {
        return Some(vec![to]);
    }
    *seen |= 1 << from;
    while names[from] & !*seen != 0 {
        if let Some(rest) = chain(names, (names[from] & !*seen).trailing_zeros() as usize, to, seen)
        {
            return Some([vec![from], rest].concat());
        }
    }
    None
}

impl NamedSpecies {
    /// One for each species. `problems` gets a line for each name that is of no use.
    pub fn of_all(all: &[Species], problems: &mut Vec<String>) -> Vec<Self> {
        const _: () = assert!(Species::MAX_IN_A_FIELD <= u128::BITS as usize);
        let mut names = vec![0u128; all.len()];
        let mut resolve = |own: usize, rule: &str, list: &[String]| {
            let (mut found, mut is_void) = (Vec::new(), true);
            let mut report =
                |cause: String| problems.push(format!("{}its {rule} {cause}", all[own].label()));
            for name in list.iter().take(Species::MAX_IN_A_FIELD) {
                // One of its own biome comes first, then one that has the name now.
                let named = all.iter().enumerate().filter(|it| it.1.answers_to(name));
                let Some((other, _)) = named
                    .min_by_key(|(_, it)| (it.biome != all[own].biome, *it.name != name.trim()))
                else {
                    report(format!(
                        "names \"{name}\", and the field has no such species. Pick another."
                    ));
                    is_void = false;
                    continue;
                };
                if let Some(cycle) = chain(&names, other, own, &mut 0) {
                    let steps: Vec<_> = cycle.iter().map(|it| all[*it].name.as_str()).collect();
                    let (first, steps) = (all[own].name.as_str(), steps.join("\" to \""));
                    report(format!(
                        "makes a cycle, from \"{first}\" to \"{steps}\". That name is ignored."
                    ));
                    continue;
                }
                is_void = false;
                if all[other].is_model() {
                    names[own] |= 1 << other;
                    found.push(all[other].id());
                } else {
                    report(format!(
                        "names \"{name}\", which is no model, and so has no crown. Pick another."
                    ));
                }
            }
            Some(found).filter(|_| !is_void)
        };
        let named = |(own, species): (usize, &Species)| Self {
            under: resolve(own, "Under", &species.community.under),
            avoid: resolve(own, "Avoid", &species.community.avoid).unwrap_or_default(),
        };
        all.iter().enumerate().map(named).collect()
    }
}
