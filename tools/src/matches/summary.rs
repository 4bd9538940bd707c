//! Scores, Elo, move times and forfeits, as text or JSON.

use std::collections::BTreeMap;

use guzhi_tools::{elo::Sprt, terminal::harmless};
use serde::Serialize;

use super::results::{Ending, Results};

#[derive(Serialize)]
pub struct Summary {
    version: u32,
    games: usize,
    pairings: Vec<Pairing>,
    brains: Vec<Conduct>,
}

/// From the first brain's view.
#[derive(Serialize)]
struct Pairing {
    first: String,
    second: String,
    wins: usize,
    losses: usize,
    draws: usize,
    score: f64,
    pairs: u32,
    /// The estimate, and the ends of its 95% interval. JSON has `null` for an infinite one.
    elo: Option<[f64; 3]>,
    sprt: Option<Test>,
    #[serde(skip)]
    verdicts: String,
}

#[derive(Serialize)]
struct Test {
    llr: f64,
    passed: Option<bool>,
}

#[derive(Serialize)]
struct Conduct {
    name: String,
    mean_move_ms: u64,
    longest_move_ms: u64,
    forfeits: BTreeMap<Ending, usize>,
}

impl Summary {
    pub fn new(results: &Results, sprt: Option<Sprt>) -> Self {
        Self {
            version: 1,
            games: results.games.len(),
            pairings: (0..results.terms.pairing_count()).map(|pairing| Pairing::new(results, pairing, sprt)).collect(),
            brains: (0..results.terms.brains.len()).map(|brain| Conduct::new(results, brain)).collect(),
        }
    }

    pub fn text(&self) -> String {
        let scores =
            self.pairings.iter().map(|Pairing { first, second, wins, losses, draws, score, verdicts, .. }| {
                format!("{first} against {second}: +{wins} -{losses} ={draws}, {:.1}%, {verdicts}", 100.0 * score)
            });
        let conduct = self.brains.iter().map(|Conduct { name, mean_move_ms, longest_move_ms, forfeits }| {
            let cause = |ending| serde_json::json!(ending).as_str().unwrap_or_default().to_owned();
            let causes: Vec<String> =
                forfeits.iter().map(|(ending, count)| format!("{} {count}", cause(ending))).collect();
            let forfeits = if causes.is_empty() { "none".into() } else { causes.join(", ") };
            format!("{name}: {mean_move_ms} ms a move, {longest_move_ms} at most; forfeits: {forfeits}")
        });
        scores.chain(conduct).map(|line| harmless(&line) + "\n").collect()
    }
}

impl Pairing {
    fn new(results: &Results, pairing: usize, sprt: Option<Sprt>) -> Self {
        let count =
            |half_points| results.of_pairing(pairing).filter(|played| played.half_points() == half_points).count();
        let ([losses, draws, wins], pairs) = ([0, 1, 2].map(count), results.pairs(pairing));
        let [first, second] = results.terms.pairings()[pairing].map(|brain| results.terms.brains[brain].name.clone());
        Self {
            first,
            second,
            wins,
            losses,
            draws,
            score: (2 * wins + draws) as f64 / (2 * (wins + draws + losses)).max(1) as f64,
            pairs: pairs.count(),
            elo: pairs.elo(),
            sprt: sprt.map(|sprt| Test { llr: sprt.ratio(pairs), passed: sprt.verdict(pairs) }),
            verdicts: sprt.map_or(pairs.to_string(), |sprt| format!("{pairs}; {}", sprt.describe(pairs))),
        }
    }
}

impl Conduct {
    fn new(results: &Results, brain: usize) -> Self {
        let (mut times, mut forfeits) = (Vec::<u64>::new(), BTreeMap::new());
        for played in results.games.values() {
            let Some(colour) = results.terms.players(played.number).iter().position(|&player| player == brain) else {
                continue;
            };
            times.extend(played.times.iter().skip((played.opening_length() + colour) % 2).step_by(2));
            if played.ending >= Ending::Time && played.winner as usize != colour {
                *forfeits.entry(played.ending).or_default() += 1;
            }
        }
        Self {
            name: results.terms.brains[brain].name.clone(),
            mean_move_ms: times.iter().sum::<u64>() / times.len().max(1) as u64,
            longest_move_ms: times.iter().copied().max().unwrap_or(0),
            forfeits,
        }
    }
}
