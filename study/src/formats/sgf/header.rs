//! The properties that speak of a whole game, and the names of rules and results.

use guzhi::game::{Colour, Rule, Size};

use super::syntax::{Property, Token, Tokens};
use crate::{
    error::Result,
    format::usual_size,
    formats::{
        rules::{NamedRule, RENJU_OPENING},
        text::{self, excerpt},
    },
    record::{GameResult, NodeId, Record},
    says,
};

/// Our own property for [`Record::dealt`].
pub const DEALT: &str = "DEALT";
/// Our own property for a move's time.
pub const MILLISECONDS: &str = "MSEC";
/// They are read from anywhere on the main line, and written anew.
pub const NAMES: [&str; 11] = ["FF", "GM", "CA", "AP", "SZ", "RU", "PB", "PW", "RE", "GC", DEALT];
pub const CONTINUOUS: &str = "continuous";

/// Komi, and what tells the rule where `RU` is missing: ORC's name and offers, and Gomoku Quest's opening.
const CLUES: [&str; 5] = ["KM", "GN", "5A", "QPR", "QSLW"];

pub struct Header<'a> {
    /// The first of each of [`NAMES`] and [`CLUES`].
    properties: Vec<Property<'a>>,
    /// Whether version 1 of our SGF is recognised, in which `aa` is a1.
    pub counts_rows_from_bottom: bool,
}

impl<'a> Header<'a> {
    pub fn read(mut tokens: Tokens<'a>) -> Result<Self> {
        let (mut properties, mut root, mut nodes) = (Vec::<Property>::new(), Vec::new(), 0);
        while let Some(token) = tokens.next()? {
            match token {
                Token::Close => break,
                Token::Open => {}
                Token::Node => nodes += 1,
                Token::Property(property) => {
                    let name = NAMES.into_iter().chain(CLUES).find(|&name| name == property.name);
                    if nodes <= 1 && root.len() <= NAMES.len() {
                        root.push(name.unwrap_or_default());
                    }
                    if name.is_some() && properties.iter().all(|earlier| earlier.name != property.name) {
                        properties.push(property);
                    }
                }
            }
        }
        let mut header = Self { properties, counts_rows_from_bottom: false };
        header.counts_rows_from_bottom = header.is_version_1(&root);
        Ok(header)
    }

    /// Version 1 has no `AP`, but always the same root, and our own name for the rule.
    fn is_version_1(&self, root: &[&str]) -> bool {
        let is_our_name =
            |rule: Rule| [rule.to_string(), rule.to_string().to_uppercase()].contains(&self.value("RU").into());
        let rest = root.strip_prefix(&["FF", "GM", "CA", "SZ", "RU", "PB", "PW"]);
        matches!(rest, Some([] | ["RE"] | ["RE", "GC"]))
            && [self.value("FF"), self.value("GM")] == ["4"; 2]
            && Rule::ALL.into_iter().any(is_our_name)
    }

