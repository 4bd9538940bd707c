//! The options that compose a position stone by stone.

use anyhow::{Context, Result};
use clap::Args;
use guzhi::game::{Colour, Content, Outcome, parse_pos};

use crate::subject::Subject;

#[derive(Args)]
#[group(id = "composition")]
pub struct Composition {
    /// More black stones, to compose a position
    #[arg(long, value_name = "CELLS")]
    black: Option<String>,
    /// More white stones
    #[arg(long, value_name = "CELLS")]
    white: Option<String>,
    /// Who moves next [default: the side whose turn it is]
    #[arg(long, value_name = "COLOUR")]
    to_move: Option<Colour>,
}

impl Composition {
    pub fn is_given(&self) -> bool {
        self.black.is_some() || self.white.is_some() || self.to_move.is_some()
    }

    /// Each stone that is added passes the turn, as a move would.
    pub fn apply(&self, Subject { position, outcome, .. }: &mut Subject) -> Result<()> {
        for (cells, colour) in [&self.black, &self.white].into_iter().zip(Colour::BOTH) {
            for cell in parse_pos(cells.as_deref().unwrap_or_default()).with_context(|| format!("--{colour}"))? {
                position.put(cell, Content::Stone(colour)).with_context(|| format!("--{colour} {}", cell.pos()))?;
                position.pass();
            }
        }
        position.set_to_move(self.to_move.unwrap_or(position.to_move()));
        *outcome = outcome.or(position.five_on_board().map(Outcome::Five));
        Ok(())
    }
}
