//! Yixin-Board's extensions, for analysis in that GUI.

use std::{io::Write, thread};

use anyhow::{Result, ensure};

use super::{
    command::{Place, Yixin},
    game::Game,
    output::{self, Naming, Output, spaced},
    session::Session,
};
use crate::{
    engine::{Limits, Report, Swap2},
    game::{Cell, Size},
};

#[derive(Default)]
pub struct Gui {
    /// Only that GUI sends `YXSHOWINFO`.
    pub is_yixin: bool,
    /// `INFO show_detail`. Other managers take the lines that it asks for as faults.
    pub detail: u64,
    /// They outlast `START`, which the GUI sends before most moves.
    pub banned: Vec<Cell>,
}

impl Gui {
    const BOARD_MARKS: u64 = 1;
    const WIN_RATES: u64 = 2;

    pub fn naming(&self, size: Size) -> Naming {
        if self.is_yixin { Naming::Yixin(size) } else { Naming::Pos }
    }

    pub fn show_progress(&self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        if self.detail & Self::BOARD_MARKS != 0 {
            output.say("MESSAGE REALTIME REFRESH");
            report.losing.iter().for_each(|cell| output.say(format!("MESSAGE REALTIME LOSE {cell}")));
            report.lines.iter().for_each(|line| output.say(format!("MESSAGE REALTIME DONE {}", line.cell())));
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
        if self.detail != 0 {
            output.say(output::summary(report, self.naming(size)));
        }
    }

    pub fn show_lines(&self, report: &Report, size: Size, output: &mut Output<impl Write>) {
        for (line, rank) in report.lines.iter().zip(1..) {
            let (score, percent, moves) = (line.score(), 100.0 * line.score().win_rate(), self.naming(size).line(line));
            output.say(format!("MESSAGE multipv {rank} winrate {percent:.1}% ev {score} pv {moves}"));
        }
    }
}

impl<W: Write> Session<W> {
    pub(super) fn obey_yixin(&mut self, command: Yixin) -> Result<()> {
        /// The GUI offers up to two to this power of KB.
        const LARGEST_TABLE: u32 = 24;
        match command {
            Yixin::Board(stones) => self.game = Some(self.game()?.composed(&stones)?),
            Yixin::ShowFouls => {
                let position = self.game()?.position;
                let fouls = position.empty_cells().filter(|&cell| position.is_foul(cell, position.to_move()));
                let digits: Vec<String> = fouls.map(|cell| format!("{:02}{:02}", cell.x, cell.y)).collect();
                self.output.say(format!("FORBID {}.", digits.concat()));
            }
            Yixin::ShowInfo => {
                self.gui.is_yixin = true;
                let threads = thread::available_parallelism().map_or(1, usize::from);
                self.output.say(format!("MESSAGE INFO MAX_THREAD_NUM {threads}"));
                self.output.say(format!("MESSAGE INFO MAX_HASH_SIZE {LARGEST_TABLE}"));
            }
            Yixin::ClearTable => self.engine.forget(),
            Yixin::Ban(places) => {
                self.gui.banned.extend(self.cells(&places)?);
                self.gui.banned.sort_unstable();
                self.gui.banned.dedup();
            }
            Yixin::Unban(places) => {
                let cells = self.cells(&places)?;
                self.gui.banned.retain(|cell| !cells.contains(cell));
            }
            Yixin::UnbanAll => self.gui.banned.clear(),
        }
        Ok(())
    }

    pub(super) fn cells(&self, places: &[Place]) -> Result<Vec<Cell>> {
        let game = self.game()?;
        places.iter().map(|&place| game.cell(place)).collect()
    }

    pub(super) fn yixin_swap2(&mut self, step: usize, game: &mut Game, limits: &Limits) -> Result<()> {
        let answer = if step == 1 {
            *game = game.composed(&[])?;
            Swap2::Extend(self.engine.balance(&game.position, 3, 0, limits)?)
        } else {
            let (needed, stones) = (2 * step - 1, game.position.filled().len());
            ensure!(stones == needed, "step {step} of swap2 needs {needed} stones but there are {stones}");
            self.engine.answer_swap2(&game.position, limits)?
        };
        match answer {
            Swap2::Swap => self.output.say(format!("MESSAGE SWAP2 SWAP{} YES", step - 1)),
            Swap2::Play(_) => self.output.say(format!("MESSAGE SWAP2 SWAP{} NO", step - 1)),
            Swap2::Extend(cells) => {
                for cell in cells {
                    game.play_opening(&[cell])?;
                    self.output.say(format!(
                        "MESSAGE SWAP2 MOVE{} {} {}",
                        game.position.filled().len(),
                        cell.x,
                        cell.y
                    ));
                }
            }
        }
        Ok(())
    }
}
