//! The article's arithmetic for every cell of a position.

use guzhi::{
    article::{self, Trial, TrialEnd},
    game::{DIRECTIONS, Position},
};
use guzhi_study::{ExplainedMove, ScoredStone};
use serde_json::{Value, json};

pub fn lesson(position: &Position) -> Value {
    let mut trials = Vec::new();
    let choice = article::watch_choice(position, &mut |trial| trials.push(trial));
    let moves = position.empty_cells().filter_map(|cell| ExplainedMove::new(position, cell).ok()).map(|explained| {
        let trial = trials.iter().find(|trial| trial.cell == explained.stone.cell);
        json!({
            "stone": stone(&explained.stone),
            "best_reply": explained.best_reply.as_ref().map(stone),
            "value": explained.value,
            "trial": trial.map(trial_json),
        })
    });
    let choice = choice.map(|choice| choice.cell.pos());
    json!({ "choice": choice, "moves": moves.collect::<Vec<_>>(), "table": article::LINE_SCORES })
}

fn stone(ScoredStone { colour, cell, runs, score, .. }: &ScoredStone) -> Value {
    let runs = runs.iter().zip(DIRECTIONS).map(|(run, direction)| {
        json!({ "direction": direction, "stones": run.stones, "open_ends": run.open_ends, "score": run.score })
    });
    json!({ "colour": colour.to_string(), "cell": cell.pos(), "runs": runs.collect::<Vec<_>>(), "score": score })
}

fn trial_json(&Trial { bound, end, .. }: &Trial) -> Value {
    match end {
        TrialEnd::Five => json!({ "end": "five" }),
        TrialEnd::BestSoFar => json!({ "end": "best so far" }),
        TrialEnd::FirstCut => json!({ "end": "first cut", "bound": bound }),
        TrialEnd::SecondCut(reply, score) => {
            json!({ "end": "second cut", "bound": bound, "reply": reply.pos(), "reply_score": score })
        }
    }
}
