//! `pbrain-guzhi`: arguments, logging, and the protocol loop.

use std::{
    env,
    fs::File,
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    process::ExitCode,
    thread,
};

use anyhow::{Context, Error, Result, bail};
use env_logger::{Builder, Target};
use guzhi::{
    bench,
    engine::{Method, Options},
    eval::Simd,
    protocol, search,
};
use log::LevelFilter;

const HELP: &str = "\
Guzhi, a five-in-a-row engine. It speaks the Gomocup protocol on stdin and stdout.

Usage: pbrain-guzhi [OPTIONS] [bench]

  bench           search fixed positions; print the nodes, their speed and a signature
  --engine NAME   full (the default) or article; or put `article` in the file name
  --level N       1 (weakest) to 10 (the default); or put `level3` in the file name
  --log FILE      append every line received and sent, and all warnings, to FILE
  --portable      use no AVX2; the moves are the same, only slower
  -h, --help      print this help
  -V, --version   print the version

Rules, for `INFO rule N`:
  0  freestyle: five or more       8  caro: six or more, or five not closed at both ends
  1  standard: exactly five        9  caro: exactly five, not closed at both ends
  4  renju                         add 2 for a continuous game

Example: printf 'START 15\\nINFO rule 4\\nBEGIN\\nEND\\n' | pbrain-guzhi";

/// Room for the longest line, which the first thread lacks on Windows.
const STACK_BYTES: usize = 8 << 20;
const BENCH_NODES: u64 = 200_000;

enum Job {
    Serve,
    Bench,
    Print(&'static str),
}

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
    let mut options = env::current_exe().map_or_else(|_| Options::default(), |path| options_in_name(&path));
    let (job, log) = parse_arguments(&mut options)?;
    start_logging(log.as_deref())?;
    search::tune_allocator();
    let work = move || match job {
        Job::Serve => protocol::serve(io::stdin(), io::stdout(), options),
        Job::Bench => print_bench(options),
        Job::Print(text) => writeln!(io::stdout(), "{text}"),
    };
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work).context("cannot start a thread")?.join() {
        // A manager that has gone is no fault of ours.
        Ok(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Ok(result) => Ok(result?),
        Err(_) => bail!("an internal error; --log FILE records its cause"),
    }
}

/// A manager may pass no arguments, so a copy's name can carry them.
fn options_in_name(path: &Path) -> Options {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut options = Options::default();
    if name.contains("article") {
        options.method = Method::Article;
    }
    if let Some((_, rest)) = name.split_once("level") {
        let digits = rest.split(|sign: char| !sign.is_ascii_digit()).next().unwrap_or_default();
        options.level = digits.parse().or_else(|_| digits.trim_end_matches("64").parse()).unwrap_or(options.level);
    }
    options
}

fn parse_arguments(options: &mut Options) -> Result<(Job, Option<PathBuf>)> {
    let (mut job, mut log) = (Job::Serve, None);
    let mut arguments = env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let argument = argument.to_string_lossy();
        let (name, attached) = argument.split_once('=').map_or((&*argument, None), |(name, value)| (name, Some(value)));
        let mut value =
            || attached.map(Into::into).or_else(|| arguments.next()).with_context(|| format!("{name} needs a value"));
        match name {
            "bench" => job = Job::Bench,
            "--engine" => options.method = value()?.to_string_lossy().parse().map_err(Error::msg)?,
            "--level" => options.level = value()?.to_string_lossy().parse().map_err(Error::msg)?,
            "--log" => log = Some(value()?.into()),
            "--portable" => options.simd = Simd::Portable,
            // Yixin-Board passes this on Windows.
            "--force-utf8" => {}
            "-h" | "--help" => return Ok((Job::Print(HELP), None)),
            "-V" | "--version" => return Ok((Job::Print(concat!("pbrain-guzhi ", env!("CARGO_PKG_VERSION"))), None)),
            _ => bail!("unknown argument {argument:?}; try --help"),
        }
    }
    Ok((job, log))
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

fn print_bench(options: Options) -> io::Result<()> {
    let bench::Totals { nodes, elapsed, signature } = bench::run(options, BENCH_NODES);
    let speed = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
    writeln!(io::stdout(), "nodes {nodes}\nnodes/s {speed}\nsignature {signature:016x}")
}
