//! All that the scripts can ask a desk to do.

use guzhi::game::{Act, Cell, Colour, OpeningRule, Rule};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Desk, refusal::Refusal};
use crate::words::Word;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Command {
    /// To this place in the line.
    Go {
        depth: usize,
    },
    /// To the child `index` of the node before this place in the line.
    Branch {
        depth: usize,
        index: usize,
    },
    /// Plays a line that starts with a stone of `colour`, after a pass if the other side is to move.
    Add {
        colour: Word<Colour>,
        cells: Vec<Word<Cell>>,
    },
    Pass,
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
    /// Starts a game from the position on the board. Under an opening rule, black opens.
    Start {
        colour: Word<Colour>,
        opponent: String,
        opening: Option<Word<OpeningRule>>,
    },
    SetOpponent {
        opponent: String,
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
    Undo,
    Resign,
    /// Keeps the game's moves, but ends it without a result.
    Leave,
}

impl Desk {
    /// Carries out a command, or says why not.
    pub fn apply(&mut self, command: &str) -> Option<Value> {
        let command = serde_json::from_str(command).map_err(Refusal::other);
        command.and_then(|command| self.carry_out(command)).err().map(|refusal| json!(refusal))
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Go { depth } => self.depth = depth.min(self.line.len() - 1),
            Command::Branch { depth, index } => {
                let parent = depth.checked_sub(1).and_then(|depth| self.line.get(depth));
                let child = parent.and_then(|&parent| self.record.children(parent).nth(index));
                self.go_to(child.ok_or(Refusal::other("there is no such variation"))?);
            }
            Command::Add { colour, cells } => {
                self.add(colour.0, &cells.iter().map(|cell| cell.0).collect::<Vec<_>>())?
            }
            Command::Pass => self.pass()?,
            Command::SetUp { cell, colour } => self.set_up(cell.0, colour.map(|colour| colour.0))?,
            Command::GiveTurn { colour } => self.give_turn(colour.0)?,
            Command::Comment { text } => {
                let cursor = self.cursor();
                self.record_mut().details_mut(cursor).comment = text;
            }
            Command::Name { colour, text } => self.record_mut().names[colour.0 as usize] = text,
            Command::Delete => self.delete(),
            Command::Promote => self.promote(),
            Command::SetRule { rule } => self.set_rule(rule.0),
            Command::Start { colour, opponent, opening } => {
                self.start(colour.0, opponent, opening.map(|rule| rule.0))?
            }
            Command::SetOpponent { opponent } => self.set_opponent(opponent)?,
            Command::Resume => self.resume(),
            Command::Act { act } => self.act(act.0)?,
            Command::Reply { acts } => acts.iter().try_for_each(|act| self.reply(act.0))?,
            Command::Undo => self.undo()?,
            Command::Resign => self.resign()?,
            Command::Leave => self.leave_game(),
        }
        Ok(())
    }
}
