//! Joins scripts and styles into one HTML file. An import map does a bundler's job, so no build tool is needed.

use base64::{Engine, engine::general_purpose::STANDARD};

macro_rules! modules {
    ($($name:literal),*) => { [$((concat!("#view/", $name), include_str!(concat!("../js/", $name)))),*] };
}

const SHARED_MODULES: [(&str, &str); 12] = modules!(
    "board.js",
    "comments.js",
    "controls.js",
    "dom.js",
    "drawing.js",
    "graph.js",
    "layout.js",
    "lines.js",
    "preferences.js",
    "review.js",
    "stage.js",
    "words.js"
);

/// Holds the page to its word that it makes no network request.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src blob:; \
    style-src 'unsafe-inline'; img-src data:; connect-src data:";

const REPORT_TITLE: &str = "Guzhi review";

pub struct Page<'a> {
    pub title: &'a str,
    /// Each with the name that others import it by. The shared ones are always there.
    pub modules: &'a [(&'a str, &'a str)],
    /// The name of the module that starts the page.
    pub entry: &'a str,
    /// CSS to follow the shared style.
    pub style: &'a str,
    /// Texts that the scripts look up by id. None may hold a `<`.
    pub data: &'a [(&'a str, &'a str)],
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let Self { title, modules, entry, style, data } = self;
        let import = |(name, source): &(&str, &str)| {
            let named = format!("{source}\n//# sourceURL={}", &name[1..]);
            format!("\"{name}\": \"{}\"", data_url("text/javascript;charset=utf-8", named.as_bytes()))
        };
        let imports = SHARED_MODULES.iter().chain(*modules).map(import).collect::<Vec<_>>().join(",\n");
        let block = |(id, text): &(&str, &str)| format!("<script type=\"text/plain\" id=\"{id}\">{text}</script>\n");
        let data: String = data.iter().map(block).collect();
        let icon = data_url("image/svg+xml", include_bytes!("../icon.svg"));
        let shared_style = include_str!("../style.css");
        format!(
            include_str!("../page.html"),
            POLICY = POLICY,
            title = title,
            icon = icon,
            shared_style = shared_style,
            style = style,
            imports = imports,
            data = data,
            entry = entry
        )
    }
}

fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

/// Whether a file that starts with these bytes was written by [`report`].
pub fn is_report(start: &[u8]) -> bool {
    String::from_utf8_lossy(start).contains(&format!("<title>{REPORT_TITLE}</title>"))
}

/// The page for what `guzhi analyse --json` prints, and for its `notes` as JSON of [`Worded`](crate::Worded).
pub fn report(json: &str, notes: &str) -> String {
    // With no `<` in the data, no name or comment can end the element that holds it.
    let [json, notes] = [json, notes].map(|text| text.replace('<', "\\u003c"));
    let data = &[("report", &*json), ("notes", &*notes)];
    Page { title: REPORT_TITLE, modules: &modules!("report.js"), entry: "#view/report.js", style: "", data }.html()
}
