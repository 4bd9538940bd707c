//! What a learning loop keeps between fits: a [`tensor_file`] with the counts, the file of the starting weights, and
//! the optimiser's state by name. State that a file lacks starts afresh.

use std::{collections::HashMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use guzhi::nnue::{
    Weights, import,
    spec::{EMBEDDING, PERSPECTIVE},
    tensor_file::{self, Dtype},
};
use guzhi_support::disk;

use super::{
    adam::{Adam, Deltas},
    embedding::FACTORS,
    optimiser::Optimiser,
    soap::Soap,
};

const HEADER: &[u8] = b"guzhi-checkpoint 6\n";
const HEADER_5: &[u8] = b"guzhi-checkpoint 5\n";
const DAMAGED: &str = "it is damaged; delete it to go on from the best weights";

pub struct Checkpoint {
    /// The fits so far.
    pub generation: u64,
    /// The games that there were at the last fit.
    pub games: u64,
    pub optimiser: Optimiser,
}

impl Checkpoint {
    pub fn write(&mut self, path: &Path) -> Result<()> {
        let counts = [self.generation, self.games, self.optimiser.steps].map(u64::to_le_bytes);
        let start = self.optimiser.start_file.clone();
        let bytes = |floats: &[f32]| Vec::from_iter(floats.iter().map(|float| float.to_le_bytes()));
        let state = Vec::from_iter(self.optimiser.state().map(|(name, floats)| (name, bytes(floats))));
        let tensors = state.iter().map(|(name, floats)| {
            (name.clone(), tensor_file::view(Dtype::F32, &[floats.len()], floats.as_flattened()))
        });
        let others = [
            ("counts".into(), tensor_file::view(Dtype::U64, &[counts.len()], counts.as_flattened())),
            ("start".into(), tensor_file::view(Dtype::U8, &[start.len()], &start)),
        ];
        disk::replace(path, tensor_file::write(HEADER, tensors.chain(others)))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let file = fs::read(path)?;
            ensure!(file.starts_with(HEADER) || file.starts_with(HEADER_5), "not a Guzhi checkpoint of version 5 or 6");
            ensure!(tensor_file::is_intact(&file), DAMAGED);
            match tensor_file::body(HEADER, &file) {
                Some(body) => Self::parse(body),
                None => tensor_file::body(HEADER_5, &file).and_then(Self::parse_version_5).context(DAMAGED),
            }
        };
        read().with_context(|| path.display().to_string())
    }

    /// `counts` has the generation, its games and the optimiser's steps.
    fn new(counts: &[u8], start: &[u8]) -> Result<Self> {
        let [generation, games, steps] = std::array::from_fn(|index| u64::from_le_bytes(counts.as_chunks().0[index]));
        let mut optimiser = Optimiser::new(Weights::new(start)?);
        optimiser.steps = steps;
        Ok(Self { generation, games, optimiser })
    }

    fn parse(body: &[u8]) -> Result<Self> {
        let tensors = tensor_file::read(body)?;
        let counts = tensor_file::find(&tensors, "counts", Dtype::U64, &[3])?.context(DAMAGED)?;
        let mut checkpoint = Self::new(counts, tensors.tensor("start").ok().context(DAMAGED)?.data())?;
        let mut unread = tensors.len() - ["counts", "start"].len();
        for (name, slots) in checkpoint.optimiser.state() {
            if let Some(bytes) = tensor_file::find(&tensors, &name, Dtype::F32, &[slots.len()])? {
                fill(slots, bytes.as_chunks().0.iter());
                unread -= 1;
            }
        }
        ensure!(unread == 0, "it holds tensors that this build's network lacks");
        Ok(checkpoint)
    }

    /// Version 5 has the counts, the length of the starting weights, those weights, and then floats without names:
    /// Adam's for the embedding's factors, Adam's for the other tensors in the order of weights version 6, and SOAP's.
    fn parse_version_5(body: &[u8]) -> Option<Self> {
        const SOAPS: &str = "region.0 trunk.0 query.0 value.0 node_query.0 node.0 node.1 node.2 node.3 stones.0
            update.0 update.1 update.2 update.3 rerank.0 rerank_query.0";
        let (counts, rest) = body.split_at_checked(24)?;
        let (length, rest) = rest.split_first_chunk()?;
        let (start, rest) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        let mut checkpoint = Self::new(counts, start).ok()?;
        let (mut state, mut floats) = (HashMap::<_, _>::from_iter(checkpoint.optimiser.state()), rest.as_chunks().0);

        let factors = FACTORS.map(|factor| format!("embedding.{factor}"));
        let factors = Vec::from(factors.map(|name| (name.clone(), state[&format!("caro.{name}.delta")].len())));
        let dense = import::matrices_6().filter(|(tensor, _)| tensor.id != EMBEDDING.0);
        let dense = Vec::from_iter(dense.map(|(tensor, count)| (tensor.name.to_owned(), count)));
        for (parts, owner) in
            [&factors, &dense].into_iter().flat_map(|parts| Deltas::owners().map(move |owner| (parts, owner)))
        {
            // Adam's three fields take turns, a row of the embedding at a time.
            let rows = parts.iter().map(|(_, count)| count).sum::<usize>().div_ceil(PERSPECTIVE);
            let stored = floats.split_off(..rows * Adam::FIELDS.len() * PERSPECTIVE)?;
            for (turn, field) in Adam::FIELDS.into_iter().enumerate() {
                let mut stored = stored.chunks(PERSPECTIVE).skip(turn).step_by(Adam::FIELDS.len()).flatten();
                for (name, count) in parts {
                    fill(state.get_mut(&format!("{owner}.{name}.{field}"))?.split_off_mut(..*count)?, &mut stored);
                }
            }
        }
        for (soap, field) in SOAPS.split_whitespace().flat_map(|soap| Soap::FIELDS.map(|field| (soap, field))) {
            let slots = state.remove(&format!("soap.{soap}.{field}"))?;
            fill(slots, floats.split_off(..slots.len())?.iter());
        }
        floats.is_empty().then_some(checkpoint)
    }
}

fn fill<'a>(slots: &mut [f32], floats: impl Iterator<Item = &'a [u8; 4]>) {
    slots.iter_mut().zip(floats).for_each(|(slot, &float)| *slot = f32::from_le_bytes(float));
}
