//! What the probes share. Their inputs pass through `black_box`, so that the compiler cannot
//! specialise the core to them.

#![allow(dead_code, reason = "each probe uses a part")]

mod no_panic;

use core::hint::black_box;

use hookledger_core::{Headers, Key, KeyRing, Scheme, Verifier, Window};

pub const BODY: &[u8] = br#"{"event_id":1,"order_id":7,"version":2,"status":"paid"}"#;
const HEADER: &[u8] =
    b"t=1700000000,v1=a94594a64349c2447997621359dcad495e6b2267c8878192889ae2722d00994f";
pub const WINDOW: Window = Window { now_s: 1_700_000_000, tolerance_s: 300 };

/// Prepares a key, and verifies `BODY` under a `t=,v1=` header.
#[inline(never)]
pub fn verifies() -> bool {
    let keys = KeyRing::<1>::of(Key::new(black_box(b"secret")));
    let headers = Headers::new(black_box(HEADER));
    let Ok(mut verifier) = Verifier::begin(&Scheme::STRIPE, &keys, &headers, black_box(WINDOW))
    else {
        return false;
    };
    verifier.update(black_box(BODY));
    verifier.finish().is_ok()
}

/// Ends QEMU, with status 0 if the probe `passed`.
pub fn exit(passed: bool) -> ! {
    semihosting::process::exit(i32::from(!black_box(passed)))
}
