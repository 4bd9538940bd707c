//! Words and numbers within a line.

use anyhow::{Context, Result};

/// Coordinates as they were sent, not yet held against a board.
pub type Place = [i64; 2];

/// The first word in capitals, and the rest.
pub fn split(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_uppercase(), rest.trim_start())
}

/// Exactly `N` integers, with a comma or spaces between them. `form` shows the reader what was expected.
pub fn numbers<const N: usize>(text: &str, form: &str) -> Result<[i64; N]> {
    let fields: Vec<&str> = if text.contains(',') {
        text.split(',').map(str::trim).take(N + 1).collect()
    } else {
        text.split_whitespace().take(N + 1).collect()
    };
    let numbers: Option<Vec<i64>> = fields.iter().map(|field| field.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .with_context(|| format!("expected {form} but got {}", quote(text)))
}

/// Input made safe to echo: short, printable and quoted.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let printable = |sign: char| if sign.is_ascii_graphic() || sign == ' ' { sign } else { '?' };
    let shown: String = text.chars().take(LONGEST).map(printable).collect();
    format!("\"{shown}{}\"", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}
