//! Writing Piskvork's .psq.

use super::columns::{OWN_LINE, OWN_VERSION, PEOPLE, looks_like_move};
use crate::{
    branch::Branch,
    error::{Error, Result},
    record::GameResult,
    says,
};

/// The text of a .psq file with the moves of `branch`, their times, the players' names, the rule and the length of
/// the opening.
///
/// The format has no room for comments. A line with passes or uneven set-up stones is refused, as it
/// would become another game.
///
/// ```
/// use guzhi_study::{Branch, read_position, write_psq};
///
/// let text = write_psq(&Branch::main(&read_position("h8h9", None)?))?;
/// assert!(text.starts_with("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n8,9,0\r\n"));
/// assert!(write_psq(&Branch::main(&read_position("h8 pass h9", None)?)).is_err());
/// # Ok::<(), guzhi_study::Error>(())
/// ```
pub fn write(branch: &Branch) -> Result<String> {
    if !branch.is_plain() {
        return Err(Error::new(says::psq_too_plain()));
    }
    let record = branch.record();
    let mut lines = vec![format!("Piskvorky {}, 11:11, 0", record.size)];
    for (ply, cell) in branch.plies().iter().zip(branch.cells()) {
        lines.push(format!("{},{},{}", cell.x + 1, cell.y + 1, record.details(ply.node).milliseconds));
    }
    let code = match record.result {
        Some(GameResult::WinOnTime(_)) => "15",
        Some(GameResult::WinByForfeit(_)) => "-2",
        _ => "0",
    };
    let names = record.names.iter().map(|name| one_line(name));
    if record.names_are_brains {
        lines.extend(names.chain([code.into()]));
    } else {
        // Piskvork takes any other name for a brain's path, so people's own names go after its last line.
        lines.extend([PEOPLE[0], PEOPLE[1], code].map(String::from).into_iter().chain(names));
    }
    let rule = record.rule.map_or(String::new(), |rule| format!(" rule={rule}"));
    let continuous = if record.is_continuous { " continuous" } else { "" };
    lines.push(format!("{OWN_LINE} {OWN_VERSION} dealt={}{rule}{continuous}", branch.dealt()));
    Ok(lines.join("\r\n") + "\r\n")
}

/// A name that looked like a move or a code would be read as one.
fn one_line(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    match name.trim() {
        name if name.is_empty() || looks_like_move(name) || name.parse::<i64>().is_ok() => {
            format!("({})", name.replace(',', " "))
        }
        name => name.into(),
    }
}
