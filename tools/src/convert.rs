//! `guzhi convert`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use guzhi::game::{Rule, parse_pos};
use guzhi_study::{Branch, NodeId, Record, write_renlib, write_sgf};
use guzhi_support::{
    output::Outputs,
    terminal::{self, harmless},
};

use crate::{
    files::{self, Target},
    proofs,
    source::{Reading, Source},
};

/// A large collection can have a note or an error for every game.
const MOST_MESSAGES: usize = 20;

#[derive(Parser)]
pub struct Args {
    /// A record or a certificate as a file, typed moves, a link, or - for a record on stdin
    #[arg(value_name = "IN")]
    source: String,
    /// The file to write: .sgf for every game and variation, .lib for one game's, or .psq for one line. - prints SGF
    #[arg(value_name = "OUT")]
    path: PathBuf,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    /// Of a certificate, take so many plies [default: as many as fit in 50,000 nodes]
    #[arg(long, value_name = "PLIES")]
    depth: Option<u32>,
    /// Of a certificate, take what follows these moves of its strategy
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text(Target),
    RenLib,
}

pub fn run(args: &Args) -> Result<()> {
    let mut output = Outputs::new([&args.source], args.force).add(&args.path)?;
    let is_unnamed = args.path.extension().is_none() && output.is_stream();
    let target = match files::extension(&args.path).as_str() {
        _ if is_unnamed => Kind::Text(Target::Sgf),
        "lib" => Kind::RenLib,
        _ => Kind::Text(
            Target::of(&args.path)
                .ok()
                .with_context(|| format!("{}: name a .sgf, .lib or .psq file", args.path.display()))?,
        ),
    };
    let source = args.open()?;
    let (mut bytes, mut notes, mut broken) = (Vec::new(), BTreeSet::new(), 0);
    if target != Kind::Text(Target::Sgf) || args.reading.pick.is_some() || source.count() == 1 {
        bytes = args.bytes(args.reading.one(&source, &args.source)?.record, target, &mut notes)?;
    } else {
        for index in 0..source.count() {
            match source.get(index).and_then(|found| args.bytes(found.record, target, &mut notes)) {
                Ok(game) => bytes.extend(game),
                Err(error) => {
                    broken += 1;
                    if broken <= MOST_MESSAGES {
                        terminal::warn(&harmless(&format!("error: {}: {error:#}", args.source)));
                    }
                }
            }
        }
    }
    notes.iter().take(MOST_MESSAGES).for_each(|note| terminal::note(note));
    if notes.len() > MOST_MESSAGES {
        terminal::note(&format!("{} more notes are not shown", notes.len() - MOST_MESSAGES));
    }
    ensure!(broken < source.count(), "no game could be read, so nothing is written");
    output.write(&bytes)?;
    ensure!(broken == 0, "{} lacks {broken} of the {} games", args.path.display(), source.count());
    Ok(())
}

impl Args {
    fn open(&self) -> Result<Source> {
        let Some(certificate) = proofs::open_verified(&self.source)? else {
            ensure!(self.depth.is_none() && self.after.is_none(), "--depth and --after are for a certificate's file");
            return self.reading.open(&self.source);
        };
        proofs::ensure_same_game(&certificate, &self.reading)?;
        let mut cursor = certificate.start();
        for cell in parse_pos(self.after.as_deref().unwrap_or_default()).context("--after")? {
            let cause = || {
                cursor.attack().map_or("it is not legal".into(), |attack| format!("the proof plays {}", attack.pos()))
            };
            cursor =
                cursor.after(Some(cell)).with_context(|| format!("--after has {}, but {}", cell.pos(), cause()))?;
        }
        Ok(Source::Typed(Record::from_proof(&cursor, self.depth).context(self.source.clone())?.into()))
    }

    fn bytes(&self, mut record: Record, target: Kind, notes: &mut BTreeSet<String>) -> Result<Vec<u8>> {
        record.rule = self.reading.rule.or(record.rule);
        if target != Kind::Text(Target::Psq) && self.reading.variation.is_some() {
            let leaf = self.reading.leaf(&mut record)?;
            record = record.only_line_to(leaf);
        }
        let bytes = match target {
            Kind::Text(Target::Sgf) => write_sgf(&record).into(),
            Kind::RenLib => {
                if let Some(rule) = record.rule.filter(|&rule| rule != Rule::Renju) {
                    notes.insert(format!("a RenLib library states no rule, so read it with --rule {rule}"));
                }
                if record.names.iter().any(|name| !name.is_empty()) || record.result.is_some() {
                    notes.insert("a RenLib library has no room for names or a result, so they are left out".into());
                }
                write_renlib(&record, self.reading.hints().encoding).context(self.source.clone())?
            }
            Kind::Text(target @ Target::Psq) => {
                let leaf = self.reading.leaf(&mut record)?;
                let branch = Branch::new(&record, leaf);
                let has_comments = branch.plies().iter().any(|ply| !ply.comment.is_empty());
                if has_comments || !record.details(NodeId::ROOT).comment.is_empty() {
                    notes.insert(".psq has no room for comments, so they are left out".into());
                }
                target.text(&branch).context(self.source.clone())?.into()
            }
        };
        notes.extend(record.notes);
        Ok(bytes)
    }
}
