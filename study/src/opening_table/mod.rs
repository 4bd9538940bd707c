//! The tables that a player prepares an opening rule from: what each next stone is worth, and which colour to take.

mod stones;

use std::{collections::HashSet, time::Duration};

use guzhi::{
    engine::{Engine, Limits, Line, Options, Request},
    game::{Cell, Colour, Opening, OpeningRule, Position, RenjuOpening, Zone, redundant_offers},
};

use self::stones::{next_cells, placed, replayed};
use crate::{
    error::{Error, Result},
    says,
    search::search,
};

/// Yamaguchi allows more, but they are seldom declared.
const MOST_DECLARED: usize = 8;
const TARAGUCHI_OFFERS: usize = 10;
/// Every fourth move in here is listed, and so are the network's favourites outside it.
const FOURTH_MOVE_ZONE: Zone = Zone::Within(3);
const FAVOURITE_FOURTH_MOVES: usize = 16;
/// So many fourth moves at the top of the table are searched again, and at most so many in all.
const LEADING_ROWS: usize = 3;
const MOST_DEEPENED: usize = 8;
/// Those that stand for all, in the table of the 26 openings.
const LIKELY_FOURTH_MOVES: usize = 5;

/// How much work a table gets.
#[derive(Clone, Debug)]
pub struct OpeningEffort {
    /// For a search of the position itself, and for a second search of the best fourth moves.
    pub position: Limits,
    /// For each of the many searches that fill the rows.
    pub row: Limits,
    /// How many rows to list where the candidates are countless, as the even openings of swap2 are.
    pub rows: usize,
}

/// What the stones on the board, or some more, are worth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpeningRow {
    /// The stones to add. There are none in the row of the position itself.
    pub moves: Vec<Cell>,
    /// Which of the 26 openings they complete.
    pub name: Option<RenjuOpening>,
    /// Black's win rate. Where offers follow there is one for each number of them from 1, as white keeps the worst.
    pub black_win_rates: Vec<f32>,
    /// The fifth moves to offer, best first, if the row has four stones.
    pub fifth_moves: Vec<Cell>,
}

/// The answer to the question whether to swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwapAdvice {
    /// This colour is better.
    Take(Colour),
    /// Neither is.
    Either,
    /// Under Taraguchi-10, black does best to keep its colour and offer ten fifth moves.
    OfferTen,
}

/// A position under an opening rule, as the players who act next see it.
///
/// ```
/// use guzhi::engine::{Engine, Limits};
/// use guzhi::game::{OpeningRule, Position, Rule, Size};
/// use guzhi_study::{OpeningEffort, OpeningTable};
///
/// let position = Position::from_pos(Size::square(15)?, Rule::Renju, "h8 h9 h6 i9")?;
/// let effort = OpeningEffort { position: Limits::nodes(5000), row: Limits::nodes(1000), rows: 5 };
/// let table = OpeningTable::new(OpeningRule::Soosorv8, &position, &mut Engine::new(), &effort, &mut |_, _| ())?;
/// assert_eq!((table.rows[0].fifth_moves.len(), table.swaps.len()), (8, 8));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OpeningTable {
    /// Whether the win rates are by the number of offers.
    pub has_offers: bool,
    /// The best for the player who sets them first, but after the row of the position itself if there is one.
    /// A stop leaves out those that were not finished.
    pub rows: Vec<OpeningRow>,
    /// The number of offers to declare with the first row, if the player who sets it declares one.
    pub declare: Option<usize>,
    /// If a swap is to be decided now: the advice, with the declared number of offers that it is for if that matters.
    pub swaps: Vec<(Option<usize>, SwapAdvice)>,
}

struct Analyst<'a> {
    rule: OpeningRule,
    engine: &'a mut Engine,
    effort: &'a OpeningEffort,
    progress: &'a mut dyn FnMut(usize, usize),
}

impl OpeningTable {
    /// A win rate this near to a half counts as even.
    pub const EVEN: f32 = 0.05;

