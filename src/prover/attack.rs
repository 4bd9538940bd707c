//! The winner's turn. It follows its cheapest attack, and goes back when that has grown dearer than another.

use std::{
    mem,
    sync::{Arc, Mutex},
};

use super::{
    advice::{ADVICE_GROWTH, FIRST_ADVICE},
    effort::{self, Cost, FORCED},
    node::{Attack, AttackNode},
    plan::{Lemma, Plan},
    search::{Outcome, Search},
    table::{Costs, Entry, Finding, Note, lock},
};
use crate::threats::{Point, PointSet, Threats};

/// A new node is first tried for a win by this many connected fours.
const QUICK_FOURS: usize = 8;
/// It then looks at so many attacks, and doubles that when it needs more.
const FIRST_WIDTH: usize = 5;

// An attack's cost is divided by powers of its policy: by one as its weight, and by another until it has been tried.
const WEIGHT_POWER: f64 = 0.4;
const FIRST_GUESS_POWER: f64 = 0.6;
/// The logarithm of how much dearer an untried attack is if it makes no three.
const IDLE_PENALTY: f64 = 1.6;
const HINTED_COST: f64 = 0.9;

/// An attack is given up when it costs so many times as much as another.
const PATIENCE: f64 = 1.15;
/// A resumed node finds its costs anew, which should not shake its choice.
const RESUMED_PATIENCE: f64 = 2.0;
/// The engine's move gets so much more at first, and half of that after this much work. The engine knows which move
/// wins, but the costs come to know better which proof is small.
const ADVISED_PATIENCE: f64 = 5.5;
const ADVICE_HALVING_WORK: f64 = 30_000.0;

