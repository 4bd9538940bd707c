//! From a book to a record.

use std::cmp::Reverse;

use guzhi::{
    book::{Book, Entry, Label, Notation, TRANSPOSITION_NOTE, Tree},
    game::{Cell, Content, Position, Symmetry},
};

use crate::record::{Move, NodeId, Record};

/// What an export holds.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    /// How a label tells that a move wins or loses.
    pub notation: Notation,
    /// Whether the other moves get their win rate as a label.
    pub has_values: bool,
    /// The most moves after the start.
    pub most_plies: usize,
}

/// The moves that lead to the start of `tree`, and all its variations, the best first, with comments and labels.
///
/// Where several lines reach one position, only the first goes on. The others end in a comment that names it.
pub fn export(book: &Book, tree: &Tree, options: Export) -> Record {
    let start = tree.position(0);
    let mut record = Record::from_position(&start);
    let mut earlier = Position::new(start.size(), start.rule());
    for node in record.nodes().collect::<Vec<_>>() {
        if let Some(Move { colour, cell: Some(cell) }) = record.played(node) {
            earlier.put(cell, Content::Stone(colour)).expect("the stones of a position fit its board");
            earlier.set_to_move(!colour);
        }
        record.details_mut(node).comment = book.entry(&earlier).unwrap_or_default().comment();
    }
    let entry = |node| book.get(tree.key(node)).unwrap_or_default();
    let mut stack = vec![(0, record.leaves().next().unwrap_or(NodeId::ROOT), 0)];
    while let Some((node, id, plies)) = stack.pop() {
        let position = tree.position(node);
        let edges = tree.edges(node).iter().filter(|_| plies < options.most_plies);
        let mut moves: Vec<_> = edges.map(|edge| (edge, entry(edge.child))).collect();
        moves.sort_by_key(|(_, entry)| Reverse(entry.move_score().map(|score| score.number())));
        let tagged: Vec<_> = moves.iter().filter_map(|(edge, entry)| Some((edge.cell?, entry))).collect();
        let labels = labels(book, &position, &tagged, options);
        if !labels.is_empty() {
            record.details_mut(id).labels = labels;
        }
        for (edge, entry) in moves {
            let child = record.add(id, Some(Move { colour: position.to_move(), cell: edge.cell }));
            if !entry.comment().is_empty() {
                record.details_mut(child).comment = entry.comment();
            }
            if tree.parents(edge.child)[0] == node {
                stack.push((edge.child, child, plies + 1));
            } else if !tree.edges(edge.child).is_empty() {
                let line = start.filled().iter().copied().map(Some).chain(tree.line(edge.child));
                let names: Vec<String> = line.map(|cell| cell.map_or("pass".into(), Cell::pos)).collect();
                record.details_mut(child).add_comment(&format!("{TRANSPOSITION_NOTE}{}", names.join(" ")));
            }
        }
    }
    record
}

/// Each mark once among its mirror images, and the tags of the moves.
fn labels(book: &Book, position: &Position, moves: &[(Cell, &Entry)], options: Export) -> Vec<(Cell, String)> {
    let mut labels = book.marks(position);
    if !labels.is_empty() {
        let symmetries = Symmetry::all_of(position);
        let rank = |cell: Cell| (moves.iter().any(|&(played, _)| played == cell), cell);
        labels.retain(|&(cell, _)| symmetries.iter().all(|way| rank(way.image(cell, position.size())) <= rank(cell)));
    }
    for &(cell, entry) in moves {
        let tag = match (entry.label.lowercase(), options.notation) {
            (Label::WIN, Notation::RenLib) => "a".into(),
            (Label::LOSS, Notation::RenLib) => "c".into(),
            (Label::UNDECIDED, _) if !options.has_values => continue,
            _ => entry.tag().to_ascii_lowercase(),
        };
        // A mark hides the engine's tag, but a person's claim must not be lost.
        let is_hidden = entry.claim().is_none() && labels.iter().any(|&(marked, _)| marked == cell);
        labels.extend((!tag.is_empty() && !is_hidden).then_some((cell, tag)));
    }
    labels
}
