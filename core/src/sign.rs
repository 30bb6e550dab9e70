use core::fmt;

use hmac::Mac;

use crate::encoding::Tag;
use crate::{Key, Scheme};

/// Signs `body` as of `time_s`. The scheme decides which of the time, `id` and `url` are used.
///
/// ```
/// use hookledger_core::{Key, Scheme, sign};
///
/// let body = br#"{"id":"evt_1","object":"event"}"#;
/// let signature = sign(&Scheme::STRIPE, &Key::new(b"whsec_test"), 1_700_000_000, b"", b"", body);
/// assert_eq!(
///     signature.to_string(),
///     "t=1700000000,v1=4c15fb2a43f93ef61eaa3e0893866d57cad9cad4223242cfb96f362480cb4021",
/// );
/// ```
pub fn sign<'a>(
    scheme: &Scheme<'a>,
    key: &Key,
    time_s: u64,
    id: &[u8],
    url: &[u8],
    body: &[u8],
) -> Signature<'a> {
    // Twenty digits hold any u64, so the text is never missing.
    let time = heapless::String::<20>::try_from(time_s).unwrap_or_default();
    let mut mac = key.mac.clone();
    scheme.write_signed(time.as_bytes(), id, url, |part| mac.update(part));
    mac.update(body);
    Signature { scheme: *scheme, time_s, tag: mac.finalize().into_bytes().into() }
}

/// A signature, which displays as the value of its header.
///
/// ```
/// use hookledger_core::{Key, Scheme, sign};
///
/// let signature = sign(&Scheme::PADDLE, &Key::new(b"s3cret"), 1000, b"", b"", b"{}");
/// assert!(signature.to_string().starts_with("ts=1000;h1="));
/// ```
pub struct Signature<'a> {
    scheme: Scheme<'a>,
    time_s: u64,
    tag: Tag,
}

impl fmt::Display for Signature<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(prefix), Some(separator)) = (self.scheme.time_prefix, self.scheme.separator) {
            write!(f, "{prefix}{}{}", self.time_s, char::from(separator))?;
        }
        f.write_str(self.scheme.signature_prefix)?;
        self.scheme.encoding.write(&self.tag, f)
    }
}
