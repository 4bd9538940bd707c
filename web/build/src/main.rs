//! `guzhi-page MODULE.wasm PAGE.html`: binds the compiled engine, and joins it with `web/app/` into one file.
//!
//! `scripts/page` runs it in the repository's root.

use std::{env, fs, io::Write, path::Path};

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use guzhi_view::Page;
use wasm_bindgen_cli_support::Bindgen;

/// The bindings stay here, where the type checker finds them.
const GENERATED: &str = "web/generated";
const MOST_BYTES: usize = 12_000_000;

fn main() -> Result<()> {
    let [_, module, page] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: guzhi-page MODULE.wasm PAGE.html")
    };
    let mut bindgen = Bindgen::new();
    bindgen.remove_name_section(true).remove_producers_section(true);
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true).generate(GENERATED)?;
    let mut engine = GzEncoder::new(Vec::new(), Compression::default());
    engine.write_all(&fs::read(format!("{GENERATED}/guzhi_wasm_bg.wasm"))?)?;

    let mut modules = vec![("#wasm".to_owned(), read(format!("{GENERATED}/guzhi_wasm.js"))?)];
    for entry in fs::read_dir("web/app/js")? {
        let (entry, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if entry.extension().is_some_and(|extension| extension == "js") {
            modules.push((format!("#app/{}", name.display()), read(entry)?));
        }
    }
    modules.sort();
    let html = Page {
        title: "Guzhi 估值",
        modules: &modules.iter().map(|(name, source)| (name.as_str(), source.as_str())).collect::<Vec<_>>(),
        entry: "#app/main.js",
        style: &read("web/app/style.css")?,
        data: &[("engine", &STANDARD.encode(engine.finish()?))],
    }
    .html();
    ensure!(html.len() < MOST_BYTES, "the page has {} bytes, and must stay under {MOST_BYTES}", html.len());
    fs::write(page, &html).with_context(|| page.clone())?;
    println!("{page}: {} bytes", html.len());
    Ok(())
}

fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| path.as_ref().display().to_string())
}
