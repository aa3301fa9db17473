//! Warnings that appear in the log once, however many frames their cause lasts.

use fyrox::core::log::Log;

#[derive(Default)]
pub(crate) struct Notices {
    current: Vec<String>,
}

impl Notices {
    /// Replaces the current problems of the `kind` of script on `node`, and logs the new ones.
    pub fn publish(&mut self, kind: &str, node: &str, problems: Vec<String>) {
        for problem in problems.iter().filter(|p| !self.current.contains(p)) {
            Log::warn(format!("{kind} \"{node}\": {problem}"));
        }
        self.current = problems;
    }

    pub fn current(&self) -> &[String] {
        &self.current
    }
}
