//! Turns a caller's pointers into references. Each function here needs a pointer that is null,
//! misaligned, or valid as the header's opening comment says.

use core::mem::MaybeUninit;
use core::slice;

use crate::status::HookledgerStatus::{BadPointer, NotReady, ShortBuffer};
use crate::status::Outcome;

/// A struct that is opaque to C, and holds a `Value` that needs no drop.
pub(crate) trait Opaque: Sized {
    type Value;
    /// Marks the struct as holding a value. It is not zero, and no two types share one.
    const READY: u32;
}

#[repr(C)]
struct Slot<T> {
    mark: u32,
    value: MaybeUninit<T>,
}

fn slot<O: Opaque>(opaque: *const O) -> Outcome<*mut Slot<O::Value>> {
    const {
        assert!(size_of::<Slot<O::Value>>() <= size_of::<O>());
        assert!(align_of::<Slot<O::Value>>() <= align_of::<O>());
    }
    Ok(checked(opaque)?.cast())
}

/// Puts the result of `make` in a struct of `size` bytes, which is left empty if `make` fails.
pub(crate) unsafe fn initialise<O: Opaque>(
    opaque: *mut O,
    size: usize,
    make: impl FnOnce() -> Outcome<O::Value>,
) -> Outcome {
    let slot = slot(opaque)?;
    if size < size_of::<O>() {
        return Err(ShortBuffer);
    }
    // SAFETY: the slot fits in the struct, and nothing is read from it.
    unsafe {
        (*slot).mark = 0;
        (*slot).value = MaybeUninit::new(make()?);
        (*slot).mark = O::READY;
    }
    Ok(())
}

pub(crate) unsafe fn value<'a, O: Opaque>(opaque: *const O) -> Outcome<&'a O::Value> {
    // SAFETY: the slot fits in the struct, and only `initialise` sets the mark.
    unsafe {
        let slot = &*slot(opaque)?;
        if slot.mark == O::READY { Ok(slot.value.assume_init_ref()) } else { Err(NotReady) }
    }
}

pub(crate) unsafe fn value_mut<'a, O: Opaque>(opaque: *mut O) -> Outcome<&'a mut O::Value> {
    // SAFETY: `value` has checked the mark, and the caller shares the struct with no one.
    unsafe {
        value(opaque)?;
        Ok((*slot(opaque)?).value.assume_init_mut())
    }
}

/// Moves the value out, and leaves the struct all zeros.
pub(crate) unsafe fn take<O: Opaque>(opaque: *mut O) -> Outcome<O::Value> {
    // SAFETY: zeroing clears the mark, so the value is not used again.
    unsafe {
        let taken = core::ptr::read(value(opaque)?);
        opaque.write_bytes(0, 1);
        Ok(taken)
    }
}

pub(crate) unsafe fn input<'a, T>(pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: by the contract above.
    Ok(unsafe { &*checked(pointer)? })
}

pub(crate) unsafe fn output<'a, T>(pointer: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    // SAFETY: by the contract above. The memory need not be initialised.
    Ok(unsafe { &mut *checked(pointer)?.cast() })
}

pub(crate) unsafe fn bytes<'a, T>(start: *const T, length: usize) -> Outcome<&'a [u8]> {
    if length == 0 {
        return Ok(&[]);
    }
    // SAFETY: by the contract above.
    Ok(unsafe { slice::from_raw_parts(checked_bytes(start, length)?, length) })
}

/// The caller's buffer, filled with zeros since it may be uninitialised.
pub(crate) unsafe fn zeroed<'a, T>(start: *mut T, size: usize) -> Outcome<&'a mut [u8]> {
    let start = checked_bytes(start, size)?;
    // SAFETY: by the contract above.
    unsafe {
        start.write_bytes(0, size);
        Ok(slice::from_raw_parts_mut(start, size))
    }
}

/// No object is longer than `isize::MAX`: such a length is a negative one that C has converted.
fn checked_bytes<T>(start: *const T, length: usize) -> Outcome<*mut u8> {
    isize::try_from(length).map_err(|_| BadPointer)?;
    checked(start.cast())
}

fn checked<T>(pointer: *const T) -> Outcome<*mut T> {
    if pointer.is_null() || !pointer.is_aligned() {
        Err(BadPointer)
    } else {
        Ok(pointer.cast_mut())
    }
}
