//! Monitoring: the four layers of each source and tenant, and the alerts that follow from them.

mod alerts;
mod consistency;
mod health;
mod kind;
mod labels;
mod notice;

pub use alerts::Alert;
pub(crate) use health::health;
pub use health::{Disk, Health, Layers, RouteHealth, SourceHealth, TenantHealth};
pub use kind::{Kind, Layer};
pub use labels::{Labels, Readings, Totals};
pub use notice::{Audience, NOTICE_LEASE_MS, Notice, Subject};
