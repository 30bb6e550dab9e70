//! The fixed ledger beyond its capacity, and across a reboot.

use std::collections::HashMap;

use hookledger_core::Verdict::{DuplicateDelivery, DuplicateEvent, New, StaleVersion};
use hookledger_core::{Change, Entry, FixedLedger, Id, LedgerError, Version};
use proptest::collection::vec;
use proptest::prelude::*;

type Small = FixedLedger<4, 2>;

fn id(number: u8) -> Id {
    Id::new(&[number]).unwrap()
}

fn entry(delivery: u8, event: u8, object: u8, version: i64) -> Entry {
    let change = Change::snapshot(Version::Counter(version), 0);
    Entry { delivery: id(delivery), event: id(event), object: id(object), change }
}

fn saved<const KEYS: usize, const OBJECTS: usize>(ledger: &FixedLedger<KEYS, OBJECTS>) -> Vec<u8> {
    let mut buffer = vec![0; FixedLedger::<KEYS, OBJECTS>::SAVED_BYTES];
    let length = ledger.save(&mut buffer).unwrap();
    buffer[..length].to_vec()
}

/// Deliveries 1 to 4, about objects 0 and 1.
fn full() -> Small {
    let mut ledger = Small::new();
    for number in 1..=4 {
        assert_eq!(ledger.record(&entry(number, number, number % 2, number.into())), Ok(New));
    }
    ledger
}

#[test]
fn the_oldest_key_is_forgotten_and_its_repeat_is_stale() {
    let mut ledger = full();
    assert_eq!(ledger.record(&entry(1, 1, 1, 1)), Ok(DuplicateDelivery));
    assert_eq!(ledger.record(&entry(5, 5, 1, 5)), Ok(New));
    assert_eq!(ledger.record(&entry(2, 2, 0, 2)), Ok(DuplicateDelivery));
    assert_eq!(ledger.record(&entry(1, 1, 1, 1)), Ok(StaleVersion));
}

#[test]
fn one_object_too_many_is_refused_without_a_trace_until_room_is_made() {
    let mut ledger = full();
    assert_eq!(ledger.record(&entry(5, 5, 2, 1)), Err(LedgerError::Full));
    assert_eq!(saved(&ledger), saved(&full()));
    assert_eq!(ledger.record(&entry(6, 4, 2, 1)), Ok(DuplicateEvent));
    assert_eq!((ledger.forget(id(0)), ledger.forget(id(0))), (true, false));
    assert_eq!(ledger.record(&entry(5, 5, 2, 1)), Ok(New));
}

#[test]
fn any_flipped_bit_or_lost_end_is_refused_and_changes_nothing() {
    let (sound, mut ledger) = (saved(&full()), Small::new());
    ledger.record(&entry(9, 9, 9, 9)).unwrap();
    let before = saved(&ledger);
    for at in 0..sound.len() {
        assert_eq!(ledger.restore(&sound[..at]), Err(LedgerError::Damaged));
        for bit in 0..8 {
            let mut damaged = sound.clone();
            damaged[at] ^= 1 << bit;
            assert_eq!(ledger.restore(&damaged), Err(LedgerError::Damaged));
        }
    }
    assert_eq!(saved(&ledger), before);
    assert_eq!(ledger.restore(&[&sound[..], &[0xFF; 9]].concat()), Ok(()));
    assert_eq!(saved(&ledger), sound);
}

#[test]
fn a_ledger_that_the_first_release_saved_is_restored() {
    let mut ledger = Small::new();
    assert_eq!(ledger.restore(include_bytes!("saved-format-1.bin")), Ok(()));
    assert_eq!(saved(&ledger), saved(&full()));
    assert_eq!(ledger.record(&entry(1, 9, 9, 9)), Ok(DuplicateDelivery));
    assert_eq!(ledger.record(&entry(9, 9, 0, 4)), Ok(StaleVersion));
}

#[test]
fn a_full_ledger_needs_exactly_its_saved_bytes() {
    assert_eq!(full().save(&mut [0; Small::SAVED_BYTES]), Ok(Small::SAVED_BYTES));
    assert_eq!(full().save(&mut [0; Small::SAVED_BYTES - 1]), Err(LedgerError::ShortBuffer));
}

#[test]
fn a_smaller_ledger_takes_the_newest_keys_but_every_object_or_none() {
    let mut fewer_keys = FixedLedger::<1, 2>::new();
    assert_eq!(fewer_keys.restore(&saved(&full())), Ok(()));
    assert_eq!(fewer_keys.record(&entry(4, 4, 0, 4)), Ok(DuplicateDelivery));
    assert_eq!(fewer_keys.record(&entry(3, 3, 1, 3)), Ok(StaleVersion));

    let mut fewer_objects = FixedLedger::<4, 1>::new();
    assert_eq!(fewer_objects.restore(&saved(&full())), Err(LedgerError::Full));
    assert_eq!(fewer_objects.object_count(), 0);
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn however_full_no_object_goes_backwards_and_a_reboot_changes_nothing(
        arrivals in vec((0..12u8, 0..12u8, 0..3u8, 0..6i64), 1..40),
    ) {
        let (mut steady, mut page) = (Small::new(), saved(&Small::new()));
        let mut applied = HashMap::new();
        for (delivery, event, object, version) in arrivals {
            let entry = entry(delivery, event, object, version);
            let verdict = steady.record(&entry);
            if verdict == Ok(New) {
                prop_assert!(applied.insert(object, version) < Some(version));
            }
            let held = steady.object(id(object)).and_then(|state| state.version());
            prop_assert_eq!(held, applied.get(&object).copied().map(Version::Counter));

            let mut rebooted = Small::new();
            rebooted.restore(&page)?;
            prop_assert_eq!(rebooted.record(&entry), verdict);
            page = saved(&rebooted);
            prop_assert_eq!(&page, &saved(&steady));
        }
    }
}
