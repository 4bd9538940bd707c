//! The loser's turn. Its dearest reply comes first, so that a bad attack fails early.
//!
//! The lemma for the pass covers most replies. Each lemma that is found later is tried on all that remain.

use std::{
    mem,
    sync::{Arc, Mutex, Weak},
};

use super::{
    boards::Answered,
    effort::{self, Cost, FORCED},
    node::{Closed, DefenceNode, Reply},
    plan::{Lemma, Plan, Step},
    search::{Outcome, Search},
    table::{Costs, Entry, Finding, lock},
};
use crate::{
    game::{Cell, Symmetry},
    proof::check::Zone,
    threats::{Point, PointSet},
};

/// A new node is first tried for a win of the defender's by this many fours.
const DEFENDING_FOURS: usize = 2;
/// An attack is quiet unless a pass loses to this many fours.
const THREAT_FOURS: usize = 5;
/// After a quiet attack so many replies are opened at first, and the others count this many times.
const LIKELIEST_REPLIES: usize = 3;
const QUIET_COST: f64 = 4.5;
/// The cost of the pass, as a share of the best reply's.
const PASS_COST: f64 = 0.15;
/// However unlikely a reply is, it costs twice this power of the best reply's cost.
const UNLIKELY_REPLY_POWER: f64 = 0.7;
const FOUR_URGENCY: f64 = 0.1;

