//! Targets that a teacher has written after a step of a game. `value=0.62` is the mover's expected result, and
//! `policy=i9:0.7,g7:0.3` gives weights to moves. Those that follow `after=g7h6` are of a side line.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use guzhi::game::{Cell, Size, parse_pos, write_pos};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoftTargets {
    /// The moves from the step's position to this one. There are none for the step's own targets.
    pub side_line: Vec<Cell>,
    pub value: Option<f32>,
    pub policy: Vec<(Cell, f32)>,
}

/// Takes one word into the `targets` of a step.
pub fn read(targets: &mut Vec<SoftTargets>, key: &str, text: &str, size: Size) -> Result<()> {
    let on_board = |cell: Cell| size.cell(cell.x.into(), cell.y.into());
    let number = |text: &str| {
        text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("a number must be from 0 to 1")
    };
    let weighted_move = |text: &str| {
        let (cell, weight) = text.split_once(':').context("a move must be CELL:PROBABILITY")?;
        let [cell] = parse_pos(cell)?[..] else { bail!("{cell:?} is not one cell") };
        Ok((on_board(cell)?, number(weight)?))
    };
    if key == "after" || targets.is_empty() {
        targets.push(SoftTargets::default());
    }
    let latest = targets.last_mut().expect("there is one by now");
    match key {
        "after" => {
            latest.side_line = parse_pos(text)?.into_iter().map(on_board).collect::<Result<_, _>>()?;
            ensure!(!latest.side_line.is_empty(), "a side line needs a move");
        }
        "value" if latest.value.is_none() => latest.value = Some(number(text)?),
        "policy" if latest.policy.is_empty() => {
            latest.policy = text.split(',').map(weighted_move).collect::<Result<_>>()?
        }
        _ => bail!("a position may have one `value` and one `policy`"),
    }
    Ok(())
}

/// Each word comes after a space.
impl fmt::Display for SoftTargets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.side_line.is_empty() {
            write!(f, " after={}", write_pos(&self.side_line))?;
        }
        self.value.map_or(Ok(()), |value| write!(f, " value={value}"))?;
        self.policy.iter().enumerate().try_for_each(|(index, (cell, weight))| {
            write!(f, "{}{}:{weight}", if index == 0 { " policy=" } else { "," }, cell.pos())
        })
    }
}
