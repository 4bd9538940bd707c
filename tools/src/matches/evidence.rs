//! Which games tell something new. Deterministic brains play the same game whenever an opening comes round again.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use guzhi::game::{Cell, Position, Symmetry};
use guzhi_support::{elo::Pairs, ratings::Round};

use super::played::Played;

/// A pair counts unless one of its games repeats a game of the same black and white with a lower number. So the order
/// in which games come makes no difference.
pub struct Evidence {
    /// The lowest number of each distinct game, by its pairing, its colours and its fingerprint.
    originals: HashMap<(usize, usize, u64), usize>,
    samples: BTreeMap<usize, Sample>,
    /// The whole pairs that count, of each pairing. An SPRT reads them after every game.
    pairs: Vec<Pairs>,
    /// How many pairs in a row have told nothing new.
    pub barren_pairs: usize,
}

/// The games of one pair that are in.
#[derive(Clone, Copy, Default)]
struct Sample {
    pairing: usize,
    games: usize,
    half_points: usize,
    is_repeat: bool,
}

impl Evidence {
    pub fn new(pairings: usize) -> Self {
        let pairs = vec![Pairs::default(); pairings];
        Self { originals: HashMap::new(), samples: BTreeMap::new(), pairs, barren_pairs: 0 }
    }

    /// `end` is the game's last position.
    pub fn add(&mut self, played: &Played, pairing: usize, end: &Position) {
        let (number, empty) = (played.number, Sample { pairing, ..Sample::default() });
        match self.originals.entry((pairing, played.first_colour() as usize, fingerprint(played, end))) {
            Entry::Vacant(entry) => drop(entry.insert(number)),
            Entry::Occupied(mut entry) => {
                let other = entry.insert(number.min(*entry.get()));
                let repeat = self.samples.entry(number.max(other) / 2).or_insert(empty);
                if repeat.games == 2 && !repeat.is_repeat {
                    self.pairs[pairing].remove(repeat.half_points);
                }
                repeat.is_repeat = true;
            }
        }
        let sample = self.samples.entry(number / 2).or_insert(empty);
        sample.games += 1;
        sample.half_points += played.half_points();
        if sample.games == 2 && sample.is_repeat {
            self.barren_pairs += 1;
        } else if sample.games == 2 {
            self.barren_pairs = 0;
            self.pairs[pairing].add(sample.half_points);
        }
    }

    pub fn pairs(&self, pairing: usize) -> Pairs {
        self.pairs[pairing]
    }

    fn samples(&self, pairing: usize) -> impl Iterator<Item = Sample> {
        self.samples.values().copied().filter(move |sample| sample.pairing == pairing)
    }

    /// The pairs that count, whole or not.
    pub fn rounds(&self, pairing: usize) -> Vec<Round> {
        let round = |sample: Sample| Round { games: sample.games as f64, points: sample.half_points as f64 / 2.0 };
        self.samples(pairing).filter(|sample| !sample.is_repeat).map(round).collect()
    }

    /// How many games are left out.
    pub fn repeats(&self, pairing: usize) -> usize {
        self.samples(pairing).filter(|sample| sample.is_repeat).map(|sample| sample.games).sum()
    }
}

/// The same for a game that is turned or mirrored, or whose opening stones were placed in another order.
fn fingerprint(played: &Played, end: &Position) -> u64 {
    let opening = played.opening_length();
    let under = |symmetry: Symmetry| {
        let image = |&cell: &Cell| symmetry.image(cell, end.size());
        let mut stones: Vec<_> = end.filled().iter().map(image).zip([0u8, 1].into_iter().cycle()).collect();
        stones[..opening].sort_unstable();
        BuildHasherDefault::<DefaultHasher>::new().hash_one((stones, played.winner))
    };
    Symmetry::of_board(end.size()).map(under).fold(u64::MAX, u64::min)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use guzhi::game::{Rule, Size};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_game_counts_once_in_any_order_and_any_orientation() {
        let mut games = [
            (0, "a1b1c1", "d1", "black"),
            (1, "a1b1c1", "d1", "white"),
            // One game is mirrored and transposed, and spoils its pair.
            (2, "a3a2a1", "a4", "black"),
            (3, "a3a2a1", "e5", "black"),
            (4, "a1b1c1", "d2", "black"),
            (5, "a1b1c1", "d2", "black"),
        ];
        let mut random = Rng::with_seed(1);
        for _ in 0..20 {
            let mut evidence = Evidence::new(1);
            for (number, opening, moves, winner) in games {
                let played = json!({
                    "number": number, "opening": opening, "moves": moves, "winner": winner,
                    "black": "", "white": "", "ending": "time", "times": [],
                });
                let end = Position::from_pos(Size::square(15).unwrap(), Rule::Freestyle, &format!("{opening}{moves}"));
                evidence.add(&serde_json::from_value(played).unwrap(), 0, &end.unwrap());
            }
            assert_eq!((evidence.pairs(0), evidence.repeats(0)), (Pairs([0, 0, 1, 0, 1]), 2));
            random.shuffle(&mut games);
        }
    }
}
