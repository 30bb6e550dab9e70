use core::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

/// An HMAC-SHA256 tag.
pub(crate) type Tag = [u8; 32];

/// How a signature is written in its header. Each scheme has exactly one.
///
/// ```
/// use hookledger_core::{Encoding, Scheme};
///
/// assert_eq!(Scheme::STRIPE.encoding, Encoding::HEX);
/// assert_eq!(Scheme::SHOPIFY.encoding, Encoding::BASE64);
/// ```
// Function pointers rather than an enum, so that firmware links only the encoding it names.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub(crate) in_alphabet: fn(u8) -> bool,
    pub(crate) decode: fn(&[u8], &mut Tag) -> bool,
    is_base64: bool,
}

impl Encoding {
    /// Hex digits of either case.
    pub const HEX: Self = Self {
        in_alphabet: |byte| byte.is_ascii_hexdigit(),
        decode: |text, tag| hex::decode_to_slice(text, tag).is_ok(),
        is_base64: false,
    };

    /// Base64 with the standard alphabet and padding.
    pub const BASE64: Self = Self {
        in_alphabet: |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'='),
        decode: |text, tag| STANDARD.decode_slice(text, tag) == Ok(tag.len()),
        is_base64: true,
    };

    pub(crate) fn write(&self, tag: &Tag, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_base64 {
            write!(f, "{}", base64::display::Base64Display::new(tag, &STANDARD))
        } else {
            tag.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
        }
    }
}

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        self.is_base64 == other.is_base64
    }
}

impl Eq for Encoding {}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_base64 { "base64" } else { "hex" })
    }
}
