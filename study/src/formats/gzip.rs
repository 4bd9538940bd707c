//! Files packed with gzip, as RenjuNet's download is.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use crate::{
    error::{Error, Result},
    says,
};

/// A small file can unpack to a thousand times its size.
const MOST_BYTES: u64 = 128 << 20;

pub struct Unpacked {
    pub bytes: Vec<u8>,
    /// Of the name that gzip stored, in lower case.
    pub extension: String,
}

pub fn has_header(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b\x08")
}

pub fn unpack(packed: &[u8]) -> Result<Unpacked> {
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    let name = String::from_utf8_lossy(decoder.header().and_then(|header| header.filename()).unwrap_or_default());
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
    let read = decoder.by_ref().take(MOST_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::new(says::bad_gzip(error)))? as u64 > MOST_BYTES {
        return Err(Error::new(says::unpacks_too_large(MOST_BYTES >> 20)));
    }
    Ok(Unpacked { bytes, extension })
}
