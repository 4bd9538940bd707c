//! A certificate as bytes. `docs/proofs.md` defines them.

use std::fmt;

use super::certificate::{Answers, Branch, Certificate, Link, Node};
use crate::{
    game::{Cell, Colour, Content, Position, Rule, Size, Symmetry},
    message::{Message, says},
};

const CERTIFICATE: Format = Format { name: "guzhi-proof", version: "1" };
const CONTENTS: [Content; 3] = [Content::Stone(Colour::Black), Content::Stone(Colour::White), Content::Dead];
const SYMMETRIES: usize = 8;

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError(Message);

impl From<FormatError> for Message {
    fn from(error: FormatError) -> Self {
        error.0
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for FormatError {}

impl Certificate {
    /// Whether a file that starts with these bytes is meant as a certificate, of any version.
    pub fn is_start_of_file(bytes: &[u8]) -> bool {
        CERTIFICATE.starts(bytes)
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(&CERTIFICATE, &self.position, &self.nodes);
        writer.number(self.winner as usize);
        writer.answers(&self.root, self.nodes.len());
        writer.bytes
    }

    /// Reads a file's content. It does not check the proof; [`Certificate::verify`] does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        CERTIFICATE.read(bytes, |reader, position, nodes| {
            let (winner, root) = (reader.colour()?, reader.answers(nodes.len())?);
            if winner == position.to_move() && !root.branches.is_empty() {
                return Err(says::root_has_replies());
            }
            Ok(Self::new(position, winner, nodes, root))
        })
    }
}

/// A kind of file that has a line with its name and version, then a position and nodes, and then an ending of its own.
pub(crate) struct Format {
    pub name: &'static str,
    pub version: &'static str,
}

impl Format {
    pub fn starts(&self, bytes: &[u8]) -> bool {
        bytes.strip_prefix(self.name.as_bytes()).is_some_and(|rest| rest.starts_with(b" "))
    }

    pub fn read<T>(
        &self,
        bytes: &[u8],
        ending: impl FnOnce(&mut Reader, Position, Vec<Node>) -> Read<T>,
    ) -> Result<T, FormatError> {
        let refuse = |cause| Err(FormatError(cause));
        if !self.starts(bytes) {
            return refuse(says::lacks_start(self.name));
        }
        let mut reader = match bytes[self.name.len() + 1..].strip_prefix(self.version.as_bytes()) {
            Some([b'\n', rest @ ..]) => Reader { rest, size: Size::square(15).expect("a usual size") },
            Some([b'\r', ..]) => return refuse(says::line_ends_converted()),
            Some([]) => return refuse(says::cut_short()),
            _ => return refuse(says::unknown_version()),
        };
        let read = || {
            let (position, nodes) = (reader.position()?, reader.nodes()?);
            let whole = ending(&mut reader, position, nodes)?;
            if reader.rest.is_empty() { Ok(whole) } else { Err(says::more_after_end()) }
        };
        let result = read();
        result.map_err(|cause| FormatError(says::at_byte(bytes.len() - reader.rest.len(), cause)))
    }
}

pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    size: Size,
}

impl Writer {
    /// Writes all but the ending.
    pub fn new(format: &Format, position: &Position, nodes: &[Node]) -> Self {
        let size = position.size();
        let mut writer = Self { bytes: format!("{} {}\n", format.name, format.version).into(), size };
        writer.bytes.extend([size.width(), size.height(), position.rule().number(), position.to_move() as u8]);
        writer.number(position.filled().len());
        for &cell in position.filled() {
            writer.cell(cell);
            writer.number(CONTENTS.iter().take_while(|&&content| content != position.at(cell)).count());
        }
        writer.number(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            writer.cell(node.attack);
            writer.answers(&node.answers, index);
        }
        writer
    }

    pub fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn cell(&mut self, cell: Cell) {
        self.number(usize::from(cell.y) * usize::from(self.size.width()) + usize::from(cell.x));
    }

    /// `owner` is the number of nodes before the one that holds the link.
    pub fn link(&mut self, link: Link, owner: usize) {
        self.number(match link {
            Link::Five => 0,
            Link::Node(index) => owner - index as usize,
        });
    }

    fn answers(&mut self, answers: &Answers, owner: usize) {
        let groups = answers.branches.chunk_by(|one, other| (one.link, one.symmetry) == (other.link, other.symmetry));
        self.link(answers.default, owner);
        self.number(groups.clone().count());
        for group in groups {
            let symmetry = Symmetry::of_board(self.size).take_while(|&other| other != group[0].symmetry).count();
            self.link(group[0].link, owner);
            self.number((group.len() - 1) * SYMMETRIES + symmetry);
            group.iter().for_each(|branch| self.cell(branch.reply));
        }
    }
}

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The board's, once that is read.
    size: Size,
}

pub(crate) type Read<T> = Result<T, Message>;

impl Reader<'_> {
    fn position(&mut self) -> Read<Position> {
        self.size = Size::new(self.number()? as i64, self.number()? as i64).or(Err(says::bad_side()))?;
        let number = self.number()?;
        let rule = Rule::ALL.into_iter().find(|rule| usize::from(rule.number()) == number);
        let mut position = Position::new(self.size, rule.ok_or(says::bad_rule_number())?);
        position.set_to_move(self.colour()?);
        for _ in 0..self.number()? {
            let (cell, content) = (self.cell()?, CONTENTS.get(self.number()?).ok_or(says::bad_content())?);
            position.put(cell, *content).or(Err(says::filled_twice()))?;
        }
        Ok(position)
    }

    fn nodes(&mut self) -> Read<Vec<Node>> {
        (0..self.number()?).map(|index| Ok(Node { attack: self.cell()?, answers: self.answers(index)? })).collect()
    }

    fn answers(&mut self, owner: usize) -> Read<Answers> {
        let (default, mut branches) = (self.link(owner)?, Vec::<Branch>::new());
        for _ in 0..self.number()? {
            let (link, number) = (self.link(owner)?, self.number()?);
            let symmetry = Symmetry::of_board(self.size).nth(number % SYMMETRIES).ok_or(says::bad_symmetry())?;
            for _ in 0..=number / SYMMETRIES {
                let reply = self.cell()?;
                if branches.iter().any(|branch| branch.reply == reply) {
                    return Err(says::reply_twice());
                }
                branches.push(Branch { reply, symmetry, link });
            }
        }
        Ok(Answers { default, branches: branches.into() })
    }

    pub fn link(&mut self, owner: usize) -> Read<Link> {
        Ok(match self.number()? {
            0 => Link::Five,
            number => Link::Node(owner.checked_sub(number).ok_or(says::bad_link())? as u32),
        })
    }

    pub fn cell(&mut self) -> Read<Cell> {
        let (number, width) = (self.number()? as i64, i64::from(self.size.width()));
        self.size.cell(number % width, number / width).or(Err(says::bad_cell_number()))
    }

    pub fn colour(&mut self) -> Read<Colour> {
        Colour::BOTH.get(self.number()?).copied().ok_or(says::bad_colour_number())
    }

    pub fn number(&mut self) -> Read<usize> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let &byte = self.rest.split_off_first().ok_or(says::cut_short())?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(says::long_number())
    }
}
