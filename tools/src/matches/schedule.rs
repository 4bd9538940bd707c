//! The numbers of the games that one run plays. They are never listed, as an SPRT may ask for billions.

use guzhi_support::shard::Shard;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Between any two brains.
    pub games: usize,
    pub pairings: usize,
    /// It takes whole pairs.
    pub shard: Shard,
}

impl Schedule {
    pub fn holds(self, number: usize) -> bool {
        self.shard.holds(number as u64 / 2) && number / 2 / self.pairings * 2 + number % 2 < self.games
    }

    pub fn numbers(self) -> impl Iterator<Item = usize> + Send {
        let pairs = self.shard.jobs(self.games.div_ceil(2) * self.pairings);
        pairs.flat_map(|pair| [2 * pair, 2 * pair + 1]).filter(move |&number| self.holds(number))
    }

    pub fn count(self) -> usize {
        // With an odd number of games, the pairs of the last round have no second game.
        [self.games.div_ceil(2), self.games / 2]
            .iter()
            .map(|rounds| self.shard.jobs(rounds * self.pairings).len())
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_s_games_are_counted_without_a_list() {
        let schedule = |games, shard: &str| Schedule { games, pairings: 3, shard: shard.parse().unwrap() };
        assert_eq!(schedule(3, "2/2").numbers().collect::<Vec<_>>(), [2, 3, 6, 10]);
        assert_eq!(
            [(3, "2/2"), (3, "9/9"), (1 << 29, "1/1")].map(|(games, shard)| schedule(games, shard).count()),
            [4, 0, 3 << 29]
        );
    }
}
