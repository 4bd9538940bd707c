pub mod article;
pub mod eval;
pub mod game;
pub mod random;
pub mod search;
pub mod threats;
