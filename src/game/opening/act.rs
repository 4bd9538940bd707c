//! The words of an opening: its players, what they are asked, and what they do.

use std::{fmt, ops::Not, str::FromStr};

use crate::{
    game::{Cell, Size},
    message::{Message, says},
};

/// One of the two players, whichever colour they hold. `!player` is the other one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Sets the first stone, and holds black until a swap.
    Opener,
    /// Holds white until a swap.
    Responder,
}

impl Not for Player {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Opener => Self::Responder,
            Self::Responder => Self::Opener,
        }
    }
}

/// One thing that a player does. It displays as, and parses from, the word that each variant shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Act {
    /// `h8`: sets the next stone, whose colour follows from its number.
    Place(Cell),
    /// `swap`: exchanges colours.
    Swap,
    /// `stay`: declines to swap.
    Stay,
    /// `extend`: in swap2, goes on to set two more stones and leaves the choice to the opener.
    Extend,
    /// `declare:3`: names the number of fifth moves that black must offer.
    Declare(usize),
    /// `offer:g7`: offers a fifth move.
    Offer(Cell),
    /// `keep:g7`: picks the offer that is played.
    Keep(Cell),
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(cell) => f.write_str(&cell.pos()),
            Self::Swap => f.write_str("swap"),
            Self::Stay => f.write_str("stay"),
            Self::Extend => f.write_str("extend"),
            Self::Declare(count) => write!(f, "declare:{count}"),
            Self::Offer(cell) => write!(f, "offer:{}", cell.pos()),
            Self::Keep(cell) => write!(f, "keep:{}", cell.pos()),
        }
    }
}

impl FromStr for Act {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let act = match text.split_once(':') {
            None if text == "swap" => Some(Self::Swap),
            None if text == "stay" => Some(Self::Stay),
            None if text == "extend" => Some(Self::Extend),
            None => text.parse().ok().map(Self::Place),
            Some(("declare", count)) => count.parse().ok().map(Self::Declare),
            Some(("offer", cell)) => cell.parse().ok().map(Self::Offer),
            Some(("keep", cell)) => cell.parse().ok().map(Self::Keep),
            Some(_) => None,
        };
        act.ok_or("an act looks like h8, swap, stay, extend, declare:3, offer:g7 or keep:g7")
    }
}

/// What the rule asks for next. It displays as an order, such as `offer a fifth move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// [`Act::Place`], in this zone.
    Place(Zone),
    /// [`Act::Swap`] or [`Act::Stay`], or the third way that swap2 and Taraguchi-10 each have once.
    Choose(Option<Act>),
    /// [`Act::Declare`], from 1 to [`Opening::most_offers`](crate::game::Opening::most_offers).
    Declare,
    /// [`Act::Offer`].
    Offer,
    /// [`Act::Keep`].
    Keep,
}

impl From<Step> for Message {
    fn from(step: Step) -> Self {
        match step {
            Step::Place(zone) => says::step_place(zone),
            Step::Choose(None) => says::step_choose(),
            Step::Choose(Some(other)) => says::step_choose_or(other),
            Step::Declare => says::step_declare(),
            Step::Offer => says::step_offer(),
            Step::Keep => says::step_keep(),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(*self).fmt(f)
    }
}

/// Where a stone may go. A cell's ring is its distance from the centre, in king's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// The whole board.
    Anywhere,
    /// Up to this ring.
    Within(u8),
    /// Past this ring.
    Beyond(u8),
}

impl Zone {
    /// Whether it holds this cell of the board.
    pub fn contains(self, cell: Cell, size: Size) -> bool {
        let ring = cell.x.abs_diff(size.centre().x).max(cell.y.abs_diff(size.centre().y));
        match self {
            Self::Anywhere => true,
            Self::Within(last) => ring <= last,
            Self::Beyond(last) => ring > last,
        }
    }
}

impl From<Zone> for Message {
    fn from(zone: Zone) -> Self {
        match zone {
            Zone::Anywhere => says::zone_anywhere(),
            Zone::Within(0) => says::zone_centre(),
            Zone::Within(ring) => says::zone_within(2 * u32::from(ring) + 1),
            Zone::Beyond(ring) => says::zone_beyond(2 * u32::from(ring) + 1),
        }
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(*self).fmt(f)
    }
}
