//! A game's moves are facts. What is studied after its last move is a variation, and a finished game never changes.
//!
//! SGF's main line takes the first child to the end. So where a game ends and the tree goes on, the first child is a
//! node with no move, the end mark, which the page does not show.

use guzhi::game::Colour;
use guzhi_study::{Details, GameResult, Move, NodeId};

use super::{Desk, game::Game};

/// SGF's name for a node, as readers drop one that is wholly empty.
const END_MARK: (&str, &str) = ("N", "end");

impl Desk {
    /// The game against the engine, if it is the record's main line.
    pub(super) fn own_game(&self) -> Option<&Game> {
        self.game.as_ref().filter(|game| game.owns_record)
    }

    pub(super) fn result(&self) -> Option<GameResult> {
        let outcome = |game: &Game| self.position_at(game.tip).ok().and_then(|(_, outcome)| outcome);
        self.own_game().map_or(self.record.result, |game| game.result(outcome(game)))
    }

    /// The record's names, or else those that its game gives.
    pub(super) fn players(&self) -> [String; 2] {
        Colour::BOTH.map(|colour| match (self.own_game(), &self.record.names[colour as usize]) {
            (Some(game), name) if name.is_empty() && colour == game.human() => "Human".into(),
            (Some(game), name) if name.is_empty() => game.opponent.name(),
            (_, name) => name.clone(),
        })
    }

    /// Whether the main line is a game that is being played or has a result.
    pub(super) fn is_game(&self) -> bool {
        self.own_game().is_some() || self.record.result.is_some()
    }

    pub(super) fn is_on_main_line(&self, node: NodeId) -> bool {
        self.line_from(NodeId::ROOT).any(|other| other == node)
    }

    pub(super) fn is_fact(&self, node: NodeId) -> bool {
        self.is_game() && self.is_on_main_line(node)
    }

    pub(super) fn is_end_mark(&self, node: NodeId) -> bool {
        let is_bare = || [end_mark(), Details::default()].contains(self.record.details(node));
        self.record.played(node).is_none()
            && node != NodeId::ROOT
            && self.record.children(node).next().is_none()
            && is_bare()
    }

    fn mark_end(&mut self, node: NodeId) {
        let mark = self.record_mut().add(node, None);
        *self.record.details_mut(mark) = end_mark();
        self.record.promote(mark);
    }

    /// Makes the line end at `node`, whatever follows it.
    pub(super) fn end_line_at(&mut self, node: NodeId) {
        if self.line_from(node).nth(1).is_some() {
            self.unmark_end(node);
            self.mark_end(node);
        }
    }

    pub(super) fn unmark_end(&mut self, node: NodeId) {
        let mark = self.record.children(node).find(|&child| self.is_end_mark(child));
        mark.into_iter().for_each(|mark| self.record_mut().remove(mark));
    }

    /// Adds a last child, which never lengthens a game.
    pub(super) fn add_node(&mut self, parent: NodeId, played: Option<Move>) -> NodeId {
        if self.record.children(parent).next().is_none() && self.is_fact(parent) {
            self.mark_end(parent);
        }
        self.record_mut().add(parent, played)
    }
}

fn end_mark() -> Details {
    let mut details = Details::default();
    details.properties.push((END_MARK.0.into(), END_MARK.1.into()));
    details
}
