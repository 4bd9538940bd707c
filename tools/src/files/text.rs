//! From a file's bytes to its lines.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};

const MOST_BYTES: u64 = 16 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let stated = file.metadata()?.len();
    // A pipe or a device states no length.
    let fits = stated <= MOST_BYTES && file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MOST_BYTES;
    ensure!(fits, "it is over the limit of {} MB", MOST_BYTES >> 20);
    Ok(bytes)
}

/// UTF-8 or UTF-16, with or without a byte-order mark. Every line end becomes LF.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let zeros = |parity| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if zeros(1) > bytes.len() / 8 => utf16(bytes, u16::from_le_bytes)?,
        _ if zeros(0) > bytes.len() / 8 => utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    ensure!(!text.contains('\0'), "it is not a text file");
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
    text.ok().filter(|_| odd.is_empty()).context("it is neither UTF-8 nor whole UTF-16")
}

/// The lines that are not blank, trimmed, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The integers of a line that holds nothing else, with commas between them.
pub fn integers(line: &str) -> Option<Vec<i64>> {
    line.split(',').map(|field| field.trim().parse::<i32>().ok().map(i64::from)).collect()
}
