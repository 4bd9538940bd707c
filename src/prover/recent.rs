//! One thread's latest lemmas, which often win the next position too.

use std::{collections::VecDeque, sync::Arc};

use super::{boards::Boards, plan::Lemma};
use crate::{
    game::Cell,
    proof::check::Zone,
    threats::{POINTS, Point},
};

const LEMMAS_OF_AN_ATTACK: usize = 24;

pub struct Recent {
    /// By winner and attack, the latest first. The signature of the stones that each needs spares reading most zones.
    by_attack: [Vec<Vec<(u128, Lemma)>>; 2],
    /// Keeps zones alive.
    zones: VecDeque<Arc<Zone>>,
    most_bytes: usize,
}

impl Recent {
    pub fn new(most_bytes: usize) -> Self {
        Self { by_attack: [(); 2].map(|()| vec![Vec::new(); POINTS]), zones: VecDeque::new(), most_bytes }
    }

    /// A lemma that starts with one of `attacks` and wins here.
    pub fn find(&mut self, boards: &Boards, attacks: impl IntoIterator<Item = Point>) -> Option<Lemma> {
        let present = signature(boards, |_| true);
        attacks.into_iter().find_map(|attack| {
            let lemmas = &mut self.by_attack[boards.plain.winner() as usize][attack.index()];
            let fits = |(needed, lemma): &(u128, Lemma)| needed & !present == 0 && lemma.zone.contains(&boards.plain);
            let index = lemmas.iter().position(fits)?;
            lemmas[..=index].rotate_right(1);
            Some(lemmas[0].1.clone())
        })
    }

    pub fn add(&mut self, boards: &Boards, attack: Point, lemma: &Lemma) {
        let lemmas = &mut self.by_attack[boards.plain.winner() as usize][attack.index()];
        lemmas.truncate(LEMMAS_OF_AN_ATTACK - 1);
        lemmas
            .insert(0, (signature(boards, |cell| lemma.zone.needs_winners_stone(&boards.plain, cell)), lemma.clone()));
        self.keep_zone(lemma);
    }

    pub fn keep_zone(&mut self, lemma: &Lemma) {
        if self.zones.len() * lemma.zone.bytes() >= self.most_bytes {
            self.zones.pop_front();
        }
        self.zones.push_back(lemma.zone.clone());
    }
}

/// A bit for each of the winner's stones that `counts`. Cells that are near each other have different bits.
fn signature(boards: &Boards, counts: impl Fn(Cell) -> bool) -> u128 {
    let stones = boards.fast.history().iter().filter(|stone| stone.colour == boards.plain.winner());
    let cells = stones.map(|stone| stone.point.cell()).filter(|&cell| counts(cell));
    cells.fold(0, |bits, cell| bits | 1 << (cell.x % 11 * 11 + cell.y % 11))
}
