//! A book beside the record: what it knows of the shown position, and a copy of it with the page's work added.

use std::cmp::Reverse;

use guzhi::{
    book::{Book, Notation},
    game::{Rule, Size},
};
use guzhi_study::Encoding;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    desk::Desk,
    diagram::Diagram,
    json::{KnownLine, Result, parse},
};

#[derive(Default)]
pub struct OpenBook(Book);

#[derive(Deserialize)]
struct Analysed {
    position: Diagram,
    candidates: Vec<KnownLine>,
    depth: u32,
}

impl OpenBook {
    /// Texts that are not UTF-8 are read in `encoding`, if one is named.
    pub fn new(bytes: Vec<u8>, encoding: &str) -> Result<Self> {
        let mut book = Book::from_bytes(bytes)?;
        if let Some(encoding) = Encoding::for_label(encoding.as_bytes()) {
            book.convert_texts(|text| encoding.decode(text).0.into_owned());
        }
        Ok(Self(book))
    }

    /// Each rule and size with its number of positions, the commonest first.
    pub fn contents(&self) -> Value {
        let game = |(rule, size, count): (Rule, Size, usize)| json!({ "rule": rule.to_string(), "size": size.to_string(), "count": count });
        json!({ "games": self.0.games().into_iter().map(game).collect::<Vec<_>>(), "is_utf8": self.0.is_utf8() })
    }

    /// The moves come best first, and without fouls.
    pub fn look_up(&self, position: &str) -> Result<Value> {
        let position = parse::<Diagram>(position)?.position()?;
        let mut moves = self.0.moves(&position);
        moves.retain(|&(cell, _)| position.is_legal(cell, position.to_move()));
        moves.sort_by_key(|(_, entry)| Reverse(entry.move_score().map(|score| score.number())));
        let moves = moves.iter().map(|(cell, entry)| json!({ "cell": cell.pos(), "tag": entry.tag() }));
        Ok(json!({
            "moves": moves.collect::<Vec<_>>(),
            "marks": self.0.marks(&position).iter().map(|(cell, text)| (cell.pos(), text)).collect::<Vec<_>>(),
            "comment": self.0.entry(&position).map(|entry| entry.comment()).unwrap_or_default(),
        }))
    }

    /// The .db file of this book, the desk's record, and the moves of the positions that were `analysed`.
    pub fn bytes_with(&self, desk: &Desk, analysed: &str) -> Result<Vec<u8>> {
        let (mut book, record) = (self.0.clone(), desk.whole_record());
        guzhi_study::book::import(&mut book, &record, record.rule.unwrap_or_default(), Notation::Tags, usize::MAX)?;
        for Analysed { position, candidates, depth } in parse::<Vec<Analysed>>(analysed)? {
            let position = position.position()?;
            for line in candidates.iter().filter_map(KnownLine::line) {
                let mut after = position.clone();
                after.play(line.cell())?;
                book.edit(&after, |entry| entry.improve_move_score(line.score(), depth))?;
            }
        }
        Ok(book.to_bytes())
    }
}
