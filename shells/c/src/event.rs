//! What an order event says.

use core::ffi::{c_char, c_void};

use hookledger_core::{OrderEvent, Text};

use crate::memory::{bytes, output, zeroed};
use crate::status::{HookledgerStatus, Outcome, status_of};

/// Reads an order event's version, and its order id and status as NUL-terminated UTF-8.
/// Text that holds a NUL of its own gives `HOOKLEDGER_STATUS_NOT_AN_EVENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_event_read(
    body: *const c_void,
    length: usize,
    order_id: *mut c_char,
    order_id_size: usize,
    status: *mut c_char,
    status_size: usize,
    version: *mut i64,
) -> HookledgerStatus {
    status_of(|| unsafe {
        let (order_id, status) = (zeroed(order_id, order_id_size)?, zeroed(status, status_size)?);
        let (version, event) = (output(version)?, OrderEvent::parse(bytes(body, length)?)?);
        copy(event.order_id(), order_id)?;
        copy(event.status(), status)?;
        version.write(event.version());
        Ok(())
    })
}

/// Leaves the last of `zeros` alone, so that the text is terminated even after an error.
fn copy(text: Text<'_>, zeros: &mut [u8]) -> Outcome {
    let mut room = zeros.iter_mut();
    room.next_back().ok_or(HookledgerStatus::ShortBuffer)?;
    for character in text.chars() {
        if character == '\0' {
            return Err(HookledgerStatus::NotAnEvent);
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            *room.next().ok_or(HookledgerStatus::ShortBuffer)? = byte;
        }
    }
    Ok(())
}
