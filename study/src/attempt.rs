//! One move that a player tries in a puzzle or after a mistake, and the answer to it.

use guzhi::{
    engine::{Engine, Limits, Line, Score},
    game::{Cell, Outcome, Position},
    solve::{Kind, prove},
};

use crate::{
    error::Result,
    search::FOUL,
    verdict::{Question, Verdict},
};

/// For each reply. Most lose at once, and a move that does not win fails at the first.
const SOLVER_NODES: u64 = 50_000;

/// `cell` with its score for the mover, and the play that is expected after it.
///
/// The score is a win if the search proves one, or if the solver refutes every reply. The line then goes on with the
/// reply whose known loss is the longest. A foul is a loss with no reply.
///
/// ```
/// use guzhi::engine::{Engine, Limits, Score};
/// use guzhi::game::{Position, Rule, Size};
///
/// // Either end of the open three wins.
/// let position = Position::from_pos(Size::square(15)?, Rule::Standard, "h8 a1 i8 a8 j8 a15")?;
/// for cell in ["g8", "k8"] {
///     let line = guzhi_study::attempt(&position, cell.parse()?, &mut Engine::new(), &Limits::nodes(2000))?;
///     assert_eq!(line.score(), Score::Win(3));
/// }
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn attempt(position: &Position, cell: Cell, engine: &mut Engine, limits: &Limits) -> Result<Line> {
    let mut after = position.clone();
    if let Some(outcome) = after.play(cell)? {
        return Ok(Line::new(score_of(outcome), cell, &[]));
    }
    let solver = limits.clone().with_nodes(SOLVER_NODES);
    let question = Question { search: limits.clone(), solver: Some(solver.clone()), ..Question::default() };
    let mut reply = Verdict::best_line(&after, engine, &question, None)?;
    if let Score::Value(_) = reply.score() {
        reply = longest_loss(&after, reply.cell(), &solver).unwrap_or(reply);
    }
    Ok(Line::new(reply.score().one_ply_earlier(), cell, reply.moves()))
}

/// The score of a move that ends the game.
pub fn score_of(outcome: Outcome) -> Score {
    match outcome {
        Outcome::Five(_) => Score::Win(1),
        Outcome::Foul => FOUL,
        Outcome::Full => Score::Value(0),
    }
}

/// None unless every move loses to fours or threats. `likeliest` is tried first.
fn longest_loss(position: &Position, likeliest: Cell, limits: &Limits) -> Option<Line> {
    let mut cells = position.legal_moves();
    cells.sort_by_key(|&cell| cell != likeliest);
    let loss = |cell| {
        let mut after = position.clone();
        let None = after.play(cell).ok()? else { return None };
        let win = prove(&after, Kind::Vct, limits).ok()?.line;
        Some(Line::new(win.score().one_ply_earlier(), cell, win.moves()))
    };
    let losses: Vec<Line> = cells.into_iter().map(loss).collect::<Option<_>>()?;
    losses.into_iter().rev().max_by_key(|line| line.score().number())
}
