//! What the scripts can call.

use guzhi::{
    game::{OpeningError, OpeningRule},
    message::Message,
};
use guzhi_view::Worded;
use js_sys::{Array, Error, Function};
use wasm_bindgen::prelude::*;

use crate::json::parse;

/// An `Error` whose `cause` is the message in both languages.
pub struct Thrown(Message);

impl<E: Into<Message>> From<E> for Thrown {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        let Worded(english, chinese) = Worded::new(&thrown.0);
        let error = Error::new(&english);
        error.set_cause(&Array::of2(&english.into(), &chinese.into()));
        error.into()
    }
}

/// The rule that tournaments play an opening rule with.
#[wasm_bindgen]
pub fn usual_rule(opening: &str) -> Result<String, Thrown> {
    Ok(opening.parse::<OpeningRule>().map_err(OpeningError::BadWord)?.usual_rule().to_string())
}

#[wasm_bindgen]
pub struct Desk(crate::Desk);

#[wasm_bindgen]
impl Desk {
    #[wasm_bindgen(constructor)]
    pub fn new(size: &str, rule: &str) -> Result<Desk, Thrown> {
        Ok(Self(crate::Desk::empty(size.parse()?, rule.parse()?)))
    }

    pub fn restore(record: &str, place: &str) -> Result<Desk, Thrown> {
        Ok(Self(crate::Desk::restore(record, place)?))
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

    pub fn psq(&self) -> Result<String, Thrown> {
        Ok(self.0.psq()?)
    }

    pub fn link(&self) -> Result<String, Thrown> {
        Ok(self.0.link()?)
    }

    pub fn line_key(&self) -> String {
        self.0.line_key()
    }

    pub fn line_sgf(&self) -> String {
        self.0.line_sgf()
    }

    pub fn verdicts(&self, found: &str) -> Result<String, Thrown> {
        Ok(self.0.verdicts(found)?.to_string())
    }

    pub fn annotated_sgf(&self, found: &str) -> Result<String, Thrown> {
        Ok(self.0.annotated_sgf(found)?)
    }
}

#[wasm_bindgen]
pub struct Opened(crate::Opened);

#[wasm_bindgen]
impl Opened {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], reading: &str) -> Result<Opened, Thrown> {
        Ok(Self(crate::Opened::new(bytes, &parse(reading)?)?))
    }

    pub fn sample(bytes: &[u8], reading: &str) -> Result<String, Thrown> {
        Ok(crate::Opened::sample(bytes, &parse(reading)?)?.to_string())
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    pub fn desk(&self, index: usize) -> Result<Desk, Thrown> {
        Ok(Desk(self.0.desk(index)?))
    }

    pub fn find(&self, query: &str, first: usize) -> String {
        self.0.find(query, first).to_string()
    }
}

#[wasm_bindgen]
pub struct Report(crate::Report);

#[wasm_bindgen]
impl Report {
    #[wasm_bindgen(constructor)]
    pub fn new(games: &Opened, player: Option<String>) -> Report {
        Self(crate::Report::new(&games.0, player))
    }

    pub fn choose(&mut self, player: String) {
        self.0.choose(player);
    }

    pub fn read_on(&mut self) {
        self.0.read_on();
    }

    pub fn next_game(&self) -> Result<Option<Desk>, Thrown> {
        Ok(self.0.next_game()?.map(Desk))
    }

    pub fn add_review(&mut self, found: &str) -> Result<(), Thrown> {
        Ok(self.0.add_review(found)?)
    }

    pub fn progress(&self) -> String {
        self.0.progress().to_string()
    }

    pub fn players(&self, query: &str) -> String {
        self.0.players(query).to_string()
    }

    pub fn summary(&self) -> String {
        self.0.summary().to_string()
    }
}

#[wasm_bindgen]
pub struct OpenProof(crate::OpenProof);

#[wasm_bindgen]
impl OpenProof {
    pub fn is_start_of_file(bytes: &[u8]) -> bool {
        crate::OpenProof::is_start_of_file(bytes)
    }

    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<OpenProof, Thrown> {
        Ok(Self(crate::OpenProof::new(bytes)?))
    }

    pub fn winner(&self) -> String {
        self.0.winner().to_string()
    }

    pub fn desk(&self) -> Desk {
        Desk(self.0.desk())
    }

    pub fn look_up(&self, desk: &Desk, is_for_game: bool) -> String {
        self.0.look_up(&desk.0, is_for_game).to_string()
    }

    pub fn sgf(&self, desk: &Desk) -> Result<String, Thrown> {
        Ok(self.0.sgf(&desk.0)?)
    }
}

#[wasm_bindgen]
pub struct OpenBook(crate::OpenBook);

#[wasm_bindgen]
impl OpenBook {
    /// No bytes are an empty book.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, encoding: &str) -> Result<OpenBook, Thrown> {
        Ok(Self(crate::OpenBook::new(bytes, encoding)?))
    }

    pub fn contents(&self) -> String {
        self.0.contents().to_string()
    }

    pub fn look_up(&self, position: &str) -> Result<String, Thrown> {
        Ok(self.0.look_up(position)?.to_string())
    }

    pub fn bytes_with(&self, desk: &Desk, analysed: &str) -> Result<Vec<u8>, Thrown> {
        Ok(self.0.bytes_with(&desk.0, analysed)?)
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
        file: &[u8],
        #[wasm_bindgen(unchecked_param_type = "(json: string) => void")] progress: &Function,
    ) -> Result<String, Thrown> {
        let mut tell = |news: serde_json::Value| drop(progress.call1(&JsValue::NULL, &news.to_string().into()));
        Ok(self.0.run(job, file, &mut tell)?.to_string())
    }
}
