use std::sync::Arc;

use hookledger_store::Store;
use parking_lot::RwLock;

use crate::Result;
use crate::config::Config;

/// A configuration and its database. Each use case is a method, in the module for its job.
///
/// The methods block. Async code calls them, and drops the engine, on a thread that may block.
pub struct Engine {
    pub(crate) store: Store,
    pub(crate) config: RwLock<Arc<Config>>,
}

impl Engine {
    pub fn open(config: Config) -> Result<Self> {
        let store = Store::open(&config.database()?)?;
        Ok(Self::new(config, store))
    }

    pub fn new(config: Config, store: Store) -> Self {
        Self { store, config: RwLock::new(Arc::new(config)) }
    }

    /// The configuration of this moment. One operation uses one, even across a reload.
    pub fn config(&self) -> Arc<Config> {
        self.config.read().clone()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }
}
