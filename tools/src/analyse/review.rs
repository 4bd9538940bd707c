//! A game's review, as text and as JSON.

use anyhow::Result;
use guzhi::{
    engine::Engine,
    game::{Content, Outcome},
};
use guzhi_study::{Branch, Mark, Review, ReviewedMove};
use guzhi_support::terminal::harmless;
use guzhi_view::{Ending, MoveVerdict, Prior, Stone};
use serde::Serialize;

#[derive(Serialize)]
pub struct ReviewedGame {
    /// The outcome in words.
    result: Option<String>,
    /// How the game ended on the board.
    outcome: Option<Ending>,
    /// How the record says that its main line ended.
    recorded_result: Option<Ending>,
    /// The board before the first of the moves.
    stones: Vec<Stone>,
    moves: Vec<MoveVerdict>,
    #[serde(skip)]
    pub review: Review,
}

impl ReviewedGame {
    /// With an `engine`, each move gets the policy of the position before it.
    pub fn new(review: Review, branch: &Branch, mut engine: Option<&mut Engine>) -> Result<Self> {
        let start = review.moves.first().map_or(branch.plies().len(), |first| first.number - 1);
        let mut shown = branch.position(review.rule, start)?.0;
        let (stones, mut moves) = (Stone::all(&shown), Vec::new());
        for reviewed @ ReviewedMove { number, ply, .. } in &review.moves {
            let before = branch.position(review.rule, number - 1)?.0;
            let mut verdict = MoveVerdict::new(reviewed);
            verdict.set_up = Stone::changes(&shown, &before);
            verdict.policy = engine.as_mut().map(|engine| Prior::all(engine.policy(&before)));
            moves.push(verdict);
            shown = before;
            ply.played.cell.into_iter().try_for_each(|cell| shown.put(cell, Content::Stone(ply.played.colour)))?;
        }
        let (result, outcome) = (review.outcome.map(describe), review.outcome.map(Ending::from));
        let is_main_line = Branch::main(branch.record()).plies() == branch.plies();
        let recorded_result = branch.record().result.filter(|_| is_main_line).map(Ending::from);
        Ok(Self { result, outcome, recorded_result, stones, moves, review })
    }

    pub fn text(&self) -> String {
        let mut lines = vec!["     move       win rate   loss  better".to_owned()];
        lines.extend(self.review.moves.iter().map(row));
        lines.push(String::new());
        let scope = if self.review.was_stopped { " among these moves" } else { "" };
        for mark in [Mark::TurningPoint, Mark::MissedWin] {
            let marked = self.review.moves.iter().filter(|reviewed| reviewed.mark == Some(mark));
            let marked: Vec<String> =
                marked.map(|reviewed| format!("{} ({})", reviewed.number, reviewed.ply.played)).collect();
            lines
                .push(format!("{mark}s{scope}: {}", if marked.is_empty() { "none".into() } else { marked.join(", ") }));
        }
        lines.push(format!("result: {}", self.result.as_deref().unwrap_or("not decided on the board")));
        lines.join("\n")
    }
}

fn row(reviewed: &ReviewedMove) -> String {
    let ReviewedMove { number, ply, is_dealt, win_rate, loss, mark, .. } = reviewed;
    let better = reviewed.better().map(|line| format!("{:>6.1}  {:<4}", 100.0 * loss, line.cell().pos()));
    let mark = mark.map(|mark| mark.to_string()).or(is_dealt.then(|| "dealt".into())).unwrap_or_default();
    let (better, remarks) = (better.unwrap_or_default(), harmless(&format!("{mark} {}", ply.comment)));
    let (colour, played, percent) = (ply.played.colour, ply.played, 100.0 * win_rate);
    format!("{number:>3}  {colour} {played:<4} {percent:>7.1}% {better:<12} {remarks}").trim_end().into()
}

fn describe(outcome: Outcome) -> String {
    match outcome {
        Outcome::Five(colour) => format!("{colour} wins with five in a row"),
        Outcome::Foul => "white wins by black's foul".into(),
        Outcome::Full => "a draw on a full board".into(),
    }
}
