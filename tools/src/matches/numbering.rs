//! Which two brains play a game, and in which round, by its number.
//!
//! Games are numbered in pairs that share an opening, and the pairs go round the pairings. Each brain that is added
//! later gets a block of numbers for its own pairings, so that no game that was stored, saved or logged changes its number.

pub const BLOCK_SIZE: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Numbering {
    pub brains: usize,
    /// How many of the last brains have blocks of their own. With none, the first block has no end.
    pub added: usize,
    pub gauntlet: bool,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub first_number: usize,
    first_pairing: usize,
    pub pairings: usize,
}

impl Numbering {
    fn founders(self) -> usize {
        self.brains - self.added
    }

    fn pairings_among(self, brains: usize) -> usize {
        if self.gauntlet { brains - 1 } else { brains * (brains - 1) / 2 }
    }

    pub fn pairing_count(self) -> usize {
        self.pairings_among(self.brains)
    }

    /// The brains of each pairing, the earlier first.
    pub fn pairings(self) -> impl Iterator<Item = [usize; 2]> {
        let founders = self.founders();
        let founding = (0..founders).flat_map(move |first| (first + 1..founders).map(move |second| [first, second]));
        let added = (founders..self.brains).flat_map(|second| (0..second).map(move |first| [first, second]));
        founding.chain(added).filter(move |&[first, _]| first == 0 || !self.gauntlet)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> + Send {
        (0..=self.added).map(move |index| {
            let first_pairing = if index == 0 { 0 } else { self.pairings_among(self.founders() + index - 1) };
            let pairings = self.pairings_among(self.founders() + index) - first_pairing;
            Block { first_number: index * BLOCK_SIZE, first_pairing, pairings }
        })
    }

    pub fn block_of(self, number: usize) -> Option<Block> {
        self.blocks().nth(if self.added == 0 { 0 } else { number / BLOCK_SIZE })
    }

    fn pairing_and_round(self, number: usize) -> (usize, usize) {
        let block = self.block_of(number).expect("a game's number is checked when it is read");
        let pair = (number - block.first_number) / 2;
        (block.first_pairing + pair % block.pairings, pair / block.pairings)
    }

    pub fn pairing(self, number: usize) -> usize {
        self.pairing_and_round(number).0
    }

    /// In a round, every pairing plays one pair from the same opening.
    pub fn round(self, number: usize) -> usize {
        self.pairing_and_round(number).1
    }

    /// Black, then white, before any swap.
    pub fn players(self, number: usize) -> [usize; 2] {
        let pairing = self.pairings().nth(self.pairing(number)).expect("the pairing is below the count");
        [pairing[number % 2], pairing[1 - number % 2]]
    }

    pub fn first_of_pair(self, pairing: usize, round: usize) -> usize {
        let block = self.blocks().filter(|block| block.first_pairing <= pairing).last().expect("the first starts at 0");
        block.first_number + 2 * (round * block.pairings + pairing - block.first_pairing)
    }

    /// The inverse of `players` and `round`, if those two meet and their block has room for that round.
    pub fn number(self, [black, white]: [usize; 2], round: usize) -> Option<usize> {
        let pairing = self.pairings().position(|pairing| pairing == [black.min(white), black.max(white)])?;
        let number = self.first_of_pair(pairing, round) + usize::from(black > white);
        self.block_of(number).filter(|_| self.pairing_and_round(number) == (pairing, round)).map(|_| number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_added_brain_changes_no_game_s_number() {
        for gauntlet in [false, true] {
            let numberings = [0, 1, 2].map(|added| Numbering { brains: 3 + added, added, gauntlet });
            for (index, earlier) in numberings.into_iter().enumerate() {
                assert_eq!(earlier.pairings().count(), earlier.pairing_count());
                let games = earlier.pairings().flat_map(|[one, other]| [[one, other], [other, one]]);
                for (players, round) in games.flat_map(|players| [0, 1, 7].map(|round| (players, round))) {
                    let number = earlier.number(players, round).unwrap();
                    for later in &numberings[index..] {
                        assert_eq!((later.players(number), later.round(number)), (players, round));
                    }
                }
            }
        }
    }
}
