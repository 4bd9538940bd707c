//! Writes a record with all its variations.

use guzhi::game::{Cell, Size};

use super::{
    header::{self, letter},
    reader::{SET_UP, pass_value},
};
use crate::{
    formats::rules::NamedRule,
    record::{NodeId, Record},
};

/// Marks version 2 of our SGF. Version 1 had no mark, and its rows were upside down for other programs.
const APPLICATION: &str = "Guzhi:2";

/// The text of an SGF game in UTF-8, with everything that `record` holds. Several such texts make a collection.
///
/// ```
/// use guzhi_study::{read_position, write_sgf};
///
/// let text = write_sgf(&read_position("h8 a15 pass", None)?);
/// assert!(text.ends_with("\n;B[hh]\n;W[aa]\n;B[tt])\n"));
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn write(record: &Record) -> String {
    let mut writer = Writer { text: "(;".into(), size: record.size };
    writer.header(record);
    let opens_variation = |node| record.parent(node).is_some_and(|parent| record.children(parent).nth(1).is_some());
    for node in record.nodes() {
        if node != NodeId::ROOT {
            writer.text += if opens_variation(node) { "\n(;" } else { "\n;" };
        }
        writer.node(record, node);
        if record.children(node).next().is_none() {
            for ancestor in record.ancestry(node).filter(|&ancestor| opens_variation(ancestor)) {
                writer.text.push(')');
                if record.next_sibling(ancestor).is_some() {
                    break;
                }
            }
        }
    }
    writer.text + ")\n"
}

struct Writer {
    text: String,
    size: Size,
}

impl Writer {
    fn header(&mut self, record: &Record) {
        let (width, height) = (self.size.width(), self.size.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        for (name, value) in [("FF", "4"), ("GM", "4"), ("CA", "UTF-8"), ("AP", APPLICATION), ("SZ", &size)] {
            self.property(name, [value]);
        }
        let kept = |wanted: &str| {
            let mut properties = record.details(NodeId::ROOT).properties.iter();
            properties.find(|(name, _)| name == wanted).map(|(_, value)| value.clone())
        };
        let rule = kept("RU").filter(|name| NamedRule::parse(name).map(|named| named.rule) == record.rule);
        let implies_opening = rule.as_deref().and_then(NamedRule::parse).is_some_and(|named| named.dealt > 0);
        self.property("RU", rule.or(Some(header::rule_name(record))).filter(|name| !name.is_empty()));
        self.property(header::DEALT, (record.dealt > 0 || implies_opening).then(|| record.dealt.to_string()));
        self.property("PB", [&record.names[0]]);
        self.property("PW", [&record.names[1]]);
        let result = kept("RE").filter(|name| header::result_named(name) == record.result);
        self.property("RE", result.or(record.result.map(header::result_name)));
        self.property("GC", Some(&record.remark).filter(|remark| !remark.is_empty()));
    }

    fn node(&mut self, record: &Record, node: NodeId) {
        let (details, size) = (record.details(node), self.size);
        for (name, stone) in SET_UP {
            let cells = details.set_up.iter().filter(|&&(_, other)| other == stone);
            self.property(name, cells.map(|&(cell, _)| letters(cell, size)));
        }
        self.property("PL", details.to_move.map(letter));
        if let Some(played) = record.played(node) {
            // SGF allows no move in a node that sets stones up.
            if !details.set_up.is_empty() || details.to_move.is_some() {
                self.text.push(';');
            }
            self.property(
                letter(played.colour),
                [played.cell.map_or(pass_value(size).into(), |cell| letters(cell, size))],
            );
        }
        self.property("C", Some(&details.comment).filter(|comment| !comment.is_empty()));
        self.property(header::MILLISECONDS, (details.milliseconds > 0).then(|| details.milliseconds.to_string()));
        self.property("LB", details.labels.iter().map(|(cell, text)| format!("{}:{text}", letters(*cell, size))));
        for group in details.properties.chunk_by(|(one, _), (other, _)| one == other) {
            let name = &group[0].0;
            if node != NodeId::ROOT || !header::NAMES.contains(&name.as_str()) {
                self.property(name, group.iter().map(|(_, value)| value));
            }
        }
    }

    /// Writes nothing if there are no values.
    fn property(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for (index, value) in values.into_iter().enumerate() {
            self.text += if index == 0 { name } else { "" };
            self.text.push('[');
            for sign in value.as_ref().chars() {
                self.text.extend(matches!(sign, '\\' | ']').then_some('\\').into_iter().chain([sign]));
            }
            self.text.push(']');
        }
    }
}

fn letters(cell: Cell, size: Size) -> String {
    let row = (size.height() - 1).wrapping_sub(cell.y);
    [cell.x, row].into_iter().map(|index| char::from(b'a'.saturating_add(index))).collect()
}
