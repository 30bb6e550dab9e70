//! Small named values that outlive a process.

use crate::{Result, Tx};

impl Tx<'_> {
    /// The notes whose names start with `prefix`, as names and values.
    pub fn notes(&mut self, prefix: &str) -> Result<Vec<(String, String)>> {
        let sql = "SELECT name, value FROM notes WHERE substr(name, 1, length(?1)) = ?1";
        self.query(sql, &[&prefix])
    }

    pub fn set_note(&mut self, name: &str, value: &str) -> Result<()> {
        let sql = "INSERT INTO notes VALUES (?1, ?2)
                   ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        self.execute(sql, &[&name, &value]).map(drop)
    }

    pub fn remove_note(&mut self, name: &str) -> Result<()> {
        self.execute("DELETE FROM notes WHERE name = ?1", &[&name]).map(drop)
    }
}
