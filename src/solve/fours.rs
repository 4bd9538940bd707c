//! VCF: a depth-first search of every run of fours, which remembers the positions that failed.

use super::table::{ByKey, can_insert};
use crate::{
    search::{Budget, Meter},
    threats::{Board, Point, PointSet, Threats, Win},
};

/// A move threatens if a pass would lose to this many fours and then an open four or a four-three.
pub const THREAT_FOURS: u8 = 12;
const UNLIMITED: u8 = u8::MAX;
/// About 70 MB.
const MOST_FAILURES: usize = 3_500_000;

pub struct Fours {
    pub meter: Meter,
    /// The number of fours that did not suffice in each position.
    failures: ByKey<u8>,
    /// Counts the runs that a limit cut short, to tell a failure at that limit from one at any.
    cuts: u64,
}

impl Fours {
    pub fn new() -> Self {
        Self { meter: Meter::new(Budget::nodes(u64::MAX)), failures: ByKey::default(), cuts: 0 }
    }

    /// The attacker's moves of a win by any number of fours. The limit grows in steps, so the win is short, but not
    /// always the shortest.
    pub fn find(&mut self, board: &mut Board) -> Option<Vec<Point>> {
        // The last step but one bounds the work of finding a threat's fours again.
        [1, 2, 3, 4, 6, 9, THREAT_FOURS, UNLIMITED].into_iter().find_map(|limit| self.within(board, limit))
    }

    /// The attacker's moves of a win that needs at most `limit` fours before an open four or a four-three.
    pub fn within(&mut self, board: &mut Board, limit: u8) -> Option<Vec<Point>> {
        let mut run = self.attack(board, limit)?;
        run.reverse();
        Some(run)
    }

    /// A win by at most `limit` fours, each in line with the last and leading on.
    /// Leaving out the other fours misses few wins, and most of the work. `played` counts the fours of the run so far.
    pub fn connected(&mut self, board: &mut Board, played: usize, limit: usize) -> Option<Win> {
        if let Some(win) = board.win_by_fours() {
            return Some(win);
        }
        if played == limit || self.meter.spent {
            return None;
        }
        let (us, class) = (board.to_move(), board.promising_fours());
        candidates(board).iter().find_map(|four| {
            let is_connected = played == 0 || four.shares_line(board.recent(1));
            let leads_on = || board.threats(us, four).any(class) || board.links_fours(four);
            if !(board.faces_five() || (is_connected && leads_on())) || !board.is_legal(four) {
                return None;
            }
            self.meter.count();
            board.play(four);
            let plies = plies_of_four(board, |board| Some(self.connected(board, played + 1, limit)?.plies));
            board.undo();
            Some(Win { first: four, plies: plies? })
        })
    }

    /// The winning run, last move first.
    fn attack(&mut self, board: &mut Board, limit: u8) -> Option<Vec<Point>> {
        if let Some(win) = board.win_by_fours() {
            return Some(vec![win.first]);
        }
        if !board.has(board.to_move(), Threats::FOUR) || self.meter.spent {
            return None;
        }
        let failed_with = self.failures.get(&board.key()).copied().unwrap_or(0);
        if failed_with >= limit {
            self.cuts += u64::from(failed_with != UNLIMITED);
            return None;
        }
        let cuts = self.cuts;
        for four in likeliest_first(board) {
            if board.is_legal(four) {
                self.meter.count();
                board.play(four);
                let run = self.defend(board, if limit == UNLIMITED { limit } else { limit - 1 });
                board.undo();
                if let Some(mut run) = run {
                    run.push(four);
                    return Some(run);
                }
            }
        }
        if self.failures.len() >= MOST_FAILURES || !can_insert(&self.failures) {
            self.failures.clear();
        }
        if !self.meter.spent {
            self.failures.insert(board.key(), if cuts == self.cuts { UNLIMITED } else { limit });
        }
        None
    }

