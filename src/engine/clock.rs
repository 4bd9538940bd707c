//! How much of the clock one move gets.

use std::time::Duration;

use crate::search::Params;

/// What a manager has said of the time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The most for this move.
    pub turn: Option<Duration>,
    /// What is left for the whole game.
    pub left: Option<Duration>,
    /// What the game began with, if that is known. A longer match keeps more back, and plans for more moves.
    pub whole_match: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// What the manager has been seen to bill for a move, beyond the time that it took.
    pub surcharge: Duration,
    /// A manager may bill the start of the process to its first move, and we cannot see how much.
    pub is_first_move: bool,
}

impl Clock {
    /// Kept back for each move to come, whatever the manager has billed so far.
    const OVERHEAD: Duration = Duration::from_millis(4);
    /// What a move takes when it is given no time.
    const QUICKEST_MOVE: Duration = Duration::from_millis(2);
    /// Kept back from each turn: this much, and a fiftieth of the turn up to a limit.
    const TURN_MARGIN: Duration = Duration::from_millis(20);
    const MOST_EXTRA_MARGIN: Duration = Duration::from_millis(200);
    /// The most that is kept back for the start of the process.
    const MOST_START_UP: Duration = Duration::from_millis(300);
    /// Kept back from the game's clock for one stall of the machine: a twentieth of the match, within these bounds.
    const GAME_MARGIN: Duration = Duration::from_millis(60);
    const MOST_GAME_MARGIN: Duration = Duration::from_secs(1);
    /// The last of the spare time is spread evenly: this much for each move to come.
    const ENDGAME_MOVE: Duration = Duration::from_millis(10);
    /// A match this short would reach that while the game is still open, so only a sixth of any more time counts.
    const SHORT_MATCH: Duration = Duration::from_secs(12);
    /// When the margins have eaten the clock, a move still gets one part in this many for each move left, and some more.
    const SCRAPS_A_MOVE: u32 = 8;
    const SPARE_SCRAPS: u32 = 40;
    /// Deeper searches keep a game undecided for more moves. So between these two clocks, the number of moves that
    /// share the time grows with this power of the clock.
    const HORIZON_CLOCKS: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(30)];
    const HORIZON_EXPONENT: f32 = 0.2;

    /// The time that an ordinary move should take, and the time that none may pass.
    pub fn allot(self, empty_cells: usize, params: &Params) -> (Duration, Duration) {
        let turn = self.turn.map_or(Duration::MAX, |turn| {
            let start_up = if self.is_first_move { (turn / 8).min(Self::MOST_START_UP) } else { Duration::ZERO };
            let margin = Self::TURN_MARGIN + (turn / 50).min(Self::MOST_EXTRA_MARGIN) + start_up;
            turn - margin.min(turn / 3) - self.surcharge.min(turn / 2)
        });
        // Time left over on a turn is lost, so it is used to the end.
        let whole_turn = turn.saturating_add(turn / 2);
        let Some(left) = self.left else { return (whole_turn, turn) };
        let moves = empty_cells.div_ceil(2).max(1) as u32;
        let spare = left.saturating_sub(self.reserve(moves));
        // A busy machine overruns short moves, which shows too late to keep time back for it. An even share absorbs that.
        let endgame = (Self::ENDGAME_MOVE * moves).min(self.whole_match.saturating_sub(Self::SHORT_MATCH) / 6);
        let most = (spare.saturating_sub(endgame) / 2).max(spare / moves.max(2));
        // The horizon does not shrink as the board fills: little is left to find then.
        let share = (spare / self.horizon(params)).saturating_mul(10).saturating_add(self.increment / 4 * 3).min(most);
        // Even a thin search is far better than none.
        let scrap = left / (Self::SCRAPS_A_MOVE * moves + Self::SPARE_SCRAPS);
        let deadline = (share / 100).saturating_mul(params.clock_most.max(100) as u32).min(most).max(scrap);
        (share.max(scrap).min(whole_turn), deadline.min(turn))
    }

    /// The number of moves that share the spare time, in tenths.
    pub(crate) fn horizon(self, params: &Params) -> u32 {
        let [short, long] = Self::HORIZON_CLOCKS;
        let growth = self.whole_match.clamp(short, long).div_duration_f32(short).powf(Self::HORIZON_EXPONENT);
        (params.clock_moves_ahead.max(20) as f32 * growth) as u32
    }

    /// What must stay on the clock for it to last `moves` more moves and one stall.
    fn reserve(self, moves: u32) -> Duration {
        let for_all_moves = |cost: Duration| cost.saturating_sub(self.increment).saturating_mul(moves);
        let stall = (self.whole_match / 20).clamp(Self::GAME_MARGIN, Self::MOST_GAME_MARGIN);
        // Half as much again, because the surcharge varies, and time that was spent on too low a guess is gone.
        let move_cost = (self.surcharge / 2).saturating_mul(3).saturating_add(Self::QUICKEST_MOVE);
        let seen = stall.saturating_add(for_all_moves(move_cost));
        // Not their sum: overhead that is never billed covers a stall too, and a short clock cannot afford both.
        seen.max(Self::GAME_MARGIN + for_all_moves(Self::OVERHEAD))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn a_match_clock_lasts_to_a_full_board_even_if_every_move_runs_to_its_deadline() {
        for (cells, start, increment) in
            [(225, 2000, 0), (400, 2000, 0), (676, 2000, 0), (400, 100, 10), (225, 180_000, 0)]
        {
            let (mut left, increment) = (start * MS, increment * MS);
            for empty in (1..=cells).rev().step_by(2) {
                let (_, deadline) =
                    Clock { left: Some(left), increment, ..Clock::default() }.allot(empty, &Params::TUNED);
                left = left.checked_sub(deadline + 2 * MS).expect("lost on time") + increment;
            }
        }
    }

    #[test]
    fn a_long_clock_is_not_spent_to_its_margin_by_a_full_board() {
        let spend = |left: Duration, empty| {
            left - Clock { left: Some(left), ..Clock::default() }.allot(empty, &Params::TUNED).0
        };
        let left = (1..=225).rev().step_by(2).fold(180_000 * MS, spend);
        assert!(left > 5 * Clock::GAME_MARGIN, "{left:?}");
    }

    #[test]
    fn a_turn_is_mostly_used_and_never_passed() {
        for turn in [0, 1, 20, 200, 5000, 300_000].map(|ms| ms * MS).into_iter().chain([Duration::MAX]) {
            for (left, is_first_move) in [(None, false), (Some(Duration::MAX), true)] {
                let (_, deadline) =
                    Clock { turn: Some(turn), left, is_first_move, ..Clock::default() }.allot(200, &Params::TUNED);
                assert!(deadline < turn || turn.is_zero());
                assert!(deadline >= turn / 2 || turn == Duration::MAX);
            }
        }
    }

    #[test]
    fn the_horizon_grows_only_between_a_short_and_a_long_clock() {
        let params = Params { clock_moves_ahead: 200, ..Params::TUNED };
        let horizon =
            |seconds| Clock { whole_match: Duration::from_secs(seconds), ..Clock::default() }.horizon(&params);
        assert_eq!([0, 3, 10, 30, u64::MAX].map(horizon), [200, 200, 254, 316, 316]);
    }

    #[test]
    fn a_large_increment_is_not_spent_before_it_comes() {
        let clock = Clock { left: Some(100 * MS), increment: 5000 * MS, ..Clock::default() };
        assert!(clock.allot(200, &Params::TUNED).1 <= 50 * MS);
        assert_eq!(Clock { left: Some(Duration::ZERO), ..clock }.allot(200, &Params::TUNED).1, Duration::ZERO);
    }
}
