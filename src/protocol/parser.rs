//! From lines to commands, each with its body.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{
    command::{Command, MoveRequest, OpeningRequest, Owner, Yixin},
    database_request::{Action, DatabaseRequest, FileAction},
    info::Info,
    lines::{COMMENT_COMMAND, Lines, RawLine},
    unoffered::{self, Tail},
    words::{Place, numbers, quote, split},
};
use crate::game::Size;

const MOST_CELLS: usize = Size::LONGEST_SIDE.pow(2);
const TOO_LONG: &str = "a line is over 64 KiB";

/// The commands in a stream of bytes. The last is always [`Command::End`].
pub struct Parser<R> {
    lines: Lines<R>,
    has_ended: bool,
}

impl<R: Read> Iterator for Parser<R> {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        while !self.has_ended {
            let command = match self.line() {
                Some(RawLine::Text(text)) => self.command(&text),
                Some(RawLine::Comment(text)) => {
                    self.at_position(text.map(Action::SetComment).context("a comment is over 64 KiB")).map(Some)
                }
                _ => Err(anyhow!(TOO_LONG)),
            };
            match command {
                _ if self.has_ended => return Some(Command::End),
                Ok(None) => {}
                Ok(command) => return command,
                Err(error) => return Some(Command::Invalid(format!("{error:#}"))),
            }
        }
        None
    }
}

