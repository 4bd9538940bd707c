//! A move as the article's method scores it, and the search that it was part of.

use guzhi::{
    article::{self, Run, Trial},
    game::{Cell, Colour, Content, Position},
    message::Message,
};

use crate::{
    error::{Error, Result},
    says,
};

/// The arithmetic of [`guzhi::article`] in one position.
///
/// ```
/// use guzhi::game::{Position, Rule, Size};
/// use guzhi_study::Explanation;
///
/// let position = Position::from_pos(Size::square(15)?, Rule::Freestyle, "h8h9")?;
/// let explanation = Explanation::new(&position, Some("i8".parse()?))?;
/// assert_eq!((explanation.chosen.stone.score, explanation.chosen.value), (180, -20));
/// assert_eq!(explanation.candidates.len(), 223);
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The move that was asked about.
    pub chosen: ExplainedMove,
    /// Every move that the search tried, in its order: what the search saw of it, and its whole arithmetic.
    pub candidates: Vec<(Trial, ExplainedMove)>,
}

/// A move and the best reply to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedMove {
    /// The move.
    pub stone: ScoredStone,
    /// The reply that scores most. There is none after a five, or if no legal cell is left.
    pub best_reply: Option<ScoredStone>,
    /// The move's score less the reply's.
    pub value: i32,
}

/// A stone, and how its score comes about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoredStone {
    /// Whose it is.
    pub colour: Colour,
    /// Where it goes.
    pub cell: Cell,
    /// Its run on each line, in the order of [`guzhi::game::DIRECTIONS`].
    pub runs: [Run; 4],
    /// The sum of the runs' scores.
    pub score: i32,
}

impl Explanation {
    /// Explains the move on `cell`, or else the article's own choice. A move that is not legal is refused.
    pub fn new(position: &Position, cell: Option<Cell>) -> Result<Self> {
        let mut trials = Vec::new();
        let choice = article::watch_choice(position, &mut |trial| trials.push(trial));
        let cell = cell.or(choice.map(|choice| choice.cell)).ok_or_else(|| Error::new(says::no_legal_move()))?;
        let candidates = trials.into_iter().map(|trial| Ok((trial, ExplainedMove::new(position, trial.cell)?)));
        Ok(Self { chosen: ExplainedMove::new(position, cell)?, candidates: candidates.collect::<Result<_>>()? })
    }
}

impl ExplainedMove {
    /// The arithmetic of one move, without the search. A move that is not legal is refused.
    pub fn new(position: &Position, cell: Cell) -> Result<Self> {
        let (us, mut after) = (position.to_move(), position.clone());
        if position.is_foul(cell, us) {
            return Err(Error::new(says::move_is_foul(cell.pos())));
        }
        after
            .put(cell, Content::Stone(us))
            .map_err(|error| Error::new(says::located(Message::verbatim(cell.pos()), error)))?;
        let reply = article::best_reply(position, cell).filter(|_| !position.makes_five(cell, us));
        let stone = ScoredStone::new(position, cell, us);
        let value = stone.score - reply.map_or(0, |(_, score)| score);
        Ok(Self { stone, best_reply: reply.map(|(reply, _)| ScoredStone::new(&after, reply, !us)), value })
    }
}

impl ScoredStone {
    fn new(position: &Position, cell: Cell, colour: Colour) -> Self {
        let runs = article::runs(position, cell, colour);
        Self { colour, cell, runs, score: runs.iter().map(|run| run.score).sum() }
    }
}
