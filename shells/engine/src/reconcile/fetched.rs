//! What an API said, as the delivery that would tell the ledger.

use bytes::Bytes;
use hookledger_core::{Origin, Screening};
use serde_json::Value;

use crate::config::{Config, Source};
use crate::ingress::Accepted;
use crate::ledger::{Entry, Named, Reading};
use crate::provider::StoredHeaders;

pub(super) struct Fetched {
    pub accepted: Accepted,
    /// As the source's rules read it, which is how a webhook would be read.
    pub entry: Entry,
}

impl Fetched {
    pub(super) fn new(
        config: &Config,
        source: &Source,
        headers: &[(&str, &str)],
        body: &Value,
        began_ms: i64,
    ) -> Self {
        let headers = headers.iter().copied().chain([("content-type", "application/json")]);
        let (headers, body): (StoredHeaders, Bytes) = (headers.collect(), body.to_string().into());
        let accepted = Accepted::vouched(source, Origin::Fetched, headers, body, began_ms);
        let (queued, payload) = accepted.rows();
        let reading = Reading::of(config, &queued.arrival, Some(&payload));
        Self { accepted, entry: Entry::new(queued.arrival, reading) }
    }

    /// Why the source's rules would set it aside. Such a delivery holds no key, so storing it
    /// would repeat with each run.
    pub(super) fn fault(&self) -> Option<String> {
        let Reading { screening, detail, .. } = &self.entry.reading;
        let detail = detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        match screening {
            Screening::Pass => None,
            Screening::Ignore => Some(format!("would be ignored{detail}")),
            Screening::Quarantine(class) => {
                Some(format!("would be quarantined as {class}{detail}"))
            }
        }
    }

    pub(super) fn named(&self) -> Option<&Named> {
        self.entry.reading.object.as_ref()
    }
}
