//! The opening of a game against a person: what they are asked, and how acts are put in words.

use std::mem::discriminant;

use guzhi::game::{Act, Cell, Colour, Opening, Player, Step};

pub struct Prelude {
    pub opening: Opening,
    pub person: Player,
    /// The number of offers, as far as it has been typed.
    pub typed: usize,
}

impl Prelude {
    /// What Enter means now.
    pub fn entered(&self, cursor: Option<Cell>) -> Option<Act> {
        match self.opening.step()? {
            Step::Place(_) => cursor.map(Act::Place),
            Step::Offer => cursor.map(Act::Offer),
            Step::Keep => cursor.map(Act::Keep),
            Step::Declare => Some(Act::Declare(self.typed)),
            Step::Choose(_) => None,
        }
    }

    /// What `key` means at a choice.
    pub fn chosen(&self, key: char) -> Option<Act> {
        let Step::Choose(third_way) = self.opening.step()? else { return None };
        match key {
            'b' => Some(self.opening.taking(Colour::Black)),
            'w' => Some(self.opening.taking(Colour::White)),
            'o' => third_way,
            _ => None,
        }
    }

    /// A digit that would make the number too large starts it anew.
    pub fn type_digit(&mut self, digit: usize) {
        let longer = 10 * self.typed + digit;
        self.typed = if longer <= self.opening.most_offers() { longer } else { digit };
    }

    /// Takes back the person's last act and all after it, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let mut earlier = (0..self.opening.acts().len()).rev().map(|count| self.opening.rewound(count));
        let Some(opening) = earlier.find(|opening| opening.actor() == self.person) else { return false };
        self.opening = opening;
        true
    }

    pub fn prompt(&self, cursor: Option<Cell>) -> Option<String> {
        let (opening, stones) = (&self.opening, self.opening.position().filled().len());
        let at = cursor.map_or(".".into(), |cell| format!(": {}", cell.pos()));
        Some(match opening.step()? {
            Step::Place(zone) => format!("Set stone {} ({}) {zone}{at}", stones + 1, opening.position().to_move()),
            Step::Choose(None) => "Press b to take black, or w to take white.".into(),
            Step::Choose(Some(Act::Declare(count))) => {
                format!("Press b for black, w for white, or o to offer {count} fifth moves.")
            }
            Step::Choose(Some(_)) => "Press b for black, w for white, or o to add two stones.".into(),
            Step::Declare => {
                let typed = if self.typed == 0 { String::new() } else { self.typed.to_string() };
                format!("Type the number of offers, 1 to {}, and Enter: {typed}", opening.most_offers())
            }
            Step::Offer => format!("Offer fifth move {} of {}{at}", opening.offers().len() + 1, opening.declared()?),
            Step::Keep => format!("Pick the offer that is played{at}"),
        })
    }

    /// The next `acts` in words, such as `set g7, declare 3 offers`.
    pub fn describe(&self, acts: &[Act]) -> String {
        let colour = self.opening.colour_of(self.opening.actor());
        let phrase = |group: &[Act]| {
            let cells: String = group.iter().filter_map(|&act| Some(format!(" {}", cell_of(act)?.pos()))).collect();
            match group[0] {
                Act::Place(_) => format!("set{cells}"),
                Act::Offer(_) => format!("offer{cells}"),
                Act::Keep(_) => format!("keep{cells}"),
                Act::Swap => format!("swap to {}", !colour),
                Act::Stay => format!("stay {colour}"),
                Act::Extend => "add two stones".into(),
                Act::Declare(1) => "declare 1 offer".into(),
                Act::Declare(count) => format!("declare {count} offers"),
            }
        };
        acts.chunk_by(|one, other| discriminant(one) == discriminant(other)).map(phrase).collect::<Vec<_>>().join(", ")
    }
}

pub fn cell_of(act: Act) -> Option<Cell> {
    match act {
        Act::Place(cell) | Act::Offer(cell) | Act::Keep(cell) => Some(cell),
        Act::Swap | Act::Stay | Act::Extend | Act::Declare(_) => None,
    }
}
