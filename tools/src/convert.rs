//! `guzhi convert`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use guzhi_study::{Branch, NodeId, Record, write_sgf};
use guzhi_support::{
    output::Outputs,
    terminal::{self, harmless},
};

use crate::{files::Target, source::Reading};

/// A large collection can have a note or an error for every game.
const MOST_MESSAGES: usize = 20;

#[derive(Parser)]
pub struct Args {
    /// A file of any format, typed moves, a link, or - for stdin
    #[arg(value_name = "IN")]
    source: String,
    /// The file to write: .sgf, which keeps every game and variation, or .psq, which holds one line. - prints SGF
    #[arg(value_name = "OUT")]
    path: PathBuf,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: &Args) -> Result<()> {
    let mut output = Outputs::new([&args.source], args.force).add(&args.path)?;
    let is_unnamed = args.path.extension().is_none() && output.is_stream();
    let target = if is_unnamed { Target::Sgf } else { Target::of(&args.path)? };
    let source = args.reading.open(&args.source)?;
    let (mut text, mut notes, mut broken) = (String::new(), BTreeSet::new(), 0);
    if target == Target::Psq || args.reading.pick.is_some() || source.count() == 1 {
        text = args.text(args.reading.one(&source, &args.source)?.record, target, &mut notes)?;
    } else {
        for index in 0..source.count() {
            match source.get(index).and_then(|found| args.text(found.record, target, &mut notes)) {
                Ok(game) => text += &game,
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
    output.write(&text)?;
    ensure!(broken == 0, "{} lacks {broken} of the {} games", args.path.display(), source.count());
    Ok(())
}

impl Args {
    fn text(&self, mut record: Record, target: Target, notes: &mut BTreeSet<String>) -> Result<String> {
        record.rule = self.reading.rule.or(record.rule);
        let text = match (target, self.reading.variation) {
            (Target::Sgf, None) => write_sgf(&record),
            (Target::Sgf, Some(_)) => {
                let leaf = self.reading.leaf(&mut record)?;
                write_sgf(&record.only_line_to(leaf))
            }
            (Target::Psq, _) => {
                let leaf = self.reading.leaf(&mut record)?;
                let branch = Branch::new(&record, leaf);
                let has_comments = branch.plies().iter().any(|ply| !ply.comment.is_empty());
                if has_comments || !record.details(NodeId::ROOT).comment.is_empty() {
                    notes.insert(".psq has no room for comments, so they are left out".into());
                }
                target.text(&branch).context(self.source.clone())?
            }
        };
        notes.extend(record.notes);
        Ok(text)
    }
}
