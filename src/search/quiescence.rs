//! The leaves: the network's value, unless a connected run of fours wins.

use super::{
    MAX_PLY,
    node::Searcher,
    query::Query,
    score::win_at,
    table::{Bound, Entry},
};
use crate::{
    nnue::Estimate,
    threats::{Point, Threats},
};

/// Longer runs are left to the main search, which has a table to catch transpositions.
const MOST_FOURS: i32 = 8;

impl Searcher<'_> {
    pub fn leaf(&mut self, query: Query, estimate: Estimate, entry: Option<Entry>) -> i32 {
        query.temper(self.value_or_win(query, estimate, entry), self.params.temper_percent)
    }

    #[inline(always)]
    fn value_or_win(&mut self, query: Query, estimate: Estimate, entry: Option<Entry>) -> i32 {
        // A shallower search in the table may know better than the network.
        let value = entry.filter(Entry::improves_value).map_or(estimate.value, |entry| entry.score);
        // Only a leaf that was cut short at beta is stored as a lower bound with no depth.
        let fours_failed =
            entry.is_some_and(|entry| entry.depth == 0 && entry.bound == Bound::Exact && entry.score == value);
        if value >= query.beta || value < query.alpha.min(0) - self.params.vcf_floor || fours_failed {
            self.remember(query.ply, estimate, entry);
            return value;
        }
        let (score, bound, best) = match self.run_of_fours(query.ply, Point::NONE, MOST_FOURS, self.last_ply) {
            Some((first, five_ply)) => (win_at(five_ply), Bound::AtLeast, first),
            None => (value, Bound::Exact, Point::NONE),
        };
        if !self.meter.spent && (best != Point::NONE || entry.is_none_or(|entry| entry.depth == 0)) {
            self.table.put(self.board.key(), query.ply, Entry::leaf(score, bound, best, estimate));
        }
        score
    }

    /// Spares the network the next visit to this position.
    pub fn remember(&mut self, ply: i32, estimate: Estimate, entry: Option<Entry>) {
        if entry.is_none() {
            let entry = Entry::leaf(estimate.value, Bound::AtLeast, Point::NONE, estimate);
            self.table.put(self.board.key(), ply, entry);
        }
    }

    /// A run of fours from the root that makes five by `last_ply`: its first move, and the ply of the five.
    pub fn root_run_of_fours(&mut self, last_ply: i32) -> Option<(Point, i32)> {
        self.run_of_fours(0, Point::NONE, MOST_FOURS, last_ply.min(self.last_ply))
    }

    /// A winning four in line with the `previous` one, and the ply of its five, which is `last_ply` at the latest.
    fn run_of_fours(&mut self, ply: i32, previous: Point, fours_left: i32, last_ply: i32) -> Option<(Point, i32)> {
        let (us, class) = (self.board.to_move(), self.board.promising_fours());
        let may_win = self.board.has(us, class) || self.board.count(us, Threats::FOUR) >= 2;
        if !may_win || fours_left == 0 || ply >= MAX_PLY.min(last_ply - 2) || self.meter.spent {
            return None;
        }
        let mut fours = *self.board.all_forcing(us);
        let forced = self.board.faces_five();
        if forced {
            fours &= &self.board.blocks().collect();
        }
        fours.iter().find_map(|four| {
            let connected = previous == Point::NONE || four.shares_line(previous);
            let leads_on = || self.board.threats(us, four).any(class) || self.board.links_fours(four);
            if !(forced || (connected && leads_on())) || !self.board.is_legal(four) {
                return None;
            }
            self.play(four);
            let five_ply = self.every_block_loses(ply + 1, four, fours_left - 1, last_ply);
            self.board.undo();
            Some((four, five_ply?))
        })
    }

    fn every_block_loses(&mut self, ply: i32, four: Point, fours_left: i32, last_ply: i32) -> Option<i32> {
        if self.board.has(self.board.to_move(), Threats::FIVE) {
            return None;
        }
        self.board.blocks().try_fold(ply + 2, |latest, block| {
            if !self.board.is_legal(block) {
                return Some(latest);
            }
            self.play(block);
            let five_ply = match self.board.static_win().map(|win| ply + 1 + win.plies) {
                Some(five_ply) if five_ply <= last_ply => Some(five_ply),
                _ => self.run_of_fours(ply + 1, four, fours_left, last_ply).map(|(_, five_ply)| five_ply),
            };
            self.board.undo();
            Some(latest.max(five_ply?))
        })
    }
}
