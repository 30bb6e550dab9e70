//! The fixed ledger, for order events.

use core::ffi::{c_char, c_void};

use hookledger_core::{FixedLedger, Id, ObjectState, OrderEvent, Verdict, Version};

use crate::memory::{Opaque, bytes, initialise, output, value, value_mut, zeroed};
use crate::status::HookledgerStatus::{self, Malformed, NotFound};
use crate::status::status_of;

/// How many delivery ids, and how many event ids, a ledger remembers. The oldest is forgotten.
pub const HOOKLEDGER_LEDGER_KEYS: usize = 64;

/// How many orders a ledger holds. None is forgotten unasked.
pub const HOOKLEDGER_LEDGER_ORDERS: usize = 16;

/// The size of a buffer that `hookledger_ledger_save` never finds too short.
pub const HOOKLEDGER_SAVED_BYTES: usize =
    32 + 32 * HOOKLEDGER_LEDGER_KEYS + 85 * HOOKLEDGER_LEDGER_ORDERS;

/// The size of a ledger in 64-bit words, on any processor.
pub const HOOKLEDGER_LEDGER_WORDS: usize =
    8 + 4 * HOOKLEDGER_LEDGER_KEYS + 16 * HOOKLEDGER_LEDGER_ORDERS;

type Ledger = FixedLedger<HOOKLEDGER_LEDGER_KEYS, HOOKLEDGER_LEDGER_ORDERS>;

// The header needs the size as arithmetic that C can do.
const _: () = assert!(HOOKLEDGER_SAVED_BYTES == Ledger::SAVED_BYTES);

/// The ids seen and the orders' versions.
#[repr(C)]
pub struct HookledgerLedger {
    opaque: [u64; HOOKLEDGER_LEDGER_WORDS],
}

impl Opaque for HookledgerLedger {
    type Value = Ledger;
    const READY: u32 = u32::from_le_bytes(*b"LDGR");
}

/// What the ledger made of a delivery.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookledgerVerdict {
    /// The order is new, or the version is greater: act on the event.
    New = 1,
    /// The delivery id was seen.
    DuplicateDelivery = 2,
    /// The delivery id is new, and the event id was seen.
    DuplicateEvent = 3,
    /// The version is not greater than the order's.
    StaleVersion = 4,
}

/// Starts an empty ledger. `size` is `sizeof *ledger`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_init(
    ledger: *mut HookledgerLedger,
    size: usize,
) -> HookledgerStatus {
    status_of(|| unsafe { initialise(ledger, size, || Ok(Ledger::new())) })
}

/// Records a delivery that has been verified. An error leaves the ledger as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_record(
    ledger: *mut HookledgerLedger,
    delivery_id: *const c_char,
    delivery_id_length: usize,
    body: *const c_void,
    body_length: usize,
    verdict: *mut HookledgerVerdict,
) -> HookledgerStatus {
    status_of(|| unsafe {
        let (ledger, verdict) = (value_mut(ledger)?, output(verdict)?);
        let delivery = Id::new(bytes(delivery_id, delivery_id_length)?).ok_or(Malformed)?;
        let event = OrderEvent::parse(bytes(body, body_length)?)?;
        verdict.write(match ledger.record(&event.entry(delivery))? {
            Verdict::New => HookledgerVerdict::New,
            Verdict::DuplicateDelivery => HookledgerVerdict::DuplicateDelivery,
            Verdict::DuplicateEvent => HookledgerVerdict::DuplicateEvent,
            // A counter has no other verdict.
            _ => HookledgerVerdict::StaleVersion,
        });
        Ok(())
    })
}

/// Reads the greatest version recorded for an order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_version(
    ledger: *const HookledgerLedger,
    order_id: *const c_char,
    length: usize,
    version: *mut i64,
) -> HookledgerStatus {
    status_of(|| unsafe {
        let (ledger, version) = (value(ledger)?, output(version)?);
        let order = Id::new(bytes(order_id, length)?).and_then(|id| ledger.object(id));
        let Some(Version::Counter(counter)) = order.and_then(ObjectState::version) else {
            return Err(NotFound);
        };
        version.write(counter);
        Ok(())
    })
}

/// Frees an order's place. The next event for it that is no duplicate is new, however old.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_forget(
    ledger: *mut HookledgerLedger,
    order_id: *const c_char,
    length: usize,
) -> HookledgerStatus {
    status_of(|| {
        let (ledger, order_id) = unsafe { (value_mut(ledger)?, bytes(order_id, length)?) };
        Id::new(order_id).is_some_and(|id| ledger.forget(id)).then_some(()).ok_or(NotFound)
    })
}

/// Writes the ledger to the start of `buffer`, zeros the rest, and sets `length` to the bytes used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_save(
    ledger: *const HookledgerLedger,
    buffer: *mut c_void,
    size: usize,
    length: *mut usize,
) -> HookledgerStatus {
    status_of(|| unsafe {
        let (ledger, length) = (value(ledger)?, output(length)?);
        length.write(ledger.save(zeroed(buffer, size)?)?);
        Ok(())
    })
}

/// Replaces an initialised ledger with the one saved at the start of `saved`. An error leaves the
/// ledger as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_ledger_restore(
    ledger: *mut HookledgerLedger,
    saved: *const c_void,
    length: usize,
) -> HookledgerStatus {
    status_of(|| unsafe { Ok(value_mut(ledger)?.restore(bytes(saved, length)?)?) })
}
