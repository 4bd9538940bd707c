//! The one state machine that follows every opening rule.

use std::fmt;

use super::{
    act::{Act, Player, Step},
    error::OpeningError,
    offers::twin_offers,
    rule::OpeningRule,
};
use crate::game::{Cell, Colour, Content, Error, Position, Rule, Size};

/// An opening under way: who acts, and what is legal. It displays as its rule and its acts, with spaces between.
///
/// It is over once no step is left. White is then to move in [`Opening::position`], and play is free.
///
/// ```
/// use guzhi::game::{Colour, Opening, OpeningRule, Player, Rule, Size, Step};
///
/// let mut opening = Opening::new(OpeningRule::Soosorv8, Size::square(15)?, Rule::Renju)?;
/// for act in "h8 h9 h6 swap h7 declare:2 stay offer:g6".split(' ') {
///     opening.apply(act.parse()?)?;
/// }
/// assert_eq!((opening.step(), opening.actor()), (Some(Step::Offer), Player::Responder));
/// assert_eq!(opening.colour_of(Player::Responder), Colour::Black);
/// let refusal = opening.apply("offer:i6".parse()?).unwrap_err();
/// assert_eq!(refusal.to_string(), "i6 makes the same shape as the offer g6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    position: Position,
    steps: &'static [Step],
    acts: Vec<Act>,
    actor: Player,
    black: Player,
    declared: Option<usize>,
    offers: Vec<Cell>,
}

impl Opening {
    /// An opening on an empty board, for a game that `game_rule` decides.
    pub fn new(rule: OpeningRule, size: Size, game_rule: Rule) -> Result<Self, OpeningError> {
        if size.width().min(size.height()) < 9 && !matches!(rule, OpeningRule::Swap | OpeningRule::Swap2) {
            return Err(OpeningError::SmallBoard);
        }
        Ok(Self {
            rule,
            position: Position::new(size, game_rule),
            steps: rule.steps(),
            acts: Vec::new(),
            actor: Player::Opener,
            black: Player::Opener,
            declared: (rule == OpeningRule::Rif).then_some(2),
            offers: Vec::new(),
        })
    }

    /// The opening that displays as `text`, such as `swap2 c3 d5 f4 swap`.
    pub fn parse(text: &str, size: Size, game_rule: Rule) -> Result<Self, OpeningError> {
        let mut words = text.split_whitespace();
        let rule = words.next().unwrap_or_default().parse().map_err(OpeningError::BadWord)?;
        let mut opening = Self::new(rule, size, game_rule)?;
        words.try_for_each(|word| opening.apply(word.parse().map_err(OpeningError::BadWord)?))?;
        Ok(opening)
    }

    /// The opening rule.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The stones so far. An offer is among them only once it is kept.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What is to be done next, unless the opening is over.
    pub fn step(&self) -> Option<Step> {
        self.steps.first().copied()
    }

    /// Who takes the next step, or makes the first free move.
    pub fn actor(&self) -> Player {
        self.actor
    }

    /// All that has been done, in order.
    pub fn acts(&self) -> &[Act] {
        &self.acts
    }

    /// The colour that `player` holds now.
    pub fn colour_of(&self, player: Player) -> Colour {
        if player == self.black { Colour::Black } else { Colour::White }
    }

    /// Who holds `colour` now.
    pub fn holder(&self, colour: Colour) -> Player {
        if colour == Colour::Black { self.black } else { !self.black }
    }

    /// [`Act::Swap`] or [`Act::Stay`], whichever leaves the actor with `colour`.
    pub fn taking(&self, colour: Colour) -> Act {
        if self.holder(colour) == self.actor { Act::Stay } else { Act::Swap }
    }

    /// How many fifth moves black has to offer, once that is settled.
    pub fn declared(&self) -> Option<usize> {
        self.declared
    }

    /// The fifth moves that have been offered.
    pub fn offers(&self) -> &[Cell] {
        &self.offers
    }

    /// The most offers that the rule can ask for. Yamaguchi sets no limit, so there it is as many as are sure to differ.
    pub fn most_offers(&self) -> usize {
        match self.rule {
            OpeningRule::Pro | OpeningRule::LongPro | OpeningRule::Swap | OpeningRule::Swap2 => 0,
            OpeningRule::Rif => 2,
            // After four stones a cell has at most three twins.
            OpeningRule::Yamaguchi => (self.position.size().area() - 4) / 4,
            OpeningRule::Soosorv8 => 8,
            OpeningRule::Taraguchi10 => 10,
        }
    }

