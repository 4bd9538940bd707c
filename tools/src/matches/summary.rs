//! Scores, Elo, move times and forfeits, as text or JSON.

use std::collections::BTreeMap;

use anyhow::Result;
use guzhi_support::{
    elo::Sprt,
    ratings::Anchor,
    terminal::{self, harmless},
};
use serde::Serialize;

use super::{
    args::Report,
    played::{Diagnosis, Ending, Played},
    results::Results,
    standings::Standings,
    terms::Terms,
};

pub fn print(report: &Report, results: &Results) -> Result<()> {
    let summary = Summary::new(results, report.sprt, anchor(report, &results.terms)?);
    terminal::print(&if report.json { terminal::json(&summary)? } else { summary.text() })
}

/// What `--pin` asks for.
pub fn anchor(report: &Report, terms: &Terms) -> Result<Option<Anchor>> {
    report.pin.as_ref().map(|pin| pin.anchor(&terms.brains)).transpose()
}

#[derive(Serialize)]
struct Summary {
    version: u32,
    games: usize,
    pairings: Vec<Pairing>,
    brains: Vec<Conduct>,
    standings: Standings,
    forfeits: Vec<Forfeit>,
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
    /// Those that the Elo and the test rest on.
    pairs: u32,
    /// The games that they leave out.
    repeats: usize,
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

#[derive(Serialize)]
struct Forfeit {
    game: usize,
    name: String,
    cause: Ending,
    #[serde(flatten)]
    diagnosis: Diagnosis,
}

impl Summary {
    fn new(results: &Results, sprt: Option<Sprt>, anchor: Option<Anchor>) -> Self {
        Self {
            version: 1,
            games: results.games.len(),
            pairings: (0..results.terms.numbering().pairing_count())
                .map(|pairing| Pairing::new(results, pairing, sprt))
                .collect(),
            brains: (0..results.terms.brains.len()).map(|brain| Conduct::new(results, brain)).collect(),
            standings: Standings::new(results, anchor),
            forfeits: results.games.values().filter_map(Forfeit::new).collect(),
        }
    }

    fn text(&self) -> String {
        let scores =
            self.pairings.iter().map(|Pairing { first, second, wins, losses, draws, score, verdicts, .. }| {
                format!("{first} against {second}: +{wins} -{losses} ={draws}, {:.1}%, {verdicts}", 100.0 * score)
            });
        let conduct = self.brains.iter().map(|Conduct { name, mean_move_ms, longest_move_ms, forfeits }| {
            let causes: Vec<String> = forfeits.iter().map(|(ending, count)| format!("{ending} {count}")).collect();
            let forfeits = if causes.is_empty() { "none".into() } else { causes.join(", ") };
            format!("{name}: {mean_move_ms} ms a move, {longest_move_ms} at most; forfeits: {forfeits}")
        });
        let repeats: usize = self.pairings.iter().map(|pairing| pairing.repeats).sum();
        let note = format!("{repeats} games are in pairs that repeat an earlier game, and count for no Elo or test");
        let lines = scores.chain(conduct).chain((repeats > 0).then_some(note));
        lines.map(|line| harmless(&line) + "\n").collect::<String>() + "\n" + &self.standings.text()
    }
}

impl Pairing {
    fn new(results: &Results, pairing: usize, sprt: Option<Sprt>) -> Self {
        let count =
            |half_points| results.of_pairing(pairing).filter(|played| played.half_points() == half_points).count();
        let ([losses, draws, wins], pairs) = ([0, 1, 2].map(count), results.evidence.pairs(pairing));
        let [first, second] = results.terms.names(results.terms.numbering().first_of_pair(pairing, 0));
        Self {
            first,
            second,
            wins,
            losses,
            draws,
            score: (2 * wins + draws) as f64 / (2 * (wins + draws + losses)).max(1) as f64,
            pairs: pairs.count(),
            repeats: results.evidence.repeats(pairing),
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
            let Some(colour) = played.players(&results.terms).iter().position(|&player| player == brain) else {
                continue;
            };
            times.extend(played.times.iter().skip((played.opening_length() + colour) % 2).step_by(2));
            if played.forfeiter().is_some_and(|loser| loser as usize == colour) {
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

impl Forfeit {
    fn new(played: &Played) -> Option<Self> {
        let (name, diagnosis) = (played.name(played.forfeiter()?).into(), played.diagnosis.clone().unwrap_or_default());
        Some(Self { game: played.number, name, cause: played.ending, diagnosis })
    }
}
