//! The objects that one transaction changes.

use std::collections::{HashMap, HashSet};

use hookledger_core::{ObjectState, Version};
use hookledger_store::{Arrival, Digest, Object, Tx};

use super::reading::Named;
use crate::Result;
use crate::time::format_instant;

pub(super) struct Objects {
    rows: HashMap<Digest, Object>,
    /// As they were found, to tell which have changed.
    found: HashMap<Digest, ObjectState>,
}

impl Objects {
    /// Locks the objects that are `named`, and makes those of the `needed` that do not exist.
    pub(super) fn lock<'a>(
        tx: &mut Tx<'_>,
        named: &[Digest],
        needed: impl Iterator<Item = (&'a Arrival, &'a Named)>,
    ) -> Result<Self> {
        let mut rows: HashMap<_, _> =
            tx.lock_objects(named)?.into_iter().map(|row| (row.key, row)).collect();
        let found = rows.iter().map(|(key, row)| (*key, row.state)).collect();
        let mut made = HashSet::new();
        let missing: Vec<_> =
            needed.filter(|(_, it)| !rows.contains_key(&it.key) && made.insert(it.key)).collect();
        for (id, (arrival, named)) in tx.reserve_object_ids(missing.len())?.into_iter().zip(missing)
        {
            let row = Object {
                id,
                key: named.key,
                source: arrival.source.clone(),
                tenant: arrival.tenant.clone(),
                kind: named.kind.clone(),
                object_id: named.id.clone(),
                state: ObjectState::default(),
                leader: None,
                status: None,
                version: None,
                version_time: None,
                deleted: false,
                unsettled: false,
                updated_ms: 0,
            };
            rows.insert(named.key, row);
        }
        Ok(Self { rows, found })
    }

    pub(super) fn get(&mut self, key: &Digest) -> Option<&mut Object> {
        self.rows.get_mut(key)
    }

    pub(super) fn save(mut self, tx: &mut Tx<'_>, now_ms: i64) -> Result<()> {
        self.rows.retain(|key, row| self.found.get(key) != Some(&row.state));
        self.rows.values_mut().for_each(|row| restate(row, now_ms));
        let mut rows: Vec<_> = self.rows.values().collect();
        rows.sort_by_key(|row| row.id);
        let (changed, new): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| self.found.contains_key(&row.key));
        tx.update_objects(&changed)?;
        Ok(tx.insert_objects(&new)?)
    }
}

/// Brings the columns that restate an object's state in line with it.
pub(crate) fn restate(object: &mut Object, now_ms: i64) {
    (object.version, object.version_time) = match object.state.version() {
        None => (None, None),
        Some(Version::Counter(count)) => (Some(count), None),
        Some(Version::Instant(ns)) => (Some(ns), Some(format_instant(ns))),
    };
    object.deleted = object.state.is_deleted();
    object.unsettled = object.state.is_unsettled();
    object.updated_ms = now_ms;
}
