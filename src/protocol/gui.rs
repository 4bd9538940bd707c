//! What a GUI has asked for, and the analysis that it is shown.

use std::io::Write;

use super::output::{self, Naming, Output, spaced};
use crate::{
    engine::{Line, Report},
    game::{Cell, Position, Size, Symmetry},
};

#[derive(Default)]
pub struct Gui {
    /// Only Yixin-Board sends `YXSHOWINFO`.
    pub is_yixin: bool,
    /// `INFO show_detail`. Other managers take the lines that it asks for as faults.
    pub detail: u64,
    /// They outlast `START`, which the GUI sends before most moves.
    pub banned: Vec<Cell>,
    /// `INFO nbestsym`.
    pub skips_mirror_images: bool,
    /// The lines of the search under way that the board shows.
    shown: Vec<Line>,
}

impl Gui {
    const BOARD_MARKS: u64 = 1;
    const WIN_RATES: u64 = 2;

    pub fn naming(&self, size: Size) -> Naming {
        if self.is_yixin { Naming::Yixin(size) } else { Naming::Pos }
    }

    pub fn ban(&mut self, cells: Vec<Cell>) {
        self.banned.extend(cells);
        self.banned.sort_unstable();
        self.banned.dedup();
    }

    /// The moves to leave out of a search for this many `lines`.
    pub fn left_out(&self, position: &Position, lines: usize) -> Vec<Cell> {
        let mut left_out = self.banned.clone();
        if self.skips_mirror_images && lines > 1 {
            let symmetries = Symmetry::all_of(position);
            left_out.extend(position.empty_cells().filter(|&cell| {
                let mut images = symmetries.iter().map(|symmetry| symmetry.image(cell, position.size()));
                images.any(|image| image < cell && !self.banned.contains(&image))
            }));
        }
        left_out
    }

    pub fn start_search(&mut self) {
        self.shown.clear();
    }

    pub fn show_progress(&mut self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        self.mark_board(report, size, output);
        if self.detail != 0 {
            output.say(output::summary(report, None, self.naming(size)));
        }
        self.shown.clone_from(&report.lines);
    }

    /// A search may end within an iteration, or need none, so the board may not show its result yet.
    pub fn show_result(&self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        if self.shown != report.lines {
            self.mark_board(report, size, output);
        }
    }

    pub fn list_lines(&self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        for (line, rank) in report.lines.iter().zip(1..) {
            let (score, percent, moves) = (line.score(), 100.0 * line.score().win_rate(), self.naming(size).line(line));
            output.say(format!("MESSAGE multipv {rank} winrate {percent:.1}% ev {score} pv {moves}"));
        }
        // pygomo finds a line's rank only in this form. A person has no use for both.
        if !self.is_yixin {
            (0..report.lines.len()).for_each(|index| output.say(output::summary(report, Some(index), Naming::Pos)));
        }
    }

    fn mark_board(&self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        if self.detail & Self::BOARD_MARKS != 0 {
            output.say("MESSAGE REALTIME REFRESH");
            report.losing.iter().for_each(|cell| output.say(format!("MESSAGE REALTIME LOSE {cell}")));
            for line in &report.lines {
                // The GUI marks a move as done only if it has been marked as being searched.
                output.say(format!("MESSAGE REALTIME POS {}", line.cell()));
                output.say(format!("MESSAGE REALTIME DONE {}", line.cell()));
            }
            output.say(format!("MESSAGE REALTIME PV {}", self.naming(size).line(report.best())));
            output.say(format!("MESSAGE REALTIME VAL {}", report.best().score().number()));
            output.say(format!("MESSAGE REALTIME BEST {}", report.best().cell()));
        }
        if self.detail & Self::WIN_RATES != 0 {
            for (index, line) in report.lines.iter().enumerate() {
                output.say(format!("INFO PV {index}"));
                output.say(format!("INFO NUMPV {}", report.lines.len()));
                output.say(format!("INFO DEPTH {}", report.depth));
                output.say(format!("INFO EVAL {}", line.score()));
                output.say(format!("INFO WINRATE {:.3}", line.score().win_rate()));
                output.say(format!("INFO BESTLINE {}", spaced(line.moves())));
                output.say("INFO PV DONE");
            }
        }
    }
}
