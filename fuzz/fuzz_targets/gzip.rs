//! Packed files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(
    &[b"\x1f\x8b\x08".as_slice(), bytes].concat(),
    &[""]
));
