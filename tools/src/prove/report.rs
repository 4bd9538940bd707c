//! What `guzhi prove` says, while it works and at the end.

use anyhow::Result;
use guzhi::{
    game::Position,
    proof::Certificate,
    prover::{Progress, Status},
};
use guzhi_support::terminal;
use serde::Serialize;

use crate::proofs::{self, Claim};

/// A line of progress names so many of the open defences.
const HARDEST: usize = 3;

pub enum Ending {
    Proven(Certificate),
    Unproven(Progress),
}

#[derive(Serialize)]
struct Document {
    version: u32,
    unfinished: bool,
    #[serde(flatten)]
    claim: Claim,
    nodes: u64,
    attempt: Option<Attempt>,
}

#[derive(Serialize)]
struct Attempt {
    status: &'static str,
    side: String,
    #[serde(rename = "move")]
    first_move: Option<String>,
    open: Vec<String>,
}

impl Ending {
    pub fn json(&self, position: &Position, nodes: u64) -> Result<String> {
        let (certificate, progress) = match self {
            Self::Proven(certificate) => (Some(certificate), None),
            Self::Unproven(progress) => (None, Some(progress)),
        };
        let attempt = progress.map(|progress| Attempt {
            status: match progress.status {
                Status::ShardProven => "shard-proven",
                Status::Exhausted => "exhausted",
                Status::Unfinished | Status::Proven => "stopped",
            },
            side: progress.side.to_string(),
            first_move: progress.attack.map(|cell| cell.pos()),
            open: proofs::move_names(&progress.open),
        });
        let unfinished = progress.is_some_and(|progress| progress.status == Status::Unfinished);
        terminal::json(&Document { version: 1, unfinished, claim: Claim::new(position, certificate), nodes, attempt })
    }

    pub fn text(&self, is_shard: bool) -> String {
        let progress = match self {
            Self::Proven(certificate) => return format!("proven: {}", proofs::sentence(certificate)),
            Self::Unproven(progress) => progress,
        };
        let (attempt, open) = (attempt(progress), proofs::move_names(&progress.open).join(" "));
        match progress.status {
            Status::ShardProven => {
                format!("this shard is done: {attempt} beats all its defences; --merge joins the shards")
            }
            Status::Exhausted if is_shard => format!("unknown: {attempt} fails; try without --shard"),
            Status::Exhausted => {
                "unknown: the search has ruled out a win for either side, but no certificate shows a draw".into()
            }
            _ if open.is_empty() => "unknown: it stopped before it had chosen an attack".into(),
            _ => format!("unknown: {attempt} has {} open, the hardest first: {open}", defences(progress)),
        }
    }
}

pub fn progress_line(progress: &Progress) -> String {
    let hardest = proofs::move_names(&progress.open[..progress.open.len().min(HARDEST)]).join(" ");
    format!("{} has {} open: {hardest}", attempt(progress), defences(progress))
}

fn attempt(progress: &Progress) -> String {
    format!("{}'s attack{}", progress.side, progress.attack.map_or(String::new(), |cell| format!(" at {}", cell.pos())))
}

fn defences(progress: &Progress) -> String {
    if progress.open.len() == 1 { "1 defence".into() } else { format!("{} defences", progress.open.len()) }
}
