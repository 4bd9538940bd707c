pub mod game;
pub mod random;
pub mod threats;
