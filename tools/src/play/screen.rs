//! The terminal while a game is on. It is put back as it was on any exit, a panic included.

use std::{
    io::{self, Write},
    panic,
};

use anyhow::Result;
use crossterm::{
    cursor::{Hide, MoveTo, Show},
    event::{DisableMouseCapture, EnableMouseCapture},
    execute, queue,
    style::{Print, Stylize},
    terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen},
};
use guzhi::{
    engine::Method,
    game::{Cell, Colour, Outcome, Size},
};
use guzhi_support::terminal::harmless;

use super::sitting::Sitting;
use crate::board::{self, LEFT, Marks};

const THINKING: &str = "Guzhi is thinking...";
const KEYS: [(&str, &str); 9] = [
    ("arrows", "move"),
    ("enter", "play (or click)"),
    ("u", "undo"),
    ("h", "hint"),
    ("s", "save"),
    ("c", "change sides"),
    ("+ -", "level"),
    ("n", "new game"),
    ("q", "quit"),
];

pub struct Screen(());

impl Screen {
    pub fn open() -> Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // The engine outlives a panic on its own thread.
            if std::thread::current().name() == Some("main") {
                restore();
                report(panic);
            }
        }));
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, DisableLineWrap, Hide)?;
        Ok(screen)
    }

    pub fn draw(&self, game: &Sitting) -> Result<()> {
        let ((columns, rows), size) = (terminal::size()?, game.position.size());
        let needed = (LEFT + 2 * u16::from(size.width()), u16::from(size.height()) + 3);
        let lines = if columns < needed.0 || rows < needed.1 {
            vec![format!("Enlarge the window to {}x{},", needed.0, needed.1), "or press q.".into()]
        } else {
            lines(game)
        };
        let mut bytes = Vec::new();
        for (line, row) in lines.iter().zip(0..rows) {
            queue!(bytes, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(bytes, Clear(ClearType::FromCursorDown))?;
        io::stdout().write_all(&bytes)?;
        Ok(io::stdout().flush()?)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        execute!(io::stdout(), Show, EnableLineWrap, DisableMouseCapture, LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
    }
}

pub fn cell_at(column: u16, row: u16, size: Size) -> Option<Cell> {
    size.cell((column.checked_sub(LEFT)? / 2).into(), i64::from(size.height()) - i64::from(row)).ok()
}

/// The board with a panel beside it, then the state of the game and the last message.
fn lines(game: &Sitting) -> Vec<String> {
    let position = &game.position;
    let cursor = game.cursor.filter(|_| game.outcome.is_none());
    let mut lines = board::draw(position, &Marks { cursor, cells: game.marked_cells() });
    let blank = " ".repeat(usize::from(LEFT) + 2 * usize::from(position.size().width()));
    let heading = [
        format!("{}  {} {}", "Guzhi".bold(), position.rule(), position.size()),
        format!("You are {}. {}", game.human, opponent(game)),
        game.prelude.as_ref().map_or(String::new(), |prelude| format!("Opening rule: {}", prelude.opening.rule())),
    ];
    let keys = KEYS.map(|(key, action)| format!("{} {action}", format!("{key:<7}").bold()));
    lines.resize(lines.len().max(1 + heading.len() + keys.len()), blank);
    lines[1..].iter_mut().zip(heading.iter().chain(&keys)).for_each(|(line, text)| *line += &format!("   {text}"));
    lines.extend([format!("   {}", status(game).bold()), format!("   {}", harmless(&game.message))]);
    lines
}

fn opponent(game: &Sitting) -> String {
    match (&game.guide, game.method) {
        (Some(guide), _) => format!("A proof for {}.", guide.0.winner()),
        (None, Method::Article) => "The article's engine.".into(),
        _ => format!("Level {}.", game.level),
    }
}

fn status(game: &Sitting) -> String {
    if let Some(prompt) = game.prelude.as_ref().and_then(|prelude| prelude.prompt(game.cursor)) {
        return if game.is_our_turn() { prompt } else { THINKING.into() };
    }
    // A stone of the opening need not have been set by its owner.
    let opening_stones = game.prelude.as_ref().map_or(0, |prelude| prelude.opening.position().filled().len());
    let last = game.position.filled()[opening_stones..].last().map_or(String::new(), |cell| {
        let mover = if game.is_our_turn() { "Guzhi" } else { "You" };
        format!("{mover} played {}. ", cell.pos())
    });
    let verdict = |winner: Colour| if winner == game.human { "You win!" } else { "Guzhi wins." };
    last + &match game.outcome {
        Some(Outcome::Five(winner)) => format!("Five in a row. {}", verdict(winner)),
        Some(Outcome::Foul) => format!("That is a foul. {}", verdict(Colour::White)),
        Some(Outcome::Full) => "The board is full: a draw.".into(),
        None if game.is_our_turn() => {
            format!("Your move{}", game.cursor.map_or(".".into(), |cell| format!(": {}", cell.pos())))
        }
        None => THINKING.into(),
    }
}
