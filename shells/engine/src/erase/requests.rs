//! Deliveries that ask for an erasure. They are open work, and erase nothing by themselves.

use hookledger_core::Quarantine;
use hookledger_store::{Arrival, Delivery, ErasureRequest, Filter, Tx};
use serde::Serialize;
use serde_json::json;

use crate::operate::Operator;
use crate::time::Time;
use crate::{Engine, Error, Result};

pub(super) const SHOP_REDACT: &str = "shop/redact";
const CUSTOMERS_REDACT: &str = "customers/redact";

/// Shopify allows this long for an erasure.
const DEADLINE_MS: i64 = 30 * 86_400_000;

/// A request that nobody has acted on.
#[derive(Clone, Debug, Serialize)]
pub struct OpenRequest {
    pub delivery: i64,
    pub source: String,
    pub tenant: String,
    pub topic: String,
    pub received_at: Time,
    pub due_at: Time,
    pub next_step: String,
}

impl Engine {
    /// The open requests of the filter's source and tenant, oldest first.
    pub fn open_erasure_requests(&self, filter: &Filter) -> Result<Vec<OpenRequest>> {
        self.store.read(|tx| open_requests(tx, filter))
    }

    /// Closes open requests and erases nothing or, without an operator, only counts them.
    pub fn decline_erasure(&self, ids: &[i64], operator: Option<&Operator>) -> Result<usize> {
        self.store.write(|tx| {
            let open =
                tx.erasure_requests(false, &Filter { ids: ids.to_vec(), ..Filter::default() })?;
            if let Some(id) = ids.iter().find(|id| open.iter().all(|request| request.id != **id)) {
                let next = "`hookledger erase` lists those that are";
                return Err(Error::NotFound(format!(
                    "delivery {id} is not an open request; {next}"
                )));
            }
            let Some(operator) = operator else { return Ok(open.len()) };
            for ErasureRequest { id, source, tenant, .. } in &open {
                let detail = json!({ "source": source, "tenant": tenant });
                operator.audit(tx, "decline erasure", &format!("delivery-{id}"), &detail)?;
            }
            Ok(tx.remove_erasure_requests(ids, false)?)
        })
    }
}

pub(crate) fn open_requests(tx: &mut Tx<'_>, filter: &Filter) -> Result<Vec<OpenRequest>> {
    let line = |row: ErasureRequest| OpenRequest {
        delivery: row.id,
        source: row.source,
        tenant: row.tenant,
        topic: row.topic,
        received_at: Time(row.received_ms),
        due_at: Time(row.received_ms.saturating_add(DEADLINE_MS)),
        next_step: format!("hookledger erase {}", row.id),
    };
    Ok(tx.erasure_requests(false, filter)?.into_iter().map(line).collect())
}

/// Opens a request for each delivery that asks, even one that is paused, ignored or has no route.
pub(crate) fn note_requests(tx: &mut Tx<'_>, deliveries: &[Delivery]) -> Result<()> {
    let (mut open, mut void) = (Vec::new(), Vec::new());
    for Delivery { arrival, outcome } in deliveries.iter().filter(|it| is_request(&it.arrival)) {
        if outcome.verdict.is_duplicate() || outcome.class == Some(Quarantine::TenantMismatch) {
            // It was opened if a pause held it.
            void.push(arrival.id);
        } else {
            open.push(request(arrival, None));
        }
    }
    tx.remove_erasure_requests(&void, false)?;
    Ok(tx.put_erasure_requests(&open)?)
}

pub(super) fn is_request(arrival: &Arrival) -> bool {
    [SHOP_REDACT, CUSTOMERS_REDACT].contains(&&*arrival.topic)
}

pub(super) fn request(arrival: &Arrival, erasure: Option<i64>) -> ErasureRequest {
    let Arrival { id, source, tenant, topic, received_ms, .. } = arrival.clone();
    ErasureRequest { id, source, tenant, topic, received_ms, erasure }
}
