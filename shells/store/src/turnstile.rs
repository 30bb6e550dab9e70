//! Whose turn it is at SQLite's one writer. Ingress goes first, and the rest never starves.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// While ingress is crowded, other work rests this many times as long as it ran.
const REST_FACTOR: u32 = 19;
/// However long other work ran, it rests no longer than this.
const LONGEST_REST: Duration = Duration::from_millis(400);
/// An ingress commit of this many deliveries means that senders were waiting for it.
const CROWD: usize = 6;
/// Ingress is no longer crowded after this many smaller commits, or after this much silence.
const CALM_COMMITS: u32 = 4;
const CALM_SILENCE: Duration = Duration::from_millis(3);

#[derive(Default)]
pub(crate) struct Turnstile {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    taken: bool,
    ingress_waiting: usize,
    /// Other work goes in the order in which it came.
    others_waiting: VecDeque<u64>,
    next_ticket: u64,
    ingress_went_last: bool,
    calm_commits: u32,
    /// When ingress will have been silent for long enough, unless it commits again.
    silent_at: Option<Instant>,
    rested_at: Option<Instant>,
}

impl State {
    /// Until when other work must stand back, if it must.
    fn others_wait_until(&self) -> Option<Instant> {
        let until = self.rested_at.min(self.silent_at)?;
        (self.calm_commits < CALM_COMMITS && Instant::now() < until).then_some(until)
    }

    fn is_others_turn(&self) -> bool {
        !self.others_waiting.is_empty()
            && (self.ingress_waiting == 0 || self.ingress_went_last)
            && self.others_wait_until().is_none()
    }
}

/// The right to write, which ends when this is dropped.
pub(crate) struct Turn<'a> {
    turnstile: &'a Turnstile,
    began: Instant,
    /// For ingress, how many deliveries the turn committed.
    pub(crate) deliveries: Option<usize>,
}

impl Turnstile {
    pub(crate) fn ingress(&self) -> Turn<'_> {
        let mut state = self.state.lock();
        state.ingress_waiting += 1;
        while state.taken || state.is_others_turn() {
            self.changed.notify_all();
            self.changed.wait_for(&mut state, CALM_SILENCE);
        }
        state.ingress_waiting -= 1;
        state.taken = true;
        Turn { turnstile: self, began: Instant::now(), deliveries: Some(0) }
    }

    pub(crate) fn other(&self) -> Turn<'_> {
        let mut state = self.state.lock();
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.others_waiting.push_back(ticket);
        while state.taken || state.others_waiting[0] != ticket || !state.is_others_turn() {
            let until = state.others_wait_until().unwrap_or(Instant::now() + LONGEST_REST);
            self.changed.wait_until(&mut state, until);
        }
        state.others_waiting.pop_front();
        state.taken = true;
        Turn { turnstile: self, began: Instant::now(), deliveries: None }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.turnstile.state.lock();
        let now = Instant::now();
        state.taken = false;
        state.ingress_went_last = self.deliveries.is_some();
        match self.deliveries {
            Some(count) => {
                let calm = state.calm_commits.saturating_add(1);
                state.calm_commits = if count < CROWD { calm } else { 0 };
                state.silent_at = Some(now + CALM_SILENCE);
            }
            None => {
                state.rested_at = Some(now + ((now - self.began) * REST_FACTOR).min(LONGEST_REST));
            }
        }
        self.turnstile.changed.notify_all();
    }
}
