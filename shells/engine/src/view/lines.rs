//! One line of each list.

use std::fmt;

use hookledger_core::Version;
use hookledger_store::{Attempt, AuditEntry, Delivery, JobRow, Object, Pause};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::time::{Time, format_instant};

/// A counter prints as an integer, and an instant as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionText(pub Version);

impl fmt::Display for VersionText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Version::Counter(count) => count.fmt(f),
            Version::Instant(ns) => format_instant(ns).fmt(f),
        }
    }
}

impl Serialize for VersionText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Version::Counter(count) => serializer.serialize_i64(count),
            Version::Instant(_) => serializer.collect_str(self),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct DeliveryLine {
    pub id: i64,
    pub source: String,
    pub tenant: String,
    pub topic: String,
    pub delivery_id: Option<String>,
    pub event_id: Option<String>,
    pub verdict: &'static str,
    pub class: Option<&'static str>,
    /// Why it has this verdict.
    pub reason: String,
    pub duplicate_of: Option<i64>,
    /// `kind/id`.
    pub object: Option<String>,
    pub version: Option<VersionText>,
    pub status: Option<String>,
    pub origin: &'static str,
    pub key: Option<String>,
    pub length: i64,
    pub sha256: String,
    pub received_at: Time,
    pub event_time: Option<String>,
    pub api_version: Option<String>,
    pub processed_at: Option<Time>,
    pub replayed_at: Option<Time>,
    pub program_version: Option<String>,
    pub rules_version: Option<String>,
}

impl DeliveryLine {
    pub(crate) fn new(delivery: Delivery, object: Option<String>) -> Self {
        let reason = super::story::reason(&delivery.outcome);
        let Delivery { arrival, outcome } = delivery;
        Self {
            id: arrival.id,
            source: arrival.source,
            tenant: arrival.tenant,
            topic: arrival.topic,
            delivery_id: outcome.delivery_id,
            event_id: outcome.event_id,
            verdict: outcome.verdict.as_str(),
            class: outcome.class.map(|class| class.as_str()),
            reason,
            duplicate_of: outcome.duplicate_of,
            object,
            version: outcome.rank.and_then(|rank| rank.version()).map(VersionText),
            status: outcome.status,
            origin: arrival.origin.as_str(),
            key: arrival.key_name,
            length: arrival.length,
            sha256: hex::encode(arrival.sha256),
            received_at: Time(arrival.received_ms),
            event_time: outcome.event_time,
            api_version: outcome.api_version,
            processed_at: outcome.processed_ms.map(Time),
            replayed_at: outcome.replayed_ms.map(Time),
            program_version: outcome.program,
            rules_version: outcome.rules,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ObjectLine {
    /// The row's number, which means nothing outside this database.
    #[serde(skip)]
    pub row: i64,
    pub source: String,
    pub tenant: String,
    pub kind: String,
    pub id: String,
    pub version: Option<VersionText>,
    pub status: Option<String>,
    pub deleted: bool,
    pub unsettled: bool,
    /// The delivery whose event is the state.
    pub delivery: Option<i64>,
    pub updated_at: Time,
}

impl From<&Object> for ObjectLine {
    fn from(object: &Object) -> Self {
        Self {
            row: object.id,
            source: object.source.clone(),
            tenant: object.tenant.clone(),
            kind: object.kind.clone(),
            id: object.object_id.clone(),
            version: object.state.version().map(VersionText),
            status: object.status.clone(),
            deleted: object.deleted,
            unsettled: object.unsettled,
            delivery: object.leader,
            updated_at: Time(object.updated_ms),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct JobLine {
    pub id: i64,
    pub route: String,
    pub state: &'static str,
    pub in_flight: bool,
    pub paused: bool,
    pub replayed: bool,
    pub due_at: Option<Time>,
    pub changed_at: Time,
    pub class: Option<String>,
    pub last_error: Option<String>,
    pub attempts: Vec<AttemptLine>,
}

impl JobLine {
    pub(crate) fn new(job: JobRow, attempts: Vec<AttemptLine>) -> Self {
        Self {
            id: job.id,
            route: job.route,
            state: job.life.state.as_str(),
            in_flight: job.life.leased,
            paused: job.held_by != 0,
            replayed: job.is_replay,
            due_at: job.life.due_ms.map(Time),
            changed_at: Time(job.changed_ms),
            class: job.class,
            last_error: job.last_error,
            attempts,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct AttemptLine {
    pub job: i64,
    pub number: i64,
    pub started_at: Time,
    pub ended_at: Time,
    pub outcome: String,
    pub response: Option<String>,
    pub next_due_at: Option<Time>,
}

impl From<Attempt> for AttemptLine {
    fn from(attempt: Attempt) -> Self {
        Self {
            job: attempt.job,
            number: attempt.number,
            started_at: Time(attempt.started_ms),
            ended_at: Time(attempt.ended_ms),
            outcome: attempt.outcome,
            response: attempt.response,
            next_due_at: attempt.next_due_ms.map(Time),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct AuditLine {
    pub id: i64,
    pub at: Time,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub reason: String,
    pub detail: Value,
}

impl From<AuditEntry> for AuditLine {
    fn from(AuditEntry { id, at_ms, actor, action, subject, reason, detail }: AuditEntry) -> Self {
        Self {
            id,
            at: Time(at_ms),
            actor,
            action,
            subject,
            reason,
            detail: detail.parse().unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct PauseLine {
    pub id: i64,
    /// What it holds, in words.
    pub scope: String,
    pub source: Option<String>,
    pub tenant: Option<String>,
    pub topic: Option<String>,
    pub route: Option<String>,
    pub key: Option<String>,
    pub since: Time,
    pub actor: String,
    pub reason: String,
}

impl From<Pause> for PauseLine {
    fn from(pause: Pause) -> Self {
        let Pause { id, source, tenant, topic, route, key_name: key, since_ms, actor, reason } =
            pause;
        let fields = [
            ("source", &source),
            ("tenant", &tenant),
            ("topic", &topic),
            ("route", &route),
            ("key", &key),
        ];
        let set: Vec<_> = fields
            .iter()
            .filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)))
            .collect();
        let scope = if set.is_empty() { "everything".into() } else { set.join(", ") };
        Self { id, scope, source, tenant, topic, route, key, since: Time(since_ms), actor, reason }
    }
}
