//! Which positions of a book to search next, and how their values are backed up the tree.
//!
//! There is one kind of search: for a position's best move among those that the book has no value for. A position's
//! value is then that of its best move. All state that matters is in the book, so the work can stop at any time.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
};

use guzhi::{
    book::{Book, Entry, Tree},
    engine::{Engine, Limits, Line, Request, Score},
    game::{Cell, Position},
};

use crate::{error::Result, search::search};

/// What a ply adds to a line's cost, in points of score. Less makes a narrower and deeper book.
const PLY_COST: i32 = 16;
/// A stored value outranks those of its moves while it is this much deeper than all of them.
const DEPTH_MARGIN: i16 = 4;

/// The work on a book from one position on. It first analyses what the book holds, and then adds to it, best first.
///
/// The searches of one batch may run on several threads, in any order.
///
/// ```
/// use guzhi::book::{Book, Tree};
/// use guzhi::engine::{Engine, Limits};
/// use guzhi::game::{Position, Rule, Size};
/// use guzhi_study::book::Growth;
///
/// let (mut book, start) = (Book::new(), Position::from_pos(Size::square(15)?, Rule::Renju, "c3 m12 c12")?);
/// let mut growth = Growth::new(Tree::new(&book, &start).expect("it has a key"), 1);
/// let mut engine = Engine::new();
/// while book.len() < 5 {
///     for search in growth.analysis(&mut book).unwrap_or_else(|| growth.best_first(&book, 1)) {
///         let found = search.run(&mut engine, &Limits::nodes(500))?;
///         growth.store(&mut book, found.expect("nothing stops the search"));
///     }
/// }
/// let (_, best) = book.best_move(&start).expect("the start has grown moves");
/// assert_eq!(book.entry(&start).and_then(|entry| entry.score()), best.move_score());
/// # Ok::<(), guzhi_study::Error>(())
/// ```
#[derive(Debug)]
pub struct Growth {
    tree: Tree,
    least_depth: u32,
    /// The nodes that the analysis has yet to look at, by their number of moves.
    levels: Vec<Vec<usize>>,
    /// How many nodes there were when the analysis began its current pass, or `None` once it is complete.
    nodes_before_pass: Option<usize>,
    /// The nodes that have no move left to add, as all others lose within so many plies.
    exhausted: HashMap<usize, u32>,
    /// The nodes to which this run has added a move, which is at least as good as all that it has not added.
    widened: HashSet<usize>,
}

/// A search that [`Growth`] asks for.
#[derive(Clone, Debug)]
pub struct Search {
    node: usize,
    position: Position,
    known_moves: Vec<Cell>,
    least_depth: u32,
    is_analysis: bool,
}

/// The result of a [`Search`].
#[derive(Clone, Debug)]
pub struct Found {
    search: Search,
    line: Line,
    depth: u32,
}

impl Search {
    /// Whether it only checks that the book's moves of an inner position leave out no better one.
    pub fn is_check(&self) -> bool {
        self.is_analysis && !self.known_moves.is_empty()
    }

    /// Searches within `limits`, and beyond them if the least depth asks for it. A stopped search finds nothing.
    pub fn run(self, engine: &mut Engine, limits: &Limits) -> Result<Option<Found>> {
        let request = Request { lines: 1, banned: self.known_moves.clone() };
        let mut report = search(&self.position, engine, limits, &request, &mut |_| ())?;
        if report.depth < self.least_depth && matches!(report.best().score(), Score::Value(_)) {
            let deeper = limits.clone().with_nodes(u64::MAX).with_depth(self.least_depth);
            report = search(&self.position, engine, &deeper, &request, &mut |_| ())?;
        }
        Ok((!limits.is_stopped()).then(|| Found { line: report.best().clone(), depth: report.depth, search: self }))
    }
}

impl Growth {
    /// A value from a search of less than `least_depth` counts as none.
    pub fn new(tree: Tree, least_depth: u32) -> Self {
        let (levels, nodes_before_pass, (exhausted, widened)) = (levels(&tree), Some(tree.count()), Default::default());
        Self { tree, least_depth: least_depth.max(1), levels, nodes_before_pass, exhausted, widened }
    }

