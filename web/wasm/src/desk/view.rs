//! What the scripts need to draw a desk. It covers one line and its forks, so its cost does not grow with the tree.

use std::fmt::Write;

use guzhi::game::{Act, Cell, Colour, Content, Opening, Position, RenjuOpening, Rule, Size, Step, Zone};
use guzhi_study::{Branch, Details, Move, NodeId};
use guzhi_view::{Ending, Worded};
use serde_json::{Value, json};

use super::{Desk, game::Game};
use crate::{
    diagram::Diagram,
    json::{foul_name, names},
    summary::summary,
};

/// Every cell of the largest board, and a pass.
const MOST_CHILDREN: usize = Size::LONGEST_SIDE.pow(2) + 1;
const EXCERPT_LENGTH: usize = 80;

impl Desk {
    pub fn view(&self) -> Value {
        let (record, node, nothing) = (&self.record, self.shown_node(), Details::default());
        let details = node.map_or(&nothing, |node| record.details(node));
        let (position, outcome, problem) = match self.shown() {
            Ok((position, outcome)) => (position, outcome, None),
            Err(error) => (self.unchecked_position(), None, Some(Worded::new(&error.message()))),
        };
        let fouls = position.empty_cells().filter(|_| outcome.is_none() && problem.is_none());
        let fouls = fouls.filter_map(|cell| Some((cell.pos(), foul_name(position.foul(cell, position.to_move())?))));
        let five = outcome.and_then(|_| position.filled().iter().rev().find_map(|&cell| position.winning_row(cell)));
        let facts = record.details(NodeId::ROOT).properties.iter();
        let facts = facts.filter(|(name, _)| ["GN", "EV", "RO", "DT", "PC"].contains(&name.as_str()));
        let facts = facts.map(|(_, value)| value).chain([&record.remark]).filter(|text| !text.is_empty());
        let next = node.into_iter().flat_map(|node| self.ways_on(node)).take(MOST_CHILDREN);
        let next = next.map(|(index, child)| {
            let mut json = self.choice_json(child);
            json["index"] = index.into();
            json
        });
        let trial = self.trial.as_ref().map(|trial| {
            let moves = trial.moves.iter().map(|played| move_json(Some(*played)));
            json!({  "moves": moves.collect::<Vec<_>>(), "count": trial.count })
        });
        json!({
            "position": Diagram::json(&position),
            "outcome": outcome.map(Ending::from),
            "problem": problem,
            "line_problem": self.position_at(self.leaf()).err().map(|error| Worded::new(&error.message())),
            "fouls": fouls.collect::<Vec<_>>(),
            "five": names(five.unwrap_or_default()),
            "labels": details.labels.iter().map(|(cell, text)| (cell.pos(), text)).collect::<Vec<_>>(),
            "comment": details.comment,
            "opening_name": self.opening_name(),
            "line": self.line.iter().map(|&node| self.choice_json(node)).collect::<Vec<_>>(),
            "line_key": self.line_key(),
            "is_main_line": self.leaf() == self.main_leaf(),
            "depth": self.depth,
            "trial": trial,
            "route": node.map(|node| self.route_to(node)).unwrap_or_default(),
            "next": next.collect::<Vec<_>>(),
            "tree": self.tree_json(),
            "names": record.names,
            "summary": summary(record, self.players(), self.result()),
            "facts": facts.collect::<Vec<_>>(),
            "notes": self.notes,
            "is_rule_assumed": self.is_rule_assumed,
            "is_empty": self.is_empty(),
            "is_game": self.is_game(),
            "can_delete": self.can_delete(),
            "revision": self.revision,
            "game": self.game.as_ref().and_then(|game| self.game_json(game)),
        })
    }

    /// Libraries have lines that go on after a five or a foul. Their stones are shown, but not judged.
    fn unchecked_position(&self) -> Position {
        let mut position = Position::new(self.record.size, self.rule);
        for &node in &self.line[..=self.depth] {
            let played = self.record.played(node).and_then(|played| Some((played.cell?, Some(played.colour))));
            for &(cell, stone) in self.record.details(node).set_up.iter().chain(&played) {
                position.take_back(cell).ok();
                position.put(cell, stone.map_or(Content::Empty, Content::Stone)).ok();
            }
            self.record.played(node).into_iter().for_each(|played| position.set_to_move(!played.colour));
        }
        position
    }

