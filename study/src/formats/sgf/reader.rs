//! Reads one game, with all its variations.

use guzhi::{
    game::{Cell, Colour, Size},
    message::Message,
};

use super::{
    header::{self, Header},
    syntax::{Property, Token, Tokens},
};
use crate::{
    branch::Branch,
    error::Result,
    formats::{
        builder::{Builder, Dropped, Tip},
        text::excerpt,
    },
    record::{NodeId, Record},
    says,
};

/// A few bytes can set up a whole board, so without a bound a small file could fill the memory.
const MOST_SET_UP_STONES: usize = 4_000_000;
/// In the order in which they take effect.
pub const SET_UP: [(&str, Option<Colour>); 3] =
    [("AE", None), ("AB", Some(Colour::Black)), ("AW", Some(Colour::White))];

struct Reader {
    builder: Builder,
    counts_rows_from_bottom: bool,
    is_on_main_line: bool,
    is_at_root: bool,
    set_up_stones: usize,
    turn_note: Option<Message>,
}

pub fn read(text: &str, first_line: usize, size: Option<Size>) -> Result<Record> {
    let header = Header::read(Tokens::new(text, first_line))?;
    let record = header.record(size)?;
    let mut builder = Builder::new(record.size);
    builder.record = record;
    let mut reader = Reader {
        builder,
        counts_rows_from_bottom: header.counts_rows_from_bottom,
        is_on_main_line: true,
        is_at_root: true,
        set_up_stones: 0,
        turn_note: None,
    };
    let dropped = reader.read_tree(Tokens::new(text, first_line))?;
    let mut record = reader.builder.record;
    record.add_notes([dropped.note(), reader.turn_note].into_iter().flatten());
    if reader.set_up_stones > 0 {
        note_unknown_turn(&mut record);
        // Set-up stones are the first stones of the opening.
        if !header.states_dealt() {
            record.dealt = record.dealt.saturating_sub(reader.set_up_stones);
        }
    }
    Ok(record)
}

/// RenLib knows a pass only as `tt`, which from 20x20 on is a cell.
pub fn pass_value(size: Size) -> &'static str {
    if size.width().max(size.height()) <= 19 { "tt" } else { "" }
}

fn note_unknown_turn(record: &mut Record) {
    let says_who_moves = record.nodes().any(|node| record.details(node).to_move.is_some());
    if !says_who_moves && Branch::main(record).plies().is_empty() {
        record.add_notes([says::turn_assumed()]);
    }
}

impl Reader {
    fn read_tree(&mut self, mut tokens: Tokens) -> Result<Dropped> {
        let (mut forks, mut node, mut dropped) = (Vec::<Tip>::new(), Vec::new(), Dropped::default());
        // The depth of the variation that is being left out.
        let mut dropping: Option<usize> = None;
        while let Some(token) = tokens.next()? {
            if let Token::Property(property) = token {
                node.push(property);
                continue;
            }
            if dropping.is_none()
                && let Err(error) = self.add_node(&node)
            {
                if self.is_on_main_line {
                    return Err(error);
                }
                dropped.add(error);
                dropping = Some(forks.len());
            }
            node.clear();
            match token {
                Token::Open => {
                    self.is_at_root &= forks.is_empty();
                    forks.push(self.builder.tip());
                }
                Token::Close => {
                    dropping = dropping.filter(|&depth| depth < forks.len());
                    // Empty nodes are not kept, but without this one the next variation would become the main line.
                    let is_empty = matches!(forks[..], [_, .., fork] if fork.node == self.builder.tip().node);
                    if is_empty && self.is_on_main_line {
                        self.builder.add_node_without_move();
                    }
                    forks.pop().into_iter().for_each(|tip| self.builder.return_to(tip));
                    self.is_on_main_line = false;
                }
                _ => {}
            }
            if forks.is_empty() {
                return match tokens.next() {
                    Ok(None) => Ok(dropped),
                    _ => Err(tokens.place().error(says::outside_game())),
                };
            }
        }
        Err(tokens.place().error(says::ends_in_game()))
    }

    /// One node of the file becomes several if it has set-up stones and a move, or several moves.
    fn add_node(&mut self, properties: &[Property]) -> Result<()> {
        if properties.is_empty() {
            return Ok(());
        }
        let is_root = std::mem::take(&mut self.is_at_root);
        let is_set_up = |property: &Property| matches!(&*property.name, "AE" | "AB" | "AW" | "PL");
        let is_move = |property: &Property| matches!(&*property.name, "B" | "W" | "QPR" | "QSLW");
        let first_move = properties.iter().position(is_move);
        let has_set_up = properties.iter().any(is_set_up);
        if !is_root && (has_set_up || first_move.is_none()) {
            self.builder.add_node_without_move();
        }
        if has_set_up {
            self.set_up(properties)?;
        }
        // A comment may stand before its move, but in the root it speaks of the game.
        let early = first_move.filter(|_| !is_root);
        let others = properties.iter().enumerate().filter(|&(index, _)| Some(index) != early);
        for property in early.map(|index| &properties[index]).into_iter().chain(others.map(|(_, property)| property)) {
            if is_move(property) {
                self.play(property)?;
            } else if !is_set_up(property) {
                self.annotate(property);
            }
        }
        Ok(())
    }

