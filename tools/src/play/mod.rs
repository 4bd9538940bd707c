//! `guzhi play`: a game in the terminal.

mod game;
mod screen;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::{Duration, SystemTime},
};

use anyhow::{Result, ensure};
use clap::Parser;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use guzhi::game::Colour;
use guzhi_tools::terminal;

use self::{game::Game, screen::Screen};
use crate::{board, interrupt, solve, subject::Choice};

#[derive(Parser)]
pub struct Args {
    #[command(flatten)]
    start: Choice,
    /// Your colour [default: the side to move]
    #[arg(long, alias = "color", value_parser = solve::colour)]
    colour: Option<Colour>,
    /// 1 for a beginner, up to 10
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// The most time for a move of Guzhi's, and for a hint
    #[arg(long, default_value_t = 1000, value_name = "MS")]
    time: u64,
    /// Where the key `s` saves the game, as .sgf or .psq [default: a new guzhi-N.sgf]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Makes Guzhi's choices repeat [default: new for each game]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "`guzhi play` needs a terminal");
    let subject = args.start.load()?;
    args.save.iter().try_for_each(|path| subject.record.text_for(path, None).map(drop))?;
    let seed = args.seed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64);
    let mut game = Game::new(subject, args, seed);
    interrupt::catch()?;
    let played = Screen::open().and_then(|screen| play(&mut game, &screen));
    // The screen is gone, so this is all that is left of a game that was not saved.
    if !game.position.filled().is_empty() {
        terminal::print(&board::spaced(game.position.filled()))?;
    }
    played
}

fn play(game: &mut Game, screen: &Screen) -> Result<()> {
    let mut has_changed = true;
    while !interrupt::has_come() {
        if game.advance()? | std::mem::take(&mut has_changed) {
            screen.draw(game)?;
        }
        if !event::poll(Duration::from_millis(20))? {
            continue;
        }
        has_changed = true;
        match event::read()? {
            Event::Key(key) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => break,
                KeyCode::Left => game.move_cursor((-1, 0)),
                KeyCode::Right => game.move_cursor((1, 0)),
                KeyCode::Up => game.move_cursor((0, -1)),
                KeyCode::Down => game.move_cursor((0, 1)),
                KeyCode::Enter => game.place()?,
                KeyCode::Char(letter) => match letter.to_ascii_lowercase() {
                    'q' => break,
                    ' ' => game.place()?,
                    'u' => game.undo()?,
                    'h' => game.ask_for_hint(),
                    's' => game.save(),
                    'n' => game.restart(),
                    'c' => game.change_sides(),
                    '+' | '=' => game.change_level(1),
                    '-' => game.change_level(-1),
                    _ => {}
                },
                _ => {}
            },
            Event::Mouse(mouse) => {
                let Some(cell) = screen::cell_at(mouse.column, mouse.row, game.position.size()) else { continue };
                game.cursor = Some(cell);
                if mouse.kind == MouseEventKind::Down(MouseButton::Left) {
                    game.place()?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
