//! Our half of the comparison with three.js. It prints a line of JSON.

use grass_lab::{forest, testing::is_drawn, Studio};

pub fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let pairs = if is_drawn() { 3 } else { 101 };
    println!("{}", forest::measure(&mut Studio::open(forest::SIZE).unwrap(), pairs));
}
