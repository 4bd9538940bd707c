//! The swaps and offers of an opening rule, as a record keeps them.

use std::iter;

use guzhi::game::{Act, Cell, Opening, Player};

use crate::{
    branch::Branch,
    error::Error,
    record::{NodeId, Record},
    says,
};

/// Our own SGF property, which holds the opening as it displays.
const OPENING: &str = "OPENING";

impl Record {
    /// Keeps `opening`, whose stones should start the main line. They count as dealt if a swap was possible.
    ///
    /// For programs that do not know the property, the choices also become comments and the rejected offers labels.
    ///
    /// ```
    /// use guzhi::game::{Opening, Rule, Size};
    /// use guzhi_study::Record;
    ///
    /// let opening = Opening::parse("swap2 c3 d5 f4 swap", Size::square(15)?, Rule::Standard)?;
    /// let mut record = Record::from_position(opening.position());
    /// record.set_opening(&opening);
    /// assert_eq!(record.opening()?, Some(opening));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_opening(&mut self, opening: &Opening) {
        let properties = &mut self.details_mut(NodeId::ROOT).properties;
        properties.retain(|(name, _)| name != OPENING);
        properties.push((OPENING.into(), opening.to_string()));
        if opening.rule().has_swaps() {
            self.dealt = opening.position().filled().len();
        }
        for (index, &act) in opening.acts().iter().enumerate() {
            let (actor, after) = (opening.rewound(index).actor(), opening.rewound(index + 1));
            let deed = match act {
                Act::Place(_) | Act::Offer(_) => continue,
                Act::Swap => format!("swaps, and takes {}", after.colour_of(actor)),
                Act::Stay => format!("stays {}", after.colour_of(actor)),
                Act::Extend => "adds two stones".into(),
                Act::Declare(count) => format!("declares {count} for the offers"),
                Act::Keep(kept) => {
                    self.label_offers(opening.offers().iter().copied().filter(|&offer| offer != kept));
                    let offers: Vec<String> = opening.offers().iter().map(|offer| offer.pos()).collect();
                    format!("keeps {} of the offers {}", kept.pos(), offers.join(" "))
                }
            };
            let name = if actor == Player::Opener { "opener" } else { "responder" };
            if let Some(node) = self.node_of_move(after.position().filled().len()) {
                self.details_mut(node).add_comment(&format!("The {name} {deed}."));
            }
        }
    }

    /// The opening that [`Record::set_opening`] kept. It is an error if that is illegal, or is not the main line's.
    pub fn opening(&self) -> Result<Option<Opening>, Error> {
        let mut properties = self.details(NodeId::ROOT).properties.iter();
        let Some((_, text)) = properties.find(|(name, _)| name == OPENING) else { return Ok(None) };
        let opening = Opening::parse(text, self.size, self.rule.unwrap_or_default());
        let opening = opening.map_err(|cause| Error::new(says::bad_opening(OPENING, cause)))?;
        if !Branch::main(self).cells().starts_with(opening.position().filled()) {
            return Err(Error::new(says::other_opening(OPENING)));
        }
        Ok(Some(opening))
    }

    /// Marks the fifth moves that were offered and not kept.
    pub(crate) fn label_offers(&mut self, rejected: impl IntoIterator<Item = Cell>) {
        if let Some(node) = self.node_of_move(5) {
            rejected.into_iter().for_each(|cell| self.details_mut(node).labels.push((cell, "5".into())));
        }
    }

    /// On the main line, counted from 1.
    fn node_of_move(&self, number: usize) -> Option<NodeId> {
        let line = iter::successors(Some(NodeId::ROOT), |&node| self.children(node).next());
        line.filter(|&node| self.played(node).is_some()).nth(number.checked_sub(1)?)
    }
}
