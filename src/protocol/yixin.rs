//! The replies that only Yixin-Board asks for.

use std::{io::Write, thread};

use super::output::Output;
use crate::game::Position;

pub fn show_fouls(position: &Position, output: &mut Output<impl Write>) {
    let fouls = position.empty_cells().filter(|&cell| position.is_foul(cell, position.to_move()));
    let digits: Vec<String> = fouls.map(|cell| format!("{:02}{:02}", cell.x, cell.y)).collect();
    output.say(format!("FORBID {}.", digits.concat()));
}

/// The ranges of the GUI's settings.
pub fn show_ranges(output: &mut Output<impl Write>) {
    /// The GUI offers up to two to this power of KB.
    const LARGEST_TABLE: u32 = 24;
    let threads = thread::available_parallelism().map_or(1, usize::from);
    output.say(format!("MESSAGE INFO MAX_THREAD_NUM {threads}"));
    output.say(format!("MESSAGE INFO MAX_HASH_SIZE {LARGEST_TABLE}"));
}