    /// How many positions the analysis has yet to look at in this pass.
    pub fn unanalysed(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// The next searches of the analysis, which passes from the longest lines to the start until a pass adds no move.
    /// All of them must be stored before the next call.
    pub fn analysis(&mut self, book: &mut Book) -> Option<Vec<Search>> {
        if self.levels.is_empty() && self.nodes_before_pass.take()? < self.tree.count() {
            // A move that was added may, by another order, also be a move of positions that the pass has left behind.
            (0..self.tree.count()).for_each(|node| self.tree.extend(book, node));
            (self.levels, self.nodes_before_pass) = (levels(&self.tree), Some(self.tree.count()));
        }
        let mut searches = Vec::new();
        for node in self.levels.pop()? {
            let position = self.tree.position(node);
            if let Some(winner) = position.five_on_board() {
                if winner != position.to_move() {
                    self.set_score(book, node, Score::Loss(0), 0);
                }
            } else if position.is_full() {
                self.set_score(book, node, Score::Value(0), 0);
            } else if self.needs_search(book, node) {
                searches.push(self.search(book, node, position, true));
            } else {
                self.back_up(book, node);
            }
        }
        Some(searches)
    }

    /// Up to `count` searches, each of which adds a move to one of the lines that cost least. A line costs what its
    /// moves give away against the best ones, and a little for each ply. There are none once the start is proven.
    pub fn best_first(&self, book: &Book, count: usize) -> Vec<Search> {
        let (mut queue, mut seen, mut searches) = (BinaryHeap::from([(Reverse(0), 0)]), HashSet::new(), Vec::new());
        while let Some((Reverse(cost), node)) = queue.pop().filter(|_| searches.len() < count) {
            if !seen.insert(node) || self.entry(book, node).is_proven() {
                continue;
            }
            let estimates = self.moves(book, node).filter_map(|(child, entry)| match entry.move_score()? {
                Score::Value(value) => Some((child, value)),
                Score::Win(_) | Score::Loss(_) => None,
            });
            let estimates: Vec<(usize, i32)> = estimates.collect();
            if !self.exhausted.contains_key(&node)
                && (!self.has_open_leaf(book, node) || self.exceeds_moves(book, node))
            {
                let position = Some(self.tree.position(node)).filter(|position| !position.is_full());
                searches.extend(position.map(|position| self.search(book, node, position, false)));
            }
            let best = estimates.iter().map(|&(_, value)| value).max().unwrap_or(0);
            queue.extend(estimates.iter().map(|&(child, value)| (Reverse(cost + best - value + PLY_COST), child)));
        }
        searches
    }

    /// Takes a result into the book. The analysis adds a move only if it wins, or is better than all that the book has.
    pub fn store(&mut self, book: &mut Book, Found { search, line, depth }: Found) {
        let Search { node, mut position, known_moves, is_analysis, .. } = search;
        // Another search may have added one of this node's moves by another order.
        self.tree.extend(book, node);
        let (score, best) = (line.score(), self.best_move(book, node));
        let is_better = best.is_some_and(|(best, _)| score.number() > best.number());
        match score {
            // Bans do not hold if they leave no legal move.
            _ if known_moves.contains(&line.cell()) => _ = self.exhausted.insert(node, 0),
            Score::Loss(plies) => _ = self.exhausted.insert(node, plies),
            Score::Value(_) if is_analysis && !is_better => {}
            _ => {
                position.play(line.cell()).expect("the search's move is legal");
                if book.edit(&position, |entry| entry.improve_move_score(score, depth)).is_err() {
                    self.exhausted.insert(node, u32::MAX);
                }
                self.widened.insert(node);
                self.tree.extend(book, node);
            }
        }
        let mut changed = Vec::new();
        if self.best_move(book, node).is_none() {
            self.set_score(book, node, score, depth);
            changed.push(node);
        } else if self.back_up(book, node) {
            changed.push(node);
        }
        // The analysis comes to the parents by itself.
        while let Some(child) = changed.pop().filter(|_| !is_analysis) {
            for parent in self.tree.parents(child).to_vec() {
                // Where a move outside the book might now be the best, the value waits for a search.
                let is_covered = self.exhausted.contains_key(&parent)
                    || self.widened.contains(&parent) && self.has_open_leaf(book, parent);
                if (is_covered || !self.exceeds_moves(book, parent)) && self.back_up(book, parent) {
                    changed.push(parent);
                }
            }
        }
    }

    fn search(&self, book: &Book, node: usize, position: Position, is_analysis: bool) -> Search {
        let has_moves = !self.tree.edges(node).is_empty();
        let moves = if has_moves { book.moves(&position) } else { Vec::new() };
        let known_moves =
            moves.into_iter().filter(|(_, entry)| entry.score().is_some()).map(|(cell, _)| cell).collect();
        Search { node, position, known_moves, least_depth: self.least_depth, is_analysis }
    }

    fn needs_search(&self, book: &Book, node: usize) -> bool {
        let mut ways_in = self.tree.parents(node).iter().flat_map(|&parent| self.tree.edges(parent));
        let is_reached_fairly = node == 0 || ways_in.any(|edge| edge.child == node && !edge.is_foul);
        let entry = self.entry(book, node);
        is_reached_fairly
            && match (entry.score(), self.best_move(book, node).map(|(best, _)| best)) {
                (Some(Score::Win(_) | Score::Loss(_)), _) | (_, Some(Score::Win(_))) => false,
                (None, _) | (_, Some(Score::Loss(_))) => true,
                _ if i64::from(entry.depth) < self.least_depth.into() => true,
                _ => self.exceeds_moves(book, node),
            }
    }

    /// Gives a node the score of its best move, and says whether its entry has changed.
    fn back_up(&mut self, book: &mut Book, node: usize) -> bool {
        let Some((best, depth)) = self.best_move(book, node) else { return false };
        let before = self.entry(book, node);
        let score = match (best, self.exhausted.get(&node)) {
            (Score::Win(_), _) => best,
            // A loss is proven only when the moves outside the book are too.
            (Score::Loss(plies), Some(&others)) if others < u32::MAX && self.has_every_value(book, node) => {
                Score::Loss(plies.max(others))
            }
            (Score::Loss(_), _) => return false,
            (Score::Value(_), _) if self.outranks_moves(book, node) => return false,
            (Score::Value(_), _) => best,
        };
        self.set_score(book, node, score, depth);
        self.entry(book, node) != before
    }

    /// A proof gives way only to a shorter one, and the depth never falls.
    fn set_score(&self, book: &mut Book, node: usize, score: Score, depth: u32) {
        book.edit_at(self.tree.key(node), |entry| {
            let depth = depth.max(entry.score().map_or(0, |_| entry.depth.max(0) as u32));
            if entry.is_proven() { entry.improve_score(score, depth) } else { entry.set_score(score, depth) }
        });
    }

    /// Whether a node's value is better than those of all its moves, and not because it is deeper.
    fn exceeds_moves(&self, book: &Book, node: usize) -> bool {
        let scores = self.entry(book, node).score().zip(self.best_move(book, node));
        scores.is_some_and(|(own, (best, _))| own.number() > best.number()) && !self.outranks_moves(book, node)
    }

    /// The move that was added last stands for all that are not in the book, until it is proven or gets moves itself.
    fn has_open_leaf(&self, book: &Book, node: usize) -> bool {
        let is_open = |entry: &Entry| matches!(entry.score(), Some(Score::Value(_)));
        self.moves(book, node).any(|(child, entry)| is_open(&entry) && self.tree.edges(child).is_empty())
    }

    fn outranks_moves(&self, book: &Book, node: usize) -> bool {
        let own = self.entry(book, node);
        own.score().is_some() && self.moves(book, node).all(|(_, entry)| own.depth > entry.depth + 1 + DEPTH_MARGIN)
    }

    fn has_every_value(&self, book: &Book, node: usize) -> bool {
        self.moves(book, node).all(|(_, entry)| entry.score().is_some())
    }

    /// The score of the best move that has one, and its depth.
    fn best_move(&self, book: &Book, node: usize) -> Option<(Score, u32)> {
        let scored =
            self.moves(book, node).filter_map(|(_, entry)| Some((entry.move_score()?, entry.depth.max(0) as u32 + 1)));
        scored.max_by_key(|&(score, depth)| (score.number(), depth))
    }

    /// The nodes after each legal stone, with their entries.
    fn moves(&self, book: &Book, node: usize) -> impl Iterator<Item = (usize, Entry)> {
        let edges = self.tree.edges(node).iter().filter(|edge| edge.cell.is_some() && !edge.is_foul);
        edges.map(move |edge| (edge.child, self.entry(book, edge.child)))
    }

    fn entry(&self, book: &Book, node: usize) -> Entry {
        book.get(self.tree.key(node)).unwrap_or_default()
    }
}

/// The nodes of a tree, by their number of moves.
fn levels(tree: &Tree) -> Vec<Vec<usize>> {
    let mut levels: Vec<Vec<usize>> = Vec::new();
    for node in 0..tree.count() {
        let level = tree.line(node).len();
        levels.resize(levels.len().max(level + 1), Vec::new());
        levels[level].push(node);
    }
    levels
}
