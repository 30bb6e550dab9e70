//! Recent refused requests.

use bytes::Bytes;
use hookledger_core::Reason;

use crate::filter::Conditions;
use crate::sql::List;
use crate::{Filter, Result, Tx};

record! {
    pub struct Rejection {
        pub id: i64,
        pub source: String,
        /// The tenant that the request claimed.
        pub tenant: String,
        pub reason: Reason,
        /// The finer cause, which the sender is never told.
        pub cause: String,
        pub received_ms: i64,
        /// What its headers and body take up.
        pub kept_bytes: i64,
        pub readmitted_as: Option<i64>,
    }
}

record! {
    pub struct RejectedRequest {
        pub id: i64,
        pub headers: Bytes,
        /// Kept only if it arrived whole.
        pub body: Option<Bytes>,
    }
}

impl Tx<'_> {
    /// Records refused requests, and gives them their ids.
    pub fn add_rejections(&mut self, mut rows: Vec<(Rejection, RejectedRequest)>) -> Result<()> {
        let ids = self.reserve_ids("rejections", rows.len())?;
        for ((rejection, request), id) in rows.iter_mut().zip(ids) {
            (rejection.id, request.id) = (id, id);
        }
        self.insert("rejections", rows.iter().map(|(rejection, _)| rejection), "")?;
        self.insert("rejected_requests", rows.iter().map(|(_, request)| request), "")
    }

    /// The id and kept bytes of each of a source's rejections, newest first.
    pub fn rejection_sizes(&mut self, source: &str) -> Result<Vec<(i64, i64)>> {
        let sql = "SELECT id, kept_bytes FROM rejections WHERE source = ?1 ORDER BY id DESC";
        self.query(sql, &[&source])
    }

    pub fn delete_rejections(&mut self, ids: &[i64]) -> Result<usize> {
        self.execute("DELETE FROM rejected_requests WHERE id = ANY(?1)", &[&List(ids)])?;
        self.delete_ids("rejections", ids)
    }

    pub fn rejections(&mut self, filter: &Filter) -> Result<Vec<Rejection>> {
        let conditions = Conditions::on_ids(filter).scope(filter).period("received_ms", filter);
        self.list("rejections", conditions, filter)
    }

    /// Locks a rejection, and tells whether it is still kept and not yet readmitted.
    pub fn lock_open_rejection(&mut self, id: i64) -> Result<bool> {
        let sql = "SELECT id FROM rejections WHERE id = ?1 AND readmitted_as IS NULL FOR UPDATE";
        Ok(!self.query::<i64>(sql, &[&id])?.is_empty())
    }

    pub fn set_readmitted_as(&mut self, id: i64, delivery: Option<i64>) -> Result<()> {
        let sql = "UPDATE rejections SET readmitted_as = ?2 WHERE id = ?1";
        self.execute(sql, &[&id, &delivery]).map(drop)
    }

    pub fn rejected_request(&mut self, id: i64) -> Result<Option<RejectedRequest>> {
        Ok(self.select("rejected_requests WHERE id = ?1", &[&id])?.pop())
    }
}
