//! `guzhi prove`.

mod args;
mod report;

use std::{
    panic,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use guzhi::{
    engine::Limits,
    game::Position,
    proof::Certificate,
    prover::{Checkpoint, Prover},
};
use guzhi_support::{
    output::{self, Output, Outputs},
    progress, terminal,
};

pub use self::args::Args;
use self::report::Ending;
use crate::{
    interrupt,
    proofs::{self, ProofFile},
};

const TICK: Duration = Duration::from_millis(250);
/// The work is saved after a tenth of the time so far, within these bounds.
const SAVE_INTERVALS: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(300)];
/// A large proof is saved less often, so that saving takes at most one part in so many.
const SAVING_SHARE: u32 = 50;
const STACK_BYTES: usize = 16 << 20;

pub fn run(args: &Args) -> Result<()> {
    let mut subject = args.choice.load()?;
    args.composition.apply(&mut subject)?;
    subject.ensure_unfinished()?;
    subject.record.notes.iter().for_each(|note| terminal::note(note));
    let (position, threads, out) = (&subject.position, args.threads.into(), &args.out);
    let is_file = out.is_file() || !out.exists();
    ensure!(
        is_file && out != Path::new("-"),
        "{}: it is not a regular file, so it could not be resumed",
        out.display()
    );

    let mut prover = match args.shard {
        Some(shard) => Prover::for_shard(position, threads, shard.number() as usize - 1, shard.count().try_into()?)?,
        None => Prover::new(position, threads)?,
    };
    // A pattern such as `*.proof` names the output too, the second time.
    let merged = args.merge.iter().filter(|path| !output::is_input(out, path)).map(AsRef::as_ref);
    let inputs: Vec<&Path> = merged.chain([Path::new(args.choice.argument())]).collect();
    if let Some(certificate) = resume_output(&mut prover, position, args)? {
        return print(args, position, &Ending::Proven(certificate), 0);
    }
    let mut output = Outputs::new(&inputs, args.force).add_replacing(out, Checkpoint::is_start_of_file)?;
    ensure!(!output.is_stream(), "{}: it is stdout, which takes other text; name a file", out.display());
    let mut finished = None;
    for path in &inputs[..inputs.len() - 1] {
        finished = take_in(&mut prover, position, ProofFile::require(path)?, path)?.or(finished);
    }
    interrupt::catch()?;

    if finished.is_none() {
        search(&prover, args, &mut output)?;
        finished = prover.certificate();
    }
    let progress = prover.progress();
    let (nodes, bytes) = (progress.nodes, finished.as_ref().map(Certificate::to_bytes));
    output.write(bytes.unwrap_or_else(|| prover.checkpoint().to_bytes()))?;
    // The search's memory is of no more use, and freeing it piece by piece would take seconds.
    std::mem::forget(prover);
    print(args, position, &finished.map_or(Ending::Unproven(progress), Ending::Proven), nodes)
}

fn print(args: &Args, position: &Position, ending: &Ending, nodes: u64) -> Result<()> {
    terminal::print(&if args.json { ending.json(position, nodes)? } else { ending.text(args.shard.is_some()) })?;
    if matches!(ending, Ending::Proven(_)) { Ok(()) } else { interrupt::ensure_none() }
}

/// Goes on with what the output holds. Returns its certificate if it has one already.
fn resume_output(prover: &mut Prover, position: &Position, args: &Args) -> Result<Option<Certificate>> {
    let file = if args.out.exists() { ProofFile::read(&args.out) } else { Ok(None) };
    match file.and_then(|file| file.map_or(Ok(None), |file| take_in(prover, position, file, &args.out))) {
        Err(_) if args.force => Ok(None),
        Err(error) => bail!("{error:#}; --force replaces it"),
        resumed => resumed,
    }
}

fn take_in(prover: &mut Prover, position: &Position, file: ProofFile, path: &Path) -> Result<Option<Certificate>> {
    let own = match &file {
        ProofFile::Finished(certificate) => certificate.position(),
        ProofFile::Unfinished(checkpoint) => checkpoint.position(),
    };
    ensure!(own.key() == position.key(), "{}: it is about {}", path.display(), proofs::describe(own));
    match file {
        ProofFile::Finished(certificate) => proofs::verify(&certificate, path).map(|()| Some(certificate)),
        ProofFile::Unfinished(checkpoint) => {
            prover.resume(&checkpoint).with_context(|| path.display().to_string())?;
            Ok(None)
        }
    }
}

/// Runs the prover, while this thread shows its progress and saves its work.
fn search(prover: &Prover, args: &Args, output: &mut Output) -> Result<()> {
    let limits = Limits::nodes(args.nodes.unwrap_or(u64::MAX)).with_stop(interrupt::stop());
    let limits = args.time.into_iter().map(Duration::from_millis).fold(limits, Limits::with_time);
    let (is_running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let work = move || drop((prover.run(&limits), is_running));
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        let (start, counter, [shortest, longest]) = (Instant::now(), progress::counter(), SAVE_INTERVALS);
        let mut next_save = shortest;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let (progress, now) = (prover.progress(), start.elapsed());
            let line = report::progress_line(&progress);
            if now >= next_save {
                output.write(prover.checkpoint().to_bytes()).inspect_err(|_| interrupt::raise())?;
                next_save = now + (now / 10).clamp(shortest, longest).max((start.elapsed() - now) * SAVING_SHARE);
                if counter.is_hidden() {
                    terminal::warn(&format!("{} nodes in {} s; {line}", progress.nodes, now.as_secs()));
                }
            }
            counter.set_position(progress.nodes);
            counter.set_message(line);
        }
        counter.finish_and_clear();
        running.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        Ok(())
    })
}
