//! The ledger's rules, written naively: keep every event, and search them all for each answer.
//! The `classify` fuzz target uses this model too.

use hookledger_core::{Change, ObjectState, Seen, Verdict, Version, classify};

const FINAL_STATUS: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Snapshot,
    Removal,
    Tombstone,
}

/// An event, from so few values that ties are common.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    kind: Kind,
    version: Option<Version>,
    /// A place in the life cycle, or 0 for a status that the mapping does not list.
    status: u8,
    variant: u8,
    hint: Option<i64>,
    vouched_at: Option<i64>,
}

impl Event {
    pub fn new(instants: bool, [kind, version, status, extra]: [u8; 4]) -> Self {
        let kind = match kind % 16 {
            0 => Kind::Tombstone,
            1..=3 => Kind::Removal,
            _ => Kind::Snapshot,
        };
        let scale = if instants { Version::Instant } else { Version::Counter };
        let has_version = kind != Kind::Tombstone || version < 128;
        let is_snapshot = kind == Kind::Snapshot;
        Self {
            kind,
            version: has_version.then(|| scale(i64::from(version % 3) - 1)),
            status: if is_snapshot { status % 4 } else { 0 },
            variant: if is_snapshot { status / 128 } else { 0 },
            hint: (extra % 8 < 2).then_some(i64::from(extra % 8)),
            vouched_at: (extra >= 216).then_some(i64::from(extra / 8 % 2)),
        }
    }

    pub fn change(&self) -> Change {
        let content = u64::from(self.status) * 2 + u64::from(self.variant);
        let change = match (self.kind, self.version) {
            (Kind::Snapshot, Some(version)) => {
                Change::snapshot(version, content).with_status(self.status.into(), self.is_final())
            }
            (Kind::Removal, Some(version)) => Change::removal(version),
            (_, version) => Change::tombstone(version),
        };
        let change = self.hint.map_or(change, |hint| change.with_hint(hint));
        self.vouched_at.map_or(change, |at| change.vouched(at))
    }

    fn rank(&self) -> impl Ord + use<> {
        let finer =
            (self.is_instant() && self.vouched_at.is_none()).then_some((self.status, self.hint));
        (self.kind == Kind::Tombstone, self.version, self.vouched_at, finer)
    }

    fn content(&self) -> (Kind, u8, u8) {
        (self.kind, self.status, self.variant)
    }

    fn is_final(&self) -> bool {
        self.status == FINAL_STATUS
    }

    fn is_instant(&self) -> bool {
        matches!(self.version, Some(Version::Instant(_)))
    }
}

fn leaders(events: &[Event]) -> Vec<Event> {
    let greatest = events.iter().map(Event::rank).max();
    events.iter().filter(|event| Some(event.rank()) == greatest).copied().collect()
}

fn is_unsettled(events: &[Event]) -> bool {
    let leaders = leaders(events);
    let Some(leader) = leaders.first() else { return false };
    let tied = leaders.iter().any(|other| other.content() != leader.content());
    let overruled = |event: &Event| {
        events.iter().any(|word| word.vouched_at.is_some() && word.rank() > event.rank())
    };
    let left_a_final_status = leader.kind == Kind::Snapshot
        && !leader.is_final()
        && events.iter().any(|event| event.is_final() && !overruled(event));
    tied || left_a_final_status
}

/// Classifies `events` in order, checks every step against the model, and returns the state.
pub fn check_history(events: &[Event]) -> ObjectState {
    let mut state = ObjectState::default();
    for (index, event) in events.iter().enumerate() {
        let (before, after) = (&events[..index], &events[..=index]);
        let verdict = classify(Seen::Neither, Some((&mut state, &event.change())));

        let leaders = leaders(after);
        assert!(leaders.iter().any(|leader| state.leader() == Some(&leader.change())));
        if leaders.iter().all(|leader| leader.kind == leaders[0].kind) {
            assert_eq!(state.is_deleted(), leaders[0].kind != Kind::Snapshot);
        }
        assert_eq!(state.version(), after.iter().filter_map(|event| event.version).max());
        assert_eq!(state.is_unsettled(), is_unsettled(after));
        assert_eq!(ObjectState::from_bytes(&state.to_bytes()), Some(state));

        let leads = before.iter().all(|earlier| event.rank() > earlier.rank());
        let by_rank = if leads { Verdict::New } else { Verdict::StaleVersion };
        match (event.is_instant() && is_unsettled(after), is_unsettled(before)) {
            (false, _) => assert_eq!(verdict, by_rank),
            (true, was_unsettled) if leads || !was_unsettled => {
                assert_eq!(verdict, Verdict::VersionConflict);
            }
            // The object was in dispute already, and this event may or may not be a party to it.
            (true, _) => {
                assert!(matches!(verdict, Verdict::VersionConflict | Verdict::StaleVersion))
            }
        }
    }
    state
}

/// Checks that two arrival orders of the same events end alike.
pub fn check_orders_agree(one: &[Event], other: &[Event]) {
    let (one_state, other_state) = (check_history(one), check_history(other));
    // Of equal counters the first to arrive stays, so only the dispute is the same.
    if is_unsettled(one) && !one.iter().any(Event::is_instant) {
        assert!(one_state.is_unsettled() && other_state.is_unsettled());
    } else {
        assert_eq!(one_state, other_state);
    }
}
