//! From a record to a book.

use guzhi::{
    book::{Book, Notation},
    game::{Content, Position, Rule},
};

use crate::{
    error::{Error, Result},
    record::{NodeId, Record},
    says,
};

/// Adds each position of `record` up to `most_plies` moves, with its comment and its labels.
///
/// A text that has no room does not keep the rest out. The first such failure is returned at the end.
pub fn import(book: &mut Book, record: &Record, rule: Rule, notation: Notation, most_plies: usize) -> Result<()> {
    if record.is_continuous {
        return Err(Error::new(says::continuous_book()));
    }
    let (mut stack, mut result) = (vec![(NodeId::ROOT, Position::new(record.size, rule), 0)], Ok(()));
    while let Some((node, mut position, plies)) = stack.pop() {
        let (details, plies) = (record.details(node), plies + usize::from(record.played(node).is_some()));
        if plies > most_plies {
            continue;
        }
        for &(cell, stone) in &details.set_up {
            let to_move = position.to_move();
            position.take_back(cell).ok();
            position.set_to_move(to_move);
            position.put(cell, stone.map_or(Content::Empty, Content::Stone))?;
        }
        let next = record.children(node).find_map(|child| record.played(child)).map(|played| played.colour);
        position.set_to_move(details.to_move.unwrap_or(position.to_move()));
        match record.played(node) {
            Some(played) => {
                position.set_to_move(played.colour);
                if let Some(cell) = played.cell {
                    if details.properties.iter().any(|(name, _)| name == "HO") {
                        result = result.and(book.import_label(&position, cell, Notation::HOTSPOT.as_bytes(), notation));
                    }
                    position.put(cell, Content::Stone(played.colour))?;
                }
                position.pass();
            }
            // Set-up stones leave the turn to whoever moves next.
            None => position.set_to_move(next.unwrap_or(position.to_move())),
        }
        result = result.and(book.import_position(&position, details.comment.as_bytes()));
        for (cell, label) in details.labels.iter().filter(|_| plies < most_plies) {
            result = result.and(book.import_label(&position, *cell, label.as_bytes(), notation));
        }
        let children: Vec<NodeId> = record.children(node).collect();
        stack.extend(children.into_iter().rev().map(|child| (child, position.clone(), plies)));
    }
    result.map_err(Error::new)
}
