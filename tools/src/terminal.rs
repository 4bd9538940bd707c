//! Text on its way to a terminal.

use std::{
    io::{self, ErrorKind, Write},
    process::ExitCode,
};

use anyhow::Result;

/// Text from outside, without the signs that would move the cursor or reorder a line.
pub fn harmless(text: &str) -> String {
    let is_active = |sign: char| sign.is_control() || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(['\t', '\r', '\n'], " ").replace(is_active, "\u{fffd}")
}

/// Prints a command's output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "error: {}", harmless(&format!("{error:#}"))).ok();
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_active_signs_are_replaced() {
        assert_eq!(super::harmless("估值\x1b[2J\n\u{9b}\u{202e}é"), "估值\u{fffd}[2J \u{fffd}\u{fffd}é");
    }
}
