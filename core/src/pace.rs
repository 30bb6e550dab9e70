use crate::{Reply, RetryPolicy};

/// The strain at which the app counts as down for a tenant.
const DOWN_AT: u32 = 20;
/// Five failures to reach the app mean that it is down. It takes twenty error answers, since
/// those may be about single events.
const UNAVAILABLE_STRAIN: u32 = 4;
/// Probes slow down to this many times the first retry wait: 30 s by default.
const SLOWEST_PROBE: i64 = 6;
/// A rate may be caught up on for this long, which absorbs scheduling delays without a burst.
const RATE_SLACK_US: i64 = 20_000;

/// What one tenant may ask of one route.
///
/// ```
/// use hookledger_core::{Allowance, Limits, Pace};
///
/// let two_a_second = Limits { concurrency: 8, interval_us: Some(500_000) };
/// let mut pace = Pace::default();
/// pace.spend(&two_a_second, 1, 60_000);
/// assert_eq!(pace.allowance(&two_a_second, 1, 60_000), Allowance::WaitUntil(60_500));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most requests in flight.
    pub concurrency: u32,
    /// The time between requests, if the rate is limited.
    pub interval_us: Option<i64>,
}

/// How fast one tenant's jobs go to one route: its rate limit, and whether the app is down.
///
/// ```
/// use hookledger_core::{Allowance, Limits, Pace, Reply, RetryPolicy};
///
/// let limits = Limits { concurrency: 8, interval_us: None };
/// let mut pace = Pace::default();
/// assert_eq!(pace.allowance(&limits, 3, 0), Allowance::Send(5));
///
/// for _ in 0..5 {
///     pace.record(Reply::UNREACHABLE, 0, &RetryPolicy::default());
/// }
/// assert_eq!(pace.allowance(&limits, 0, 0), Allowance::WaitUntil(5_000));
/// assert_eq!(pace.allowance(&limits, 0, 5_000), Allowance::Send(1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    /// The weight of the failures since the app last gave a usable answer.
    pub strain: u32,
    /// The probes sent since the app went down.
    pub probes: u32,
    /// While the app is down, when the next probe may go.
    pub probe_at_ms: i64,
    /// After an outage, the requests allowed in flight. Zero stands for no such limit.
    pub ramp: u32,
    /// When the rate limit allows the next request.
    pub next_send_us: i64,
}

/// What a tenant may send now.
///
/// ```
/// use hookledger_core::{Allowance, Limits, Pace};
///
/// let limits = Limits { concurrency: 2, interval_us: None };
/// assert_eq!(Pace::default().allowance(&limits, 2, 0), Allowance::Full);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// Up to this many requests, at least one.
    Send(u32),
    /// Nothing before this time, in epoch milliseconds.
    WaitUntil(i64),
    /// Nothing until a request in flight ends.
    Full,
}

impl Pace {
    /// Whether the app gets only probes, one at a time.
    pub const fn is_down(&self) -> bool {
        self.strain >= DOWN_AT
    }

    /// What may be sent at `now_ms`, beside `in_flight` live leases.
    pub fn allowance(&self, limits: &Limits, in_flight: u32, now_ms: i64) -> Allowance {
        let slots = match self.ramp {
            _ if self.is_down() => 1,
            0 => limits.concurrency,
            ramp => ramp.min(limits.concurrency),
        };
        let free = slots.saturating_sub(in_flight);
        if free == 0 {
            return Allowance::Full;
        }
        if self.is_down() && now_ms < self.probe_at_ms {
            return Allowance::WaitUntil(self.probe_at_ms);
        }
        let Some(interval_us) = limits.interval_us else { return Allowance::Send(free) };
        let from_us = self.rate_start_us(interval_us, now_ms);
        let earned_us = now_ms.saturating_mul(1000).saturating_sub(from_us);
        if earned_us < 0 {
            return Allowance::WaitUntil(from_us.saturating_add(999) / 1000);
        }
        let earned = u32::try_from(earned_us / interval_us.max(1)).unwrap_or(u32::MAX);
        Allowance::Send(free.min(earned.saturating_add(1)))
    }

    /// Notes that `count` requests are being sent.
    pub fn spend(&mut self, limits: &Limits, count: u32, now_ms: i64) {
        if let (Some(interval_us), 1..) = (limits.interval_us, count) {
            let spent_us = interval_us.saturating_mul(count.into());
            self.next_send_us = self.rate_start_us(interval_us, now_ms).saturating_add(spent_us);
        }
        if self.is_down() {
            self.probes = self.probes.saturating_add(count);
        }
    }

    /// Notes how an attempt ended. Each success after an outage allows one more request in
    /// flight, so the pace doubles with every round trip.
    pub fn record(&mut self, reply: Reply, now_ms: i64, policy: &RetryPolicy) {
        let Reply::Failed { unavailable, retry_after_ms } = reply else {
            self.ramp = match self.ramp {
                _ if self.is_down() => 2,
                0 => 0,
                ramp => ramp.saturating_add(1),
            };
            (self.strain, self.probes) = (0, 0);
            return;
        };
        self.strain = self.strain.saturating_add(if unavailable { UNAVAILABLE_STRAIN } else { 1 });
        if self.is_down() {
            let slowest_ms = policy.first_ms.saturating_mul(SLOWEST_PROBE).min(policy.longest_ms);
            let wait_ms = policy.first_ms.saturating_mul(2i64.saturating_pow(self.probes));
            let asked_ms = retry_after_ms.unwrap_or(0).min(RetryPolicy::MAX_RETRY_AFTER_MS);
            self.probe_at_ms = now_ms.saturating_add(wait_ms.min(slowest_ms).max(asked_ms));
        }
    }

    /// Lets the next request go at once, as when an operator says that the app is back.
    pub fn probe_now(&mut self) {
        (self.probes, self.probe_at_ms) = (0, 0);
    }

    /// Time that was not used is lost, except for the slack.
    fn rate_start_us(&self, interval_us: i64, now_ms: i64) -> i64 {
        let now_us = now_ms.saturating_mul(1000);
        let idle = self.next_send_us < now_us.saturating_sub(interval_us.max(RATE_SLACK_US));
        if idle { now_us } else { self.next_send_us.max(now_us.saturating_sub(RATE_SLACK_US)) }
    }
}
