//! `--shard I/N`: one of N equal shares of a numbered list of jobs.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// From 1.
    pub fn number(self) -> u64 {
        self.number
    }

    pub fn count(self) -> usize {
        self.count as usize
    }

    pub fn holds(self, job: u64) -> bool {
        job % self.count + 1 == self.number
    }

    /// Its jobs below `end`.
    pub fn jobs(self, end: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number as usize - 1..end).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("a shard is I/N with I from 1 to N, such as 2/8"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shard;

    #[test]
    fn each_job_is_in_exactly_one_shard() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        assert!((0..20).all(|job| shards.iter().filter(|shard| shard.holds(job)).count() == 1));
        assert!(["0/3", "4/3", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
