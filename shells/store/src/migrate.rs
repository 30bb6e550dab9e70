//! Numbered migrations. A released one never changes; a change of schema is a new one.

use crate::{Error, Result, Store, Tx};

/// The files of each format, from 1. Lines that start `-- sqlite:` or `-- postgres:` are
/// statements for that database alone.
const MIGRATIONS: &[&[&str]] = &[&[
    include_str!("../schema/1/ledger.sql"),
    include_str!("../schema/1/erasure.sql"),
    include_str!("../schema/1/jobs.sql"),
    include_str!("../schema/1/operations.sql"),
    include_str!("../schema/1/recoveries.sql"),
]];

const HISTORY: &str = "CREATE TABLE migrations (format BIGINT PRIMARY KEY, program TEXT NOT NULL)";

impl Store {
    pub(crate) fn migrate(&self) -> Result<()> {
        if self.read(|tx| tx.format())? == MIGRATIONS.len() {
            return Ok(());
        }
        self.write(|tx| {
            tx.exclude("migrations")?;
            let format = tx.format()?;
            if format == 0 {
                tx.on_connection(|connection| connection.define(HISTORY))?;
            }
            for (number, files) in (1i64..).zip(MIGRATIONS).skip(format) {
                tx.on_connection(|connection| connection.define(&files.concat()))?;
                let program = env!("CARGO_PKG_VERSION");
                tx.execute("INSERT INTO migrations VALUES (?1, ?2)", &[&number, &program])?;
            }
            Ok(())
        })
    }
}

impl Tx<'_> {
    /// The database's format, which is 0 while it is empty.
    fn format(&mut self) -> Result<usize> {
        if !self.on_connection(|connection| connection.has_table("migrations"))? {
            return Ok(0);
        }
        let sql = "SELECT format, program FROM migrations ORDER BY format DESC LIMIT 1";
        let (found, written_by): (i64, String) = self.query_one(sql, &[])?;
        let known = MIGRATIONS.len() as i64;
        if found > known {
            return Err(Error::Newer { found, known, written_by });
        }
        found.try_into().map_err(|_| Error::Corrupt)
    }
}
