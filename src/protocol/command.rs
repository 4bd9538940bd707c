//! What a manager can ask for.

use super::{database_request::DatabaseRequest, info::Info, words::Place};
use crate::game::{Act, OpeningRule, Size};

/// The third field of a `BOARD` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Ours,
    Theirs,
    Dead,
}

#[derive(Debug)]
pub enum Command {
    Start(Size),
    Restart,
    Move(MoveRequest),
    TakeBack(Place),
    Play(Place),
    Info(Info),
    About,
    Stop,
    End,
    Yixin(Yixin),
    Database(DatabaseRequest),
    /// What to tell the user.
    Unoffered(String),
    /// The line, quoted.
    Unknown(String),
    /// The cause.
    Invalid(String),
}

/// A command that makes the engine think.
#[derive(Debug)]
pub enum MoveRequest {
    Begin,
    Turn(Place),
    Board(Vec<(Place, Owner)>),
    Opening(OpeningRequest),
    Best(usize),
    /// So many moves that lead to this score.
    Balance(usize, i32),
}

/// Our turn in an opening, in each dialogue that can ask for it.
#[derive(Debug)]
pub enum OpeningRequest {
    Acts(OpeningRule, Vec<Act>),
    Swap2(Vec<Place>),
    /// The step of swap2, from 1 to 3, on the position that is set.
    YixinSwap2(usize),
    /// A step from 1 to 6. Only steps 4 and 5 have a number of offers.
    Soosorv {
        step: usize,
        offers: usize,
        stones: Vec<Place>,
    },
}

/// The commands of Yixin-Board that need no thinking.
#[derive(Debug)]
pub enum Yixin {
    Board(Vec<(Place, Owner)>),
    ShowFouls,
    ShowInfo,
    ClearTable,
    Ban(Vec<Place>),
    Unban(Vec<Place>),
    UnbanAll,
}