    /// Searches the table, and tells `progress` how many rows of how many are done.
    ///
    /// It is an error if the rule does not allow the stones, or if it has nothing left to decide.
    pub fn new(
        rule: OpeningRule,
        position: &Position,
        engine: &mut Engine,
        effort: &OpeningEffort,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self> {
        use OpeningRule::{LongPro, Pro, Rif, Soosorv8, Swap, Swap2, Taraguchi10, Yamaguchi};
        let (opening, stones) = (replayed(rule, position)?, position.filled().len());
        let mut analyst = Analyst { rule, engine, effort, progress };
        let mut table = match (rule, stones) {
            (Pro | LongPro, ..3) => analyst.best_stones(&opening),
            (Swap | Swap2, ..3) => analyst.even_stones(position, 3 - stones),
            (Swap2, 4) => analyst.even_stones(position, 1),
            (Swap, 3) | (Swap2 | Taraguchi10, 5) => analyst.colour(position),
            (Swap2, 3) => analyst.colour(position).and_then(|mut table| {
                table.rows.extend(analyst.even_stones(position, 2)?.rows);
                Ok(table)
            }),
            (Rif | Yamaguchi | Soosorv8 | Taraguchi10, ..3) => analyst.named_openings(&opening),
            (Rif | Yamaguchi | Soosorv8 | Taraguchi10, 3) => analyst.fourth_moves(&opening),
            (Rif | Yamaguchi | Soosorv8 | Taraguchi10, 4) => analyst.fifth_moves(position),
            _ => Err(Error::new(says::nothing_to_decide(stones, rule))),
        }?;
        // Advice needs every row.
        if effort.row.is_stopped() {
            (table.declare, table.swaps) = (None, Vec::new());
        }
        Ok(table)
    }
}

impl Analyst<'_> {
    fn best_stones(&mut self, opening: &Opening) -> Result<OpeningTable> {
        let (position, legal) = (opening.position(), next_cells(opening));
        let banned = position.empty_cells().filter(|cell| !legal.contains(cell)).collect();
        let lines = self.lines(position, &self.effort.position, Request { lines: self.effort.rows, banned })?;
        let rows = lines.iter().map(|line| row(vec![line.cell()], vec![black_win_rate(line, position)]));
        Ok(OpeningTable { rows: rows.collect(), ..OpeningTable::default() })
    }

    fn colour(&mut self, position: &Position) -> Result<OpeningTable> {
        let rate = self.win_rate(position, &self.effort.position)?;
        let (rows, swaps) = (vec![row(Vec::new(), vec![rate])], vec![(None, better_colour(rate))]);
        Ok(OpeningTable { rows, swaps, ..OpeningTable::default() })
    }

    /// Twice as many proposals as rows are drawn, and a search of its own then judges each.
    fn even_stones(&mut self, position: &Position, count: usize) -> Result<OpeningTable> {
        let (options, mut keys) = (self.engine.options(), HashSet::new());
        let mut rows = self.fill(1..=2 * self.effort.rows as u64, |analyst, seed| {
            analyst.engine.set_options(Options { seed: options.seed.wrapping_add(seed), ..options });
            let moves = analyst.engine.balance(position, count, 0, &analyst.effort.row);
            analyst.engine.set_options(options);
            let moves = moves?;
            let rate = analyst.win_rate(&after(position, &moves), &analyst.effort.row)?;
            Ok(row(moves, vec![rate]))
        })?;
        rows.sort_by(|one, other| most_even(one).0.total_cmp(&most_even(other).0));
        rows.retain(|row| keys.insert(after(position, &row.moves).canonical_key()));
        rows.truncate(self.effort.rows);
        Ok(OpeningTable { rows, ..OpeningTable::default() })
    }

