//! One move a line: .psq, .rec and .sav.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(bytes, &["psq", "rec", "sav"]));
