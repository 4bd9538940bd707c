//! Makes the macro `doc!(Class.name)` from the stub's docstrings, so that editors and `help()` show one text.

use std::{env, fs, io, path::Path};

const STUB: &str = "guzhi/_native.pyi";

fn main() -> io::Result<()> {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed={STUB}");
    let (stub, mut rules) = (fs::read_to_string(STUB)?, String::new());
    let (mut class, mut name) = ("", String::new());
    let mut pieces = stub.split("\"\"\"");
    while let Some((code, docstring)) = pieces.next().zip(pieces.next()) {
        for line in code.lines() {
            if let Some(found) = name_after("class ", line) {
                (class, name) = (found, found.into());
            } else if let Some(method) = name_after("    def ", line) {
                name = format!("{class}.{method}");
            } else if let Some(function) = name_after("def ", line) {
                name = function.into();
            }
        }
        let lines: Vec<&str> = docstring.trim().lines().map(str::trim).collect();
        rules += &format!("({name}) => {{ {:?} }};\n", lines.join("\n"));
    }
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("doc.rs"), format!("macro_rules! doc {{\n{rules}}}"))
}

fn name_after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    line.strip_prefix(keyword)?.split(['(', ':']).next()
}
