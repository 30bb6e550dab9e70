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
    value: &'a [u8],
    time_text: &'a [u8],
    time_s: Option<u64>,
}

impl<'a> SignatureHeader<'a> {
    /// Reads `headers` by the scheme's grammar. Items come in any order, with spaces around them.
    pub fn parse(scheme: &'a Scheme<'a>, headers: &Headers<'a>) -> Result<Self, Malformed> {
        if headers.signature.len() > MAX_HEADER_BYTES {
            return Err(Malformed::TooLong);
        }
        let mut header = Self { scheme, value: headers.signature, time_text: b"", time_s: None };
        match header.signatures().count() {
            0 => return Err(Malformed::NoSignature),
            1..=MAX_SIGNATURES => {}
            _ => return Err(Malformed::TooManySignatures),
        }
        if scheme.signs(Part::Time) {
            header.time_text = match scheme.time_prefix {
                Some(prefix) => only(header.items(prefix)).ok_or(Malformed::Time)?,
                None => headers.time,
            };
            header.time_s = Some(whole_number(header.time_text).ok_or(Malformed::Time)?);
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
        let in_alphabet = self.scheme.encoding.in_alphabet;
        self.items(self.scheme.signature_prefix)
            .filter(move |text| !text.is_empty() && text.iter().copied().all(in_alphabet))
    }

    fn items(&self, prefix: &'a str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let separator = self.scheme.separator;
        self.value.split(move |byte| Some(*byte) == separator).filter_map(|item| {
            // A proxy that merges header lines puts a comma between them, whatever the grammar.
            let item = if let [line @ .., b','] = item { line } else { item };
            item.trim_ascii().strip_prefix(prefix.as_bytes())
        })
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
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
