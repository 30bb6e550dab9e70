//! A saved ledger restores to itself, and is refused once a byte has changed. With its checksum
//! mended, it is either refused without effect or restores to a ledger that saves and restores.
//!
//! The input is three bytes that choose the damage, and then four bytes for each delivery.

#![no_main]

use hookledger_core::{Change, Entry, FixedLedger, Id, LedgerError, Version};
use sha2::{Digest, Sha256};

type Ledger = FixedLedger<4, 3>;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[high, low, flip], arrivals)) = input.split_first_chunk() else { return };
    let mut ledger = Ledger::new();
    for &[delivery, event, object, version] in arrivals.as_chunks().0.iter().take(16) {
        let [delivery, event, object] =
            [delivery, event, object % 4].map(|id| Id::new(&[id]).unwrap());
        let change = Change::snapshot(Version::Instant((version / 4).into()), (version % 2).into())
            .with_status(1, version & 2 != 0);
        let recorded = ledger.record(&Entry { delivery, event, object, change });
        assert!(recorded.is_ok() || ledger.object_count() == 3);
    }
    let sound = save_checked(&ledger);

    let mut damaged = sound.clone();
    damaged[usize::from(u16::from_be_bytes([high, low])) % sound.len()] ^= flip.max(1);
    assert_eq!(ledger.restore(&damaged), Err(LedgerError::Damaged));

    let (content, checksum) = damaged.split_last_chunk_mut::<16>().unwrap();
    checksum.copy_from_slice(&Sha256::digest(content)[..16]);
    match ledger.restore(&damaged) {
        Ok(()) => assert!(save_checked(&ledger).len() <= sound.len()),
        Err(_) => assert_eq!(save(&ledger), sound),
    }
});

fn save(ledger: &Ledger) -> Vec<u8> {
    let mut buffer = [0; Ledger::SAVED_BYTES];
    let length = ledger.save(&mut buffer).unwrap();
    buffer[..length].to_vec()
}

fn save_checked(ledger: &Ledger) -> Vec<u8> {
    let (saved, mut rebooted) = (save(ledger), Ledger::new());
    assert_eq!(rebooted.restore(&saved), Ok(()));
    assert_eq!(format!("{rebooted:?}"), format!("{ledger:?}"));
    saved
}
