//! Text on its way to a terminal.

use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use anyhow::Result;
use serde::Serialize;

/// Whether it would move the cursor or reorder a line.
fn is_active(sign: char) -> bool {
    sign.is_control() || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from outside, without its active signs.
pub fn harmless(text: &str) -> String {
    text.replace(['\t', '\r', '\n'], " ").replace(is_active, "\u{fffd}")
}

/// One line of JSON, in which active signs are escaped.
pub fn json(value: &impl Serialize) -> Result<String> {
    let mut line = String::new();
    for sign in serde_json::to_string(value)?.chars() {
        if is_active(sign) { line += &format!("\\u{:04x}", u32::from(sign)) } else { line.push(sign) }
    }
    Ok(line)
}

/// Prints to stderr. A reader that has gone away is no reason to stop.
pub fn warn(text: &str) {
    writeln!(io::stderr(), "{text}").ok();
}

/// Prints a command's output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    print_if_heard(text).map(drop)
}

/// [`print()`], which also says whether the reader is still there.
pub fn print_if_heard(text: &str) -> Result<bool> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        written => Ok(written.is_ok()),
    }
}

/// Tells on stderr what had to be assumed or left out.
pub fn note(text: &str) {
    warn(&format!("note: {}", harmless(text)));
}

pub fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    warn(&format!("error: {}", harmless(&format!("{error:#}"))));
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_active_signs_are_replaced() {
        assert_eq!(super::harmless("估值\x1b[2J\n\u{9b}\u{202e}é"), "估值\u{fffd}[2J \u{fffd}\u{fffd}é");
    }
}
