//! The ten counts that `replay_day` prints.

use hookledger_core::{Refusal, Verdict};
use semihosting::println;

use crate::Outcome;

#[derive(Default)]
pub struct Counts {
    deliveries: u32,
    rejected_signature: u32,
    rejected_stale: u32,
    duplicate_delivery: u32,
    duplicate_event: u32,
    applied: u32,
    stale_version: u32,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome) {
        self.deliveries += 1;
        match outcome {
            Err(Refusal::Stale { .. }) => self.rejected_stale += 1,
            Err(_) => self.rejected_signature += 1,
            Ok(Verdict::DuplicateDelivery) => self.duplicate_delivery += 1,
            Ok(Verdict::DuplicateEvent) => self.duplicate_event += 1,
            Ok(Verdict::New) => self.applied += 1,
            Ok(Verdict::StaleVersion) => self.stale_version += 1,
            Ok(_) => {}
        }
    }

    pub fn print(&self, orders: usize) {
        println!(
            "{{\"deliveries\":{},\"accepted\":{},\"rejected_signature\":{},\"rejected_stale\":{},\
             \"duplicate_delivery\":{},\"duplicate_event\":{},\"stored\":{},\"applied\":{},\
             \"stale_version\":{},\"orders\":{orders}}}",
            self.deliveries,
            self.deliveries - self.rejected_signature - self.rejected_stale,
            self.rejected_signature,
            self.rejected_stale,
            self.duplicate_delivery,
            self.duplicate_event,
            self.applied + self.stale_version,
            self.applied,
            self.stale_version,
        );
    }
}