    fn set_up(&mut self, properties: &[Property]) -> Result<()> {
        for (name, stone) in SET_UP {
            for Property { place, value, .. } in properties.iter().filter(|property| property.name == name) {
                if value.trim().is_empty() {
                    continue;
                }
                let (from, to) = value.split_once(':').unwrap_or((value, value));
                let (Some(from), Some(to)) = (self.cell(from), self.cell(to)) else {
                    return Err(place.error(says::bad_set_up(name, excerpt(value))));
                };
                for x in from.x.min(to.x)..=from.x.max(to.x) {
                    for y in from.y.min(to.y)..=from.y.max(to.y) {
                        self.set_up_stones += 1;
                        if self.set_up_stones > MOST_SET_UP_STONES {
                            return Err(place.error(says::too_many_set_up(MOST_SET_UP_STONES)));
                        }
                        self.builder.set_up(Cell::new(x, y), stone);
                    }
                }
            }
        }
        for Property { place, value, .. } in properties.iter().filter(|property| property.name == "PL") {
            let colour = match value.trim().to_ascii_uppercase().as_str() {
                "B" | "BLACK" | "1" => Colour::Black,
                "W" | "WHITE" | "2" => Colour::White,
                _ => {
                    self.turn_note.get_or_insert_with(|| place.note(says::bad_turn()));
                    continue;
                }
            };
            self.builder.details().to_move = Some(colour);
        }
        Ok(())
    }

    fn play(&mut self, Property { place, name, value }: &Property) -> Result<()> {
        let Tip { moves, to_move, node, .. } = self.builder.tip();
        let played = match &**name {
            "B" | "W" => {
                let colour = if name == "B" { Colour::Black } else { Colour::White };
                if colour != to_move && self.builder.record.played(node).is_some() {
                    self.turn_note.get_or_insert_with(|| place.note(says::moves_twice(colour, moves, moves + 1)));
                }
                self.builder.give_turn(colour);
                self.play_value(value)
            }
            // Gomoku Quest lists the moves of its opening, without colours.
            _ => value.split(',').filter(|cell| !cell.trim().is_empty()).try_for_each(|cell| self.play_value(cell)),
        };
        played.map_err(|cause| place.error(cause))
    }

    fn play_value(&mut self, value: &str) -> Result<(), Message> {
        let (value, size) = (value.trim(), self.builder.record.size);
        if ["", "pass", pass_value(size)].iter().any(|pass| value.eq_ignore_ascii_case(pass)) {
            self.builder.pass();
            return Ok(());
        }
        match self.coordinates(value) {
            Some((x, y)) => self.builder.play(x, y),
            None => Err(says::bad_sgf_move(self.builder.tip().moves + 1, excerpt(value))),
        }
    }

    fn annotate(&mut self, Property { name, value, .. }: &Property) {
        let label = match &**name {
            "LB" => value.split_once(':').and_then(|(cell, text)| Some((self.cell(cell)?, text.to_owned()))),
            // ORC's offered fifth moves. Other programs would refuse a name with a digit.
            "5A" => self.cell(value).map(|cell| (cell, "5".to_owned())),
            _ => None,
        };
        let is_in_header = self.is_on_main_line || self.builder.tip().node == NodeId::ROOT;
        match &**name {
            _ if label.is_some() => self.builder.details().labels.extend(label),
            "C" if value.is_empty() => {}
            "C" => self.builder.details().add_comment(value),
            header::MILLISECONDS => self.builder.details().milliseconds = value.trim().parse().unwrap_or(0),
            name if is_in_header && header::NAMES.contains(&name) => {}
            name => self.builder.details().properties.push((name.into(), value.to_string())),
        }
    }

    fn coordinates(&self, value: &str) -> Option<(i64, i64)> {
        let &[x, y] = value.trim().as_bytes() else { return None };
        let index = |letter: u8| letter.is_ascii_alphabetic().then(|| i64::from(letter.to_ascii_lowercase() - b'a'));
        let (x, row, height) = (index(x)?, index(y)?, i64::from(self.builder.record.size.height()));
        Some((x, if self.counts_rows_from_bottom { row } else { height - 1 - row }))
    }

    fn cell(&self, value: &str) -> Option<Cell> {
        self.coordinates(value).and_then(|(x, y)| self.builder.record.size.cell(x, y).ok())
    }
}
