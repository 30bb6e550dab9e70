//! Keys, and verification of a body that arrives in chunks.

use core::ffi::{c_char, c_void};

use hookledger_core::{Headers, KeyRing, Scheme, Verifier, Window};

use crate::memory::{Opaque, bytes, initialise, input, output, take, value, value_mut};
use crate::scheme::HookledgerScheme;
use crate::status::{HookledgerStatus, status_of};

/// How many keys are tried on a delivery: two, for a rotation.
pub const HOOKLEDGER_MAX_KEYS: usize = 2;

/// A scheme and its prepared keys. It is as sensitive as the secrets.
#[repr(C)]
pub struct HookledgerKeys {
    opaque: [u64; 44],
}

impl Opaque for HookledgerKeys {
    type Value = (&'static Scheme<'static>, KeyRing<HOOKLEDGER_MAX_KEYS>);
    const READY: u32 = u32::from_le_bytes(*b"KEYS");
}

/// One verification in progress.
#[repr(C)]
pub struct HookledgerVerifier {
    opaque: [u64; 52],
}

impl Opaque for HookledgerVerifier {
    // The header is not static, but the caller keeps it for as long as the verifier lives.
    type Value = Verifier<'static, HOOKLEDGER_MAX_KEYS>;
    const READY: u32 = u32::from_le_bytes(*b"VRFY");
}

/// What a signature depends on besides the body. Leave zero what the scheme does not use.
#[repr(C)]
pub struct HookledgerHeaders {
    /// The signature header's value.
    pub signature: *const c_char,
    /// Its length.
    pub signature_length: usize,
    /// The time header's value.
    pub time: *const c_char,
    /// Its length.
    pub time_length: usize,
    /// The id header's value.
    pub id: *const c_char,
    /// Its length.
    pub id_length: usize,
    /// The address that was registered with the provider.
    pub url: *const c_char,
    /// Its length.
    pub url_length: usize,
}

/// What is known of an authentic delivery.
#[repr(C)]
pub struct HookledgerVerified {
    /// The first key that matched.
    pub key_index: usize,
    /// The signed time in epoch seconds, or 0 if the scheme signs none.
    pub signed_at_s: u64,
}

/// Starts an empty set of keys. `size` is `sizeof *keys`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_keys_init(
    keys: *mut HookledgerKeys,
    size: usize,
    scheme: *const HookledgerScheme,
) -> HookledgerStatus {
    status_of(|| unsafe { initialise(keys, size, || Ok((&input(scheme)?.0, KeyRing::new()))) })
}

/// Adds a secret, as the provider shows it. It verifies nothing from `expires_s` (epoch seconds)
/// on; 0 means never. The first secret has the index 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_keys_add(
    keys: *mut HookledgerKeys,
    secret: *const c_void,
    length: usize,
    expires_s: u64,
) -> HookledgerStatus {
    status_of(|| {
        let ((scheme, ring), secret) = unsafe { (value_mut(keys)?, bytes(secret, length)?) };
        let key = scheme.key_form.key(secret)?;
        ring.push(if expires_s == 0 { key } else { key.expiring_at(expires_s) })?;
        Ok(())
    })
}

/// Reads the headers of a delivery received at `now_s`. `size` is `sizeof *verifier`.
/// The text that `headers` points to must stay as it is until `hookledger_verify_finish`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_verify_begin(
    verifier: *mut HookledgerVerifier,
    size: usize,
    keys: *const HookledgerKeys,
    headers: *const HookledgerHeaders,
    now_s: u64,
    tolerance_s: u64,
) -> HookledgerStatus {
    status_of(|| unsafe {
        initialise(verifier, size, || {
            let ((scheme, ring), given) = (value(keys)?, input(headers)?);
            let headers = Headers {
                signature: bytes(given.signature, given.signature_length)?,
                time: bytes(given.time, given.time_length)?,
                id: bytes(given.id, given.id_length)?,
                url: bytes(given.url, given.url_length)?,
            };
            Ok(Verifier::begin(scheme, ring, &headers, Window { now_s, tolerance_s })?)
        })
    })
}

/// Feeds the next bytes of the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_verify_update(
    verifier: *mut HookledgerVerifier,
    chunk: *const c_void,
    length: usize,
) -> HookledgerStatus {
    status_of(|| {
        unsafe { value_mut(verifier)?.update(bytes(chunk, length)?) };
        Ok(())
    })
}

/// Checks the signature and then the window, and ends the verification. If the delivery is
/// authentic it returns 0, and fills in `verified`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hookledger_verify_finish(
    verifier: *mut HookledgerVerifier,
    verified: *mut HookledgerVerified,
) -> HookledgerStatus {
    status_of(|| {
        let (verified, verifier) = unsafe { (output(verified)?, take(verifier)?) };
        let proof = verifier.finish()?;
        let signed_at_s = proof.signed_at_s().unwrap_or(0);
        verified.write(HookledgerVerified { key_index: proof.key_index(), signed_at_s });
        Ok(())
    })
}