    fn defend(&mut self, board: &mut Board, limit: u8) -> Option<Vec<Point>> {
        let mut longest = Vec::new();
        let wins = every_block_loses(board, |board| {
            self.meter.count();
            let Some(run) = self.attack(board, limit) else { return false };
            if run.len() > longest.len() {
                longest = run;
            }
            true
        });
        wins.then_some(longest)
    }
}

/// The plies of the attacker's win by playing these very fours in this order, if that wins.
pub fn replay(board: &mut Board, run: &[Point]) -> Option<i32> {
    if let Some(win) = board.win_by_fours() {
        return Some(win.plies);
    }
    let (&four, rest) = run.split_first()?;
    if !board.threats(board.to_move(), four).any(Threats::FOUR) || !board.is_legal(four) {
        return None;
    }
    board.play(four);
    let plies = plies_of_four(board, |board| replay(board, rest));
    board.undo();
    plies
}

/// The most plies that a winning run takes. Caro's other blocks may need other fours, but no more of them.
pub fn most_plies(board: &mut Board, run: &[Point]) -> i32 {
    const FOUR_THREE_PLIES: i32 = 5;
    replay(board, run).unwrap_or(2 * (run.len() as i32 - 1) + FOUR_THREE_PLIES)
}

/// The cells where a stone of the defender's might spoil this run: those that the attacker's shapes need, and those that
/// would give the defender a four on the way. There is no zone if the run fails against one of caro's blocks, or meets
/// a possible foul, which a stone anywhere may change.
pub fn relevance_zone(board: &mut Board, run: &[Point]) -> Option<PointSet> {
    let (us, last_blow) = (board.to_move(), board.win_by_fours());
    let four = last_blow.map(|win| win.first).or(run.first().copied())?;
    if !board.threats(us, four).any(Threats::FOUR) || board.threats(us, four).any(Threats::SUSPECT) {
        return None;
    }
    let mut zone = *board.all_forcing(!us);
    zone.extend(board.footing(four).chain([four]));
    board.play(four);
    let meets_foul = board.blocks().any(|block| board.threats(!us, block).any(Threats::SUSPECT));
    let wins = !meets_foul
        && every_block_loses(board, |board| {
            let later =
                if last_blow.is_some() { Some(*board.all_forcing(!us)) } else { relevance_zone(board, &run[1..]) };
            later.inspect(|later| zone |= later).is_some()
        });
    board.undo();
    wins.then_some(zone)
}

/// The plies of a win that starts with the four just played, given those of the win after each block.
fn plies_of_four(board: &mut Board, mut after_block: impl FnMut(&mut Board) -> Option<i32>) -> Option<i32> {
    let mut longest = 1;
    let wins =
        every_block_loses(board, |board| after_block(board).inspect(|&plies| longest = longest.max(plies)).is_some());
    wins.then_some(2 + longest)
}

fn every_block_loses(board: &mut Board, mut attacker_wins: impl FnMut(&mut Board) -> bool) -> bool {
    !board.has(board.to_move(), Threats::FIVE)
        && board.blocks().all(|block| {
            if !board.is_legal(block) {
                return true;
            }
            board.play(block);
            let loses = attacker_wins(board);
            board.undo();
            loses
        })
}

/// The attacker's fours, or those that block if it faces a five.
fn candidates(board: &Board) -> PointSet {
    let mut fours = *board.all_forcing(board.to_move());
    if board.faces_five() {
        fours &= &board.blocks().collect();
    }
    fours
}

/// The attacker's fours: first those that go on from its last move, and those that prepare another.
fn likeliest_first(board: &Board) -> Vec<Point> {
    let (us, previous) = (board.to_move(), board.recent(1));
    let mut fours: Vec<Point> = candidates(board).iter().collect();
    fours.sort_by_key(|&four| (!four.shares_line(previous), !board.threats(us, four).any(Threats::BUILDING_FOUR)));
    fours
}
