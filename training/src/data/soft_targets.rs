//! Targets that another program, such as a larger network, has written after a step of a game:
//! `value=0.62` is the mover's expected result, and `policy=i9:0.7,g7:0.3` gives weights to moves.

use anyhow::{Context, Result, bail, ensure};
use guzhi::game::{Cell, Size, parse_pos};

/// Each that is given replaces the target from the search and the game's result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoftTargets {
    pub value: Option<f32>,
    pub policy: Vec<(Cell, f32)>,
}

impl SoftTargets {
    pub fn read(&mut self, key: &str, text: &str, size: Size) -> Result<()> {
        let number = |text: &str| {
            text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("a number must be from 0 to 1")
        };
        let weighted_move = |text: &str| {
            let (cell, weight) = text.split_once(':').context("a move must be CELL:PROBABILITY")?;
            let [cell] = parse_pos(cell)?[..] else { bail!("{cell:?} is not one cell") };
            Ok((size.cell(cell.x.into(), cell.y.into())?, number(weight)?))
        };
        match key {
            "value" => ensure!(self.value.replace(number(text)?).is_none(), "the step has two values"),
            "policy" if self.policy.is_empty() => {
                self.policy = text.split(',').map(weighted_move).collect::<Result<_>>()?
            }
            _ => bail!("a step may have one `value` and one `policy`"),
        }
        Ok(())
    }
}
