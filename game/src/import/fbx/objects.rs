//! The objects of an FBX file, and the connections between them.

use super::document::Record;
use crate::import::Outcome;
use fyrox::fxhash::FxHashMap;
use std::borrow::Cow;

pub(super) struct Objects<'a> {
    pub all: &'a [Record<'a>],
    /// For each object: those that are connected to it, each with the name of the property that it sets.
    inputs: Vec<Vec<(usize, Cow<'a, str>)>>,
}

impl<'a> Objects<'a> {
    pub fn of(root: &'a Record<'a>) -> Outcome<Self> {
        let all = &root.child("Objects").ok_or("it is damaged, or no FBX file")?.children;
        let indices: FxHashMap<_, _> =
            all.iter().zip(0..).filter_map(|(it, at)| Some((it.integer(0)?, at))).collect();
        let mut inputs = vec![Vec::new(); all.len()];
        for connection in root.child("Connections").iter().flat_map(|it| &it.children) {
            if let [Some(from), Some(to)] =
                [1, 2].map(|at| indices.get(&connection.integer(at)?).copied())
            {
                inputs[to].push((from, connection.text(3)));
            }
        }
        Ok(Self { all, inputs })
    }

    /// The indices of the objects of a class, in the file's order.
    pub fn of_class(&self, class: &'a str) -> impl Iterator<Item = usize> + '_ {
        (0..self.all.len()).filter(move |it| self.all[*it].is(class))
    }

    pub fn inputs_of(&self, object: usize) -> &[(usize, Cow<'a, str>)] {
        &self.inputs[object]
    }

    /// The objects of a class that are connected to one.
    pub fn within(&self, object: usize, class: &'a str) -> impl Iterator<Item = usize> + '_ {
        self.inputs[object].iter().map(|it| it.0).filter(move |it| self.all[*it].is(class))
    }
}