    /// Every act that [`Opening::apply`] would take. It is empty only when the opening is over.
    pub fn legal_acts(&self) -> Vec<Act> {
        let mut acts: Vec<Act> = match self.step() {
            None => Vec::new(),
            Some(Step::Place(_)) => self.position.empty_cells().map(Act::Place).collect(),
            Some(Step::Choose(third_way)) => [Act::Swap, Act::Stay].into_iter().chain(third_way).collect(),
            Some(Step::Declare) => (1..=self.most_offers()).map(Act::Declare).collect(),
            Some(Step::Offer) => self.position.empty_cells().map(Act::Offer).collect(),
            Some(Step::Keep) => self.offers.iter().copied().map(Act::Keep).collect(),
        };
        acts.retain(|&act| self.check(act).is_ok());
        acts
    }

    /// Does `act` for the actor. An illegal one changes nothing.
    pub fn apply(&mut self, act: Act) -> Result<(), OpeningError> {
        self.check(act)?;
        match act {
            // Three black stones can make neither a five nor a foul.
            Act::Place(cell) | Act::Keep(cell) => drop(self.position.play(cell)?),
            Act::Swap => self.black = !self.black,
            Act::Stay | Act::Extend => {}
            Act::Declare(count) => self.declared = Some(count),
            Act::Offer(cell) => self.offers.push(cell),
        }
        self.acts.push(act);
        self.steps = match self.steps[0] {
            Step::Choose(third_way) if third_way == Some(act) => self.rule.steps_of_third_way(),
            Step::Offer if Some(self.offers.len()) < self.declared => self.steps,
            _ => &self.steps[1..],
        };
        let sets_on = self.rule.has_swaps() && !matches!(act, Act::Swap | Act::Stay);
        self.actor = match self.step() {
            Some(Step::Choose(_)) => !self.actor,
            Some(Step::Declare) => self.actor,
            Some(Step::Place(_)) if sets_on => self.actor,
            Some(Step::Keep) => self.holder(Colour::White),
            Some(Step::Place(_) | Step::Offer) | None => self.holder(self.position.to_move()),
        };
        Ok(())
    }

    /// The opening as it stood after its first `count` acts.
    pub fn rewound(&self, count: usize) -> Self {
        let mut earlier = Self::new(self.rule, self.position.size(), self.position.rule()).expect("it started before");
        self.acts.iter().take(count).for_each(|&act| earlier.apply(act).expect("it was legal before"));
        earlier
    }

    fn check(&self, act: Act) -> Result<(), OpeningError> {
        let require = |holds: bool, error| if holds { Ok(()) } else { Err(error) };
        match (self.step().ok_or(OpeningError::Over)?, act) {
            (Step::Place(zone), Act::Place(cell)) => {
                self.check_empty(cell)?;
                require(zone.contains(cell, self.position.size()), OpeningError::OutOfZone(zone, cell))
            }
            (Step::Choose(_), Act::Swap | Act::Stay) => Ok(()),
            (Step::Choose(Some(third_way)), _) if act == third_way => Ok(()),
            (Step::Declare, Act::Declare(count)) => {
                require((1..=self.most_offers()).contains(&count), OpeningError::BadCount(self.most_offers()))
            }
            (Step::Offer, Act::Offer(cell)) => {
                self.check_empty(cell)?;
                let twins = twin_offers(&self.position, cell);
                let earlier = self.offers.iter().find(|&offer| *offer == cell || twins.contains(offer));
                earlier.map_or(Ok(()), |&earlier| Err(OpeningError::SameOffer(cell, earlier)))
            }
            (Step::Keep, Act::Keep(cell)) => require(self.offers.contains(&cell), OpeningError::NotOffered(cell)),
            (step, _) => Err(OpeningError::OutOfStep(step, act)),
        }
    }

    fn check_empty(&self, cell: Cell) -> Result<(), Error> {
        self.position.size().cell(cell.x.into(), cell.y.into())?;
        if self.position.at(cell) == Content::Empty { Ok(()) } else { Err(Error::Occupied(cell)) }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rule)?;
        self.acts.iter().try_for_each(|act| write!(f, " {act}"))
    }
}
