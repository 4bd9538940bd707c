//! `guzhi verify`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use guzhi_support::terminal;
use serde::Serialize;

use crate::proofs::{self, Claim, ProofFile};

#[derive(Parser)]
pub struct Args {
    /// A certificate from `guzhi prove`, or - for stdin
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document {
    version: u32,
    valid: bool,
    #[serde(flatten)]
    claim: Claim,
    flaw: Option<FlawJson>,
}

#[derive(Serialize)]
struct FlawJson {
    moves: Vec<String>,
    message: String,
}

pub fn run(args: &Args) -> Result<()> {
    let certificate = ProofFile::require(&args.path)?.finished(&args.path)?;
    let verdict = certificate.verify();
    if args.json {
        let claim = Claim::new(certificate.position(), verdict.is_ok().then_some(&certificate));
        let flaw = verdict.as_ref().err();
        let flaw = flaw.map(|flaw| FlawJson { moves: proofs::move_names(&flaw.moves), message: flaw.to_string() });
        terminal::print(&terminal::json(&Document { version: 1, valid: verdict.is_ok(), claim, flaw })?)?;
    } else if verdict.is_ok() {
        terminal::print(&format!("verified: {}", proofs::sentence(&certificate)))?;
    }
    verdict.with_context(|| proofs::refusal(&certificate, &args.path))
}
