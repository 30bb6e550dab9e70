//! The verifier, event reading, and a ledger that is saved and restored.

#![no_std]
#![no_main]

mod probe;

use core::hint::black_box;

use hookledger_core::{FixedLedger, Id, OrderEvent, Verdict};

type Ledger = FixedLedger<64, 16>;

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut LEDGER: Ledger = Ledger::new();

    probe::exit(probe::verifies() && remembers(black_box(LEDGER)) == Some(true))
}

#[inline(never)]
fn remembers(ledger: &mut Ledger) -> Option<bool> {
    let event = OrderEvent::parse(black_box(probe::BODY)).ok()?;
    let entry = black_box(event.entry(Id::new(black_box(b"dlv_1"))?));
    let first = ledger.record(&entry).ok()?;
    // Enough for one delivery and its order.
    let mut page = [0; FixedLedger::<1, 1>::SAVED_BYTES];
    ledger.save(black_box(&mut page)).ok()?;
    ledger.restore(black_box(&page)).ok()?;
    Some((first, ledger.record(&entry).ok()?) == (Verdict::New, Verdict::DuplicateDelivery))
}
