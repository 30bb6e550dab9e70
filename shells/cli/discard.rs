use hookledger_engine::Filter;

use crate::flags::{open, require_choice};
use crate::output::{List, note_preview};
use crate::{DONE, Outcome};

command! {
    /// Close queued deliveries and pending jobs that a pause holds, without running them.
    #[argh(subcommand, name = "discard")]
    pub struct Discard [source tenant topic route key since until execute] {
        /// ids from `deliveries list`
        #[argh(positional)]
        ids: Vec<i64>,
    }
}

const COLUMNS: &[&str] =
    &["delivery", "source", "tenant", "topic", "key", "received_at", "job", "route"];

impl Discard {
    pub fn run(self) -> Outcome {
        let (engine, operator) = (open(&self.config)?, self.operator()?);
        let filter = Filter { ids: self.ids.clone(), ..self.filter(&engine, None)? };
        if operator.is_some() {
            require_choice(&filter, false)?;
        }
        let mut list = List::new(self.json, COLUMNS);
        engine.discard(&filter, operator.as_ref(), |line| list.add(line))?;
        list.end("No held work matches. Only what `hookledger pause` holds can be discarded.")?;
        if operator.is_none() {
            note_preview();
        }
        DONE
    }
}
