//! The record that a game was started from. Saving adds the game to it, so that nothing of the record is lost.

use anyhow::{Context, Result};
use guzhi::game::{Cell, Position};
use guzhi_study::{Branch, Move, NodeId, Record};

pub struct Origin {
    pub record: Record,
    /// The end of the variation that was chosen.
    pub leaf: NodeId,
}

impl Origin {
    pub fn leads_to(&self, position: &Position) -> bool {
        self.last_shared_node(position).is_some()
    }

    /// The record with the line that leads to `position`, and that line's last node. `game` gives names and result.
    pub fn with_game(&self, game: &Record, position: &Position) -> Result<(Record, NodeId)> {
        let mut record = self.record.clone();
        let (mut tip, stones) = self.last_shared_node(position).context("the game has left its record")?;
        let mut first_new = None;
        for played in position.filled()[stones..].iter().filter_map(|&cell| move_at(position, cell)) {
            let is_same =
                |&child: &NodeId| record.played(child) == Some(played) && record.details(child).set_up.is_empty();
            let known = record.children(tip).find(is_same);
            tip = known.unwrap_or_else(|| record.add(tip, Some(played)));
            first_new = first_new.or(known.is_none().then_some(tip));
        }
        if record.names == game.names {
            record = with_main_line(&record, tip).unwrap_or(record);
        }
        let is_main = record.leaves().next() == Some(tip);
        if is_main && record.names.iter().all(String::is_empty) {
            record.names.clone_from(&game.names);
        }
        if let Some(node) = first_new {
            let [black, white] = &game.names;
            if record.names != game.names {
                record.details_mut(node).add_comment(&format!("From here {black} is black, and {white} is white."));
            } else if is_main {
                record.result = game.result;
            }
        }
        Ok((record, tip))
    }

    /// The last node of the chosen variation that the game passed through, and the number of stones there.
    fn last_shared_node(&self, position: &Position) -> Option<(NodeId, usize)> {
        let shared = self.record.ancestry(self.leaf).filter_map(|node| {
            let earlier = Branch::new(&self.record, node).end(position.rule()).ok()?.0;
            let stones = earlier.filled();
            let is_shared = position.filled().starts_with(stones)
                && stones.iter().all(|&cell| earlier.at(cell) == position.at(cell));
            let next = position.filled().get(stones.len()).and_then(|&cell| position.at(cell).stone());
            is_shared.then(|| (node, stones.len(), next.unwrap_or(position.to_move()) == earlier.to_move()))
        });
        // A pass leaves the stones as they were, so the side to move decides among equals.
        let shared: Vec<_> = shared.collect();
        shared
            .into_iter()
            .rev()
            .max_by_key(|&(_, stones, is_in_turn)| (stones, is_in_turn))
            .map(|(node, stones, _)| (node, stones))
    }
}

fn move_at(position: &Position, cell: Cell) -> Option<Move> {
    Some(Move::new(position.at(cell).stone()?, cell))
}

/// A copy whose main line runs through `tip`, unless the swaps and offers that it keeps would then be untrue.
fn with_main_line(record: &Record, tip: NodeId) -> Option<Record> {
    let mut promoted = record.clone();
    record.ancestry(tip).for_each(|node| promoted.promote(node));
    promoted.opening().is_ok().then_some(promoted)
}
