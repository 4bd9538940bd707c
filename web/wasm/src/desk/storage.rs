//! A desk as the browser stores it: the record as SGF, and the place as JSON. Every later release must open both.

use guzhi::game::{Cell, Colour, Opening};
use guzhi_study::{Collection, Hints, NodeId, write_sgf};
use guzhi_view::{Worded, says};
use serde::Deserialize;
use serde_json::json;

use super::{Desk, game::Game};
use crate::{
    json::{Result, Word},
    opponent::Opponent,
};

/// Version 1 had no trial, no end marks and no notes.
const VERSION: u32 = 2;

/// For each node after the root, which child of its parent it is.
type Route = Vec<usize>;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
struct Place {
    line: Route,
    depth: usize,
    game: Option<StoredGame>,
    trial: Option<StoredTrial>,
    #[serde(default)]
    notes: Vec<String>,
    /// The same notes. Where they are missing, the English serves.
    #[serde(default)]
    chinese_notes: Vec<String>,
    #[serde(default)]
    is_rule_assumed: bool,
}

#[derive(Deserialize)]
struct StoredTrial {
    from: usize,
    /// None for a pass.
    cells: Vec<Option<Word<Cell>>>,
    count: usize,
}

#[derive(Deserialize)]
struct StoredGame {
    start: Route,
    tip: Route,
    colour: Word<Colour>,
    opponent: Word<Opponent>,
    opening: Option<String>,
    has_resigned: bool,
    owns_record: bool,
}

impl Desk {
    pub fn stored_record(&self) -> String {
        write_sgf(&self.record)
    }

    pub fn stored_place(&self) -> String {
        let game = self.game.as_ref().map(|game| {
            json!({
                "start": self.route_to(game.start),
                "tip": self.route_to(game.tip),
                "colour": game.colour.to_string(),
                "opponent": game.opponent.to_string(),
                "opening": game.opening.as_ref().map(Opening::to_string),
                "has_resigned": game.has_resigned,
                "owns_record": game.owns_record,
            })
        });
        let trial = self.trial.as_ref().map(|trial| {
            let cells: Vec<_> = trial.moves.iter().map(|played| played.cell.map(Cell::pos)).collect();
            json!({ "from": trial.from, "cells": cells, "count": trial.count })
        });
        json!({
            "version": VERSION,
            "line": self.route_to(self.leaf()),
            "depth": self.depth,
            "game": game,
            "trial": trial,
            "notes": self.notes.iter().map(|note| &note.0).collect::<Vec<_>>(),
            "chinese_notes": self.notes.iter().map(|note| &note.1).collect::<Vec<_>>(),
            "is_rule_assumed": self.is_rule_assumed,
        })
        .to_string()
    }

    pub fn restore(record: &str, place: &str) -> Result<Self> {
        let Versioned { version } = serde_json::from_str(place).map_err(|_| says::damaged_work())?;
        if version > VERSION {
            return Err(says::later_work(version));
        }
        let Place { line, depth, game, trial, notes, chinese_notes, is_rule_assumed } =
            serde_json::from_str(place).map_err(|_| says::damaged_work())?;
        let record = Collection::open(record.as_bytes(), &Hints::default())?.record(0)?;
        let in_chinese = if chinese_notes.len() == notes.len() { chinese_notes } else { notes.clone() };
        let notes = notes.into_iter().zip(in_chinese).map(|(english, chinese)| Worded(english, chinese)).collect();
        let mut desk = Self { is_rule_assumed, notes, ..Self::at_root(record) };
        desk.go_to(desk.follow(&line));
        desk.depth = depth.min(desk.line.len() - 1);
        if let Some(StoredGame { start, tip, colour, opponent, opening, has_resigned, owns_record }) = game {
            let opening = opening.map(|text| Opening::parse(&text, desk.record.size, desk.rule)).transpose()?;
            let (start, tip) = (desk.follow(&start), desk.follow(&tip));
            desk.game =
                Some(Game { start, tip, colour: colour.0, opponent: opponent.0, opening, has_resigned, owns_record });
            if version == 1 && owns_record {
                desk.path_to(tip).into_iter().for_each(|node| desk.record_mut().promote(node));
                desk.end_line_at(tip);
            }
        }
        if let Some(StoredTrial { from, cells, count }) = trial {
            let start = desk.position_at(*desk.line.get(from).ok_or_else(says::damaged_work)?)?.0;
            let cells: Vec<_> = cells.iter().map(|cell| cell.map(|cell| cell.0)).collect();
            desk.show(Some(from), start.to_move(), &cells, count).map_err(|_| says::damaged_work())?;
        }
        Ok(desk)
    }

    pub(super) fn route_to(&self, node: NodeId) -> Route {
        self.path_to(node).into_iter().skip(1).map(|node| self.index_of(node)).collect()
    }

    pub(super) fn follow(&self, route: &[usize]) -> NodeId {
        let child = |node, index| self.record.children(node).nth(index).filter(|&child| !self.is_end_mark(child));
        route.iter().fold(NodeId::ROOT, |node, &index| child(node, index).unwrap_or(node))
    }

    /// Which child of its parent a node is.
    fn index_of(&self, node: NodeId) -> usize {
        let parent = self.record.parent(node);
        parent.and_then(|parent| self.record.children(parent).position(|child| child == node)).unwrap_or(0)
    }
}