    /// Each opening that can still arise, against white's best fourth move for each number of offers.
    fn named_openings(&mut self, opening: &Opening) -> Result<OpeningTable> {
        let (start, size) = (opening.position().filled().len(), opening.position().size());
        let mut lines = vec![opening.clone()];
        for _ in start..3 {
            let extended =
                |line: &Opening| next_cells(line).into_iter().map(|cell| placed(line, cell)).collect::<Vec<_>>();
            lines = lines.iter().flat_map(extended).collect::<Result<_>>()?;
        }
        let candidates = RenjuOpening::all().filter_map(|name| {
            let named = lines.iter().filter(|line| RenjuOpening::of(line.position().filled(), size) == Some(name));
            Some((name, named.max_by_key(|line| line.position().filled() == name.moves(size))?))
        });
        let mut rows = self.fill(candidates.collect::<Vec<_>>(), |analyst, (name, line)| {
            let mut lowest = vec![1.0_f32; analyst.most_offers()];
            for fourth in analyst.likely_stones(line).into_iter().take(LIKELY_FOURTH_MOVES) {
                let rates = analyst.offers(&after(line.position(), &[fourth]), &analyst.effort.row)?.black_win_rates;
                lowest.iter_mut().zip(rates).for_each(|(lowest, rate)| *lowest = lowest.min(rate));
            }
            Ok(OpeningRow { name: Some(name), ..row(line.position().filled()[start..].into(), lowest) })
        })?;
        let edge = |row: &OpeningRow| match self.rule {
            OpeningRule::Rif => (row.black_win_rates[1] - 0.5).abs(),
            _ => most_even(row).0,
        };
        rows.sort_by(|one, other| edge(one).total_cmp(&edge(other)));
        let declare = rows.first().filter(|_| self.rule == OpeningRule::Yamaguchi).map(|row| most_even(row).1);
        Ok(OpeningTable { has_offers: true, rows, declare, swaps: Vec::new() })
    }

    fn fourth_moves(&mut self, opening: &Opening) -> Result<OpeningTable> {
        let position = opening.position();
        let cells = self.likely_stones(opening).into_iter().enumerate();
        let cells = cells
            .filter(|&(rank, cell)| rank < FAVOURITE_FOURTH_MOVES || FOURTH_MOVE_ZONE.contains(cell, position.size()));
        let mut rows = self.fill(cells.collect::<Vec<_>>(), |analyst, (_, cell)| {
            Ok(OpeningRow { moves: vec![cell], ..analyst.offers(&after(position, &[cell]), &analyst.effort.row)? })
        })?;
        // What the stone gives away. Where a swap follows it, that is its distance from an even game.
        let rule = self.rule;
        let cost = |OpeningRow { black_win_rates: rates, .. }: &OpeningRow, edge: f32| match rule {
            OpeningRule::Rif => rates[1],
            OpeningRule::Yamaguchi => rates.iter().sum(),
            OpeningRule::Taraguchi10 => edge.max(rates[TARAGUCHI_OFFERS - 1] - 0.5),
            _ => edge,
        };
        let cost = |row: &OpeningRow| cost(row, most_even(row).0);
        rows.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
        // The advice rests on the first rows, so those get a longer search, after which others may be first.
        let mut deepened = Vec::new();
        while deepened.len() < MOST_DEEPENED
            && let Some(row) = rows.iter_mut().take(LEADING_ROWS).find(|row| !deepened.contains(&row.moves))
        {
            let deeper = self.offers(&after(position, &row.moves), &self.effort.position)?;
            if self.effort.position.is_stopped() {
                break;
            }
            deepened.push(row.moves.clone());
            *row = OpeningRow { moves: row.moves.clone(), ..deeper };
            rows.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
        }
        let against_best =
            |offers: usize| better_colour(rows.iter().map(|row| row.black_win_rates[offers - 1]).fold(1.0, f32::min));
        let swaps = match self.rule {
            OpeningRule::Rif => vec![(None, against_best(2))],
            OpeningRule::Yamaguchi => (1..=MOST_DECLARED).map(|offers| (Some(offers), against_best(offers))).collect(),
            // White would set a stone and then get the worse side of it.
            _ => rows.first().map(|row| (None, better_colour(0.5 + cost(row)))).into_iter().collect(),
        };
        let declare = rows.first().filter(|_| self.rule == OpeningRule::Soosorv8).map(|row| most_even(row).1);
        Ok(OpeningTable { has_offers: true, rows, declare, swaps })
    }

