//! The openings, exploration and adjudication that suit each use of a game.

use crate::{leagues::Leagues, openings::OpeningMix, playout::Playout};

#[derive(Clone, Copy)]
pub struct GameSettings {
    pub leagues: Leagues,
    pub openings: OpeningMix,
    pub playout: Playout,
}

impl GameSettings {
    /// Lopsided openings show the network what a lead looks like on a sparse board, and their games cost half as much.
    pub fn training(leagues: Leagues) -> Self {
        let openings = OpeningMix { lopsided: 0.55, tolerances: &[60, 60, 120, 250] };
        Self { leagues, openings, playout: Playout { exploration: 0.04, resigns: false } }
    }

    /// The result should tell which player is the better, and soon.
    pub fn tuning(leagues: Leagues) -> Self {
        let openings = OpeningMix { lopsided: 0.0, tolerances: &[280] };
        Self { leagues, openings, playout: Playout { exploration: 0.0, resigns: true } }
    }

    /// Both sides play their best, from even openings or from a `lopsided` share of others.
    pub fn gating(leagues: Leagues, lopsided: f32, resigns: bool) -> Self {
        Self {
            leagues,
            openings: OpeningMix { lopsided, tolerances: &[60] },
            playout: Playout { exploration: 0.0, resigns },
        }
    }
}
