//! RenjuNet's database: XML with tables of rules, players, tournaments and games that refer to each other by id.

use std::collections::HashMap;

use encoding_rs::Encoding;
use guzhi::{
    game::{Colour, Rule, parse_pos},
    message::Message,
};
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    builder::Builder,
    games::{Games, LineCounter},
    rules::{NamedRule, RENJU_OPENING},
    text, typed,
};
use crate::{
    error::{Error, Place, Result},
    format::usual_size,
    record::{GameResult, NodeId, Record},
    says,
};

type Fallible<T> = Result<T, Message>;

#[derive(Default)]
struct Database {
    rules: HashMap<String, Option<NamedRule>>,
    players: HashMap<String, String>,
    tournaments: HashMap<String, String>,
    games: Vec<Entry>,
    has_moves: bool,
    /// The child of the last game whose text is being read.
    reading: Option<Child>,
}

/// A `<game>`, as text until it is asked for.
struct Entry {
    line: usize,
    tag: BytesStart<'static>,
    moves: String,
    info: String,
}

#[derive(Clone, Copy)]
enum Child {
    Move,
    Info,
}

/// What `<?xml encoding="…"?>` names.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let inside = bytes.trim_ascii_start().strip_prefix(b"<?")?.split(|&byte| byte == b'?').next()?;
    let declaration = BytesStart::from_content(text::after_prefix(str::from_utf8(inside).ok()?, "xml")?, 0);
    text::named_encoding(attribute(&declaration, "encoding").ok()?.as_bytes())
}

/// Whether `text` is XML whose root is the database, or a part of it that holds games.
pub fn has_root(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                return ["database", "games", "game"].contains(&tag.name().into_inner().to_ascii_lowercase().as_str());
            }
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            Ok(Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::DocType(_)) => {}
            _ => return false,
        }
    }
}

/// If the XML breaks off, the games before that are kept, and the break stands as one more.
pub fn games(text: &str) -> Result<Games> {
    let mut database = Database::default();
    let failure = database.fill(text).err();
    if database.games.is_empty() || !database.has_moves {
        return Err(failure.unwrap_or_else(|| Place::Line(1).error(says::no_xml_game())));
    }
    let count = database.games.len() + usize::from(failure.is_some());
    let read = move |index: usize| match (database.games.get(index), &failure) {
        (Some(entry), _) => database.record(entry).map_err(|cause| Place::Line(entry.line).error(cause)),
        (None, failure) => Err(failure.clone().unwrap_or_else(|| Error::new(says::no_such_game()))),
    };
    Ok(Games { count, read: Box::new(read) })
}

impl Database {
    fn fill(&mut self, text: &str) -> Result<()> {
        let (mut reader, mut lines) = (Reader::from_str(text), LineCounter::new(text.as_bytes(), 1));
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let (mut depth, mut whole_games) = (0usize, 0);
        let failure = loop {
            let line = lines.line_at(reader.buffer_position() as usize);
            let taken = match reader.read_event() {
                Ok(Event::Eof) if depth == 0 => return Ok(()),
                Ok(Event::Eof) => Err(says::unclosed_xml()),
                Ok(Event::Start(tag)) => {
                    depth += 1;
                    self.open(tag, line)
                }
                Ok(Event::End(tag)) => {
                    (depth, self.reading) = (depth.saturating_sub(1), None);
                    if tag.trim().eq_ignore_ascii_case("game") {
                        whole_games = self.games.len();
                    }
                    Ok(())
                }
                Ok(event) => {
                    self.add_text(&event);
                    Ok(())
                }
                Err(error) => Err(says::bad_xml(error)),
            };
            if let Err(cause) = taken {
                break Place::Line(line).error(cause);
            }
        };
        self.games.truncate(whole_games);
        Err(failure)
    }

    fn open(&mut self, tag: BytesStart, line: usize) -> Fallible<()> {
        let value = |name| attribute(&tag, name);
        match tag.name().into_inner().to_ascii_lowercase().as_str() {
            "rule" => {
                let categories = [("1", Rule::Renju), ("2", Rule::Standard)];
                let category = value("category")?;
                let rule = categories.into_iter().find_map(|(number, rule)| (category == number).then_some(rule));
                let named = NamedRule::parse(&value("name")?);
                let dealt = named.map_or(0, |named| named.dealt);
                self.rules.insert(value("id")?, rule.map(|rule| NamedRule { rule, dealt }).or(named));
            }
            "player" => {
                self.players.insert(value("id")?, format!("{} {}", value("name")?, value("surname")?).trim().into());
            }
            "tournament" => drop(self.tournaments.insert(value("id")?, value("name")?)),
            "game" => self.games.push(Entry { line, tag: tag.into_owned(), moves: String::new(), info: String::new() }),
            "move" => (self.reading, self.has_moves) = (Some(Child::Move), true),
            "info" => self.reading = Some(Child::Info),
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, event: &Event) {
        let (Some(child), Some(entry)) = (self.reading, self.games.last_mut()) else { return };
        let target = match child {
            Child::Move => &mut entry.moves,
            Child::Info => &mut entry.info,
        };
        match event {
            Event::Text(_) | Event::CData(_) => target.push_str(event),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &**name);
                target.push_str(&unescape(&reference).unwrap_or(reference.as_str().into()));
            }
            _ => {}
        }
    }

    fn record(&self, entry: &Entry) -> Fallible<Record> {
        let value = |name| attribute(&entry.tag, name);
        let mut builder = Builder::new(usual_size());
        typed::play(&entry.moves, &mut builder)?;
        builder.keep_fact("EV", self.tournaments.get(&value("tournament")?).map_or("", String::as_str));
        builder.keep_fact("RO", &value("round")?);
        let mut record = builder.record;
        if let Some(named) = self.rules.get(&value("rule")?).copied().flatten() {
            named.apply_to(&mut record);
        }
        record.names = [value("black")?, value("white")?].map(|id| self.players.get(&id).cloned().unwrap_or_default());
        record.result = match value("bresult")?.as_str() {
            "1" => Some(GameResult::Win(Colour::Black)),
            "0" => Some(GameResult::Win(Colour::White)),
            "0.5" => Some(GameResult::Draw),
            _ => None,
        };
        let offers = parse_pos(&value("alt")?).unwrap_or_default();
        if record.dealt == 0 && (!offers.is_empty() || value("swap")?.contains(['R', 'r', '+'])) {
            record.dealt = RENJU_OPENING.dealt;
        }
        record.label_offers(offers.into_iter().filter(|cell| usual_size().cell(cell.x.into(), cell.y.into()).is_ok()));
        let root = record.details_mut(NodeId::ROOT);
        root.add_comment(entry.info.trim());
        for (title, text) in [("Other fifth moves", value("alt")?), ("Swaps", value("swap")?)] {
            if !text.is_empty() {
                root.add_comment(&format!("{title}: {text}"));
            }
        }
        Ok(record)
    }
}

/// An attribute that is missing counts as empty.
fn attribute(tag: &BytesStart, name: &str) -> Fallible<String> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(says::bad_xml)?;
        if attribute.key.into_inner().eq_ignore_ascii_case(name) {
            // A name with a bare `&` is better kept as it stands than refused.
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
            return Ok(value.trim().into());
        }
    }
    Ok(String::new())
}