impl Search<'_> {
    /// Works until the cost reaches `limit`. `hint` won a similar position.
    pub fn attack(&mut self, hint: Option<Arc<Plan>>, limit: Cost) -> Outcome<Lemma> {
        let (key, mut counted) = (self.boards.key(), self.nodes);
        let shared = match self.attack_node(hint) {
            Ok(node) => node,
            Err(lemma) => {
                self.note(0, || Finding::Won(lemma.clone()));
                return Outcome::Won(lemma);
            }
        };
        loop {
            let mut node = lock(&shared);
            node.work += self.nodes - mem::replace(&mut counted, self.nodes);
            if node.work >= node.next_advice && node.attacks.len() > 1 {
                let work = node.work;
                node.next_advice = work * ADVICE_GROWTH;
                drop(node);
                self.take_advice(&shared, work);
                node = lock(&shared);
            }
            let (cost, rival) = self.choose_attack(&mut node);
            let cost = cost.max(node.least_cost());
            if cost >= limit || self.nodes >= self.pause {
                // A shard's cost for its fixed attack says nothing of the whole proof.
                let fixed =
                    || self.fixed_attack().map(|attack| Costs { attacks: vec![(attack, FORCED)], least: FORCED });
                self.note(node.work, || Finding::Open(fixed().unwrap_or_else(|| node.costs())));
                return Outcome::Open(cost);
            }
            let (index, attack @ Attack { point, .. }) = (node.current, node.attacks[node.current]);
            // A forced block passes its hint on.
            let hint = node.hint.clone().filter(|hint| hint.attack == point || self.boards.fast.faces_five());
            drop(node);

            self.boards.play(Some(point.cell()));
            let after = self.boards.key();
            let outcome = self.defend(hint, effort::above(limit.min(rival) / attack.weight()));
            self.boards.undo();
            match outcome {
                Outcome::Open(cost) => lock(&shared).attacks[index].cost = cost,
                Outcome::Won(answered) => {
                    let (lemma, work) = (self.conclude(point, answered), lock(&shared).work + self.nodes - counted);
                    if let Some(plan) = lemma.step.plan() {
                        self.table.insert(key, Entry::Won(plan.clone(), work), |_| false);
                    }
                    self.note(work, || Finding::Won(lemma.clone()));
                    self.table.remove(after);
                    return Outcome::Won(lemma);
                }
            }
        }
    }

    fn note(&self, work: u64, finding: impl FnOnce() -> Finding) {
        let (winner, line) = (self.boards.plain.winner(), &self.boards.line);
        if Note::is_due(line, work) {
            self.notes.add(self.boards.key(), Note { winner, line: line.clone(), work, finding: finding() });
        }
    }

    /// The node of this position, or else a win that needs no search.
    fn attack_node(&mut self, hint: Option<Arc<Plan>>) -> Result<Arc<Mutex<AttackNode>>, Lemma> {
        let key = self.boards.key();
        let hint = match self.table.get(key) {
            Some(Entry::Attack(node)) => return Ok(node),
            Some(Entry::Won(plan, _)) => Some(plan),
            _ => hint,
        };
        self.nodes += 1;
        if let Some(lemma) = hint.as_ref().and_then(|hint| self.boards.lemma(hint)) {
            self.recent.keep_zone(&lemma);
            return Err(lemma);
        }
        self.win_by_fours(QUICK_FOURS).map_or(Ok(()), Err)?;
        let note = self.notes.get(key);
        if let Some(Note { finding: Finding::Won(lemma), .. }) = &note
            && lemma.zone.contains(&self.boards.plain)
        {
            return Err(lemma.clone());
        }
        let mut node = AttackNode::new(hint, PATIENCE);
        self.widen(&mut node);
        self.recent.find(&self.boards, node.attacks.iter().map(|attack| attack.point)).map_or(Ok(()), Err)?;
        self.choose_first_attack(&mut node, note);

        let node = Arc::new(Mutex::new(node));
        self.table.insert(key, Entry::Attack(node.clone()), |_| false);
        Ok(node)
    }

    /// Where something better is known than the network's choice.
    fn choose_first_attack(&mut self, node: &mut AttackNode, note: Option<Note>) {
        if let Some(point) = node.hint.as_ref().map(|hint| hint.attack)
            && self.boards.playable().contains(point)
        {
            node.prefer(point, PATIENCE);
            node.attacks[node.current].cost *= HINTED_COST;
        }
        if let Some(Note { finding: Finding::Open(Costs { attacks, least }), work, .. }) = note {
            let playable = self.boards.playable();
            // A note is not checked, so it may make an attack dear but never rule it out.
            for (point, cost) in attacks.into_iter().rev().filter(|&(point, _)| playable.contains(point)) {
                node.prefer(point, RESUMED_PATIENCE);
                node.attacks[node.current].cost = cost.clamp(FORCED, effort::HOPELESS);
            }
            (node.work, node.next_advice) = (work, node.next_advice.max(2 * work));
            node.doubt = least.min(effort::HOPELESS) / work.max(FIRST_ADVICE) as f64;
        }
        let position = self.boards.plain.position();
        if position.filled().is_empty() {
            // The first moves near the centre are much alike, and trying them all would multiply the work.
            node.prefer(position.size().centre().into(), effort::HOPELESS);
            node.next_advice = u64::MAX;
        }
        if let Some(attack) = self.fixed_attack() {
            (node.attacks, node.current, node.next) = (vec![Attack::forced(attack)], 0, Cost::INFINITY);
        }
    }

    fn fixed_attack(&self) -> Option<Point> {
        self.shard?.attack.filter(|_| self.boards.line.is_empty()).map(Point::from)
    }

    /// The node is not locked while the engine searches, so that other threads can pass through it.
    fn take_advice(&mut self, node: &Mutex<AttackNode>, work: u64) {
        let Some(advice) = self.advice(work) else { return };
        let size = self.boards.fast.size();
        let images = self.boards.symmetries().into_iter().map(|symmetry| symmetry.image(advice.cell, size));
        let (first_image, mut node) = (images.fold(advice.cell, Ord::min).into(), lock(node));
        node.doubt = advice.doubt();
        if self.boards.playable().contains(first_image) {
            node.prefer(first_image, PATIENCE + ADVISED_PATIENCE / (1.0 + work as f64 / ADVICE_HALVING_WORK));
        }
    }

    /// Sets the current attack. Returns its weighted cost, and that at which it will be given up.
    fn choose_attack(&mut self, node: &mut AttackNode) -> (Cost, Cost) {
        loop {
            let cost = node.attacks.get(node.current).map_or(Cost::INFINITY, Attack::weighted_cost);
            let others = node.attacks.iter().map(Attack::weighted_cost).enumerate();
            let cheapest =
                others.filter(|&(index, _)| index != node.current).min_by(|one, other| one.1.total_cmp(&other.1));
            let (index, rival) = cheapest.unwrap_or((0, Cost::INFINITY));
            let limit = rival.min(node.next) * node.patience;
            if cost < limit || limit == Cost::INFINITY {
                return (cost, limit);
            }
            if node.next < rival {
                self.widen(node);
            } else {
                (node.current, node.patience) = (index, PATIENCE);
            }
        }
    }

    /// Brings more attacks into view.
    fn widen(&mut self, node: &mut AttackNode) {
        let playable = self.boards.playable();
        let known: PointSet = node.attacks.iter().map(|attack| attack.point).collect();
        let new = self.boards.distinct(&playable).without(&known);
        node.next = Cost::INFINITY;
        // The network has never learned a position with a five to block.
        if new.is_empty() || self.boards.fast.faces_five() {
            node.attacks.extend(new.iter().map(Attack::forced));
            return;
        }
        let (base, board) = (self.cost(), &self.boards.fast);
        let penalty = |point| if board.threats(board.to_move(), point) == Threats::NONE { IDLE_PENALTY } else { 0.0 };
        let more = node.attacks.len().max(FIRST_WIDTH);
        let mut attacks = self.guesser.gaps(board, [&playable, &new], more + 1, penalty).map(|(point, gap)| {
            let handicap = (gap * WEIGHT_POWER) as f32;
            Attack { point, handicap, cost: base * (gap * FIRST_GUESS_POWER + penalty(point)).exp() }
        });
        node.attacks.reserve_exact(more);
        node.attacks.extend(attacks.by_ref().take(more));
        node.next = attacks.next().map_or(Cost::INFINITY, |next| next.weighted_cost());
    }
}