    fn property(&self, name: &str) -> Option<&Property<'a>> {
        self.properties.iter().find(|property| property.name == name)
    }

    fn value(&self, name: &str) -> &str {
        self.property(name).map_or("", |property| property.value.trim())
    }

    pub fn states_dealt(&self) -> bool {
        self.property(DEALT).is_some()
    }

    /// The rule and the opening that a site's own properties show.
    fn rule_of_site(&self) -> Option<NamedRule> {
        let cells = |name| self.value(name).split(',').filter(|cell| !cell.trim().is_empty()).count();
        let dealt = cells("QPR") + cells("QSLW");
        let quest = (dealt > 0).then_some(NamedRule { rule: Rule::Renju, dealt });
        // ORC names a game as in `one-two(B) : RIF rule`.
        let ending = self.value("GN").rsplit_once(':').map(|(_, ending)| ending.to_lowercase());
        let orc = ending.and_then(|ending| NamedRule::parse(ending.strip_suffix("rule")?));
        quest.or(orc).or(self.property("5A").map(|_| RENJU_OPENING))
    }

    /// A record with no moves yet. `size` serves if the game states none.
    pub fn record(&self, size: Option<Size>) -> Result<Record> {
        let stated = self.property("SZ").map(|Property { place, value, .. }| {
            value.replace(':', "x").parse::<Size>().map_err(|error| place.error(error))
        });
        let stated = stated.transpose()?;
        let mut record = Record::new(stated.or(size).unwrap_or(usual_size()));
        let (rule, result, charset) = (self.value("RU"), self.value("RE"), self.value("CA"));
        let (named, of_site) = (NamedRule::parse(rule), self.rule_of_site());
        record.rule = named.or(of_site).map(|named| named.rule);
        record.is_continuous = rule.to_ascii_lowercase().contains(CONTINUOUS);
        let implied = named.into_iter().chain(of_site).map(|named| named.dealt).max();
        record.dealt = self.value(DEALT).parse::<u16>().ok().map(usize::from).or(implied).unwrap_or(0);
        (record.names, record.remark) = (["PB", "PW"].map(|name| self.value(name).into()), self.value("GC").into());
        record.result = result_named(result);

        // What says more than the record's own fields is kept for writing.
        let is_plain_rule = rule.is_empty() || rule == rule_name(&record);
        let is_plain_result = result.is_empty()
            || record.result.is_some_and(|known| known == GameResult::Draw || result_name(known) == result);
        for (name, value, is_held) in [("RU", rule, is_plain_rule), ("RE", result, is_plain_result)] {
            if !is_held {
                record.details_mut(NodeId::ROOT).properties.push((name.into(), value.into()));
            }
        }

        let has_komi = record.rule.is_none() && self.value("KM").parse::<f32>().is_ok_and(|komi| komi != 0.0);
        let has_go_rule = ["japanese", "chinese", "korean", "aga", "nz", "goe"].contains(&&*rule.to_ascii_lowercase());
        let is_unknown_charset = !charset.is_empty() && text::named_encoding(charset.as_bytes()).is_none();
        let notes = [
            stated.or(size).is_none().then(says::size_assumed),
            (has_komi || has_go_rule).then(says::may_be_go),
            (!is_plain_rule && !has_go_rule && named.is_none()).then(|| says::rule_not_understood(excerpt(rule))),
            is_unknown_charset.then(|| says::unknown_encoding(excerpt(charset))),
            self.counts_rows_from_bottom.then(says::old_sgf),
        ];
        record.add_notes(notes.into_iter().flatten());
        Ok(record)
    }
}

/// The value of `RU` for the record's own fields.
pub fn rule_name(record: &Record) -> String {
    let words = [record.rule.map(|rule| rule.to_string()), record.is_continuous.then(|| CONTINUOUS.into())];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn result_named(text: &str) -> Option<GameResult> {
    let text = text.to_ascii_uppercase();
    let (winner, way) = match text.split_once('+') {
        Some(("B", way)) => (Colour::Black, way),
        Some(("W", way)) => (Colour::White, way),
        _ => return ["0", "DRAW"].contains(&text.as_str()).then_some(GameResult::Draw),
    };
    match way {
        // RenLib writes a draw so.
        "DRAW" => Some(GameResult::Draw),
        "R" | "RESIGN" => Some(GameResult::WinByResignation(winner)),
        "T" | "TIME" => Some(GameResult::WinOnTime(winner)),
        "F" | "FORFEIT" => Some(GameResult::WinByForfeit(winner)),
        _ => Some(GameResult::Win(winner)),
    }
}

pub fn result_name(result: GameResult) -> String {
    let (winner, way) = match result {
        GameResult::Draw => return "0".into(),
        GameResult::Win(winner) => (winner, ""),
        GameResult::WinByResignation(winner) => (winner, "R"),
        GameResult::WinOnTime(winner) => (winner, "T"),
        GameResult::WinByForfeit(winner) => (winner, "F"),
    };
    format!("{}+{way}", letter(winner))
}

pub fn letter(colour: Colour) -> &'static str {
    ["B", "W"][colour as usize]
}
