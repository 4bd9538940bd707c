//! Splits bytes into lines, in bounded memory.

use std::io::{BufReader, Read};

/// Yixin-Board follows it with a quoted text, which is no line.
pub const COMMENT_COMMAND: &str = "YXEDITTEXTDATABASE";
const LONGEST_LINE: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub enum RawLine {
    /// Trimmed, and not empty.
    Text(String),
    /// The text of a [`COMMENT_COMMAND`], unless it is too long.
    Comment(Option<String>),
    TooLong,
}

pub struct Lines<R>(BufReader<R>);

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self(BufReader::new(input))
    }

    /// The bytes up to the next CR or LF, cut off just past the limit, and whether they are a comment's instead.
    fn read(&mut self) -> Option<(Vec<u8>, bool)> {
        let mut line = Vec::new();
        while let Some(byte) = self.byte() {
            match byte {
                b'\r' | b'\n' => return Some((line, false)),
                b'"' if opens_comment(&line) => return Some((self.read_comment(), true)),
                _ if line.len() <= LONGEST_LINE => line.push(byte),
                _ => {}
            }
        }
        (!line.is_empty()).then_some((line, false))
    }

    /// Yixin-Board's comment may hold line breaks, `\"` and `\\`. The next line starts right after its closing quote.
    fn read_comment(&mut self) -> Vec<u8> {
        let mut comment = Vec::new();
        while let Some(byte) = self.byte().filter(|&byte| byte != b'"') {
            let byte = if byte == b'\\' { self.byte() } else { Some(byte) };
            comment.extend(byte.filter(|_| comment.len() <= LONGEST_LINE));
        }
        comment
    }

    /// A failed read ends the input.
    fn byte(&mut self) -> Option<u8> {
        let mut byte = [0];
        self.0.read_exact(&mut byte).ok().map(|()| byte[0])
    }
}

fn opens_comment(line: &[u8]) -> bool {
    // The length spares a long line of quotes a scan for each.
    line.len() < 100 && trim(&String::from_utf8_lossy(line)).eq_ignore_ascii_case(COMMENT_COMMAND)
}

fn trim(text: &str) -> &str {
    text.trim_matches(|sign: char| sign.is_whitespace() || sign == '\u{feff}')
}

impl<R: Read> Iterator for Lines<R> {
    type Item = RawLine;

    fn next(&mut self) -> Option<RawLine> {
        loop {
            let (bytes, is_comment) = self.read()?;
            if is_comment {
                let comment = (bytes.len() <= LONGEST_LINE).then(|| String::from_utf8_lossy(&bytes).into_owned());
                log::debug!("> {COMMENT_COMMAND} {:?}", comment.as_deref().unwrap_or("..."));
                return Some(RawLine::Comment(comment));
            }
            if bytes.len() > LONGEST_LINE {
                return Some(RawLine::TooLong);
            }
            let text = String::from_utf8_lossy(&bytes);
            let text = trim(&text);
            if !text.is_empty() {
                log::debug!("> {text}");
                return Some(RawLine::Text(text.to_owned()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_comment_ends_at_its_closing_quote_whatever_it_holds() {
        let pieces = ["x", "\n", "\r\n", "done\n", "\nend\n", "\\\"", "\\\\", "估", &"y".repeat(LONGEST_LINE)];
        let mut random = Random::new(8);
        for _ in 0..200 {
            let comment: String = (0..random.below(6)).map(|_| random.pick(&pieces)).collect();
            let input = format!("yxedittextdatabase \"{comment}\"done\nINFO folder \"a\nb");
            let text =
                Some(comment.replace("\\\"", "\"").replace("\\\\", "\\")).filter(|text| text.len() <= LONGEST_LINE);
            let mut expected = vec![RawLine::Comment(text)];
            expected.extend(["done", "INFO folder \"a", "b"].map(|text| RawLine::Text(text.into())));
            assert_eq!(Lines::new(input.as_bytes()).collect::<Vec<_>>(), expected, "{comment:?}");
        }
    }

    #[test]
    fn the_limit_is_exactly_64_kib() {
        let longest = "x".repeat(LONGEST_LINE);
        let input = format!("\u{feff}{}\r\r\n \n{longest}\n{longest}x\rend", "a");
        let lines: Vec<RawLine> = Lines::new(input.as_bytes()).collect();
        assert_eq!(
            lines,
            [RawLine::Text("a".into()), RawLine::Text(longest), RawLine::TooLong, RawLine::Text("end".into())]
        );
    }
}