    fn fifth_moves(&mut self, position: &Position) -> Result<OpeningTable> {
        let row = self.offers(position, &self.effort.position)?;
        let (rates, (edge, most_even)) = (&row.black_win_rates, most_even(&row));
        let swaps = match self.rule {
            OpeningRule::Soosorv8 => {
                rates.iter().zip(1..).map(|(&rate, offers)| (Some(offers), better_colour(rate))).collect()
            }
            OpeningRule::Taraguchi10 if rates[TARAGUCHI_OFFERS - 1] > 0.5 => vec![(None, SwapAdvice::OfferTen)],
            // Black would set a stone and then get the worse side of it.
            OpeningRule::Taraguchi10 => vec![(None, better_colour(0.5 - edge))],
            _ => Vec::new(),
        };
        let declare = (self.rule == OpeningRule::Soosorv8).then_some(most_even);
        Ok(OpeningTable { has_offers: true, rows: vec![row], declare, swaps })
    }

    /// A row for each candidate, until a stop comes.
    fn fill<T>(
        &mut self,
        candidates: impl IntoIterator<Item = T>,
        mut search: impl FnMut(&mut Self, T) -> Result<OpeningRow>,
    ) -> Result<Vec<OpeningRow>> {
        let (candidates, mut rows) = (Vec::from_iter(candidates), Vec::new());
        let count = candidates.len();
        for candidate in candidates {
            (self.progress)(rows.len(), count);
            let row = search(self, candidate)?;
            if self.effort.row.is_stopped() {
                break;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// The row of a position with four stones.
    fn offers(&mut self, position: &Position, limits: &Limits) -> Result<OpeningRow> {
        let lines =
            self.lines(position, limits, Request { lines: self.most_offers(), banned: redundant_offers(position) })?;
        let rates = lines.iter().map(|line| black_win_rate(line, position)).collect();
        Ok(OpeningRow { fifth_moves: lines.iter().map(Line::cell).collect(), ..row(Vec::new(), rates) })
    }

    /// One legal next stone of each shape, the network's favourites first.
    fn likely_stones(&mut self, opening: &Opening) -> Vec<Cell> {
        let (legal, redundant) = (next_cells(opening), redundant_offers(opening.position()));
        let cells = self.engine.policy(opening.position()).into_iter().map(|(cell, _)| cell);
        cells.filter(|cell| legal.contains(cell) && !redundant.contains(cell)).collect()
    }

    fn win_rate(&mut self, position: &Position, limits: &Limits) -> Result<f32> {
        Ok(black_win_rate(&self.lines(position, limits, Request::lines(1))?[0], position))
    }

    fn lines(&mut self, position: &Position, limits: &Limits, request: Request) -> Result<Vec<Line>> {
        let mut report = search(position, self.engine, limits, &request, &mut |_| ())?;
        // Before the first iteration ends, the later lines have no score.
        if report.depth == 0 {
            let first = limits.clone().with_nodes(u64::MAX).with_time(Duration::from_secs(3600)).with_depth(1);
            report = search(position, self.engine, &first, &request, &mut |_| ())?;
        }
        Ok(report.lines)
    }

    fn most_offers(&self) -> usize {
        match self.rule {
            OpeningRule::Rif => 2,
            OpeningRule::Taraguchi10 => TARAGUCHI_OFFERS,
            _ => MOST_DECLARED,
        }
    }
}

fn row(moves: Vec<Cell>, black_win_rates: Vec<f32>) -> OpeningRow {
    OpeningRow { moves, name: None, black_win_rates, fifth_moves: Vec::new() }
}

fn black_win_rate(line: &Line, position: &Position) -> f32 {
    let rate = line.score().win_rate();
    if position.to_move() == Colour::Black { rate } else { 1.0 - rate }
}

/// How near to an even game a row comes, and with how many offers.
fn most_even(row: &OpeningRow) -> (f32, usize) {
    let edges = row.black_win_rates.iter().map(|rate| (rate - 0.5).abs()).zip(1..);
    edges.min_by(|one, other| one.0.total_cmp(&other.0)).expect("a row has a win rate")
}

fn better_colour(black_win_rate: f32) -> SwapAdvice {
    match black_win_rate - 0.5 {
        edge if edge > OpeningTable::EVEN => SwapAdvice::Take(Colour::Black),
        edge if edge < -OpeningTable::EVEN => SwapAdvice::Take(Colour::White),
        _ => SwapAdvice::Either,
    }
}

fn after(position: &Position, moves: &[Cell]) -> Position {
    let mut after = position.clone();
    for &cell in moves {
        after.play(cell).expect("the cell is empty");
    }
    after
}
