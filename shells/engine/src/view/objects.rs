//! Lists of objects, and one object's timeline.

use std::collections::HashMap;

use hookledger_store::{Delivery, Filter, Tx};
use serde::Serialize;

use super::{DeliveryLine, ObjectLine, PAGE, deliveries};
use crate::{Engine, Error, Result, digest};

/// A timeline shows at most this many of an object's latest deliveries.
const TIMELINE: u32 = 1000;

#[derive(Debug, Serialize)]
pub struct ObjectDetail {
    #[serde(flatten)]
    pub line: ObjectLine,
    /// In the order of arrival.
    pub timeline: Vec<DeliveryLine>,
}

impl Engine {
    pub fn list_objects<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(ObjectLine) -> Result<(), E>,
    ) -> Result<usize, E> {
        let visit = |rows: Vec<_>| rows.iter().map(ObjectLine::from).try_for_each(&mut visit);
        self.pages(filter, PAGE, |tx, page| Ok(tx.objects(page)?), |object| object.id, visit)
    }

    /// The objects with this id, within the filter's source, tenant and kind.
    pub fn find_objects(&self, id: &str, scope: &Filter) -> Result<Vec<ObjectLine>> {
        let rows = self.store.read(|tx| tx.objects_in(&digest::keys_of_id(id.as_bytes())))?;
        let fits =
            |wanted: &Option<String>, actual| wanted.as_ref().is_none_or(|wanted| wanted == actual);
        let matching = rows.iter().filter(|row| {
            row.object_id == id
                && fits(&scope.source, &row.source)
                && fits(&scope.tenant, &row.tenant)
                && fits(&scope.kind, &row.kind)
        });
        Ok(matching.map(ObjectLine::from).collect())
    }

    /// Like `find_objects`, where exactly one is meant.
    pub fn find_object(&self, id: &str, scope: &Filter) -> Result<ObjectLine> {
        let mut found = self.find_objects(id, scope)?;
        let name = format!("{} {}", scope.kind.as_deref().unwrap_or("object"), id.escape_debug());
        if let [one, other, ..] = &found[..] {
            let [one, other] = [one, other]
                .map(|it| format!("--source {} --tenant {}", it.source, it.tenant.escape_debug()));
            return Err(Error::Invalid(format!(
                "{name} exists {} times; choose one, as with {one} or {other}",
                found.len()
            )));
        }
        found.pop().ok_or_else(|| {
            Error::NotFound(format!("there is no {name}; see `hookledger objects list`"))
        })
    }

    pub fn object(&self, row: i64) -> Result<ObjectDetail> {
        self.store.read(|tx| {
            let object = tx.objects_by_id(&[row])?.pop();
            let object = object.ok_or(Error::NotFound("there is no such object".into()))?;
            let mut rows = tx.deliveries_of_object(row, TIMELINE)?;
            rows.reverse();
            Ok(ObjectDetail { line: (&object).into(), timeline: deliveries::lines(tx, rows)? })
        })
    }

    /// How many rows `order_state` has.
    pub fn count_orders(&self) -> Result<i64> {
        Ok(self.store.read(|tx| tx.count_orders())?)
    }
}

/// `kind/id` for the objects that `deliveries` name, by row.
pub(crate) fn object_names<'a>(
    tx: &mut Tx<'_>,
    deliveries: impl IntoIterator<Item = &'a Delivery>,
) -> Result<HashMap<i64, String>> {
    let ids: Vec<_> =
        deliveries.into_iter().filter_map(|delivery| delivery.outcome.object).collect();
    let objects = tx.objects_by_id(&ids)?.into_iter();
    Ok(objects.map(|object| (object.id, format!("{}/{}", object.kind, object.object_id))).collect())
}
