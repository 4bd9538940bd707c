//! The choice of a colour when free play follows it.

use crate::{
    engine::{Engine, Limits, Report, Request, Score},
    game::{Cell, Error, Position},
};

/// A score nearer to 0 than this is no edge for either colour.
pub const EVEN: i32 = 25;

/// An answer to three or five stones of swap2.
#[derive(Clone, Debug)]
pub enum Swap2 {
    /// Take black.
    Swap,
    /// Stay white, and play this.
    Play(Report),
    /// Add these two stones, and let the opponent choose.
    Extend(Vec<Cell>),
}

impl Engine {
    /// The choice of the player who is offered a swap2 opening: white is to move, after three stones or after five.
    ///
    /// [`Engine::decide`] gives the same choice for an [`Opening`](crate::game::Opening).
    pub fn answer_swap2(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Swap2, Error> {
        self.pick_colour(position, position.filled().len() == 3, limits, progress)
    }

    pub(super) fn pick_colour(
        &mut self,
        position: &Position,
        may_extend: bool,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Swap2, Error> {
        let limits = if may_extend { halved(limits) } else { limits.clone() };
        let report = self.analyse(position, &limits, &Request::lines(1), progress)?;
        Ok(match report.best().score() {
            // With no edge to take, it is better to leave the opponent's preparation.
            Score::Value(value) if may_extend && value.abs() < EVEN => {
                Swap2::Extend(self.watch_balance(position, 2, 0, &limits, progress)?)
            }
            score if score.win_rate() < 0.5 => Swap2::Swap,
            _ => Swap2::Play(report),
        })
    }
}

pub fn halved(limits: &Limits) -> Limits {
    let mut half = limits.clone();
    half.clock.turn = limits.clock.turn.map(|turn| turn / 2);
    half.clock.left = limits.clock.left.map(|left| left / 2);
    half.nodes = limits.nodes.map(|nodes| nodes.div_ceil(2));
    half
}
