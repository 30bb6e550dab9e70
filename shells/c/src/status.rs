//! What every function returns.

use hookledger_core::{KeyError, LedgerError, Quarantine, Refusal};

/// How a call ended. Only 0 is success.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HookledgerStatus {
    /// The call succeeded.
    Ok = 0,
    /// A pointer is null or misaligned.
    BadPointer = 1,
    /// A buffer or struct is too small.
    ShortBuffer = 2,
    /// The struct is not initialised, or the verifier has finished.
    NotReady = 3,
    /// The secret is empty, too long or not in the scheme's form.
    BadSecret = 4,
    /// The signature headers cannot be read, or the delivery id is empty.
    Malformed = 5,
    /// No signature matches a valid key.
    BadSignature = 6,
    /// Correctly signed, at a time outside the window.
    Stale = 7,
    /// The body is not an order event.
    NotAnEvent = 8,
    /// There is no room for another key or order.
    Full = 9,
    /// The bytes are not a whole, unaltered saved ledger.
    Damaged = 10,
    /// The ledger does not hold the order.
    NotFound = 11,
}

pub(crate) type Outcome<T = ()> = Result<T, HookledgerStatus>;

pub(crate) fn status_of(call: impl FnOnce() -> Outcome) -> HookledgerStatus {
    call().err().unwrap_or(HookledgerStatus::Ok)
}

impl From<Refusal> for HookledgerStatus {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Malformed(_) => Self::Malformed,
            Refusal::BadSignature => Self::BadSignature,
            Refusal::Stale { .. } => Self::Stale,
        }
    }
}

impl From<KeyError> for HookledgerStatus {
    fn from(error: KeyError) -> Self {
        if error == KeyError::RingFull { Self::Full } else { Self::BadSecret }
    }
}

impl From<LedgerError> for HookledgerStatus {
    fn from(error: LedgerError) -> Self {
        match error {
            LedgerError::Full => Self::Full,
            LedgerError::ShortBuffer => Self::ShortBuffer,
            LedgerError::Damaged => Self::Damaged,
        }
    }
}

impl From<Quarantine> for HookledgerStatus {
    fn from(_: Quarantine) -> Self {
        Self::NotAnEvent
    }
}
