//! From a certificate to a book.

use std::collections::{BTreeMap, HashSet};

use guzhi::{
    book::{Book, Key},
    engine::Score,
    game::{Cell, Colour},
    proof::{Certificate, Cursor},
};

use crate::{
    error::{Error, Result},
    says,
};

/// The engine finds a win within so many plies by itself, at any limit.
const SHORT_WIN_PLIES: u32 = 5;
/// A reply that is answered as a pass is counts as so many replies, so the real defences are followed deeper.
const IDLE_REPLY_COST: usize = 3;

/// Adds the start of a proof's strategy, which as a whole can have billions of positions: about `most_positions`, and
/// none of over `most_plies` stones but for the winner's answer.
///
/// It takes the certificate's word, so [verify](Certificate::verify) that first.
pub fn import_proof(book: &mut Book, proof: &Certificate, most_plies: usize, most_positions: usize) -> Result<()> {
    let mut import =
        Import { book, winner: proof.winner(), most_plies, seen: HashSet::new(), waiting: BTreeMap::new() };
    import.add(proof.start(), 0)?;
    while let Some((cost, turns)) = import.waiting.pop_first() {
        for (cursor, are_idle) in turns {
            for next in replies(&cursor, are_idle).into_iter().filter_map(|reply| cursor.after(Some(reply))) {
                if import.seen.len() >= most_positions {
                    return Ok(());
                }
                import.add(next, cost)?;
            }
        }
    }
    Ok(())
}

struct Import<'a, 'b> {
    book: &'b mut Book,
    winner: Colour,
    most_plies: usize,
    seen: HashSet<Key>,
    /// By the cost of their replies: the loser's turns, and whether it is their idle replies that wait.
    waiting: BTreeMap<usize, Vec<(Cursor<'a>, bool)>>,
}

impl<'a> Import<'a, '_> {
    /// A position that is won never comes without the move that wins it.
    fn add(&mut self, cursor: Cursor<'a>, cost: usize) -> Result<()> {
        let position = cursor.position();
        let key = Key::of(position).ok_or(Error::new(says::unfit_for_book()))?;
        let score = if position.to_move() == self.winner { Score::Win } else { Score::Loss };
        self.book.edit_at(&key, |entry| entry.improve_score(score(cursor.plies()), 0));
        if !self.seen.insert(key) {
            return Ok(());
        }
        if let Some(next) = cursor.attack().and_then(|attack| cursor.after(Some(attack))) {
            return self.add(next, cost);
        }
        if position.filled().len() < self.most_plies && cursor.plies() > SHORT_WIN_PLIES + 1 {
            self.waiting.entry(cost + IDLE_REPLY_COST).or_default().push((cursor.clone(), true));
            self.waiting.entry(cost + 1).or_default().push((cursor, false));
        }
        Ok(())
    }
}

fn replies(cursor: &Cursor, are_idle: bool) -> Vec<Cell> {
    let defences = cursor.defences().concat();
    if are_idle { cursor.position().empty_cells().filter(|cell| !defences.contains(cell)).collect() } else { defences }
}
