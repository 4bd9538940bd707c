//! RenjuNet's XML.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| guzhi_fuzz::check_records(bytes, &["rif"]));
