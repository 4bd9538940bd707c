//! The replies that only Yixin-Board asks for.

use std::{io::Write, thread};

use anyhow::Result;

use super::{output::Output, seat::Seat};
use crate::{engine::Swap2, game::Position};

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

/// Tells our answer at this step of swap2, and plays any stones that it adds.
pub fn say_swap2(answer: Swap2, step: usize, game: &mut Seat, output: &mut Output<impl Write>) -> Result<()> {
    match answer {
        Swap2::Swap => output.say(format!("MESSAGE SWAP2 SWAP{} YES", step - 1)),
        Swap2::Play(_) => output.say(format!("MESSAGE SWAP2 SWAP{} NO", step - 1)),
        Swap2::Extend(cells) => {
            for cell in cells {
                game.play_opening(&[cell])?;
                output.say(format!("MESSAGE SWAP2 MOVE{} {} {}", game.position.filled().len(), cell.x, cell.y));
            }
        }
    }
    Ok(())
}
