//! Whole games on a simulated clock.

use super::*;
use crate::search::Params;

const MS: Duration = Duration::from_millis(1);
const STALL: Duration = Duration::from_millis(500);
/// What Gomocup's managers forgive on a turn. None is assumed on the match clock.
const TOLERANCE: Duration = Duration::from_secs(1);
/// Milliseconds for a turn and for the match.
const GOMOCUP_CLOCKS: [(u32, u32); 3] = [(5000, 120_000), (30_000, 180_000), (300_000, 1_000_000)];

/// A manager's account, and the brain's view of it.
struct Game {
    clocks: Clocks,
    left: Duration,
    empty_cells: usize,
    /// How far a move runs past its deadline.
    overrun: Duration,
}

impl Game {
    fn new(side: usize, (turn, whole): (u32, u32)) -> Self {
        let mut clocks = Clocks { turn: Some(turn * MS), ..Clocks::default() };
        clocks.set_match(Some(whole * MS));
        Self { clocks, left: whole * MS, empty_cells: side * side, overrun: MS }
    }

    fn allot(&mut self) -> (Duration, Duration) {
        self.clocks.set_left(Some(self.left));
        self.clocks.now().allot(self.empty_cells, &Params::TUNED)
    }

    /// Whether the clock lasted.
    fn play(&mut self, time: Duration, surcharge: Duration) -> bool {
        self.clocks.charge(time);
        self.empty_cells = self.empty_cells.saturating_sub(2);
        self.left = self.left.saturating_sub(time + surcharge);
        !self.left.is_zero()
    }

    /// Every move runs past its deadline. Returns what is left.
    fn fill_board(mut self, stalled_move: usize, surcharge: impl Fn(usize) -> Duration) -> Result<Duration, String> {
        for number in 0..self.empty_cells.div_ceil(2) {
            let time = self.allot().1 + self.overrun;
            let (stall, tolerance) = if number == stalled_move { (STALL, TOLERANCE) } else { Default::default() };
            let is_late = time + surcharge(number) + stall > self.clocks.turn.unwrap() + tolerance;
            if !self.play(time, surcharge(number) + stall) || is_late {
                return Err(format!("move {number} is late, with the stall at move {stalled_move}"));
            }
        }
        Ok(self.left)
    }
}

/// The least that a full board leaves, wherever the stall comes.
fn least_left(side: usize, clock: (u32, u32), surcharge: impl Fn(usize) -> Duration) -> Result<Duration, String> {
    (0..(side * side).div_ceil(2)).try_fold(Duration::MAX, |least, stalled| {
        Ok(least.min(Game::new(side, clock).fill_board(stalled, &surcharge)?))
    })
}

#[test]
fn no_board_is_lost_on_time_to_a_surcharge_and_a_stall() {
    for side in [15, 20, 26] {
        for clock in GOMOCUP_CLOCKS.into_iter().chain([(2000, 24_000)]) {
            let left = [0, 15, 50].map(|surcharge| least_left(side, clock, |_| surcharge * MS));
            assert!(left.iter().all(Result::is_ok), "{side}x{side} on {clock:?}: {left:?}");
        }
    }
}

#[test]
fn a_surcharge_may_be_uneven_or_begin_after_the_opening() {
    let surcharges: [fn(usize) -> u32; 3] = [
        |number| fastrand::Rng::with_seed(number as u64).u32(0..=100),
        |number| if number % 3 == 2 { 100 } else { 0 },
        |number| if number < 10 { 0 } else { 50 },
    ];
    for side in [15, 20, 26] {
        let left = surcharges.map(|surcharge| least_left(side, GOMOCUP_CLOCKS[0], |number| surcharge(number) * MS));
        assert!(left.iter().all(Result::is_ok), "{side}x{side}: {left:?}");
    }
}

