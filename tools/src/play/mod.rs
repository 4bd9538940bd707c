//! `guzhi play`: a game in the terminal.

mod args;
mod guide;
mod origin;
mod prelude;
mod saver;
mod screen;
mod sitting;
#[cfg(test)]
mod tests;
mod thought;

use std::{
    io::{self, IsTerminal},
    sync::mpsc,
    thread,
    time::{Duration, SystemTime},
};

use anyhow::{Result, ensure};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use guzhi_support::terminal;

pub use self::args::Args;
use self::{screen::Screen, sitting::Sitting};
use crate::{board, interrupt};

pub fn run(args: &Args) -> Result<()> {
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "`guzhi play` needs a terminal");
    let seed = args.seed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64);
    let mut game = Sitting::open(args, seed)?;
    interrupt::catch()?;
    let played = Screen::open().and_then(|screen| play(&mut game, &screen));
    // The screen is gone, so this is all that is left of a game that was not saved.
    if !game.position.filled().is_empty() {
        terminal::print(&board::spaced(game.position.filled()))?;
    }
    played
}

fn play(game: &mut Sitting, screen: &Screen) -> Result<()> {
    // A read never returns once the terminal is closed, so it must not keep this thread from seeing the hang-up.
    let (sender, events) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    let mut has_changed = true;
    while !interrupt::has_come() {
        if game.advance()? | std::mem::take(&mut has_changed) {
            screen.draw(game)?;
        }
        let Ok(event) = events.recv_timeout(Duration::from_millis(20)) else { continue };
        has_changed = true;
        match event? {
            Event::Key(key) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => break,
                KeyCode::Left => game.move_cursor((-1, 0)),
                KeyCode::Right => game.move_cursor((1, 0)),
                KeyCode::Up => game.move_cursor((0, 1)),
                KeyCode::Down => game.move_cursor((0, -1)),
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
                    key => game.press(key),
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
