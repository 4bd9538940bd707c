//! The numbers of the games that one run plays. They are never listed, as an SPRT may ask for billions.

use anyhow::{Result, ensure};
use guzhi_support::shard::Shard;

use super::numbering::{BLOCK_SIZE, Numbering};

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Between any two brains.
    games: usize,
    numbering: Numbering,
    /// It takes whole pairs, counted in each block, so that an added brain moves no game to another shard.
    shard: Shard,
}

impl Schedule {
    pub fn new(games: usize, numbering: Numbering, shard: Shard) -> Result<Self> {
        let most = numbering.blocks().map(|block| BLOCK_SIZE / block.pairings / 2 * 2).min().unwrap_or_default();
        ensure!(numbering.added == 0 || games <= most, "--games is at most {most} here, as brains were added");
        Ok(Self { games, numbering, shard })
    }

    pub fn holds(self, number: usize) -> bool {
        self.numbering.block_of(number).is_some_and(|block| {
            let pair = (number - block.first_number) / 2;
            self.shard.holds(pair as u64) && self.numbering.round(number) * 2 + number % 2 < self.games
        })
    }

    pub fn numbers(self) -> impl Iterator<Item = usize> + Send {
        let first_games = self.numbering.blocks().flat_map(move |block| {
            self.shard.jobs(self.games.div_ceil(2) * block.pairings).map(move |pair| block.first_number + 2 * pair)
        });
        first_games.flat_map(|number| [number, number + 1]).filter(move |&number| self.holds(number))
    }

    pub fn count(self) -> usize {
        // With an odd number of games, the pairs of the last round have no second game.
        let rounds = [self.games.div_ceil(2), self.games / 2];
        self.numbering
            .blocks()
            .flat_map(|block| rounds.map(|rounds| self.shard.jobs(rounds * block.pairings).len()))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_s_games_are_counted_without_a_list() {
        let numbering = Numbering { brains: 3, added: 0, gauntlet: false };
        let schedule = |games, shard: &str| Schedule::new(games, numbering, shard.parse().unwrap()).unwrap();
        assert_eq!(schedule(3, "2/2").numbers().collect::<Vec<_>>(), [2, 3, 6, 10]);
        assert_eq!(
            [(3, "2/2"), (3, "9/9"), (1 << 29, "1/1")].map(|(games, shard)| schedule(games, shard).count()),
            [4, 0, 3 << 29]
        );
    }
}