#[test]
fn a_busy_machine_may_overrun_every_move() {
    for side in [15, 20, 26] {
        for clock in GOMOCUP_CLOCKS {
            let game = Game { overrun: 5 * MS, ..Game::new(side, clock) };
            let left = game.fill_board(side * side * 9 / 20, |_| Duration::ZERO);
            assert!(left.is_ok(), "{side}x{side} on {clock:?}: {left:?}");
        }
    }
}

#[test]
fn without_a_surcharge_the_reserve_takes_next_to_nothing_from_an_ordinary_game() {
    const OUR_MOVES: usize = 40;
    for side in [15, 20] {
        for clock in GOMOCUP_CLOCKS.into_iter().chain([(500, 3000), (1000, 6000)]) {
            let (mut game, mut unreserved) = (Game::new(side, clock), Duration::ZERO);
            let same_horizon =
                Params { clock_moves_ahead: game.clocks.now().horizon(&Params::TUNED) as i32, ..Params::TUNED };
            for _ in 0..OUR_MOVES {
                let left = Some(clock.1 * MS - unreserved);
                let plain = Clock { left, whole_match: Duration::ZERO, ..game.clocks.now() };
                unreserved += plain.allot(game.empty_cells, &same_horizon).0;
                let (target, _) = game.allot();
                assert!(game.play(target, Duration::ZERO));
            }
            let share = (clock.1 * MS - game.left).div_duration_f64(unreserved);
            assert!(share > 0.98, "{side}x{side} on {clock:?}: {share}");
        }
    }
}

#[test]
fn a_long_clock_keeps_about_a_third_of_its_time_for_after_move_30() {
    for whole in [30_000, 180_000, 1_000_000] {
        let mut game = Game::new(20, (whole, whole));
        for _ in 0..30 {
            let (target, _) = game.allot();
            assert!(game.play(target, Duration::ZERO));
        }
        let part_left = game.left.div_duration_f64(whole * MS);
        assert!((0.3..0.4).contains(&part_left), "{part_left} of {whole}");
    }
}

#[test]
fn a_surcharge_is_kept_back_from_a_short_turn() {
    let mut game = Game::new(15, (200, 100_000));
    for _ in 0..2 {
        game.allot();
        game.play(100 * MS, 50 * MS);
    }
    assert!((100 * MS..150 * MS).contains(&game.allot().1));
}

#[test]
fn one_stall_or_a_new_game_is_not_taken_for_a_surcharge() {
    let mut game = Game::new(15, GOMOCUP_CLOCKS[0]);
    for surcharge in [STALL, Duration::ZERO, Duration::ZERO] {
        game.allot();
        assert_eq!(game.clocks.now().surcharge, Duration::ZERO);
        game.play(100 * MS, surcharge);
    }
    game.clocks.start_game();
    game.clocks.set_left(Some(1000 * MS));
    assert_eq!(game.clocks.now().surcharge, Duration::ZERO);
}

#[test]
fn rare_reports_give_the_surcharge_of_each_move() {
    let mut game = Game::new(15, GOMOCUP_CLOCKS[0]);
    for _ in 0..3 {
        game.allot();
        (0..5).for_each(|_| assert!(game.play(100 * MS, 30 * MS)));
    }
    assert_eq!((game.clocks.now().surcharge, game.clocks.now().left), (30 * MS, Some(game.left)));
}

#[test]
fn our_own_count_stands_in_until_the_manager_reports() {
    let seconds = Duration::from_secs;
    let mut clocks = Clocks { increment: seconds(1), ..Clocks::default() };
    clocks.set_match(Some(seconds(60)));
    clocks.charge(seconds(11));
    assert_eq!(clocks.now().left, Some(seconds(50)));
    clocks.set_left(Some(seconds(5)));
    clocks.start_game();
    assert_eq!(clocks.now().left, Some(seconds(5)));
    clocks.charge(seconds(9));
    assert_eq!(clocks.now().left, Some(Duration::ZERO));
    clocks.set_match(None);
    assert_eq!(clocks.now().left, None);
}
