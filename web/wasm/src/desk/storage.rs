//! A desk as the browser stores it: the record as SGF, and the place as JSON. Every later release must open both.

use anyhow::{Context, Result, ensure};
use guzhi::game::{Colour, Opening};
use guzhi_study::{Collection, Hints, NodeId, write_sgf};
use serde::Deserialize;
use serde_json::json;

use super::{Desk, game::Game};
use crate::words::Word;

const VERSION: u32 = 1;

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
}

#[derive(Deserialize)]
struct StoredGame {
    start: Route,
    tip: Route,
    colour: Word<Colour>,
    opponent: String,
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
                "opponent": game.opponent,
                "opening": game.opening.as_ref().map(Opening::to_string),
                "has_resigned": game.has_resigned,
                "owns_record": game.owns_record,
            })
        });
        let line = self.route_to(self.leaf());
        json!({ "version": VERSION, "line": line, "depth": self.depth, "game": game }).to_string()
    }

    pub fn restore(record: &str, place: &str) -> Result<Self> {
        let Versioned { version } = serde_json::from_str(place).context("the saved work is damaged")?;
        ensure!(version == VERSION, "the work was saved in version {version}, by a later release");
        let Place { line, depth, game } = serde_json::from_str(place).context("the saved work is damaged")?;
        let mut record = Collection::open(record.as_bytes(), &Hints::default())?.record(0)?;
        record.notes.clear();
        let mut desk = Self::at_root(record);
        desk.go_to(desk.follow(&line));
        desk.depth = depth.min(desk.line.len() - 1);
        if let Some(StoredGame { start, tip, colour, opponent, opening, has_resigned, owns_record }) = game {
            let opening = opening.map(|text| Opening::parse(&text, desk.record.size, desk.rule)).transpose()?;
            let (start, tip) = (desk.follow(&start), desk.follow(&tip));
            desk.game = Some(Game { start, tip, colour: colour.0, opponent, opening, has_resigned, owns_record });
        }
        Ok(desk)
    }

    fn route_to(&self, node: NodeId) -> Route {
        self.path_to(node).into_iter().skip(1).map(|node| self.index_of(node)).collect()
    }

    fn follow(&self, route: &[usize]) -> NodeId {
        route.iter().fold(NodeId::ROOT, |node, &index| self.record.children(node).nth(index).unwrap_or(node))
    }

    /// Which child of its parent a node is.
    pub(super) fn index_of(&self, node: NodeId) -> usize {
        let parent = self.record.parent(node);
        parent.and_then(|parent| self.record.children(parent).position(|child| child == node)).unwrap_or(0)
    }
}
