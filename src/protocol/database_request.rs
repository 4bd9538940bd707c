//! Yixin-Board's database commands, and the words on their first lines.

use anyhow::{Context, Result, bail, ensure};

use super::words::{Place, numbers, quote, split};
use crate::book::{Entry, Label};

#[derive(Debug)]
pub enum DatabaseRequest {
    /// About the position after these moves, of which `-1,-1` is a pass.
    At(Action, Vec<Place>),
    /// With a path, as the next has.
    Open(String),
    File(FileAction, String),
    Save,
}

#[derive(Debug)]
pub enum Action {
    ShowMoves,
    ShowMovesAndComment,
    ShowEntry,
    ShowComment,
    SetNumbers(Numbers),
    SetComment(String),
    SetMark(Place, String),
    Remove,
    RemoveMoves(Filter),
}

#[derive(Clone, Copy, Debug)]
pub enum FileAction {
    Merge,
    Split,
    ImportLibrary,
    WriteCsv,
    WriteWholeCsv,
}

/// A new entry takes all three, and an old one those that the mask names.
#[derive(Debug)]
pub struct Numbers {
    pub mask: i64,
    pub label: Label,
    pub value: i16,
    pub depth: i16,
}

/// Which moves to remove.
#[derive(Debug)]
pub struct Filter {
    kind: Kind,
    pub is_recursive: bool,
}

#[derive(Debug)]
enum Kind {
    All,
    Labelled(Label),
    Decided,
    Undecided,
    DecidedWithoutSteps,
    DecidedWithin(i64),
}

impl DatabaseRequest {
    /// Whether the GUI sends it for each key that is typed.
    pub fn is_typing(&self) -> bool {
        matches!(self, Self::At(Action::SetComment(_), _))
    }
}

impl Action {
    /// None if `word` names no action. An error leaves the command's body to be read.
    pub fn parse(word: &str, rest: &str) -> Option<Result<Self>> {
        let alone = |action| {
            ensure!(rest.is_empty(), "{word} takes nothing after it but got {}", quote(rest));
            Ok(action)
        };
        Some(match word {
            "YXQUERYDATABASEALL" => alone(Self::ShowMoves),
            "YXQUERYDATABASEALLT" => alone(Self::ShowMovesAndComment),
            "YXQUERYDATABASEONE" => alone(Self::ShowEntry),
            "YXQUERYDATABASETEXT" => alone(Self::ShowComment),
            "YXEDITTVDDATABASE" => Numbers::parse(rest).map(Self::SetNumbers),
            "YXEDITLABELDATABASE" => {
                let (cell, mark) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                numbers(cell, "x,y").map(|place| Self::SetMark(place, mark.split_whitespace().collect()))
            }
            "YXDELETEDATABASEONE" => alone(Self::Remove),
            "YXDELETEDATABASEALL" => Filter::parse(rest).map(Self::RemoveMoves),
            _ => return None,
        })
    }
}

impl FileAction {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "YXDBMERGE" => Self::Merge,
            "YXDBSPLIT" => Self::Split,
            "YXLIBTODB" => Self::ImportLibrary,
            "YXDBTOTXT" => Self::WriteCsv,
            "YXDBTOTXTALL" => Self::WriteWholeCsv,
            _ => return None,
        })
    }
}

impl Numbers {
    pub const LABEL: i64 = 1;
    pub const VALUE: i64 = 2;
    pub const DEPTH: i64 = 4;

    fn parse(text: &str) -> Result<Self> {
        let [mask, label, value, depth] = numbers(text, "a mask, a label, a value and a depth")?;
        ensure!(depth.unsigned_abs() < 1 << 13, "a depth is under 8192");
        Ok(Self {
            mask,
            label: Label(label.try_into().ok().context("a label is an ASCII code or -1")?).lowercase(),
            value: value.try_into().ok().context("a value is from -32768 to 32767")?,
            depth: depth as i16,
        })
    }
}

impl Filter {
    fn parse(text: &str) -> Result<Self> {
        let (word, rest) = split(text);
        let name = word.strip_suffix("RECURSIVE");
        let kind = match (name.unwrap_or(&word), rest) {
            ("", "") => Kind::All,
            ("W", "") => Kind::Labelled(Label::WIN),
            ("L", "") => Kind::Labelled(Label::LOSS),
            ("WL", "") => Kind::Decided,
            ("NONWL", "") => Kind::Undecided,
            ("WLNOSTEP", "") => Kind::DecidedWithoutSteps,
            ("WLINSTEP", steps) => numbers(steps, "a number of steps").map(|[steps]| Kind::DecidedWithin(steps))?,
            _ => bail!("the filters are w, l, wl, nonwl, wlnostep and wlinstep N, not {}", quote(text)),
        };
        Ok(Self { kind, is_recursive: name.is_some() })
    }

    pub fn selects(&self, entry: &Entry) -> bool {
        let label = entry.label.lowercase();
        let is_decided = [Label::WIN, Label::LOSS].contains(&label);
        match self.kind {
            Kind::All => true,
            Kind::Labelled(wanted) => label == wanted,
            Kind::Decided => is_decided,
            Kind::Undecided => !is_decided,
            Kind::DecidedWithoutSteps => is_decided && entry.steps().is_none(),
            Kind::DecidedWithin(most) => entry.steps().is_some_and(|steps| i64::from(steps) <= most),
        }
    }
}
