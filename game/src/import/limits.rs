//! Bounds on what a file may cost, checked before anything is allocated.

use super::Outcome;

const MAX_FILE_BYTES: u64 = 1 << 30;

/// About 30 million vertices with their triangles.
const MAX_NUMBERS: usize = 400_000_000;

/// A small file may unpack to this many numbers, and to this many more for each of its bytes. Draco packs a
/// regular grid at about 50.
const FREE_NUMBERS: usize = 4_000_000;
const NUMBERS_PER_BYTE: usize = 256;

/// The engine walks a tree of nodes by recursion, on a stack of 2 MB.
const MAX_DEPTH: usize = 1000;

/// The engine compares nodes of one name with each other.
const MAX_NODES: usize = 100_000;

pub(super) fn check_file_size(bytes: u64) -> Outcome<()> {
    match bytes {
        0 => Err("the file is empty".into()),
        1..=MAX_FILE_BYTES => Ok(()),
        _ => Err(format!("it is {} MB, and the most is {}", bytes >> 20, MAX_FILE_BYTES >> 20)),
    }
}

/// `parents` has each node's parent.
pub(super) fn check_tree(parents: &[Option<usize>]) -> Outcome<()> {
    if parents.len() > MAX_NODES {
        return Err(format!("it has {} nodes, and the most is {MAX_NODES}", parents.len()));
    }
    let ancestors = |node: usize| std::iter::successors(parents[node], |it| parents[*it]);
    match (0..parents.len()).find(|node| ancestors(*node).nth(MAX_DEPTH).is_some()) {
        Some(node) => Err(format!("its node {node} is its own ancestor, or has over {MAX_DEPTH}")),
        None => Ok(()),
    }
}

/// Counts the numbers that a file unpacks to, since a few bytes can claim billions.
pub(super) struct NumberBudget {
    limit: usize,
    used: usize,
}

impl NumberBudget {
    pub fn new(file_bytes: usize) -> Self {
        let limit = file_bytes.saturating_mul(NUMBERS_PER_BYTE).saturating_add(FREE_NUMBERS);
        Self { limit: limit.min(MAX_NUMBERS), used: 0 }
    }

    pub fn left(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    pub fn take(&mut self, numbers: usize) -> Outcome<()> {
        self.used = self.used.saturating_add(numbers);
        if self.used > self.limit {
            let limit = self.limit;
            return Err(format!(
                "it unpacks to over {limit} numbers, the most for a file of its size"
            ));
        }
        Ok(())
    }
}
