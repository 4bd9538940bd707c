//! The league table: ranks, joint ratings, points and the cross table.

use guzhi_support::{
    ratings::{self, Anchor, Encounter},
    terminal::harmless,
};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::results::Results;

/// Best first.
#[derive(Serialize)]
pub struct Standings(Vec<Standing>);

#[derive(Serialize)]
struct Standing {
    /// Equal ratings share one.
    rank: usize,
    name: String,
    elo: f64,
    /// Its 95% interval.
    interval: [f64; 2],
    points: f64,
    games: usize,
    /// Its points against each brain of the standings, in their order, if the two have met.
    against: Vec<Option<f64>>,
}

impl Standings {
    pub fn new(results: &Results, anchor: Option<Anchor>) -> Self {
        let (terms, count) = (&results.terms, results.terms.brains.len());
        let (mut cross, mut games) = (vec![vec![None; count]; count], vec![0; count]);
        let mut encounters = Vec::new();
        for (pairing, players @ [first, second]) in terms.numbering().pairings().enumerate() {
            for points in results.of_pairing(pairing).map(|played| played.half_points() as f64 / 2.0) {
                for (player, other, points) in [(first, second, points), (second, first, 1.0 - points)] {
                    *cross[player][other].get_or_insert(0.0) += points;
                    games[player] += 1;
                }
            }
            encounters.push(Encounter { players, rounds: results.evidence.rounds(pairing) });
        }
        // Rounding lets equal results tie, and adding 0 clears the sign of -0.
        let rounded = |rating: [f64; 3]| rating.map(|elo| (elo * 100.0).round() / 100.0 + 0.0);
        let ratings: Vec<_> = ratings::fit(count, &encounters, anchor).into_iter().map(rounded).collect();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&one, &other| ratings[other][0].total_cmp(&ratings[one][0]));
        let standing = |&player: &usize| {
            let [elo, low, high] = ratings[player];
            Standing {
                rank: 1 + ratings.iter().filter(|other| other[0] > elo).count(),
                name: terms.brains[player].name.clone(),
                elo,
                interval: [low, high],
                points: cross[player].iter().flatten().fold(0.0, |sum, points| sum + points),
                games: games[player],
                against: order.iter().map(|&other| cross[player][other]).collect(),
            }
        };
        Self(order.iter().map(standing).collect())
    }

    pub fn text(&self) -> String {
        let whole = |elo: f64| (elo.round() as i64).to_string();
        let titles = ["rank", "name", "Elo", "95%", "points", "games"].map(String::from);
        let mut rows = vec![titles.into_iter().chain(self.0.iter().map(|other| other.rank.to_string())).collect()];
        rows.extend(self.0.iter().map(|Standing { rank, name, elo, interval, points, games, against }| {
            let interval = interval.map(whole).join(" to ");
            let own = [rank.to_string(), harmless(name), whole(*elo), interval, points.to_string(), games.to_string()];
            let cross = against.iter().map(|points| points.map_or("-".into(), |points| points.to_string()));
            own.into_iter().chain(cross).collect::<Vec<_>>()
        }));
        align(&rows, 1)
    }
}

/// A table whose columns are flush right, but for one.
fn align(rows: &[Vec<String>], flush_left: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if column == flush_left { cell.clone() + &padding } else { padding + cell }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ") + "\n").collect()
}
