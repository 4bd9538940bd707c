//! Where an opening rule lets the stones go, whatever is swapped or declared between them.

use guzhi::game::{Act, Cell, Opening, OpeningRule, Position, Step};

use crate::{
    error::{Error, Result},
    says,
};

/// The opening with the first four stones of `position`. A fifth may have been offered, and so can stand anywhere.
pub fn replayed(rule: OpeningRule, position: &Position) -> Result<Opening> {
    if !position.is_played_in_turn() {
        return Err(Error::new(says::colours_out_of_turn()));
    }
    let start = Opening::new(rule, position.size(), position.rule()).map_err(Error::new)?;
    position.filled().iter().take(4).try_fold(start, |opening, &cell| placed(&opening, cell))
}

/// The opening with one more stone, unless it is over.
pub fn placed(opening: &Opening, cell: Cell) -> Result<Opening> {
    let mut opening = before_next_stone(opening);
    if opening.step().is_some() {
        opening.apply(Act::Place(cell)).map_err(Error::new)?;
    }
    Ok(opening)
}

pub fn next_cells(opening: &Opening) -> Vec<Cell> {
    let acts = before_next_stone(opening).legal_acts().into_iter();
    acts.filter_map(|act| if let Act::Place(cell) = act { Some(cell) } else { None }).collect()
}

/// Who holds which colour, and what is declared, does not change where a stone may go.
fn before_next_stone(opening: &Opening) -> Opening {
    let mut opening = opening.clone();
    loop {
        let act = match opening.step() {
            Some(Step::Choose(Some(Act::Extend))) => Act::Extend,
            Some(Step::Choose(_)) => Act::Stay,
            Some(Step::Declare) => Act::Declare(1),
            _ => return opening,
        };
        opening.apply(act).expect("the step allows it");
    }
}
