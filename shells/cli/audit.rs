use crate::flags::{LIST_LIMIT, open};
use crate::output::{List, note_limit};
use crate::{DONE, Outcome};

command! {
    /// List operator actions and configuration changes, newest first.
    #[argh(subcommand, name = "audit")]
    pub struct Audit [since until limit] {}
}

impl Audit {
    pub fn run(self) -> Outcome {
        let engine = open(&self.config)?;
        let filter = self.filter(&engine, LIST_LIMIT)?;
        let mut list =
            List::new(self.json, &["id", "at", "actor", "action", "subject", "reason", "detail"]);
        let shown = engine.list_audit(&filter, |line| list.add(line))?;
        list.end("Nothing has been audited in this period.")?;
        note_limit(shown, filter.limit);
        DONE
    }
}
