//! Splits bytes into lines, in bounded memory.

use std::io::{BufRead, BufReader, ErrorKind, Read};

const LONGEST_LINE: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// Trimmed, and not empty.
    Text(String),
    TooLong,
}

pub struct Lines<R>(BufReader<R>);

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self(BufReader::new(input))
    }

    /// The bytes up to the next CR or LF, cut off just past the limit. A failed read ends the input.
    fn read(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        loop {
            let bytes = match self.0.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) => return (!line.is_empty()).then_some(line),
                Ok(bytes) => bytes,
            };
            let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let length = end.unwrap_or(bytes.len());
            line.extend(&bytes[..length.min(LONGEST_LINE + 1 - line.len())]);
            self.0.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Some(line);
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        loop {
            let bytes = self.read()?;
            if bytes.len() > LONGEST_LINE {
                return Some(Line::TooLong);
            }
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_matches(|sign: char| sign.is_whitespace() || sign == '\u{feff}');
            if !text.is_empty() {
                log::debug!("> {text}");
                return Some(Line::Text(text.to_owned()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_exactly_64_kib() {
        let longest = "x".repeat(LONGEST_LINE);
        let input = format!("\u{feff}{}\r\r\n \n{longest}\n{longest}x\rend", "a");
        let lines: Vec<Line> = Lines::new(input.as_bytes()).collect();
        assert_eq!(lines, [Line::Text("a".into()), Line::Text(longest), Line::TooLong, Line::Text("end".into())]);
    }
}
