//! How an object that was fetched from a provider's API is read.

use hookledger_core::{Change, Origin, Version};
use hookledger_store::Arrival;

use crate::json::text_digest;
use crate::provider::StoredHeaders;

/// The topic of a fetched object.
pub(crate) const RECONCILED: &str = "hookledger/reconciled";

/// Names the topic whose mapping reads a fetched object. No sender's header of this name is kept.
pub(crate) const MAPPED_AS: &str = "hookledger-mapped-as";

/// The topic whose rules apply, if this is a fetched object. A fetched event has its own.
pub(super) fn mapped_as(arrival: &Arrival, headers: &StoredHeaders) -> Option<String> {
    (arrival.origin == Origin::Fetched).then(|| headers.text(MAPPED_AS))?
}

/// An API renders an object otherwise than a webhook does, so only the mapped fields count.
/// The delivery's time is when the fetch began.
pub(super) fn snapshot(arrival: &Arrival, version: Version, status: Option<&str>) -> Change {
    Change::snapshot(version, text_digest(status.unwrap_or_default()))
        .vouched(arrival.received_ms.saturating_mul(1_000_000))
}
