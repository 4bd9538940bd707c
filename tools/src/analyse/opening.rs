//! A position under an opening rule, as text and as JSON.

use anyhow::Result;
use guzhi::{
    engine::Engine,
    game::{Cell, OpeningRule, Position},
};
use guzhi_study::{OpeningRow, OpeningTable, SwapAdvice};
use guzhi_support::progress;
use serde::Serialize;

use super::args::Args;
use crate::board::{self, Marks};

#[derive(Serialize)]
pub struct OpeningAnalysis {
    opening_rule: String,
    has_offers: bool,
    rows: Vec<Row>,
    declare: Option<usize>,
    swaps: Vec<Swap>,
    #[serde(skip)]
    rule: OpeningRule,
    #[serde(skip)]
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Row {
    moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    black_win_rates: Vec<f64>,
    fifth_moves: Vec<String>,
}

#[derive(Serialize)]
struct Swap {
    offers: Option<usize>,
    /// `black`, `white`, `either` or `offer_ten`.
    take: String,
}

impl OpeningAnalysis {
    pub fn new(rule: OpeningRule, position: &Position, engine: &mut Engine, args: &Args) -> Result<Self> {
        let bar = progress::bar(1, 0);
        let table = OpeningTable::new(rule, position, engine, &args.opening_effort(), &mut |done, count| {
            bar.set_length(count as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        let OpeningTable { has_offers, rows, declare, swaps, .. } = table?;
        let swaps = swaps.into_iter().map(|(offers, advice)| Swap {
            offers,
            take: match advice {
                SwapAdvice::Take(colour) => colour.to_string(),
                SwapAdvice::Either => "either".into(),
                SwapAdvice::OfferTen => "offer_ten".into(),
            },
        });
        let cells = match &rows[..] {
            [only] if only.moves.is_empty() => only.fifth_moves.clone(),
            _ if rows.iter().all(|row| row.moves.len() == 1) => rows.iter().take(9).map(|row| row.moves[0]).collect(),
            _ => Vec::new(),
        };
        let (rows, swaps) = (rows.iter().map(Row::new).collect(), swaps.collect());
        Ok(Self { opening_rule: rule.to_string(), has_offers, rows, declare, swaps, rule, cells })
    }

    pub fn text(&self, position: &Position) -> String {
        let mut lines = board::draw(position, &Marks { cursor: None, cells: self.cells.clone() });
        let (stones, columns) = (position.filled().len(), self.rows.first().map_or(0, |row| row.black_win_rates.len()));
        let subject = match stones {
            _ if !self.has_offers => "black's win rate",
            ..3 => "black's win rate by the number of offers, against the best of white's likeliest fourth moves",
            3 => "black's win rate for each fourth move, by the number of offers",
            _ => "black's win rate by the number of offers",
        };
        lines.push(format!("\n{}: {subject}; * is about even", self.opening_rule));
        let width = self.rows.iter().map(|row| row.title().len()).max().unwrap_or(0);
        if self.has_offers {
            let numbers: String = (1..=columns).map(|offers| format!("{offers:>5} ")).collect();
            lines.push(format!("{:width$} {numbers}{}", "", if stones < 3 { "" } else { " fifth moves, best first" }));
        }
        for row in &self.rows {
            let is_even = |rate: f64| (rate - 0.5).abs() <= OpeningTable::EVEN.into();
            let rates = row
                .black_win_rates
                .iter()
                .map(|&rate| format!("{:>4.0}%{}", 100.0 * rate, if is_even(rate) { '*' } else { ' ' }));
            let line = format!("{:width$} {} {}", row.title(), rates.collect::<String>(), row.fifth_moves.join(" "));
            lines.push(line.trim_end().into());
        }
        lines.push(String::new());
        lines.extend(self.swap_sentences());
        if let Some((count, row)) = self.declare.zip(self.rows.first()) {
            let stones = if row.moves.is_empty() { String::new() } else { format!("{} and ", row.moves.join(" ")) };
            lines.push(format!("most even: {stones}{count} offer{}", if count == 1 { "" } else { "s" }));
        }
        lines.join("\n")
    }

    /// One for each run of numbers of offers with the same advice.
    fn swap_sentences(&self) -> impl Iterator<Item = String> {
        self.swaps.chunk_by(|one, other| one.take == other.take).map(|run| {
            let condition = match (run[0].offers, run[run.len() - 1].offers) {
                (Some(1), Some(1)) => " with 1 offer".into(),
                (Some(first), Some(last)) if first == last => format!(" with {first} offers"),
                (Some(first), Some(last)) => format!(" with {first} to {last} offers"),
                _ => String::new(),
            };
            let may_extend = self.rule == OpeningRule::Swap2 && self.rows.len() > 1;
            let advice = match run[0].take.as_str() {
                "either" if may_extend => "either colour will do, or add two of the stones above".into(),
                "either" => "either colour will do".into(),
                "offer_ten" => "keep black, and offer ten fifth moves".into(),
                colour => format!("take {colour}"),
            };
            format!("swap{condition}: {advice}")
        })
    }
}

impl Row {
    fn new(row: &OpeningRow) -> Self {
        let names = |cells: &[Cell]| cells.iter().copied().map(Cell::pos).collect();
        Self {
            moves: names(&row.moves),
            name: row.name.map(|name| name.to_string()),
            black_win_rates: row.black_win_rates.iter().map(|&rate| (f64::from(rate) * 1e4).round() / 1e4).collect(),
            fifth_moves: names(&row.fifth_moves),
        }
    }

    fn title(&self) -> String {
        let moves = if self.moves.is_empty() { "as it stands".into() } else { self.moves.join(" ") };
        self.name.as_ref().map_or(moves.clone(), |name| format!("{moves:<9} {name}"))
    }
}
