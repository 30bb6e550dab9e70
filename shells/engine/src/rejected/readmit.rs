//! Verifies refused requests again, and queues those that pass.

use std::borrow::Cow;

use bytes::Bytes;
use hookledger_core::Origin;
use hookledger_store::{Filter, Tx};
use serde::Serialize;
use serde_json::json;

use super::{RejectedLine, find, kept};
use crate::config::Source;
use crate::ingress::{Accepted, Admission};
use crate::operate::Operator;
use crate::provider::StoredHeaders;
use crate::time::now_ms;
use crate::{Engine, Error, Result};

/// What became, or would become, of one refused request.
#[derive(Debug, Serialize)]
pub struct Readmission {
    #[serde(flatten)]
    pub line: RejectedLine,
    /// It verifies, and had not been readmitted before.
    pub passes: bool,
    /// The key that verifies it.
    pub key: Option<String>,
    pub outcome: String,
}

impl Engine {
    /// Readmits the requests that match, oldest first. Without an operator it only says what that
    /// would do. Those that were readmitted before are reported only if `filter` names them.
    pub fn readmit<E: From<Error>>(
        &self,
        filter: &Filter,
        operator: Option<&Operator>,
        mut visit: impl FnMut(Readmission) -> Result<(), E>,
    ) -> Result<(), E> {
        self.store.read(|tx| filter.ids.iter().try_for_each(|id| find(tx, *id).map(drop)))?;
        let mut room = filter.limit.unwrap_or(usize::MAX);
        let all = Filter { oldest_first: true, limit: None, ..filter.clone() };
        self.list_rejected(&all, |line| {
            if room == 0 || (line.readmitted_as.is_some() && filter.ids.is_empty()) {
                return Ok(());
            }
            room -= 1;
            visit(self.readmit_one(line, operator)?)
        })?;
        Ok(())
    }

    fn readmit_one(&self, line: RejectedLine, operator: Option<&Operator>) -> Result<Readmission> {
        let left = |line, why| Ok(Readmission { line, passes: false, key: None, outcome: why });
        let config = self.config();
        if let Some(delivery) = line.readmitted_as {
            return left(line, format!("it is delivery {delivery} already"));
        }
        let Some(source) = config.sources.get(&line.source) else {
            return left(line, "its source is no longer configured".into());
        };
        let (headers, Some(body)) = self.store.read(|tx| kept(tx, line.id))? else {
            return left(line, "its body was not kept".into());
        };
        let mut accepted = match source.admit_again(&headers, body, line.received_at.0)? {
            Admission::Accept(accepted) => accepted,
            Admission::Handshake(_) => return left(line, "it is a handshake, no delivery".into()),
            Admission::Refuse(refused) => {
                return left(line, format!("still refused: {}", refused.rejection.cause));
            }
        };
        accepted.arrival.origin = Origin::Readmitted;
        let key = accepted.arrival.key_name.clone();
        let Some(operator) = operator else {
            return Ok(Readmission { line, passes: true, key, outcome: "would be queued".into() });
        };
        let Some(delivery) = self.store.write(|tx| queue(tx, line.id, &accepted, operator))? else {
            return left(line, "it was readmitted or dropped meanwhile".into());
        };
        let line = RejectedLine { readmitted_as: Some(delivery), ..line };
        Ok(Readmission {
            line,
            passes: true,
            key,
            outcome: format!("queued as delivery {delivery}"),
        })
    }
}

impl Source {
    /// Judges a kept request by the window of its receipt, and by the keys that are valid now.
    pub(super) fn admit_again(
        &self,
        headers: &StoredHeaders,
        body: Bytes,
        received_ms: i64,
    ) -> Result<Admission> {
        let now_s = now_ms().unsigned_abs() / 1000;
        let valid_now = |tenant: &str| Ok(Cow::Owned(self.ring(tenant)?.valid_at(now_s)));
        self.admit_by(valid_now, &headers.to_map(), body, received_ms)
    }
}

/// Returns the new delivery, or `None` if the request no longer waits to be readmitted.
fn queue(
    tx: &mut Tx<'_>,
    id: i64,
    accepted: &Accepted,
    operator: &Operator,
) -> Result<Option<i64>> {
    if !tx.lock_open_rejection(id)? {
        return Ok(None);
    }
    let delivery = tx.append(vec![accepted.rows()])?.pop();
    tx.set_readmitted_as(id, delivery)?;
    let arrival = &accepted.arrival;
    let detail = json!({ "source": arrival.source, "key": arrival.key_name, "delivery": delivery });
    operator.audit(tx, "readmit", &format!("rejected-{id}"), &detail)?;
    Ok(delivery)
}
