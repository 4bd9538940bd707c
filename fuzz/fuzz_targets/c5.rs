//! The text of China's computer games contest.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(&[b"{[C5]".as_slice(), bytes].concat(), &[""]));
