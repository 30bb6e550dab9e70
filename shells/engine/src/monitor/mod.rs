//! Monitoring: the four layers of each source and tenant, and the alerts that follow from them.

mod alerts;
mod health;
mod kind;

pub use alerts::Alert;
pub(crate) use health::health;
pub use health::{Disk, Health, Layers, RouteHealth, SourceHealth, TenantHealth};
pub use kind::{Kind, Layer};
