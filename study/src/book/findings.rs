//! Where the engine's values contradict the lines and labels that a person wrote down.

use guzhi::{
    book::{Book, Edge, Entry, Label, Tree},
    engine::Score,
    game::{Cell, Position},
};

/// A move with no more than this win rate is lost.
const LOST: f32 = 0.05;
/// A position or a move with at least this holds.
const HOLDS: f32 = 0.25;
const LONGEST_LINE: usize = 12;

/// What is wrong with a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    /// Its last move is lost, though the position before it holds.
    Refuted,
    /// Its last move holds and is not among the lines, of which every move there is lost.
    MissingDefence,
    /// Its last move has this label, and a score that says otherwise.
    Disputed(Label),
}

/// One line that a player should look at again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Why.
    pub kind: FindingKind,
    /// The moves from the start of the tree. `None` is a pass.
    pub line: Vec<Option<Cell>>,
    /// The score of the last of them, for the side that makes it.
    pub score: Score,
    /// The book's best play after it.
    pub continuation: Vec<Cell>,
}

/// Judges the moves of `lines` by the values in `book`, the shortest lines first.
///
/// `lines` may be the tree of another book, such as a library before it was analysed.
pub fn findings(book: &Book, lines: &Tree) -> Vec<Finding> {
    let mut findings = Vec::new();
    let entry = |node| book.get(lines.key(node)).unwrap_or_default();
    for node in 0..lines.count() {
        let mut add = |kind, cell: Option<Cell>, score| {
            let (mut position, mut line) = (lines.position(node), lines.line(node));
            line.extend(cell.map(Some));
            let is_played = cell.is_none_or(|cell| position.play(cell).is_ok());
            let continuation = if is_played { best_line(book, &position) } else { Vec::new() };
            findings.push(Finding { kind, line, score, continuation });
        };
        let own = entry(node);
        if let Some((label, score)) = dispute(&own) {
            add(FindingKind::Disputed(label), None, score);
        }
        let is_stone = |edge: &&Edge| edge.cell.is_some() && !edge.is_foul;
        let moves: Vec<&Edge> = lines.edges(node).iter().filter(is_stone).collect();
        let scores = moves.iter().filter_map(|edge| Some((edge.cell, entry(edge.child).move_score()?)));
        let lost: Vec<_> = scores.filter(|(_, score)| score.win_rate() <= LOST).collect();
        if lost.is_empty() || own.score().is_none_or(|score| score.win_rate() < HOLDS) {
            continue;
        }
        let best = (lost.len() == moves.len()).then(|| book.best_move(&lines.position(node))).flatten();
        match best.and_then(|(cell, entry)| Some((cell, entry.move_score()?))) {
            Some((cell, score)) if score.win_rate() >= HOLDS => add(FindingKind::MissingDefence, Some(cell), score),
            _ => lost.into_iter().for_each(|(cell, score)| add(FindingKind::Refuted, cell, score)),
        }
    }
    findings
}

/// The claim, and the score of its move, if they cannot both be right.
fn dispute(entry: &Entry) -> Option<(Label, Score)> {
    let (label, score) = (entry.claim()?, entry.move_score()?);
    let is_disputed = match label {
        Label::WIN => score.win_rate() < 0.5,
        Label::LOSS => score.win_rate() > 0.5,
        Label::DRAW => entry.is_proven(),
        Label::ALWAYS => matches!(score, Score::Loss(_)),
        Label::NEVER => matches!(score, Score::Win(_)),
        _ => false,
    };
    is_disputed.then_some((label, score))
}

/// The book's best move of each position from `position` on, for up to a dozen moves.
pub fn best_line(book: &Book, position: &Position) -> Vec<Cell> {
    let (mut position, mut line) = (position.clone(), Vec::new());
    while let Some((cell, entry)) = book.best_move(&position).filter(|_| line.len() < LONGEST_LINE) {
        // The position's own score may come from a better move that the book lacks.
        let own = book.entry(&position).and_then(|entry| entry.score());
        let falls_short =
            own.zip(entry.move_score()).is_some_and(|(own, best)| own.win_rate() - best.win_rate() > LOST);
        if falls_short || position.play_checked(cell).is_err() {
            break;
        }
        line.push(cell);
    }
    line
}
