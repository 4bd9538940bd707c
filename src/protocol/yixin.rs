//! Yixin-Board's extensions, for analysis in that GUI.

use std::{io::Write, thread};

use anyhow::{Result, ensure};

use super::{
    command::{Place, Yixin},
    game::Game,
    session::Session,
};
use crate::{
    engine::{Limits, Swap2},
    game::Cell,
};

impl<W: Write> Session<W> {
    pub(super) fn obey_yixin(&mut self, command: Yixin) -> Result<()> {
        /// The GUI offers up to two to this power of KB.
        const LARGEST_TABLE: u32 = 24;
        match command {
            Yixin::Board(stones) => self.keep(self.game()?.composed(&stones)?),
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
            Swap2::Extend(self.balance(game, 3, 0, limits)?)
        } else {
            let (needed, stones) = (2 * step - 1, game.position.filled().len());
            ensure!(stones == needed, "step {step} of swap2 needs {needed} stones but there are {stones}");
            self.answer_swap2(game, limits)?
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
