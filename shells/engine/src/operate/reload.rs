//! Putting a configuration into force.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};

use super::Operator;
use crate::config::Config;
use crate::{Engine, Error, Result};

const NOTE_PREFIX: &str = "rule:";

impl Engine {
    /// Replaces the configuration. If anything is wrong with the new one, the old one stays.
    pub fn reload(&self, config: Config, actor: &str) -> Result<()> {
        if config.database()? != *self.store.location() || config.listen != self.config().listen {
            return Err(Error::Config("a change of `listen` or `database` needs a restart".into()));
        }
        config.load_keys()?;
        self.audit_rules(&config, &Operator::new(actor, "the configuration was reloaded")?)?;
        *self.config.write() = Arc::new(config);
        Ok(())
    }

    /// Audits each section of `config` that differs from the one last in force.
    pub fn audit_rules(&self, config: &Config, operator: &Operator) -> Result<()> {
        self.store.write(|tx| {
            tx.exclude("rules")?;
            let old: BTreeMap<String, Value> = (tx.notes(NOTE_PREFIX)?.into_iter())
                .map(|(name, rule)| {
                    (name.replacen(NOTE_PREFIX, "", 1), rule.parse().unwrap_or_default())
                })
                .collect();
            for name in old.keys().chain(config.rules.keys()).collect::<BTreeSet<_>>() {
                let (old, new) = (old.get(name), config.rules.get(name));
                if old != new {
                    operator.audit(tx, "configure", name, &json!({ "old": old, "new": new }))?;
                    let note = format!("{NOTE_PREFIX}{name}");
                    match new {
                        Some(rule) => tx.set_note(&note, &rule.to_string())?,
                        None => tx.remove_note(&note)?,
                    }
                }
            }
            Ok(())
        })
    }
}