impl<R: Read> Parser<R> {
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input), has_ended: false }
    }

    /// The next line, unless it is `END`, which counts wherever it stands.
    fn line(&mut self) -> Option<RawLine> {
        let line = self.lines.next().filter(|line| !matches!(line, RawLine::Text(text) if split(text).0 == "END"));
        self.has_ended = line.is_none();
        line
    }

    /// The command that starts with this line, unless it is one to ignore.
    fn command(&mut self, text: &str) -> Result<Option<Command>> {
        let (word, rest) = split(text);
        let alone = |command| {
            ensure!(rest.is_empty(), "{word} takes nothing after it but got {}", quote(rest));
            Ok(command)
        };
        let opening = |request| Command::Move(MoveRequest::Opening(request));
        let balance = |count| {
            let [score] = if rest.is_empty() { [0] } else { numbers(rest, "a score")? };
            Ok::<_, anyhow::Error>(Command::Move(MoveRequest::Balance(count, score.clamp(-30_000, 30_000) as i32)))
        };
        Ok(Some(match word.as_str() {
            "INFO" => return Ok(Info::parse(rest).map(Command::Info)),
            "START" | "RECTSTART" => Command::Start(size(rest)?),
            "RESTART" => alone(Command::Restart)?,
            "BEGIN" => alone(Command::Move(MoveRequest::Begin))?,
            "TURN" => Command::Move(MoveRequest::Turn(place(rest)?)),
            "BOARD" => alone(Command::Move(MoveRequest::Board(self.body(stone)?)))?,
            "SWAP2BOARD" => alone(opening(OpeningRequest::Swap2(self.body(place)?)))?,
            "OPENING" => opening(acts(rest)?),
            "TAKEBACK" => Command::TakeBack(place(rest)?),
            "PLAY" => Command::Play(place(rest)?),
            "ABOUT" => alone(Command::About)?,
            "STOP" | "YXSTOP" => Command::Stop,
            "YXBOARD" => alone(Command::Yixin(Yixin::Board(self.body(stone)?)))?,
            "YXSHOWFORBID" => alone(Command::Yixin(Yixin::ShowFouls))?,
            "YXSHOWINFO" => alone(Command::Yixin(Yixin::ShowInfo))?,
            "YXHASHCLEAR" => alone(Command::Yixin(Yixin::ClearTable))?,
            "YXBLOCK" => alone(Command::Yixin(Yixin::Ban(self.body(place)?)))?,
            "YXBLOCKUNDO" => alone(Command::Yixin(Yixin::Unban(self.body(place)?)))?,
            "YXBLOCKRESET" => alone(Command::Yixin(Yixin::UnbanAll))?,
            "YXNBEST" => match numbers(rest, "a number of moves")? {
                [count] if count > 0 => Command::Move(MoveRequest::Best(count.min(MOST_CELLS as i64) as usize)),
                _ => bail!("YXNBEST needs at least one move"),
            },
            "YXSEARCHDEFEND" => alone(Command::Move(MoveRequest::Best(MOST_CELLS)))?,
            "YXBALANCEONE" => balance(1)?,
            "YXBALANCETWO" => balance(2)?,
            "YXSWAP2STEP1" => alone(opening(OpeningRequest::YixinSwap2(1)))?,
            "YXSWAP2STEP2" => alone(opening(OpeningRequest::YixinSwap2(2)))?,
            "YXSWAP2STEP3" => alone(opening(OpeningRequest::YixinSwap2(3)))?,
            "YXSOOSORVSTEP1" => alone(opening(OpeningRequest::Soosorv { step: 1, offers: 0, stones: Vec::new() }))?,
            "YXSOOSORVSTEP2" => alone(opening(self.soosorv(2, None)?))?,
            "YXSOOSORVSTEP3" => alone(opening(self.soosorv(3, None)?))?,
            "YXSOOSORVSTEP4" => opening(self.soosorv(4, Some(rest))?),
            "YXSOOSORVSTEP5" => opening(self.soosorv(5, Some(rest))?),
            "YXSOOSORVSTEP6" => alone(opening(self.soosorv(6, None)?))?,
            "YXSAVEDATABASE" => alone(Command::Database(DatabaseRequest::Save))?,
            "YXSETDATABASE" => alone(Command::Database(DatabaseRequest::Open(self.path()?)))?,
            COMMENT_COMMAND => self.at_position(Err(anyhow!("a comment goes between double quotes")))?,
            _ => match (Action::parse(&word, rest), FileAction::parse(&word)) {
                (Some(action), _) => self.at_position(action)?,
                (_, Some(action)) => alone(Command::Database(DatabaseRequest::File(action, self.path()?)))?,
                _ => return Ok(self.swallow(&word, text)),
            },
        }))
    }

    /// Reads the moves of a database command, even of a bad one.
    fn at_position(&mut self, action: Result<Action>) -> Result<Command> {
        let moves = self.body(place);
        Ok(Command::Database(DatabaseRequest::At(action?, moves?)))
    }

    /// The next line, whatever it says, as a file may be called `end`.
    fn path(&mut self) -> Result<String> {
        let line = self.lines.next();
        self.has_ended = line.is_none();
        if let Some(RawLine::Text(path)) = line { Ok(path) } else { bail!("expected a path") }
    }

    fn soosorv(&mut self, step: usize, offers: Option<&str>) -> Result<OpeningRequest> {
        let stones = self.body(place)?;
        let [offers] = offers.map_or(Ok([0]), |text| numbers(text, "a number of offers"))?;
        Ok(OpeningRequest::Soosorv { step, offers: offers.try_into().unwrap_or(0), stones })
    }

    /// Reads to `DONE`, however bad the lines before it are.
    fn body<T>(&mut self, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let mut body = Ok(Vec::new());
        while let Some(line) = self.line() {
            body = match (line, body) {
                (RawLine::Text(text), body) if split(&text).0 == "DONE" => return body,
                (_, Err(error)) => Err(error),
                (RawLine::TooLong, _) => Err(anyhow!(TOO_LONG)),
                (RawLine::Comment(_), _) => Err(anyhow!("expected DONE but got a comment")),
                (_, Ok(items)) if items.len() == MOST_CELLS => Err(anyhow!("there are more lines than cells")),
                (RawLine::Text(text), Ok(mut items)) => parse(&text).map(|item| {
                    items.push(item);
                    items
                }),
            };
        }
        body
    }

    /// Skips what belongs to a command that we do not offer, and says so unless that would be noise.
    fn swallow(&mut self, word: &str, text: &str) -> Option<Command> {
        let Some((tail, notice)) = unoffered::find(word) else { return Some(Command::Unknown(quote(text))) };
        match tail {
            Tail::Nothing => {}
            Tail::Path => drop(self.path()),
            Tail::Body => drop(self.body(|_| Ok(()))),
        }
        notice.map(Command::Unoffered)
    }
}

fn size(text: &str) -> Result<Size> {
    let [width, height] = numbers(text, "").map(|[side]| [side; 2]).or_else(|_| numbers(text, "a board size"))?;
    Ok(Size::new(width, height)?)
}

fn acts(text: &str) -> Result<OpeningRequest> {
    let mut words = text.split_whitespace();
    let rule = words.next().unwrap_or_default().parse().map_err(anyhow::Error::msg)?;
    let acts = words.map(|word| word.parse().map_err(|cause| anyhow!("{}: {cause}", quote(word))));
    Ok(OpeningRequest::Acts(rule, acts.collect::<Result<_>>()?))
}

fn place(text: &str) -> Result<Place> {
    numbers(text, "x,y")
}

fn stone(text: &str) -> Result<(Place, Owner)> {
    let [x, y, field] = numbers(text, "x,y,field")?;
    let owner = match field {
        1 => Owner::Ours,
        2 => Owner::Theirs,
        3 => Owner::Dead,
        _ => bail!("the field of {x},{y} is {field} and not 1 or 2 or 3"),
    };
    Ok(([x, y], owner))
}
