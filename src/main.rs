//! `pbrain-guzhi`: logging, the engine's set-up, and the protocol loop.

mod arguments;

use std::{
    fs::File,
    io::{self, Read, Write},
    panic,
    path::Path,
    process::ExitCode,
    thread,
};

use anyhow::{Context, Result, bail, ensure};
use env_logger::{Builder, Target};
use guzhi::{
    bench,
    engine::{self, DrawRule, Engine},
    protocol,
};
use log::LevelFilter;

use self::arguments::{Arguments, Job};

/// Room for the longest line, which the first thread lacks on Windows.
const STACK_BYTES: usize = 8 << 20;
const BENCH_NODES: u64 = 200_000;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            writeln!(io::stderr(), "pbrain-guzhi: {error:#}").ok();
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let Arguments { job, options, book, weights, log } = Arguments::parse()?;
    start_logging(log.as_deref())?;
    engine::tune_allocator();
    let mut engine = Engine::with_options(options);
    engine.set_draw_rule(DrawRule::Gomocup);
    if let Some(path) = weights {
        load_weights(&mut engine, &path).with_context(|| format!("cannot use the weights in {}", path.display()))?;
    }
    let work = move || match job {
        Job::Serve => match book {
            Some(path) => protocol::serve_with_book(io::stdin(), io::stdout(), engine, &path),
            None => protocol::serve(io::stdin(), io::stdout(), engine),
        },
        Job::Bench => print_bench(engine),
        Job::Print(text) => writeln!(io::stdout(), "{text}"),
    };
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work).context("cannot start a thread")?.join() {
        // A manager that has gone is no fault of ours.
        Ok(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Ok(result) => Ok(result?),
        Err(_) => bail!("an internal error; --log FILE records its cause"),
    }
}

fn load_weights(engine: &mut Engine, path: &Path) -> Result<()> {
    // A wrong path should not fill the memory.
    const MOST_MEGABYTES: u64 = 256;
    let mut file = Vec::new();
    let length = File::open(path)?.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut file)?;
    ensure!(length as u64 <= MOST_MEGABYTES << 20, "the file is over {MOST_MEGABYTES} MB");
    Ok(engine.set_weights(file.into())?)
}

/// Piskvork reads stderr as if it were stdout, so nothing goes there unasked, and then only as `DEBUG` lines.
fn start_logging(path: Option<&Path>) -> Result<()> {
    let mut builder = Builder::new();
    if let Some(path) = path {
        let file = File::options().append(true).create(true).open(path);
        builder.target(Target::Pipe(Box::new(file.with_context(|| format!("cannot log to {}", path.display()))?)));
        builder.filter_level(LevelFilter::Debug);
    } else {
        builder.filter_level(LevelFilter::Off).parse_default_env();
    }
    builder.format(|out, record| {
        record.args().to_string().split(['\r', '\n']).try_for_each(|line| writeln!(out, "DEBUG {line}"))
    });
    builder.init();
    panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    Ok(())
}

fn print_bench(engine: Engine) -> io::Result<()> {
    let bench::Totals { nodes, elapsed, signature, .. } = bench::run(engine, BENCH_NODES);
    let speed = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
    writeln!(io::stdout(), "nodes {nodes}\nnodes/s {speed}\nsignature {signature:016x}")
}
