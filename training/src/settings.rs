//! How much is left to chance in a game, by what the game is for.

use crate::{leagues::Leagues, openings::Mix, player::Conduct};

#[derive(Clone, Copy)]
pub struct GameSettings {
    pub leagues: Leagues,
    pub openings: Mix,
    pub conduct: Conduct,
}

impl GameSettings {
    /// Uneven openings teach what a lead looks like on a sparse board, and their games cost half as much.
    pub fn training(leagues: Leagues) -> Self {
        let openings = Mix { lopsided: 0.55, tolerances: &[60, 60, 120, 250] };
        Self { leagues, openings, conduct: Conduct { exploring: 0.04, resigns: false } }
    }

    /// The result should tell which player is the better, and soon.
    pub fn tuning(leagues: Leagues) -> Self {
        let openings = Mix { lopsided: 0.0, tolerances: &[280] };
        Self { leagues, openings, conduct: Conduct { exploring: 0.0, resigns: true } }
    }

    /// Both sides play their best, from even openings or from a `lopsided` share of others.
    pub fn gating(leagues: Leagues, lopsided: f32, resigns: bool) -> Self {
        Self { leagues, openings: Mix { lopsided, tolerances: &[60] }, conduct: Conduct { exploring: 0.0, resigns } }
    }
}