    fn opening_name(&self) -> Option<String> {
        let branch = Branch::new(&self.record, self.line[self.base_depth()]);
        let opening = RenjuOpening::of(&branch.cells(), self.record.size);
        opening.filter(|_| self.rule == Rule::Renju && branch.is_plain()).map(|opening| opening.to_string())
    }

    pub(super) fn choice_json(&self, node: NodeId) -> Value {
        let mut json = move_json(self.record.played(node));
        json["comment"] = self.record.details(node).comment.chars().take(EXCERPT_LENGTH).collect::<String>().into();
        json
    }

    /// The same for two lines only if one review serves both.
    pub fn line_key(&self) -> String {
        let mut key = format!("{} {}", self.rule, self.record.size);
        let sign = |stone: Option<Colour>| stone.map_or('-', |colour| ['b', 'w'][colour as usize]);
        for &node in &self.line {
            for &(cell, stone) in &self.record.details(node).set_up {
                write!(key, " +{}{}", sign(stone), cell.pos()).expect("a string takes any text");
            }
            key.extend(self.record.played(node).map(|played| format!(" {}{played}", sign(Some(played.colour)))));
        }
        key
    }

    fn game_json(&self, game: &Game) -> Option<Value> {
        let (position, outcome) = self.position_at(game.tip).ok()?;
        Some(json!({
            "position": Diagram::json(&position),
            "human": game.human().to_string(),
            "opponent": game.opponent.to_string(),
            "is_humans_turn": game.is_humans_turn(&position),
            "is_at_tip": game.tip == self.cursor() && self.trial.is_none(),
            "result": outcome.map(Ending::from).or(game.result(None).map(Ending::from)),
            "can_take_back": game.result(outcome).is_none() && self.taken_back(game).is_some(),
            "first_colour": game.colour.to_string(),
            "opening": game.opening.as_ref().map(|opening| opening_json(opening, game)),
        }))
    }
}

fn move_json(played: Option<Move>) -> Value {
    let (name, colour) = played.map(|played| (played.to_string(), played.colour.to_string())).unzip();
    json!({ "played": name, "colour": colour })
}

fn opening_json(opening: &Opening, game: &Game) -> Value {
    let log = opening.acts().iter().enumerate().map(|(count, act)| {
        let before = opening.rewound(count);
        let colour = before.colour_of(before.actor()).to_string();
        json!({ "act": act.to_string(), "is_humans": before.actor() == game.seat(), "colour": colour })
    });
    json!({
        "rule": opening.rule().to_string(),
        "text": opening.to_string(),
        "step": opening.step().map(|step| step_json(step, opening)),
        "offers": names(opening.offers().iter().copied()),
        "log": log.collect::<Vec<_>>(),
    })
}

fn step_json(step: Step, opening: &Opening) -> Value {
    let size = opening.position().size();
    match step {
        Step::Place(Zone::Anywhere) => json!({ "kind": "place", "zone": null }),
        Step::Place(zone @ (Zone::Within(ring) | Zone::Beyond(ring))) => {
            let cells = names(size.cells().filter(|&cell: &Cell| zone.contains(cell, size)));
            let zone = json!({ "side": 2 * ring + 1, "is_inside": zone == Zone::Within(ring), "cells": cells });
            json!({ "kind": "place", "zone": zone })
        }
        Step::Choose(third_way) => {
            let [black, white] = Colour::BOTH.map(|colour| opening.taking(colour).to_string());
            let third_way = third_way.as_ref().map(Act::to_string);
            json!({ "kind": "choose", "black": black, "white": white, "third_way": third_way })
        }
        Step::Declare => json!({ "kind": "declare", "most": opening.most_offers() }),
        Step::Offer => json!({ "kind": "offer", "declared": opening.declared() }),
        Step::Keep => json!({ "kind": "keep" }),
    }
}
