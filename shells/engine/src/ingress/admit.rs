//! Decides what one request is: a delivery, a handshake or a refusal.

use std::borrow::Cow;

use bytes::Bytes;
use hookledger_core::{Origin, Reason, Window, verify};
use http::HeaderMap;

use super::{Accepted, HandshakeAnswer, Refused, claimed_tenant, handshake};
use crate::Result;
use crate::config::{Ring, Source};

pub enum Admission {
    Accept(Accepted),
    /// It is no delivery, and is not stored.
    Handshake(HandshakeAnswer),
    Refuse(Refused),
}

impl Source {
    /// Judges a request as of `received_ms`. It fails only if the keys cannot be read.
    pub fn admit(&self, request: &HeaderMap, body: Bytes, received_ms: i64) -> Result<Admission> {
        self.admit_by(|tenant| self.ring(tenant).map(Cow::Borrowed), request, body, received_ms)
    }

    /// Like `admit`, with the keys that `ring_of` gives for the claimed tenant.
    pub(crate) fn admit_by<'a>(
        &self,
        ring_of: impl FnOnce(&str) -> Result<Cow<'a, Ring>>,
        request: &HeaderMap,
        body: Bytes,
        received_ms: i64,
    ) -> Result<Admission> {
        let refuse = |reason, cause: String| {
            let refused = self.refuse(request, Some(body.clone()), reason, cause, received_ms);
            Ok(Admission::Refuse(refused))
        };
        let dialect = self.dialect_of(|name| request.contains_key(name));
        let headers = match dialect.keep(request) {
            Ok(headers) => headers,
            Err(name) => {
                return refuse(
                    Reason::Malformed,
                    format!("the header {name} has two different values"),
                );
            }
        };
        let ring = ring_of(&claimed_tenant(dialect, &headers))?;
        let now_s = received_ms.max(0).unsigned_abs() / 1000;
        if let Some(answer) = handshake::unsigned(dialect, request, &body, ring.signer(None, now_s))
        {
            return Ok(Admission::Handshake(answer));
        }
        if headers.get(&dialect.scheme.header).is_none() {
            return refuse(
                Reason::Malformed,
                format!("the header {} is missing", dialect.scheme.header),
            );
        }
        let delivery_id = &dialect.fields.delivery_id;
        if dialect.refuses_without_delivery_id && delivery_id.read(&headers, None).is_none() {
            return refuse(
                Reason::Malformed,
                format!("the header {} is missing", delivery_id.describe()),
            );
        }
        if ring.names.is_empty() {
            return refuse(Reason::UnknownTenant, "no key is configured for this tenant".into());
        }
        let window = Window { now_s, tolerance_s: self.tolerance_s };
        let signed = dialect.scheme.read(&headers, &self.url);
        let proof = match verify(&dialect.scheme.as_core(), &ring.keys, &signed, window, &body) {
            Ok(proof) => proof,
            Err(refusal) => return refuse(refusal.reason(), refusal.to_string()),
        };
        if let Some(answer) = handshake::signed(dialect, &body) {
            return Ok(Admission::Handshake(answer));
        }
        let accepted = Accepted::vouched(self, Origin::Received, headers, body, received_ms);
        Ok(Admission::Accept(accepted.verified_by(&proof, &ring)))
    }

    /// Takes a delivery on an operator's word that it was verified elsewhere.
    pub fn vouch(&self, request: &HeaderMap, body: Bytes, received_ms: i64) -> Accepted {
        let headers = self.dialect().keep(request).unwrap_or_default();
        Accepted::vouched(self, Origin::Vouched, headers, body, received_ms)
    }
}
