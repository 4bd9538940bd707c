//! Each opening rule, as the steps that it asks for.

use std::{fmt, str::FromStr};

use super::act::{Act, Step, Zone};
use crate::game::Rule;

/// How a game starts, so that neither colour has the better of it. It parses from names such as `swap2`, `long-pro`
/// and `Soosõrv-8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// Black starts on the centre, and plays its second stone outside the central 5x5.
    Pro,
    /// As Pro, but outside the central 7x7.
    LongPro,
    /// The opener sets three stones, and the responder picks a colour.
    Swap,
    /// As Swap, but the responder may instead add two stones and let the opener pick.
    Swap2,
    /// One of the 26 openings, a swap, white's fourth stone, and two offers for the fifth.
    Rif,
    /// As RIF, but the opener declares the number of offers with the opening.
    Yamaguchi,
    /// As RIF, but up to eight offers are declared with the fourth stone, and a second swap follows.
    Soosorv8,
    /// A swap after each of five stones in growing squares, or ten offers for the fifth.
    Taraguchi10,
}

const ANYWHERE: Step = Step::Place(Zone::Anywhere);
const CHOOSE: Step = Step::Choose(None);

const fn within(ring: u8) -> Step {
    Step::Place(Zone::Within(ring))
}

impl OpeningRule {
    /// Every opening rule.
    pub const ALL: [Self; 8] = [
        Self::Pro,
        Self::LongPro,
        Self::Swap,
        Self::Swap2,
        Self::Rif,
        Self::Yamaguchi,
        Self::Soosorv8,
        Self::Taraguchi10,
    ];

    /// The rule that tournaments play it with.
    pub const fn usual_rule(self) -> Rule {
        match self {
            Self::Pro | Self::LongPro | Self::Swap | Self::Swap2 => Rule::Standard,
            Self::Rif | Self::Yamaguchi | Self::Soosorv8 | Self::Taraguchi10 => Rule::Renju,
        }
    }

    /// Whether the players may exchange colours.
    pub const fn has_swaps(self) -> bool {
        !matches!(self, Self::Pro | Self::LongPro)
    }

    /// [`Step::Offer`] stands for all the offers.
    pub(super) fn steps(self) -> &'static [Step] {
        use Step::{Choose, Declare, Keep, Offer, Place};
        match self {
            Self::Pro => const { &[within(0), ANYWHERE, Place(Zone::Beyond(2))] },
            Self::LongPro => const { &[within(0), ANYWHERE, Place(Zone::Beyond(3))] },
            Self::Swap => &[ANYWHERE, ANYWHERE, ANYWHERE, CHOOSE],
            Self::Swap2 => &[ANYWHERE, ANYWHERE, ANYWHERE, Choose(Some(Act::Extend))],
            Self::Rif => const { &[within(0), within(1), within(2), CHOOSE, ANYWHERE, Offer, Keep] },
            Self::Yamaguchi => const { &[within(0), within(1), within(2), Declare, CHOOSE, ANYWHERE, Offer, Keep] },
            Self::Soosorv8 => {
                const { &[within(0), within(1), within(2), CHOOSE, ANYWHERE, Declare, CHOOSE, Offer, Keep] }
            }
            Self::Taraguchi10 => {
                const FORK: Step = Choose(Some(Act::Declare(10)));
                const { &[within(0), CHOOSE, within(1), CHOOSE, within(2), CHOOSE, within(3), FORK, within(4), CHOOSE] }
            }
        }
    }

    /// What is left once a player has taken the third way of a choice.
    pub(super) fn steps_of_third_way(self) -> &'static [Step] {
        if self == Self::Swap2 { &[ANYWHERE, ANYWHERE, CHOOSE] } else { &[Step::Offer, Step::Keep] }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pro", "longpro", "swap", "swap2", "rif", "yamaguchi", "soosorv8", "taraguchi10"][*self as usize])
    }
}

impl FromStr for OpeningRule {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim().to_lowercase().replace(['-', '_', ' '], "").replace('õ', "o").replace("syrv", "sorv");
        let rule = Self::ALL.into_iter().find(|rule| rule.to_string() == name);
        rule.ok_or("the opening rules are pro, longpro, swap, swap2, rif, yamaguchi, soosorv8 and taraguchi10")
    }
}
