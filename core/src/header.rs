use core::iter::once;

use crate::encoding::each;
use crate::{Malformed, Part, Scheme};

/// The longest signature header that is read. It holds [`MAX_SIGNATURES`] with room to spare.
pub const MAX_HEADER_BYTES: usize = 8192;

/// The most signatures in one header. Svix, which sends the most, keeps about ten old keys.
pub const MAX_SIGNATURES: usize = 64;

/// The values from a request that its signature depends on, besides the body.
///
/// ```
/// use hookledger_core::Headers;
///
/// let slack = Headers { time: b"1531420618", ..Headers::new(b"v0=a2114d57") };
/// assert!(slack.id.is_empty());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Headers<'a> {
    /// The signature header's value.
    pub signature: &'a [u8],
    /// The time header's value, for a scheme that has one.
    pub time: &'a [u8],
    /// The id header's value, for a scheme that signs one.
    pub id: &'a [u8],
    /// The registered address, for a scheme that signs it.
    pub url: &'a [u8],
}

impl<'a> Headers<'a> {
    /// For a scheme that needs only the signature header.
    pub const fn new(signature: &'a [u8]) -> Self {
        Self { signature, time: b"", id: b"", url: b"" }
    }
}

/// A well-formed signature header, borrowed from the request.
///
/// ```
/// use hookledger_core::{Headers, Scheme, SignatureHeader};
///
/// let headers = Headers::new(b"v0=skipped, v1=AB12 , t=1700000000");
/// let parsed = SignatureHeader::parse(&Scheme::STRIPE, &headers)?;
/// assert_eq!(parsed.time_s(), Some(1_700_000_000));
/// assert!(parsed.signatures().eq([b"AB12"]));
/// # Ok::<(), hookledger_core::Malformed>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SignatureHeader<'a> {
    pub(crate) scheme: &'a Scheme<'a>,
    /// Most headers hold one signature, and keeping it saves reading them twice.
    first_signature: &'a [u8],
    /// What follows it.
    rest: Option<&'a [u8]>,
    time_text: &'a [u8],
    time_s: Option<u64>,
}

impl<'a> SignatureHeader<'a> {
    /// Reads `headers` by the scheme's grammar. Items come in any order, with spaces around them.
    #[inline]
    pub fn parse(scheme: &'a Scheme<'a>, headers: &Headers<'a>) -> Result<Self, Malformed> {
        if headers.signature.len() > MAX_HEADER_BYTES {
            return Err(Malformed::TooLong);
        }
        let mut items = Items { unread: Some(headers.signature), separator: scheme.separator };
        let mut header =
            Self { scheme, first_signature: b"", rest: None, time_text: b"", time_s: None };
        let (mut signatures, mut times, mut time_text) = (0, 0, headers.time);
        while let Some(item) = items.next() {
            if let Some(signature) = as_signature(scheme, item) {
                if signatures == 0 {
                    (header.first_signature, header.rest) = (signature, items.unread);
                }
                signatures += 1;
            }
            if let Some(text) = scheme.time_prefix.and_then(|prefix| after(prefix, item)) {
                (times, time_text) = (times + 1, text);
            }
        }
        match signatures {
            0 => return Err(Malformed::NoSignature),
            1..=MAX_SIGNATURES => {}
            _ => return Err(Malformed::TooManySignatures),
        }
        if scheme.signs(Part::Time) {
            if scheme.time_prefix.is_some() && times != 1 {
                return Err(Malformed::Time);
            }
            header.time_text = time_text;
            header.time_s = Some(whole_number(time_text).ok_or(Malformed::Time)?);
        }
        if scheme.signs(Part::Id) && headers.id.is_empty() {
            return Err(Malformed::NoId);
        }
        Ok(header)
    }

    /// The signed time in epoch seconds, if the scheme signs one.
    pub const fn time_s(&self) -> Option<u64> {
        self.time_s
    }

    /// The signed time as it was written, which is what the signature covers.
    pub const fn time_text(&self) -> &'a [u8] {
        self.time_text
    }

    /// The signatures, still encoded. Items outside the encoding's alphabet are skipped.
    pub fn signatures(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let scheme = self.scheme;
        let later = Items { unread: self.rest, separator: scheme.separator };
        once(self.first_signature).chain(later.filter_map(|item| as_signature(scheme, item)))
    }
}

/// A header's items, without the spaces around them.
struct Items<'a> {
    unread: Option<&'a [u8]>,
    separator: Option<u8>,
}

impl<'a> Iterator for Items<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let (unread, is_text) = (self.unread?, |byte| Some(byte) != self.separator);
        // Signatures are long, so most bytes are passed over in blocks.
        let blocks = unread.as_chunks::<16>().0.iter().take_while(|block| each(*block, is_text));
        let mut length = 16 * blocks.count();
        while unread.get(length).is_some_and(|byte| is_text(*byte)) {
            length += 1;
        }
        let (item, rest) = unread.split_at_checked(length)?;
        self.unread = rest.get(1..);
        // A proxy that merges header lines puts a comma between them, whatever the grammar.
        Some(if let [line @ .., b','] = item { line } else { item }.trim_ascii())
    }
}

fn as_signature<'a>(scheme: &Scheme<'_>, item: &'a [u8]) -> Option<&'a [u8]> {
    after(scheme.signature_prefix, item)
        .filter(|text| !text.is_empty() && (scheme.encoding.in_alphabet)(text))
}

fn after<'a>(prefix: &str, item: &'a [u8]) -> Option<&'a [u8]> {
    // `strip_prefix` calls `memcmp`, which costs more than a prefix of a few bytes.
    let (start, rest) = item.split_at_checked(prefix.len())?;
    start.iter().zip(prefix.as_bytes()).all(|(a, b)| a == b).then_some(rest)
}

/// Stricter than `str::parse`, which takes a leading `+`.
pub(crate) fn whole_number(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() {
        return None;
    }
    digits.iter().try_fold(0u64, |number, byte| {
        let digit = byte.checked_sub(b'0').filter(|digit| *digit < 10)?;
        number.checked_mul(10)?.checked_add(digit.into())
    })
}
