use core::cmp::Ordering;

use crate::{ObjectState, Rank, Version};

words! {
    /// How the ledger's object stands to what its provider says.
    ///
    /// ```
    /// use hookledger_core::Standing;
    ///
    /// assert_eq!(Standing::InStep.as_str(), "in_step");
    /// ```
    pub enum Standing {
        /// They agree.
        InStep = "in_step",
        /// The ledger has no state for it.
        Missing = "missing",
        /// The provider has a later state.
        Behind = "behind",
        /// The ledger has a later state, or a lasting delete. No repair can lower it.
        Ahead = "ahead",
        /// The ledger's events cannot decide it.
        Unsettled = "unsettled",
    }
}

impl Standing {
    /// Compares with a fetched object, by its version and whether its status is the ledger's.
    /// Where the API gives no version, the fetch counts as current.
    ///
    /// ```
    /// use hookledger_core::{Change, ObjectState, Seen, Standing, Version, classify};
    ///
    /// let (mut order, at) = (ObjectState::default(), |ns| Some(Version::Instant(ns)));
    /// assert_eq!(Standing::of_fetch(&order, at(5), false), Standing::Missing);
    /// classify(Seen::Neither, Some((&mut order, &Change::snapshot(Version::Instant(5), 0xA))));
    /// assert_eq!(Standing::of_fetch(&order, at(5), true), Standing::InStep);
    /// assert_eq!(Standing::of_fetch(&order, at(5), false), Standing::Behind);
    /// assert_eq!(Standing::of_fetch(&order, at(6), true), Standing::Behind);
    /// assert_eq!(Standing::of_fetch(&order, at(4), true), Standing::Ahead);
    /// assert_eq!(Standing::of_fetch(&order, None, true), Standing::InStep);
    /// ```
    pub fn of_fetch(state: &ObjectState, version: Option<Version>, same_status: bool) -> Self {
        Self::of(state, |leader| {
            let by_version = version.map_or(Ordering::Equal, |it| leader.version.cmp(&Some(it)));
            let by_status = if same_status { Ordering::Equal } else { Ordering::Less };
            if leader.tombstone { Ordering::Greater } else { by_version.then(by_status) }
        })
    }

    /// Compares with the greatest of the events that the provider lists for the object.
    ///
    /// ```
    /// use hookledger_core::{Change, ObjectState, Seen, Standing, Version, classify};
    ///
    /// let (mut invoice, draft) = (ObjectState::default(), Change::snapshot(Version::Instant(5), 1));
    /// classify(Seen::Neither, Some((&mut invoice, &draft)));
    /// assert_eq!(Standing::of_events(&invoice, draft.rank()), Standing::InStep);
    /// assert_eq!(Standing::of_events(&invoice, Change::tombstone(None).rank()), Standing::Behind);
    /// ```
    pub fn of_events(state: &ObjectState, greatest: Rank) -> Self {
        Self::of(state, |leader| leader.cmp(&greatest))
    }

    /// Whether the provider's word would change the ledger.
    pub const fn needs_repair(self) -> bool {
        matches!(self, Self::Missing | Self::Behind | Self::Unsettled)
    }

    fn of(state: &ObjectState, compare: impl FnOnce(Rank) -> Ordering) -> Self {
        match state.leader().map(|leader| compare(leader.rank())) {
            Some(Ordering::Greater) => Self::Ahead,
            _ if state.is_unsettled() => Self::Unsettled,
            None => Self::Missing,
            Some(Ordering::Less) => Self::Behind,
            Some(Ordering::Equal) => Self::InStep,
        }
    }
}
