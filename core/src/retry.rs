/// How often and how far apart a job is tried. The default spans about three days.
///
/// ```
/// use hookledger_core::RetryPolicy;
///
/// let policy = RetryPolicy::default();
/// let middle = u32::MAX / 2 + 1;
/// assert_eq!(policy.delay_ms(1, None, middle), 5_000);
/// assert_eq!(policy.delay_ms(3, None, middle), 45_000);
/// assert_eq!(policy.delay_ms(1, Some(120_000), middle), 120_000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RetryPolicy {
    /// How many attempts a job gets before it is dead.
    pub attempts: u32,
    /// The wait after the first failure. Each later one is three times as long.
    pub first_ms: i64,
    /// The longest wait that backoff reaches.
    pub longest_ms: i64,
}

impl RetryPolicy {
    /// The longest `Retry-After` that is honoured, so that a slip cannot park a job for years.
    pub(crate) const MAX_RETRY_AFTER_MS: i64 = 24 * 3_600_000;

    /// The wait after `failures` failed attempts. `random` spreads it by a fifth either way,
    /// and it is never shorter than the app's own `retry_after_ms`.
    pub fn delay_ms(&self, failures: u32, retry_after_ms: Option<i64>, random: u32) -> i64 {
        let growth = 3i64.saturating_pow(failures.saturating_sub(1));
        let backoff_ms = self.first_ms.saturating_mul(growth).min(self.longest_ms);
        let permille = 800 + ((i64::from(random) * 400) >> 32);
        let spread_ms = (backoff_ms.saturating_mul(permille) / 1000).min(self.longest_ms);
        spread_ms.max(retry_after_ms.unwrap_or(0).min(Self::MAX_RETRY_AFTER_MS))
    }
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self { attempts: 20, first_ms: 5_000, longest_ms: 6 * 3_600_000 }
    }
}
