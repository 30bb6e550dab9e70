//! An operator's word on an object that its events cannot decide.

use hookledger_core::{Change, Seen, Version, classify};
use hookledger_store::{Object, Tx};
use serde::Serialize;
use serde_json::json;

use super::Operator;
use crate::config::Config;
use crate::json::text_digest;
use crate::ledger::{Reading, restate};
use crate::view::ObjectLine;
use crate::{Engine, Error, Result};

/// What the operator chose. With neither field, the state that is shown is confirmed.
#[derive(Clone, Debug, Default)]
pub struct Settlement {
    /// The delivery of this object whose event is right.
    pub delivery: Option<i64>,
    pub status: Option<String>,
}

#[derive(Serialize)]
pub struct Settled {
    pub before: ObjectLine,
    pub after: ObjectLine,
}

impl Engine {
    /// Settles the object in row `object`, or without an operator only says what that would do.
    /// The version never falls: the choice takes the place of the newest event.
    pub fn settle(
        &self,
        object: i64,
        choice: &Settlement,
        operator: Option<&Operator>,
    ) -> Result<Settled> {
        let config = self.config();
        self.store.write(|tx| {
            let keys: Vec<_> =
                tx.objects_by_id(&[object])?.iter().map(|object| object.key).collect();
            let before = tx
                .lock_objects(&keys)?
                .pop()
                .ok_or(Error::NotFound("the object is gone".into()))?;
            let after = choose(tx, &config, before.clone(), choice)?;
            let settled = Settled { before: (&before).into(), after: (&after).into() };
            if let Some(operator) = operator {
                tx.update_objects(&[&after])?;
                let subject = format!("{}/{}", after.kind, after.object_id);
                let detail = json!({
                    "source": after.source, "tenant": after.tenant, "delivery": after.leader,
                    "old": before.status, "new": after.status,
                });
                operator.audit(tx, "settle", &subject, &detail)?;
            }
            Ok(settled)
        })
    }
}

/// Settles an object on the state that it shows.
pub(crate) fn confirm(tx: &mut Tx<'_>, object: Object) -> Result<Object> {
    Ok(settle(object, tx.now_ms()?))
}

fn choose(
    tx: &mut Tx<'_>,
    config: &Config,
    mut object: Object,
    choice: &Settlement,
) -> Result<Object> {
    if !object.unsettled {
        return Err(Error::Invalid("this object is settled already".into()));
    }
    if let Some(id) = choice.delivery {
        let chosen = tx.processed(&[id])?.pop().filter(|it| it.outcome.object == Some(object.id));
        let next = "choose one from `hookledger objects show`";
        let chosen = chosen
            .ok_or(Error::NotFound(format!("delivery {id} is not of this object; {next}")))?;
        let reading = Reading::of(config, &chosen.arrival, tx.payloads(&[id])?.first());
        object.deleted = reading.object.and_then(|it| it.change).is_some_and(|it| it.deletes());
        (object.leader, object.status) = (Some(id), chosen.outcome.status);
    }
    if let Some(status) = &choice.status {
        (object.status, object.deleted) = (Some(status.clone()), false);
    }
    confirm(tx, object)
}

/// Makes the object's `status` and `deleted` its state.
fn settle(mut object: Object, now_ms: i64) -> Object {
    match object.state.version() {
        // Only unreadable events name it. Whatever comes next must outrank this.
        None => {
            while object.state.is_unsettled() {
                object.state.forget_unreadable();
            }
        }
        Some(version) => {
            let change = vouch(&object, version, now_ms);
            classify(Seen::Neither, Some((&mut object.state, &change)));
        }
    }
    restate(&mut object, now_ms);
    object
}

fn vouch(object: &Object, version: Version, now_ms: i64) -> Change {
    let snapshot =
        Change::snapshot(version, text_digest(object.status.as_deref().unwrap_or_default()));
    let change = if object.deleted { Change::removal(version) } else { snapshot };
    change.vouched(now_ms.saturating_mul(1_000_000))
}
