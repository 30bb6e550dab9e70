//! Jobs: making them, claiming them, building their requests and settling them.

mod claim;
mod create;
mod dispatch;
mod lanes;
mod request;

pub(crate) use create::{create_jobs, create_on_routes, overtaken};
pub use dispatch::{Dispatched, Finished, Room};
pub(crate) use lanes::{Lanes, Watermarks};
pub use request::{Lease, Outgoing};

/// Why a job is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// The app answered with a status in `dead_on`.
    Refused,
    AttemptsExhausted,
    RouteRemoved,
    /// No key is left to sign the request with.
    NoKey,
    /// The stored body is gone or altered.
    Damaged,
}

impl Death {
    const WORDS: [(Self, &str); 5] = [
        (Self::Refused, "refused"),
        (Self::AttemptsExhausted, "attempts_exhausted"),
        (Self::RouteRemoved, "route_removed"),
        (Self::NoKey, "no_key"),
        (Self::Damaged, "damaged"),
    ];

    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize].1
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(_, known)| *known == word).map(|(death, _)| *death)
    }
}
