//! Quiescence search: a leaf stands pat on its evaluation, unless it has a victory by continuous fours (VCF).

use super::{
    node::{MAX_PLY, Node},
    score::win_at,
    tt::{Bound, Entry},
    worker::Worker,
};
use crate::{
    nnue::Estimate,
    threats::{Point, Threats},
};

/// Longer sequences are left to the main search, which has a table to catch transpositions.
pub const LEAF_FOURS: i32 = 8;

impl Worker<'_> {
    pub fn qsearch(&mut self, node: Node, estimate: Estimate, entry: Option<Entry>) -> i32 {
        let eval = entry.filter(Entry::improves_eval).map_or(estimate.value, |entry| entry.score);
        // A leaf is stored as exact only after its VCF search has failed.
        let vcf_failed = entry.is_some_and(|old| old.depth == 0 && old.bound == Bound::Exact && old.score == eval);
        if eval >= node.beta || eval < node.alpha.min(0) - self.params.vcf_floor || vcf_failed {
            self.store_static_eval(node.ply, estimate, entry);
            return node.blend(eval, self.params.blend_percent);
        }
        let (score, bound, best) = match self.vcf(node.ply, self.last_ply) {
            Some((first, five_ply)) => (win_at(five_ply), Bound::Lower, first),
            None => (eval, Bound::Exact, Point::NONE),
        };
        if !self.meter.spent && (best != Point::NONE || entry.is_none_or(|entry| entry.depth == 0)) {
            self.table.put(self.board.key(), node.ply, Entry::leaf(score, bound, best, estimate));
        }
        node.blend(score, self.params.blend_percent)
    }

    /// Spares the network the next visit to a position that has no `entry` yet.
    pub fn store_static_eval(&mut self, ply: i32, estimate: Estimate, entry: Option<Entry>) {
        if entry.is_none() {
            self.table.put(self.board.key(), ply, Entry::leaf(estimate.value, Bound::Lower, Point::NONE, estimate));
        }
    }

    /// A VCF that makes five by `last_ply`: its first move, and the ply of the five.
    pub fn vcf(&mut self, ply: i32, last_ply: i32) -> Option<(Point, i32)> {
        self.vcf_attack(ply, Point::NONE, LEAF_FOURS, last_ply.min(self.last_ply))
    }

    /// Tries the fours that are in line with the `previous` one and may lead to another.
    fn vcf_attack(&mut self, ply: i32, previous: Point, fours_left: i32, last_ply: i32) -> Option<(Point, i32)> {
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
            let five_ply = self.vcf_defend(ply + 1, four, fours_left - 1, last_ply);
            self.board.undo();
            Some((four, five_ply?))
        })
    }

    /// The ply of the latest five, if every block of `four` loses.
    fn vcf_defend(&mut self, ply: i32, four: Point, fours_left: i32, last_ply: i32) -> Option<i32> {
        if self.board.has(self.board.to_move(), Threats::FIVE) {
            return None;
        }
        self.board.blocks().try_fold(ply + 2, |latest, block| {
            if !self.board.is_legal(block) {
                return Some(latest);
            }
            self.play(block);
            let at_once = self.board.static_win().map(|win| ply + 1 + win.plies).filter(|&ply| ply <= last_ply);
            let five_ply = at_once.or_else(|| Some(self.vcf_attack(ply + 1, four, fours_left, last_ply)?.1));
            self.board.undo();
            Some(latest.max(five_ply?))
        })
    }
}
