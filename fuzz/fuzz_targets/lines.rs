//! One game a line: labels, typed moves, offsets, links and .bdt.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(bytes, &["txt"]));
