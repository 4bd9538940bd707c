//! What a learning loop keeps between fits.
//!
//! After the line `guzhi-checkpoint 5` come the generation, its games, the optimiser's steps and the length of the
//! starting weights, as 64-bit numbers. Then come those weights, the learner's 32-bit floats, and the CRC-32 of all
//! before it. Everything is little-endian. The heads of version 4 end before the finalists' layer, those of version 3
//! before the stones' layers, those of version 2 before the second layer, and those of version 1 before the uncertainty.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use guzhi::nnue::{
    Weights,
    layout::{self, HEAD_LENGTH},
};

use super::Learner;
use crate::files;

const HEADER: &[u8] = b"guzhi-checkpoint 5\n";
/// Each version's first line, and the length of its heads.
const VERSIONS: [(&[u8], usize); 5] = [
    (HEADER, HEAD_LENGTH),
    (b"guzhi-checkpoint 4\n", layout::NEWS_WEIGHTS.end),
    (b"guzhi-checkpoint 3\n", layout::HOT_POLICY_BIASES.end),
    (b"guzhi-checkpoint 2\n", layout::SECOND_WEIGHTS.start),
    (b"guzhi-checkpoint 1\n", layout::SWING_WEIGHTS.start),
];

pub struct Checkpoint {
    /// The fits so far.
    pub generation: u64,
    /// The games that there were at the last fit.
    pub games: u64,
    pub learner: Learner,
}

impl Checkpoint {
    pub fn write(&mut self, path: &Path) -> Result<()> {
        let (mut file, start) = (HEADER.to_vec(), self.learner.start());
        file.extend(
            [self.generation, self.games, self.learner.steps, start.len() as u64].map(u64::to_le_bytes).as_flattened(),
        );
        file.extend(start);
        self.learner.numbers(HEAD_LENGTH).for_each(|number| file.extend(number.to_le_bytes()));
        file.extend(crc32fast::hash(&file).to_le_bytes());
        files::replace(path, &file)
    }

    pub fn read(path: &Path) -> Result<Self> {
        fs::read(path)
            .map_err(Into::into)
            .and_then(|file| Self::parse(&file))
            .with_context(|| path.display().to_string())
    }

    fn parse(file: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "it is damaged; delete it to go on from the best weights";
        let version = VERSIONS.into_iter().find(|(header, _)| file.starts_with(header));
        let (header, head_length) = version.context("not a Guzhi checkpoint of version 1 to 5")?;
        let (content, checksum) = file.split_last_chunk().context(DAMAGED)?;
        ensure!(crc32fast::hash(content).to_le_bytes() == *checksum, DAMAGED);
        let (counts, rest) = content.get(header.len()..).and_then(<[u8]>::split_first_chunk::<32>).context(DAMAGED)?;
        let [generation, games, steps, length] =
            std::array::from_fn(|index| u64::from_le_bytes(counts.as_chunks().0[index]));
        let (start, floats) = rest.split_at_checked(length as usize).context(DAMAGED)?;
        let mut learner = Learner::new(Weights::new(start)?);
        ensure!(floats.len() == 4 * learner.numbers(head_length).count(), DAMAGED);
        learner
            .numbers(head_length)
            .zip(floats.as_chunks().0)
            .for_each(|(number, &bytes)| *number = f32::from_le_bytes(bytes));
        learner.steps = steps;
        Ok(Self { generation, games, learner })
    }
}
