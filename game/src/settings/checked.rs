use fyrox::scene::node::Node;

/// Settings within their ranges, and a line for each thing that was wrong with them.
pub(crate) struct Checked<T> {
    pub settings: T,
    pub problems: Vec<String>,
    /// Differs after any edit. It is never 0.
    pub revision: u64,
}

/// The checked settings of one script in one frame.
pub(crate) struct Scripted<'a, T> {
    pub node: &'a Node,
    /// Its place among its node's scripts of that type.
    pub index: usize,
    pub checked: &'a Checked<T>,
}
