//! hookledger-core for C callers. `include/hookledger.h` is generated from this crate, and its
//! opening comment is the safety contract of every function here.

#![cfg_attr(target_os = "none", no_std)]
#![deny(missing_docs)]
#![expect(clippy::missing_safety_doc, reason = "one contract covers every function")]

pub mod event;
pub mod ledger;
mod memory;
pub mod scheme;
pub mod status;
pub mod verify;

/// A static library must name a handler, although no panic is reachable.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
