//! Which moves stop a forced win.

use guzhi::{
    engine::{Engine, Limits, Request, Score},
    game::{Cell, Position},
    solve::{Kind, Verdict, solve},
};

use crate::{error::Result, search::search};

/// The moves of one position, sorted by whether the opponent can force a win after them.
///
/// A move that is in neither list is proven to lose.
///
/// ```
/// use guzhi::engine::Limits;
/// use guzhi::game::{Position, Rule, Size, write_pos};
/// use guzhi_study::Defences;
///
/// // White faces an open three.
/// let position = Position::from_pos(Size::square(15)?, Rule::Standard, "h8 a1 i8 a15 j8")?;
/// let mut defences = Defences::new(&position);
/// defences.narrow(&Limits::nodes(300), &mut |_| ());
/// let mut left = [defences.holding, defences.undecided].concat();
/// left.sort();
/// assert_eq!(write_pos(&left), "g8k8");
/// # Ok::<(), guzhi::game::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Defences {
    /// The moves after which the opponent has no win by fours or threats. A win by quieter moves is not ruled out:
    /// [`Defences::search`] looks for one.
    pub holding: Vec<Cell>,
    /// The moves after which such a win has been neither found nor ruled out.
    pub undecided: Vec<Cell>,
    position: Position,
}

impl Defences {
    /// Every move that is no foul starts as undecided.
    pub fn new(position: &Position) -> Self {
        let undecided = position.empty_cells().filter(|&cell| position.is_legal(cell, position.to_move())).collect();
        Self { holding: Vec::new(), undecided, position: position.clone() }
    }

    /// Asks the solver about each undecided move within `limits`, and calls `progress` after each.
    /// Calling it again with wider limits spends them only on the hard moves.
    pub fn narrow(&mut self, limits: &Limits, progress: &mut dyn FnMut(&Self)) {
        for cell in self.undecided.clone().into_iter().take_while(|_| !limits.is_stopped()) {
            let mut after = self.position.clone();
            if after.play(cell).is_err() {
                continue;
            }
            let verdict = solve(&after, Kind::Vct, limits);
            if verdict != Verdict::Unknown {
                self.undecided.retain(|&other| other != cell);
                self.holding.extend((verdict == Verdict::None).then_some(cell));
            }
            progress(self);
        }
    }

    /// Searches after each move of both lists within `limits`, drops those that are proven to lose, and calls
    /// `progress` after each. It is an error if memory runs out.
    pub fn search(&mut self, engine: &mut Engine, limits: &Limits, progress: &mut dyn FnMut(&Self)) -> Result<()> {
        for cell in [&self.holding[..], &self.undecided].concat().into_iter().take_while(|_| !limits.is_stopped()) {
            let mut after = self.position.clone();
            if after.play(cell)?.is_none() {
                let reply = search(&after, engine, limits, &Request::lines(1), &mut |_| ())?;
                if let Score::Win(_) = reply.best().score() {
                    self.holding.retain(|&other| other != cell);
                    self.undecided.retain(|&other| other != cell);
                }
            }
            progress(self);
        }
        Ok(())
    }
}