impl Search<'_> {
    /// Works until the cost reaches `limit`. `hint` had the same attack in a similar position.
    pub fn defend(&mut self, hint: Option<Arc<Plan>>, limit: Cost) -> Outcome<Answered> {
        let mut counted = self.nodes;
        let Some(shared) = self.defence_node(hint) else { return Outcome::Open(Cost::INFINITY) };
        loop {
            let mut node = lock(&shared);
            node.work += self.nodes - mem::replace(&mut counted, self.nodes);
            let cost = node.open.iter().fold(node.rest, |sum, reply| sum + reply.cost);
            if let Some(pass) = node.pass.as_ref().filter(|_| cost == 0.0) {
                return Outcome::Won(self.boards.join(pass, &node.closed));
            }
            let dearest = node.open.iter_mut().max_by_key(|reply| self.urgency(reply));
            let Some(reply) = dearest.filter(|_| cost < limit && self.nodes < self.pause) else {
                return Outcome::Open(cost);
            };
            (reply.is_started, reply.threads) = (true, reply.threads + 1);
            let (cell, own_cost) = (reply.cell, reply.cost);
            let hint = self.hint_for(&node, cell);
            drop(node);

            self.boards.play(cell);
            let outcome = self.attack(hint, effort::above(own_cost + (limit - cost)));
            self.boards.undo();
            let mut node = lock(&shared);
            // Another thread may have closed it meanwhile.
            let Some(reply) = node.open.iter_mut().find(|reply| reply.cell == cell) else { continue };
            reply.threads -= 1;
            match outcome {
                Outcome::Open(cost) => reply.cost = cost,
                Outcome::Won(lemma) => self.close(&mut node, cell, lemma),
            }
        }
    }

    /// Threads spread over the replies. A four mostly just delays, and is easier once the other replies have answers.
    fn urgency(&self, reply: &Reply) -> impl Ord + use<> {
        let is_idle = !reply.is_started && reply.cell.is_some_and(|cell| self.boards.makes_four(cell));
        let factor = if is_idle { FOUR_URGENCY } else { 1.0 };
        // The bits of positive numbers are in their order.
        (u16::MAX - reply.threads, (reply.cost * factor).to_bits())
    }

    /// The plan to try first after `reply`.
    fn hint_for(&self, node: &DefenceNode, reply: Option<Cell>) -> Option<Arc<Plan>> {
        let hinted_pass = node.hint.as_ref().and_then(|hint| hint.default.plan());
        let Some(reply) = reply else { return hinted_pass.cloned() };
        let listed = node.hint.as_ref().and_then(|hint| hint.listed(reply));
        match &node.pass {
            // After a four and its block, the same replies are likely to get the same answers as here.
            Some(pass) if listed.is_none() && self.boards.makes_four(reply) => {
                let branches = node.closed.iter().map(Closed::branch).collect();
                Step::new(Point::NONE, pass.step.clone(), branches, Weak::new()).plan().cloned()
            }
            pass => listed.or(pass.as_ref().and_then(|pass| pass.step.plan())).or(hinted_pass).cloned(),
        }
    }

    /// The node of this position. There is none if the defender wins.
    fn defence_node(&mut self, hint: Option<Arc<Plan>>) -> Option<Arc<Mutex<DefenceNode>>> {
        let key = self.boards.key();
        if let Some(Entry::Defence(node)) = self.table.get(key) {
            return Some(node);
        }
        self.nodes += 1;
        if self.fours.connected(&mut self.boards.fast, 0, DEFENDING_FOURS).is_some() {
            return None;
        }
        self.boards.play(None);
        let hinted = || self.boards.lemma(hint.as_ref()?.default.plan()?);
        let pass = self.boards.five().or_else(hinted).or_else(|| self.win_by_fours(THREAT_FOURS));
        self.boards.undo();
        let mut node = DefenceNode { hint, ..DefenceNode::default() };
        match pass {
            Some(pass) => self.close(&mut node, None, pass),
            None => self.open_likeliest_replies(&mut node),
        }
        if self.notes.get(key).is_some() {
            self.read_notes(&mut node);
        }
        let node = Arc::new(Mutex::new(node));
        self.table.insert(key, Entry::Defence(node.clone()), |_| false);
        Some(node)
    }

    /// After a quiet attack, the best few replies are tried before the pass.
    fn open_likeliest_replies(&mut self, node: &mut DefenceNode) {
        let (moves, base) = (self.boards.playable(), self.cost());
        let wanted = self.own_replies(&moves);
        let gaps = self.guesser.gaps(&self.boards.fast, [&moves, &wanted], LIKELIEST_REPLIES, |_| 0.0);
        let mut replies = gaps.map(first_guess(base));
        node.open = replies.by_ref().take(LIKELIEST_REPLIES).chain([Reply::new(None, base * PASS_COST)]).collect();
        node.rest = replies.fold(base, |sum, reply| sum + reply.cost) * QUIET_COST;
    }

    /// Takes in what an earlier run found out about the replies.
    fn read_notes(&mut self, node: &mut DefenceNode) {
        let moves = self.boards.playable();
        for reply in [None].into_iter().chain(moves.iter().map(|point| Some(point.cell()))) {
            self.boards.play(reply);
            let finding = self.notes.get(self.boards.key()).map(|note| note.finding);
            let is_won = matches!(&finding, Some(Finding::Won(lemma)) if lemma.zone.contains(&self.boards.plain));
            self.boards.undo();
            match (finding, node.open.iter_mut().find(|open| open.cell == reply)) {
                (Some(Finding::Won(lemma)), _) if is_won => self.close(node, reply, lemma),
                (Some(Finding::Open(Costs { attacks, least })), Some(open)) if !attacks.is_empty() => {
                    (open.cost, open.is_started) = (attacks[0].1.max(least).clamp(FORCED, effort::HOPELESS), true);
                }
                _ => {}
            }
        }
    }

    /// Those of `replies` that need a search on this machine.
    fn own_replies(&self, replies: &PointSet) -> PointSet {
        let distinct = self.boards.distinct(replies);
        self.shard_here().map_or(distinct, |shard| distinct.without(&shard.foreign))
    }

    /// Those of `moves` that are `wanted`, with a first guess at their costs.
    fn guess_replies(&mut self, moves: &PointSet, wanted: &PointSet) -> Vec<Reply> {
        if wanted.is_empty() || self.boards.fast.faces_five() {
            return wanted.iter().map(|point| Reply::new(Some(point.cell()), FORCED)).collect();
        }
        let base = self.cost();
        self.guesser.gaps(&self.boards.fast, [moves, wanted], 0, |_| 0.0).map(first_guess(base)).collect()
    }

    fn close(&mut self, node: &mut DefenceNode, reply: Option<Cell>, lemma: Lemma) {
        node.open.retain(|open| open.cell != reply);
        if let Some(reply) = reply {
            self.share_lemma(node, &lemma);
            node.closed.push(Closed::new(reply, lemma));
        } else if node.pass.is_none() {
            self.open_relevant_replies(node, &lemma);
            node.pass = Some(lemma);
        }
        if node.open.is_empty() {
            self.close_images(node);
        }
    }

    /// Makes the open replies exactly those that neither `pass` nor another known lemma covers.
    fn open_relevant_replies(&mut self, node: &mut DefenceNode, pass: &Lemma) {
        let relevant = self.boards.relevant_replies(pass);
        let mut open = self.own_replies(&relevant).without(&node.closed_replies());
        for branch in node.hint.iter().flat_map(|hint| &hint.branches) {
            let plan = branch.step.plan().filter(|_| open.contains(branch.reply.into()));
            if let Some(lemma) = plan.and_then(|plan| self.boards.lemma_after(branch.reply, plan)) {
                open.toggle_if(branch.reply.into(), true);
                node.closed.push(Closed::new(branch.reply, lemma));
            }
        }
        node.open.retain(|reply| reply.cell.is_some_and(|cell| open.contains(cell.into())));
        let new = open.without(&node.open.iter().filter_map(|reply| reply.cell.map(Point::from)).collect());
        let mut moves = node.closed_replies();
        moves |= &relevant;
        node.open.extend(self.guess_replies(&moves, &new));
        node.rest = 0.0;

        let mut lemmas: Vec<Lemma> = node.closed.iter().map(|closed| closed.lemma.clone()).collect();
        lemmas.sort_by(|one, other| one.step.size().total_cmp(&other.step.size()));
        lemmas.dedup_by(|one, other| Arc::ptr_eq(&one.zone, &other.zone));
        lemmas.iter().for_each(|lemma| self.share_lemma(node, lemma));
    }

    /// Closes the replies that a sibling's lemma wins too.
    fn share_lemma(&mut self, node: &mut DefenceNode, lemma: &Lemma) {
        if node.open.is_empty() || !lemma.zone.contains(&self.boards.plain) {
            return;
        }
        let relevant = self.boards.relevant_replies(lemma);
        let is_covered = |reply: &mut Reply| reply.cell.is_some_and(|cell| !relevant.contains(cell.into()));
        let covered = node.open.extract_if(.., is_covered).filter_map(|reply| reply.cell);
        node.closed.extend(covered.map(|reply| Closed::new(reply, lemma.clone())));
    }

    /// Closes the images of the closed replies. If any reply remains, it is another machine's, and the node stays open.
    fn close_images(&mut self, node: &mut DefenceNode) {
        let symmetries = self.boards.symmetries();
        let has_more = !symmetries.is_empty() || self.shard_here().is_some();
        let Some(pass) = node.pass.as_ref().filter(|_| has_more) else { return };
        node.rest = 0.0;
        for reply in self.boards.relevant_replies(pass).without(&node.closed_replies()).iter().map(Point::cell) {
            let original = symmetries.iter().find_map(|&symmetry| {
                let image = symmetry.image(reply, self.boards.fast.size());
                let is_original = |closed: &&Closed| closed.reply == image && closed.symmetry == Symmetry::IDENTITY;
                Some((symmetry, node.closed.iter().find(is_original)?.lemma.step.clone()))
            });
            let Some((symmetry, step)) = original else {
                node.rest = Cost::INFINITY;
                continue;
            };
            self.boards.play(Some(reply));
            let lemma = Lemma { step, zone: Zone::only(&self.boards.plain).into() };
            self.boards.undo();
            node.closed.push(Closed { reply, symmetry, lemma });
        }
    }
}

/// Makes a reply from its point and its gap, given the cost after the best reply.
fn first_guess(base: Cost) -> impl Fn((Point, f64)) -> Reply {
    let least = 2.0 * base.powf(UNLIKELY_REPLY_POWER);
    move |(point, gap)| Reply::new(Some(point.cell()), base * (-gap).exp() + least)
}
