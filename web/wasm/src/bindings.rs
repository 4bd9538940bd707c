//! What the scripts can call.

use guzhi::game::OpeningRule;
use js_sys::Function;
use wasm_bindgen::prelude::*;

fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

/// The rule that tournaments play an opening rule with.
#[wasm_bindgen]
pub fn usual_rule(opening: &str) -> Result<String, JsError> {
    Ok(opening.parse::<OpeningRule>().map_err(JsError::new)?.usual_rule().to_string())
}

#[wasm_bindgen]
pub struct Desk(crate::Desk);

#[wasm_bindgen]
impl Desk {
    #[wasm_bindgen(constructor)]
    pub fn new(size: &str, rule: &str) -> Result<Desk, JsError> {
        Ok(Self(crate::Desk::empty(size.parse()?, rule.parse()?)))
    }

    pub fn restore(record: &str, place: &str) -> Result<Desk, JsError> {
        crate::Desk::restore(record, place).map(Self).map_err(thrown)
    }

    /// Returns the refusal, if there is one.
    pub fn apply(&mut self, command: &str) -> Option<String> {
        self.0.apply(command).map(|refusal| refusal.to_string())
    }

    pub fn view(&self) -> String {
        self.0.view().to_string()
    }

    pub fn stored_record(&self) -> String {
        self.0.stored_record()
    }

    pub fn stored_place(&self) -> String {
        self.0.stored_place()
    }

    pub fn sgf(&self) -> String {
        self.0.sgf()
    }

    pub fn psq(&self) -> Result<String, JsError> {
        self.0.psq().map_err(thrown)
    }

    pub fn link(&self) -> Result<String, JsError> {
        self.0.link().map_err(thrown)
    }

    pub fn line_sgf(&self) -> String {
        self.0.line_sgf()
    }

    pub fn verdicts(&self, found: &str) -> Result<String, JsError> {
        Ok(self.0.verdicts(found).map_err(thrown)?.to_string())
    }

    pub fn annotated_sgf(&self, found: &str) -> Result<String, JsError> {
        self.0.annotated_sgf(found).map_err(thrown)
    }
}

#[wasm_bindgen]
pub struct Opened(crate::Opened);

#[wasm_bindgen]
impl Opened {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], name: &str, encoding: &str, size: &str, usual_rule: &str) -> Result<Opened, JsError> {
        crate::Opened::new(bytes, name, encoding, size, usual_rule).map(Self).map_err(thrown)
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    pub fn desk(&self, index: usize) -> Result<Desk, JsError> {
        self.0.desk(index).map(Desk).map_err(thrown)
    }

    pub fn find(&self, query: &str, first: usize) -> String {
        self.0.find(query, first).to_string()
    }

    pub fn sample(&self) -> String {
        self.0.sample().to_string()
    }

    pub fn players(&self) -> String {
        self.0.players().to_string()
    }

    pub fn start_report(&mut self, player: Option<String>) -> Vec<usize> {
        self.0.start_report(player)
    }

    pub fn add_review(&mut self, index: usize, found: &str) -> Result<(), JsError> {
        self.0.add_review(index, found).map_err(thrown)
    }

    pub fn report(&self) -> String {
        self.0.report().to_string()
    }
}

#[wasm_bindgen]
pub struct OpenBook(crate::OpenBook);

#[wasm_bindgen]
impl OpenBook {
    /// No bytes are an empty book.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, encoding: &str) -> Result<OpenBook, JsError> {
        crate::OpenBook::new(bytes, encoding).map(Self).map_err(thrown)
    }

    pub fn contents(&self) -> String {
        self.0.contents().to_string()
    }

    pub fn look_up(&self, position: &str) -> Result<String, JsError> {
        Ok(self.0.look_up(position).map_err(thrown)?.to_string())
    }

    pub fn bytes_with(&self, desk: &Desk, analysed: &str) -> Result<Vec<u8>, JsError> {
        self.0.bytes_with(&desk.0, analysed).map_err(thrown)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Thinker(crate::Thinker);

#[wasm_bindgen]
impl Thinker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Thinker {
        Self::default()
    }

    pub fn run(
        &mut self,
        job: &str,
        #[wasm_bindgen(unchecked_param_type = "(json: string) => void")] progress: &Function,
    ) -> Result<String, JsError> {
        let mut tell = |news: serde_json::Value| drop(progress.call1(&JsValue::NULL, &news.to_string().into()));
        Ok(self.0.run(job, &mut tell).map_err(thrown)?.to_string())
    }
}
