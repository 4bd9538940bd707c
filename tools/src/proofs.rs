//! Certificates on disk, and in words.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use guzhi::{
    game::{Cell, Colour, Content, Position},
    proof::Certificate,
    prover::Checkpoint,
};
use serde::Serialize;

use crate::{
    board,
    source::{Reading, STDIN},
};

/// Enough for the name that either kind of file starts with.
const START_BYTES: u64 = 32;

/// What `guzhi prove` writes.
pub enum ProofFile {
    Finished(Certificate),
    Unfinished(Checkpoint),
}

impl ProofFile {
    /// A file of another kind is not read beyond its start, and gives `None`.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let read = || -> Result<_> {
            let mut input: Box<dyn Read> =
                if path == Path::new(STDIN) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
            let mut bytes = Vec::new();
            input.by_ref().take(START_BYTES).read_to_end(&mut bytes)?;
            let is_finished = Certificate::is_start_of_file(&bytes);
            if !is_finished && !Checkpoint::is_start_of_file(&bytes) {
                return Ok(None);
            }
            input.read_to_end(&mut bytes)?;
            Ok(Some(if is_finished {
                Self::Finished(Certificate::from_bytes(&bytes)?)
            } else {
                Self::Unfinished(Checkpoint::from_bytes(&bytes)?)
            }))
        };
        read().with_context(|| path.display().to_string())
    }

    /// The same where no other kind of file will do.
    pub fn require(path: &Path) -> Result<Self> {
        Self::read(path)?.with_context(|| format!("{}: it is not a file of `guzhi prove`", path.display()))
    }

    pub fn finished(self, path: &Path) -> Result<Certificate> {
        match self {
            Self::Finished(certificate) => Ok(certificate),
            Self::Unfinished(_) => bail!("{}: the proof is unfinished; `guzhi prove` goes on with it", path.display()),
        }
    }
}

/// The verified certificate that a command's argument names, if it names one.
pub fn open_verified(argument: &str) -> Result<Option<Certificate>> {
    let path = Path::new(argument);
    // Looking into a pipe would take its first bytes from the reader of records.
    let file = if argument != STDIN && path.is_file() { ProofFile::read(path)? } else { None };
    let certificate = file.map(|file| file.finished(path)).transpose()?;
    certificate.iter().try_for_each(|certificate| verify(certificate, path))?;
    Ok(certificate)
}

/// A proof holds only for its own rule and board.
pub fn ensure_same_game(certificate: &Certificate, reading: &Reading) -> Result<()> {
    let (rule, size) = (certificate.position().rule(), certificate.position().size());
    let is_same =
        reading.rule.is_none_or(|given| given == rule) && reading.hints().size.is_none_or(|given| given == size);
    ensure!(is_same, "the proof is for {rule} {size}, which --rule and --size cannot change");
    Ok(())
}

pub fn verify(certificate: &Certificate, path: &Path) -> Result<()> {
    certificate.verify().with_context(|| refusal(certificate, path))
}

/// What stands before a flaw.
pub fn refusal(certificate: &Certificate, path: &Path) -> String {
    format!(
        "{}: it is no proof that {} wins {}",
        path.display(),
        certificate.winner(),
        describe(certificate.position())
    )
}

/// Such as `renju 15x15 after h8 i9`.
pub fn describe(position: &Position) -> String {
    let (stones, game) = (position.filled(), format!("{} {}", position.rule(), position.size()));
    if position.is_played_in_turn() {
        let start =
            if stones.is_empty() { "from the empty board".into() } else { format!("after {}", board::spaced(stones)) };
        return format!("{game} {start}");
    }
    let [black, white] = Colour::BOTH.map(Content::Stone);
    let lists = [("black", black), ("white", white), ("dead", Content::Dead)].map(|(name, content)| {
        let cells = cells_with(position, content);
        if cells.is_empty() { String::new() } else { format!("{name} {}, ", cells.join(" ")) }
    });
    format!("{game} with {}{} to move", lists.concat(), position.to_move())
}

fn cells_with(position: &Position, content: Content) -> Vec<String> {
    position.filled().iter().filter(|&&cell| position.at(cell) == content).map(|cell| cell.pos()).collect()
}

/// `None` is a pass.
pub fn move_names(moves: &[Option<Cell>]) -> Vec<String> {
    moves.iter().map(|played| played.map_or("pass".into(), Cell::pos)).collect()
}

/// What a certificate shows.
pub fn sentence(certificate: &Certificate) -> String {
    let (start, position) = (certificate.start(), describe(certificate.position()));
    let way = match (start.attack(), start.plies()) {
        (Some(attack), 1) => format!("at once, by {}", attack.pos()),
        (Some(attack), plies) => format!("within {plies} plies, by {}", attack.pos()),
        (None, plies) => format!("within {plies} plies, whatever {} plays", !certificate.winner()),
    };
    format!("{} wins {position}, {way}", certificate.winner())
}

/// The JSON of a position, and of its proof if it has one.
#[derive(Serialize)]
pub struct Claim {
    rule: String,
    width: u8,
    height: u8,
    black: Vec<String>,
    white: Vec<String>,
    dead: Vec<String>,
    to_move: String,
    result: &'static str,
    winner: Option<String>,
    #[serde(rename = "move")]
    first_move: Option<String>,
    plies: Option<u32>,
    certificate_nodes: Option<usize>,
}

impl Claim {
    pub fn new(position: &Position, proof: Option<&Certificate>) -> Self {
        let [black, white] = Colour::BOTH.map(|colour| cells_with(position, Content::Stone(colour)));
        let result = |proof: &Certificate| if proof.winner() == position.to_move() { "win" } else { "loss" };
        Self {
            rule: position.rule().to_string(),
            width: position.size().width(),
            height: position.size().height(),
            black,
            white,
            dead: cells_with(position, Content::Dead),
            to_move: position.to_move().to_string(),
            result: proof.map_or("unknown", result),
            winner: proof.map(|proof| proof.winner().to_string()),
            first_move: proof.and_then(|proof| proof.start().attack()).map(Cell::pos),
            plies: proof.map(|proof| proof.start().plies()),
            certificate_nodes: proof.map(Certificate::node_count),
        }
    }
}
