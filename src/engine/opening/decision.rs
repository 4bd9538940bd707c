//! What to do at each step of an opening.

use super::{
    colour::{EVEN, Swap2, halved},
    proposal::{self, with_stone},
    scout::{Candidate, Scout},
};
use crate::{
    engine::{Engine, Limits, Report, Request},
    game::{Act, Colour, Error, Opening, OpeningError, OpeningRule, Step},
};

/// What the engine does next in an opening.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// One legal act, or several that are chosen together, such as three stones or all the offers.
    pub acts: Vec<Act>,
    /// The search for its first free move, if the acts end the opening and that search was made to choose them.
    pub next_move: Option<Report>,
}

impl Engine {
    /// The next acts of the [actor](Opening::actor), who may be the actor again after them. It fails only if the
    /// opening is over.
    ///
    /// [`Options::seed`](crate::engine::Options::seed) picks among the proposals that are about even.
    ///
    /// ```
    /// use guzhi::engine::{Engine, Limits};
    /// use guzhi::game::{Opening, OpeningRule, Rule, Size};
    ///
    /// let mut opening = Opening::new(OpeningRule::Soosorv8, Size::square(15)?, Rule::Renju)?;
    /// let mut engine = Engine::new();
    /// while opening.step().is_some() {
    ///     for act in engine.decide(&opening, &Limits::nodes(5000), &mut |_| ())?.acts {
    ///         opening.apply(act)?;
    ///     }
    /// }
    /// assert_eq!(opening.position().filled().len(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Decision, OpeningError> {
        let (position, legal) = (opening.position(), opening.legal_acts());
        let acts = match opening.step().ok_or(OpeningError::Over)? {
            Step::Choose(third_way) => return self.choose_side(opening, third_way, limits, progress),
            // A first stone is forced, but those that are set with it are not.
            Step::Place(_) if legal.len() == 1 && matches!(after(opening, legal[0]).step(), Some(Step::Choose(_))) => {
                legal
            }
            Step::Keep if legal.len() == 1 => legal,
            Step::Place(_) => self.set_stones(opening, limits, progress)?,
            Step::Declare => {
                let mut scout = Scout::new(self, position, limits);
                vec![Act::Declare(proposal::best_count(&mut scout, opening))]
            }
            Step::Offer => self.offer(opening, limits, progress),
            Step::Keep => {
                let offers = opening.offers().iter().map(|&cell| Candidate::new(with_stone(position, cell)));
                let mut scout = Scout::new(self, position, limits);
                let kept = scout.sift(offers.collect(), 200, |scout, after, nodes| (-scout.score(after, nodes), 1));
                vec![Act::Keep(kept.position.filled()[position.filled().len()])]
            }
        };
        Ok(Decision { acts, next_move: None })
    }

    fn set_stones(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Vec<Act>, Error> {
        let position = opening.position();
        Ok(match opening.rule() {
            OpeningRule::Pro | OpeningRule::LongPro => {
                let legal = opening.legal_acts();
                if legal.len() == 1 {
                    return Ok(legal);
                }
                let banned = position.empty_cells().filter(|&cell| !legal.contains(&Act::Place(cell))).collect();
                let report = self.analyse(position, limits, &Request { lines: 0, banned }, progress)?;
                // A stand-in for a failed search knows no bans.
                let best = Act::Place(report.best().cell());
                vec![if legal.contains(&best) { best } else { legal[legal.len() / 2] }]
            }
            OpeningRule::Swap | OpeningRule::Swap2 => {
                let stones = position.filled().len();
                let count = if stones < 3 { 3 - stones } else { 5 - stones };
                self.watch_balance(position, count, 0, limits, progress)?.into_iter().map(Act::Place).collect()
            }
            _ => {
                proposal::acts_towards(opening, &proposal::best_line(&mut Scout::new(self, position, limits), opening))
            }
        })
    }

    fn choose_side(
        &mut self,
        opening: &Opening,
        third_way: Option<Act>,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report),
    ) -> Result<Decision, OpeningError> {
        let (position, next) = (opening.position(), after(opening, Act::Stay));
        let only = |act| Decision { acts: vec![act], next_move: None };
        let black_if = |is_better| opening.taking(if is_better { Colour::Black } else { Colour::White });
        let worst_offer = |engine: &mut Self, count, limits: &Limits, progress: &mut dyn FnMut(&Report)| {
            Scout::new(engine, position, limits).offers(position, count, u64::MAX, progress)[count - 1].1
        };
        Ok(match (next.step(), third_way, opening.declared()) {
            (None, ..) => match self.pick_colour(position, third_way.is_some(), limits, progress)? {
                Swap2::Swap => only(black_if(true)),
                Swap2::Play(report) => Decision { acts: vec![black_if(false)], next_move: Some(report) },
                Swap2::Extend(cells) => {
                    let acts = [Act::Extend].into_iter().chain(cells.into_iter().map(Act::Place)).collect();
                    Decision { acts, next_move: None }
                }
            },
            (Some(Step::Offer), _, Some(count)) => only(black_if(worst_offer(self, count, limits, progress) > 0)),
            (_, _, Some(_)) => {
                only(black_if(proposal::best_line(&mut Scout::new(self, position, limits), &next).cost > 0))
            }
            (_, Some(ten @ Act::Declare(count)), _) => {
                let half = halved(limits);
                let worst = worst_offer(self, count, &half, progress);
                let (act, edge) = self.set_or_wait(opening, &half);
                only(if worst > edge { ten } else { act })
            }
            _ => only(self.set_or_wait(opening, limits).0),
        })
    }

    /// Whether to set the next stone, after which the other player may swap, and the edge that the choice gives.
    fn set_or_wait(&mut self, opening: &Opening, limits: &Limits) -> (Act, i32) {
        let setter = opening.position().to_move();
        let mut scout = Scout::new(self, opening.position(), limits);
        let cost = proposal::best_line(&mut scout, &after(opening, Act::Stay)).cost;
        // If an even stone exists, neither seat is better, and a fixed habit could be prepared for.
        let sets = cost < EVEN && scout.random.below(2) == 0;
        (opening.taking(if sets { setter } else { !setter }), cost)
    }

    /// The best moves that differ from each other and from any offers so far.
    fn offer(&mut self, opening: &Opening, limits: &Limits, progress: &mut dyn FnMut(&Report)) -> Vec<Act> {
        let (position, mut offered) = (opening.position(), opening.clone());
        let count = opening.declared().expect("offers are declared before they are made");
        let best = Scout::new(self, position, limits).offers(position, count, u64::MAX, progress);
        best.into_iter().map(|(cell, _)| Act::Offer(cell)).filter(|&act| offered.apply(act).is_ok()).collect()
    }
}

fn after(opening: &Opening, act: Act) -> Opening {
    let mut after = opening.clone();
    after.apply(act).expect("the act is legal");
    after
}
