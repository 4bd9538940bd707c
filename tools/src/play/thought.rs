//! A search on another thread: Guzhi's turn, or on the person's turn a hint.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result};
use guzhi::{
    engine::{Engine, Limits, Options, Report, Stop},
    game::{Act, Opening, Position},
};

/// Dropping it cancels it.
pub struct Thought {
    search: Option<JoinHandle<Result<Finding>>>,
    stop: Stop,
}

pub enum Finding {
    Move(Report),
    Acts(Vec<Act>),
}

impl Thought {
    /// About the next step of `opening`, or with none about a move in `position`.
    pub fn start(position: Position, opening: Option<Opening>, options: Options, time: Duration) -> Self {
        let stop = Stop::default();
        let limits = Limits::time(time).with_stop(stop.clone());
        let search = thread::spawn(move || {
            let mut engine = Engine::with_options(options);
            Ok(match opening {
                Some(opening) => Finding::Acts(engine.decide(&opening, &limits, &mut |_| ())?.acts),
                None => Finding::Move(engine.think(&position, &limits)?),
            })
        });
        Self { search: Some(search), stop }
    }

    /// The finding, once it is there.
    pub fn take(&mut self) -> Result<Option<Finding>> {
        let finished = self.search.take_if(|search| search.is_finished());
        finished.map(|search| search.join().ok().context("the search failed")?).transpose()
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.stop.set();
    }
}
