//! Erasure: requests for it, doing it, and what it leaves behind.

mod blank;
mod marks;
mod mentions;
mod receipt;
mod requests;
mod run;
mod search;
mod subject;

pub use marks::is_erased;
pub(crate) use marks::is_tenant_erased;
pub use receipt::{Erased, Receipt};
pub use requests::OpenRequest;
pub(crate) use requests::{note_requests, open_requests};
pub use subject::Target;
