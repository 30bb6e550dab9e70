//! A verifier whose scheme and key form are chosen at run time, with a ring of two keys.

#![no_std]
#![no_main]

mod probe;

use core::hint::black_box;

use hookledger_core::{Headers, KeyRing, Scheme, verify};

#[cortex_m_rt::entry]
fn main() -> ! {
    probe::exit(probe::verifies() && verifies_base64() == Some(true))
}

#[inline(never)]
fn verifies_base64() -> Option<bool> {
    let scheme = black_box(Scheme::STANDARD_WEBHOOKS);
    let mut keys = KeyRing::<2>::new();
    keys.push(scheme.key_form.key(black_box(b"whsec_c2VjcmV0")).ok()?).ok()?;
    let signature = b"v1,g4ZDx4WLydBl1PUp9bAXXXvP8bc8HMWrUn9LnCqtAX4=";
    let headers =
        black_box(Headers { id: b"msg_1", time: b"1700000000", ..Headers::new(signature) });
    let (keys, window) = black_box((&keys, probe::WINDOW));
    Some(verify(&scheme, keys, &headers, window, black_box(probe::BODY)).is_ok())
}
