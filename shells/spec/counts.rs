//! One run's deliveries, counted by verdict.

use hookledger_core::Verdict;
use hookledger_engine::Delivery;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Verdicts {
    pub duplicate_delivery: usize,
    pub duplicate_event: usize,
    pub stored: usize,
    pub applied: usize,
    pub stale_version: usize,
    #[serde(skip)]
    pub quarantined: usize,
}

impl Verdicts {
    pub fn add(&mut self, deliveries: &[Delivery]) {
        for verdict in deliveries.iter().map(|delivery| delivery.outcome.verdict) {
            self.duplicate_delivery += usize::from(verdict == Verdict::DuplicateDelivery);
            self.duplicate_event += usize::from(verdict == Verdict::DuplicateEvent);
            self.stored += usize::from(verdict.is_stored());
            self.applied += usize::from(verdict == Verdict::New);
            self.stale_version += usize::from(verdict == Verdict::StaleVersion);
            self.quarantined += usize::from(verdict == Verdict::Quarantined);
        }
    }
}
