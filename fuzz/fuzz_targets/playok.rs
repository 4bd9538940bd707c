//! PlayOK's text, given a seed with its tags.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(bytes, &["txt"]));
