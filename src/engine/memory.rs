//! The network, the table and the histories, made when first needed and sized to the job and the limits.

use std::sync::Arc;

use super::{Fallback, Level, Options, allocator, machine::Machine};
use crate::{
    game::{Cell, Content, Position, Rule, Size},
    nnue::{Network, Weights},
    search::{self, Budget, Histories, NODES_PER_MS, Table},
};

const MB: u64 = 1 << 20;
/// The program, its weights, the line tables of every rule, and the first thread's search.
const PROGRAM_BYTES: u64 = 15 * MB;
/// Each further thread's stack, caches and accumulator in a deep search, with the gaps that they leave in the heap.
const HELPER_BYTES: u64 = 2 * MB;
const DEFAULT_TABLE_BYTES: u64 = 256 * MB;

#[derive(Default)]
pub struct Memory {
    /// A file that replaces the embedded weights, known to be good.
    weights: Option<Box<[u8]>>,
    network: Option<(Rule, Arc<Network>)>,
    /// All that decides a score and is not in a position's key.
    game: Option<(Rule, Size, Vec<Cell>, Option<usize>)>,
    /// The memory limit and the threads that it was last divided among.
    allowance: (Option<u64>, usize),
    /// With the bytes that were asked for.
    table: Option<(u64, Table)>,
    histories: Option<Histories>,
}

pub fn threads(options: &Options) -> usize {
    // A level should play alike on every machine.
    if options.level != Level::FULL {
        return 1;
    }
    // The helpers leave at least half of the room to the table.
    let helpers = options.max_memory.map_or(u64::MAX, |bytes| bytes.saturating_sub(PROGRAM_BYTES) / 2 / HELPER_BYTES);
    1 + (options.threads.saturating_sub(1) as u64).min(helpers) as usize
}

fn most_table_bytes(options: &Options, weights: Option<&[u8]>) -> u64 {
    let threads = threads(options);
    let others = PROGRAM_BYTES + weights.map_or(0, |file| file.len() as u64) + (threads as u64 - 1) * HELPER_BYTES;
    let bytes = match (options.max_memory, options.max_table) {
        (None, None) => DEFAULT_TABLE_BYTES,
        (Some(Options::UNLIMITED_MEMORY), None) => Machine::this().share(threads).max(DEFAULT_TABLE_BYTES),
        (None, Some(table)) => table,
        // The last sixteenth is for what the system adds, such as page tables.
        (Some(whole), table) => (whole.saturating_sub(others) / 16 * 15).min(table.unwrap_or(u64::MAX)),
    };
    bytes.max(MB / 16)
}

fn useful_table_bytes(budget: &Budget, threads: usize) -> u64 {
    /// The table must also suffice on a machine that is this much faster than assumed.
    const SPEED_MARGIN: u128 = 3;
    let timed = budget.target.min(budget.deadline).as_micros() * u128::from(NODES_PER_MS) * SPEED_MARGIN / 1000;
    let nodes = (timed.min(1000 << budget.depth.min(60)) * threads as u128).min(budget.nodes.into());
    Table::useful_bytes(nodes as u64)
}

impl Memory {
    pub fn forget(&mut self) {
        (self.table, self.histories) = (None, None);
    }

    pub fn set_weights(&mut self, file: Box<[u8]>) -> anyhow::Result<()> {
        Weights::new(&file)?;
        *self = Self { weights: Some(file), ..Self::default() };
        Ok(())
    }

    /// Gives memory back at once if the limits have shrunk.
    pub fn obey(&mut self, options: &Options) {
        self.table.take_if(|(bytes, _)| *bytes > most_table_bytes(options, self.weights.as_deref()));
        let allowance = (options.max_memory, threads(options));
        if std::mem::replace(&mut self.allowance, allowance) != allowance {
            allocator::release_free_memory();
        }
    }

    pub fn prepare(
        &mut self,
        position: &Position,
        last_stone: Option<usize>,
        budget: &Budget,
        options: &Options,
    ) -> Result<(&Network, &Table, &mut Histories), Fallback> {
        let rule = position.rule();
        let dead = position.filled().iter().copied().filter(|&cell| position.at(cell) == Content::Dead);
        let game = Some((rule, position.size(), dead.collect(), last_stone));
        if self.game != game {
            self.forget();
            self.game = game;
        }
        let bytes =
            useful_table_bytes(budget, threads(options)).min(most_table_bytes(options, self.weights.as_deref()));
        // The old goes before the new comes, because managers measure the peak.
        self.table.take_if(|(had, _)| *had < bytes / 3);
        self.network.take_if(|(loaded, _)| *loaded != rule);
        // Unlike the table, the network and the line tables abort the process if they cannot be allocated.
        if self.network.is_none() && !search::has_room(PROGRAM_BYTES as usize) {
            return Err(Fallback::NoMemory);
        }
        let (_, network) = self.network.get_or_insert_with(|| {
            let weights = match &self.weights {
                Some(file) => Weights::new(file).expect("the file was checked when it was set"),
                None => Weights::embedded(),
            };
            let network = Network::new(weights, rule);
            // Arranging the weights frees many small blocks, which would count against `max_memory`.
            allocator::release_free_memory();
            (rule, network)
        });
        let (_, table) = self.table.get_or_insert_with(|| {
            log::debug!("a table of {} KB", bytes >> 10);
            (bytes, Table::new(bytes.try_into().unwrap_or(usize::MAX)))
        });
        table.start_search();
        Ok((network, table, self.histories.get_or_insert_default()))
    }
}
