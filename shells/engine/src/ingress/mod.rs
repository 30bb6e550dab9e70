//! The path to the 200: verify, append, commit. It parses no JSON and touches no random key.

mod admit;
mod handshake;
mod refusals;

use bytes::Bytes;
use hookledger_core::{Origin, Verified};
use hookledger_store::{Arrival, Payload, Queued};

pub use admit::Admission;
pub use handshake::HandshakeAnswer;
pub use refusals::{KEPT_BYTES, KEPT_REQUESTS, Refusals, Refused};

use crate::config::{Ring, Source};
use crate::provider::{DEFAULT_TENANT, Dialect, StoredHeaders, label};
use crate::{Engine, Result, digest};

/// A delivery that may be committed. One comes only from the core's proof, or from someone who
/// vouches for it in its record.
#[derive(Clone)]
pub struct Accepted {
    pub(crate) arrival: Arrival,
    pub(crate) headers: StoredHeaders,
    pub(crate) body: Bytes,
}

impl Accepted {
    /// A delivery that the provider's API or an operator vouches for.
    pub(crate) fn vouched(
        source: &Source,
        origin: Origin,
        headers: StoredHeaders,
        body: Bytes,
        received_ms: i64,
    ) -> Self {
        let dialect = source.dialect_of(|name| headers.get(name).is_some());
        let arrival = Arrival {
            id: 0,
            source: source.name.clone(),
            tenant: claimed_tenant(dialect, &headers),
            topic: dialect.fields.topic.read(&headers, None).map(label).unwrap_or_default(),
            received_ms,
            origin,
            key_name: None,
            key_is_tenants: false,
            length: body.len() as i64,
            sha256: digest::sha256(&body),
        };
        Self { arrival, headers, body }
    }

    /// Records which key of `ring` the proof names.
    fn verified_by(mut self, proof: &Verified, ring: &Ring) -> Self {
        let (name, is_tenants) = &ring.names[proof.key_index()];
        (self.arrival.key_name, self.arrival.key_is_tenants) = (Some(name.clone()), *is_tenants);
        self
    }

    pub fn arrival(&self) -> &Arrival {
        &self.arrival
    }

    pub(crate) fn rows(&self) -> (Queued, Payload) {
        // Two tenants that share a lane only take their turn together, so a short number will do.
        let lane = digest::number(&[&self.arrival.source, &self.arrival.tenant]) >> 31;
        let payload = Payload { id: 0, headers: self.headers.0.clone(), body: self.body.clone() };
        (Queued { arrival: self.arrival.clone(), lane, held_by: 0 }, payload)
    }
}

impl AsRef<Accepted> for Accepted {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Engine {
    /// Commits a batch and returns its ids. Once the database is ours, `revise` may add those that
    /// came during the wait and drop those whose senders were told to try again.
    pub fn accept<T: AsRef<Accepted>>(
        &self,
        batch: &mut Vec<T>,
        mut revise: impl FnMut(&mut Vec<T>),
    ) -> Result<Vec<i64>> {
        Ok(self.store.write_for_ingress(|tx| {
            revise(batch);
            tx.append(batch.iter().map(|item| item.as_ref().rows()).collect())
        })?)
    }

    /// Commits a small write, to learn whether a delivery could be committed.
    pub fn probe(&self) -> Result<()> {
        // A row of its own, so that it does not wait for a node that froze while probing.
        let name = format!("probe {}", fastrand::u64(..));
        Ok(self.store.write(|tx| {
            tx.lock_as_for_append()?;
            tx.set_note(&name, "")?;
            tx.remove_note(&name)
        })?)
    }
}

/// The tenant by the headers alone, which is what chooses the keys.
fn claimed_tenant(dialect: &Dialect, headers: &StoredHeaders) -> String {
    let tenant = dialect.fields.tenant.read(headers, None);
    tenant.map_or(DEFAULT_TENANT.into(), |tenant| dialect.tenant_name(&tenant))
}
