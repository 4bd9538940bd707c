//! A brain's output as lines, and what those lines mean.

use std::{
    io::{BufReader, Read},
    thread,
};

/// A longer line comes in pieces.
const LONGEST_LINE: usize = 64 << 10;

/// Calls `take` from a new thread with each line, until it returns false. As in Piskvork, CR ends a line too.
pub fn read_in_background(
    source: impl Read + Send + 'static,
    mut take: impl FnMut(String) -> bool + Send + 'static,
) -> std::io::Result<()> {
    let read = move || {
        let (mut line, mut previous) = (Vec::new(), 0);
        let mut take = |line: &[u8]| take(String::from_utf8_lossy(line).trim_start_matches('\u{feff}').into());
        for byte in BufReader::new(source).bytes().map_while(Result::ok) {
            let is_end = byte == b'\r' || byte == b'\n';
            line.extend((!is_end).then_some(byte));
            if is_end && (previous, byte) != (b'\r', b'\n') || line.len() == LONGEST_LINE {
                if !take(&line) {
                    return;
                }
                line.clear();
            }
            previous = byte;
        }
        if !line.is_empty() {
            take(&line);
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}

/// Enough of a line to show and to store.
pub fn excerpt(line: &str) -> String {
    line.char_indices().nth(300).map_or(line.into(), |(end, _)| format!("{}...", &line[..end]))
}

/// The rest of a line that starts with `word`, in any case.
pub fn after<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    line.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

/// Whether a brain may print this at any time.
pub fn is_remark(line: &str) -> bool {
    line.is_empty() || after("MESSAGE", line).or(after("DEBUG", line)).is_some()
}

pub fn coordinates(line: &str) -> Option<[i64; 2]> {
    let (x, y) = line.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
}

/// The score in a remark. The protocol has no form for it, but brains agree on `ev 35`, `Eval +M7` or `score=-0.5`.
pub fn score(remark: &str) -> Option<String> {
    let is_label =
        |word: &str| ["ev", "eval", "evaluation", "score"].iter().any(|label| word.eq_ignore_ascii_case(label));
    let is_score = |word: &&str| {
        let number = word.trim_start_matches(['+', '-']).trim_start_matches(['M', 'm']);
        word.len() < 20 && number.parse::<f64>().is_ok_and(f64::is_finite)
    };
    let is_separator = |sign: char| sign.is_whitespace() || "=:|,;".contains(sign);
    let words = || remark.split(is_separator).filter(|word| !word.is_empty());
    words()
        .zip(words().skip(1))
        .filter(|(label, _)| is_label(label))
        .map(|(_, word)| word)
        .find(is_score)
        .map(Into::into)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn any_line_end_will_do() {
        let (sender, lines) = mpsc::channel();
        read_in_background(&b"\xef\xbb\xbfOK\r\n1,2\r\xff\n\nlast"[..], move |line| sender.send(line).is_ok()).unwrap();
        assert_eq!(lines.iter().collect::<Vec<_>>(), ["OK", "1,2", "\u{fffd}", "", "last"]);
    }

    #[test]
    fn a_score_is_found_under_its_usual_labels() {
        for (remark, expected) in [
            ("MESSAGE depth 8-14 ev 35 n 120K pv I9", Some("35")),
            ("MESSAGE Depth 2-3 | Eval -M12 | Time 1ms", Some("-M12")),
            ("DEBUG eval cache full, score=+0.5, nodes=9", Some("+0.5")),
            ("MESSAGE level 3 score nan", None),
        ] {
            assert_eq!(score(remark).as_deref(), expected);
        }
    }
}
