//! All that the scripts can ask a desk to do.

use guzhi::game::{Act, Cell, Colour, OpeningRule, Rule, Size};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Desk, refusal::Refusal};
use crate::{
    json::{Word, parse},
    opponent::Opponent,
};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Command {
    /// To this place in the line.
    Go {
        depth: usize,
    },
    /// To the node that these indices of children lead to from the root.
    Follow {
        route: Vec<usize>,
    },
    /// To the variation so many after the one on the board.
    Sidestep {
        by: isize,
    },
    /// Back to the main line, where this one leaves it.
    MainLine,
    /// Starts a trial, or goes on with one.
    Show {
        from: Option<usize>,
        colour: Word<Colour>,
        /// None for a pass.
        cells: Vec<Option<Word<Cell>>>,
        count: usize,
    },
    Try {
        cell: Word<Cell>,
    },
    /// To so many moves of the trial.
    Step {
        count: usize,
    },
    CloseTrial,
    Keep,
    KeepAside,
    /// With no cell it is a pass.
    Play {
        cell: Option<Word<Cell>>,
    },
    SetUp {
        cell: Word<Cell>,
        colour: Option<Word<Colour>>,
    },
    GiveTurn {
        colour: Word<Colour>,
    },
    Comment {
        text: String,
    },
    Name {
        colour: Word<Colour>,
        text: String,
    },
    Delete,
    Promote,
    SetRule {
        rule: Word<Rule>,
    },
    Resize {
        size: Word<Size>,
    },
    /// Starts a game from the shown position, in a record of its own. Under an opening rule, black opens.
    Start {
        colour: Word<Colour>,
        opponent: Word<Opponent>,
        opening: Option<Word<OpeningRule>>,
        date: String,
    },
    /// Returns to the game's last move.
    Resume,
    /// The person's act. A cell stands for whatever the opening's step does with one.
    Act {
        act: Word<Act>,
    },
    /// The engine's acts.
    Reply {
        acts: Vec<Word<Act>>,
    },
    TakeBack,
    Resign,
}

impl Desk {
    /// Carries out a command, or says why not.
    pub fn apply(&mut self, command: &str) -> Option<Value> {
        let command = parse(command).map_err(Refusal::other);
        command.and_then(|command| self.carry_out(command)).err().map(|refusal| json!(refusal))
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Go { depth } => (self.depth, self.trial) = (depth.min(self.line.len() - 1), None),
            Command::Follow { route } => self.go_to(self.follow(&route)),
            Command::Sidestep { by } => self.sidestep(by),
            Command::MainLine => {
                let shared = self.line_from(self.line[0]).zip(&self.line).take_while(|(main, own)| main == *own);
                self.go_afresh_to(shared.last().map_or(self.line[0], |(node, _)| node));
            }
            Command::Show { from, colour, cells, count } => {
                self.show(from, colour.0, &cells.iter().map(|cell| cell.map(|cell| cell.0)).collect::<Vec<_>>(), count)?
            }
            Command::Try { cell } => self.try_move(Some(cell.0))?,
            Command::Step { count } => {
                self.trial.iter_mut().for_each(|trial| trial.count = count.min(trial.moves.len()))
            }
            Command::CloseTrial => self.trial = None,
            Command::Keep => self.keep(),
            Command::KeepAside => self.keep_aside(),
            Command::Play { cell } => self.play(cell.map(|cell| cell.0))?,
            Command::SetUp { cell, colour } => self.set_up(cell.0, colour.map(|colour| colour.0))?,
            Command::GiveTurn { colour } => self.give_turn(colour.0)?,
            Command::Comment { text } => self.comment(text),
            Command::Name { colour, text } => self.record_mut().names[colour.0 as usize] = text,
            Command::Delete => self.delete()?,
            Command::Promote => self.promote()?,
            Command::SetRule { rule } => self.set_rule(rule.0)?,
            Command::Resize { size } => self.resize(size.0)?,
            Command::Start { colour, opponent, opening, date } => {
                self.start(colour.0, opponent.0, opening.map(|rule| rule.0), date)?
            }
            Command::Resume => self.resume(),
            Command::Act { act } => self.act(act.0)?,
            Command::Reply { acts } => acts.iter().try_for_each(|act| self.reply(act.0))?,
            Command::TakeBack => self.take_back()?,
            Command::Resign => self.resign()?,
        }
        Ok(())
    }

    fn sidestep(&mut self, by: isize) {
        let Some(parent) = self.record.parent(self.cursor()).filter(|_| self.trial.is_none()) else { return };
        let siblings: Vec<_> = self.ways_on(parent).map(|(_, sibling)| sibling).collect();
        if let Some(own) = siblings.iter().position(|&sibling| sibling == self.cursor()) {
            self.go_to(siblings[(own as isize + by).rem_euclid(siblings.len() as isize) as usize]);
        }
    }
}
