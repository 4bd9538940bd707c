//! Simulation: a position is tried for the forced win that its *twin* had, an earlier position with the same threats.
//!
//! Most replies leave such a win in place. Playing it through again needs no network and no depth: the twin's entries in
//! the transposition table give the attacks, and every defence is tried, so the result is a proof.

use super::{
    keys::{Keys, TWIN_KEYS},
    node::{MAX_PLY, Node},
    score::{NEARLY_WON, win_at},
    tt::{Bound, Entry},
    worker::Worker,
};
use crate::threats::Point;

const SLOTS: usize = 1024;

/// Under each twin key, that key in full and the hash of the latest position to be proven won.
#[derive(Clone)]
pub struct Twins([[(u32, u64); SLOTS]; TWIN_KEYS]);

fn slot(key: u32) -> usize {
    (key >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl Twins {
    pub const EMPTY: Self = Self([[(0, 0); SLOTS]; TWIN_KEYS]);

    pub fn add(&mut self, keys: &Keys, position: u64) {
        for (table, key) in self.0.iter_mut().zip(keys.twin) {
            table[slot(key)] = (key, position);
        }
    }

    fn get(&self, keys: &Keys) -> [Option<u64>; TWIN_KEYS] {
        std::array::from_fn(|table| {
            let (key, position) = self.0[table][slot(keys.twin[table])];
            (key == keys.twin[table] && position != 0).then_some(position)
        })
    }
}

#[derive(Clone, Copy)]
struct Simulation {
    /// The hashes of the position and its twin differ by this, and still do after the same moves in both.
    difference: u64,
    /// A slower win does not count.
    least_score: i32,
}

impl Worker<'_> {
    /// A winning score that reaches beta, if a twin shows the way. The node's keys must be on the stack.
    #[inline(always)]
    pub fn simulate(&mut self, Node { beta, ply, .. }: Node) -> Option<i32> {
        let [first, second] = self.histories[self.board.to_move() as usize].twins.get(&self.stack[ply as usize].keys);
        [first, second.filter(|_| second != first)].into_iter().flatten().find_map(|twin| {
            let simulation = Simulation { difference: twin ^ self.board.key(), least_score: beta.max(NEARLY_WON) };
            self.simulate_attacker(ply, simulation)
        })
    }

    /// This and the next two give the attacker's score, if that is enough.
    fn simulate_attacker(&mut self, ply: i32, simulation: Simulation) -> Option<i32> {
        let is_enough = |&score: &i32| score >= simulation.least_score;
        if let Some(win) = self.board.static_win() {
            return Some(-self.loss_by(ply + win.plies)).filter(is_enough);
        }
        if self.meter.spent || ply >= MAX_PLY.min(self.last_ply) || !is_enough(&win_at(ply + 3)) {
            return None;
        }
        if self.board.faces_five() {
            return self.board.blocks().find_map(|block| self.simulate_attack(block, ply, simulation));
        }
        let (key, table) = (self.board.key(), self.table);
        let known_win = |key| table.get(key, ply).filter(|entry| entry.is_final() && entry.score > 0);
        if let Some(score) = known_win(key).map(|entry| entry.score).filter(is_enough) {
            return Some(score);
        }
        let twin = known_win(key ^ simulation.difference)?;
        let (best, score) = match twin.depth {
            // A leaf has left only the first move of its VCF in the table.
            0 => self.vcf(ply, self.last_ply).map(|(first, five_ply)| (first, win_at(five_ply)))?,
            _ => (twin.best, self.simulate_attack(twin.best, ply, simulation)?),
        };
        // The twin's static evaluation stands in for this position's, which hardly matters once it is won.
        table.put(key, ply, Entry { score, best, bound: Bound::Lower, was_pv: false, ..twin });
        Some(score).filter(is_enough)
    }

    fn simulate_attack(&mut self, attack: Point, ply: i32, simulation: Simulation) -> Option<i32> {
        if !self.board.empty().contains(attack) || !self.board.is_legal(attack) {
            return None;
        }
        self.play(attack);
        let score = self.simulate_defender(ply + 1, simulation);
        self.board.undo();
        score
    }

    /// It gives up after a quiet attack, whose many replies are better left to the search.
    fn simulate_defender(&mut self, ply: i32, simulation: Simulation) -> Option<i32> {
        if self.board.static_win().is_some() {
            return None;
        }
        let defences = self.board.defences()?;
        let undefended = Some(-self.loss_by(ply + defences.plies)).filter(|&score| score >= simulation.least_score)?;
        defences.moves.iter().try_fold(undefended, |least, defence| {
            if !self.board.is_legal(defence) {
                return Some(least);
            }
            let key = self.board.key_after(defence);
            [key, key ^ simulation.difference].into_iter().for_each(|key| self.table.prefetch(key));
            self.play(defence);
            let score = self.simulate_attacker(ply + 1, simulation);
            self.board.undo();
            Some(least.min(score?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Rule, samples},
        nnue::Network,
        search::{
            Params,
            node::PLY,
            score::{INFINITE, PROVEN, WIN},
            tests::with_worker,
        },
        threats::Board,
    };

    const MOST_PLIES: i32 = 11;

    /// The reference: whether the mover makes five within `plies` by threats, with no table.
    fn wins(board: &mut Board, plies: i32) -> bool {
        if board.static_win().is_some_and(|win| win.plies <= plies) {
            return true;
        }
        let attacks = if board.faces_five() { board.blocks().collect() } else { *board.empty() };
        plies >= 3 && attacks.iter().any(|attack| board.is_legal(attack) && wins_after(board, attack, plies))
    }

    fn wins_after(board: &mut Board, attack: Point, plies: i32) -> bool {
        board.play(attack);
        let defences = if board.static_win().is_some() { None } else { board.defences() };
        let is_won = defences.filter(|defences| defences.plies < plies).is_some_and(|defences| {
            defences.moves.iter().all(|defence| {
                if !board.is_legal(defence) {
                    return true;
                }
                board.play(defence);
                let is_won = wins(board, plies - 2);
                board.undo();
                is_won
            })
        });
        board.undo();
        is_won
    }

    #[test]
    fn a_win_is_simulated_after_most_replies_and_holds_within_its_plies() {
        let (networks, mut simulated, mut spoilt) = (Rule::ALL.map(Network::embedded), 0, 0);
        for position in samples::many(47, 120, 11) {
            with_worker(&Board::new(&position), &networks[position.rule() as usize], &Params::TUNED, |worker| {
                let replies = *worker.board.empty();
                let replies = Vec::from_iter(replies.iter().filter(|&reply| worker.board.is_legal(reply)));
                let Some(&first) = replies.first().filter(|_| worker.board.static_win().is_none()) else { return };
                let score = -worker.search_move(first, Node::root(-INFINITE, INFINITE, 4 * PLY), true, 0);
                if !(win_at(MOST_PLIES + 1)..win_at(6)).contains(&score) {
                    return;
                }
                let twin = worker.board.key_after(first);
                for &reply in &replies[1..] {
                    worker.play(reply);
                    let simulation = Simulation { difference: twin ^ worker.board.key(), least_score: PROVEN };
                    match worker.simulate_attacker(0, simulation).map(|score| WIN - score) {
                        Some(plies @ ..=MOST_PLIES) => {
                            assert!(wins(&mut worker.board, plies), "{} in {position:?}", reply.cell());
                            simulated += usize::from(plies > 5);
                        }
                        Some(_) => {}
                        None => spoilt += 1,
                    }
                    worker.board.undo();
                }
            });
        }
        assert!(simulated > spoilt && spoilt >= 50, "{simulated} simulated, and {spoilt} spoilt");
    }
}
