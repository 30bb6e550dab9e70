/// How far along an object is, by the provider's account.
///
/// ```
/// use hookledger_core::Version;
///
/// assert!(Version::Counter(10) > Version::Counter(9));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// A number that the provider raises with each change.
    Counter(i64),
    /// The time of the change, in nanoseconds since the epoch. It is above every counter.
    Instant(i64),
}

/// Where an event stands among those of its object. The greatest is the object's state.
///
/// A lasting delete is above all else. Then come the version, whether the provider's API or an
/// operator vouched for the event, the status's place, and the provider's finer hint.
///
/// ```
/// use hookledger_core::{Change, Rank, Version};
///
/// let paid = Change::snapshot(Version::Instant(100), 0xA).with_status(2, false).rank();
/// let refunded = Change::snapshot(Version::Instant(100), 0xB).with_status(3, true).rank();
/// assert!(paid < refunded);
/// assert_eq!(Rank::from_bytes(&paid.to_bytes()), Some(paid));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    // The order of the fields is the order of comparison.
    pub(crate) tombstone: bool,
    pub(crate) version: Option<Version>,
    pub(crate) vouched: bool,
    pub(crate) place: u16,
    pub(crate) hint_ns: i64,
}

impl Rank {
    /// The size of the stored form.
    pub const BYTES: usize = 21;

    /// The event's version. A lasting delete may have none.
    pub const fn version(&self) -> Option<Version> {
        self.version
    }

    /// Whether the event is a lasting delete.
    pub const fn is_tombstone(&self) -> bool {
        self.tombstone
    }

    /// Whether the provider's API or an operator vouched for the event.
    pub const fn is_vouched(&self) -> bool {
        self.vouched
    }

    /// The stored form.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        join(&[
            &[self.tombstone.into(), self.vouched.into()],
            &version_to_bytes(self.version),
            &self.place.to_le_bytes(),
            &self.hint_ns.to_le_bytes(),
        ])
    }

    /// Reads the stored form, or `None` if `bytes` is not one.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let rank = Self::take(&mut bytes)?;
        bytes.is_empty().then_some(rank)
    }

    pub(crate) fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            tombstone: take_flag(bytes)?,
            vouched: take_flag(bytes)?,
            version: take_version(bytes)?,
            place: u16::from_le_bytes(take(bytes)?),
            hint_ns: i64::from_le_bytes(take(bytes)?),
        })
    }
}

pub(crate) fn version_to_bytes(version: Option<Version>) -> [u8; 9] {
    let (kind, value) = match version {
        None => (0, 0),
        Some(Version::Counter(value)) => (1, value),
        Some(Version::Instant(value)) => (2, value),
    };
    join(&[&[kind], &value.to_le_bytes()])
}

pub(crate) fn take_version(bytes: &mut &[u8]) -> Option<Option<Version>> {
    match (take(bytes)?, i64::from_le_bytes(take(bytes)?)) {
        ([0], 0) => Some(None),
        ([1], value) => Some(Some(Version::Counter(value))),
        ([2], value) => Some(Some(Version::Instant(value))),
        _ => None,
    }
}

pub(crate) fn take_flag(bytes: &mut &[u8]) -> Option<bool> {
    let [byte] = take(bytes)?;
    (byte < 2).then_some(byte == 1)
}

pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

pub(crate) fn join<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let mut joined = [0; N];
    let mut unwritten = joined.iter_mut();
    parts.iter().for_each(|part| put(&mut unwritten, part));
    joined
}

/// Writes as many of `bytes` as there is room for.
pub(crate) fn put(unwritten: &mut core::slice::IterMut<'_, u8>, bytes: &[u8]) {
    bytes.iter().zip(unwritten).for_each(|(from, to)| *to = *from);
}
