//! Retention that is valid, yet would let a provider's retry pass as a new event.

use crate::config::Config;
use crate::time::format_duration;

/// For how many hours each provider sends an event again. GitHub does so only when asked to.
const RETRY_HOURS: [(&str, i64); 9] = [
    ("github", 72),
    ("lemonsqueezy", 1),
    ("paddle", 72),
    ("razorpay", 24),
    ("shopify", 4),
    ("slack", 24),
    ("square", 24),
    ("standard-webhooks", 76),
    ("stripe", 72),
];

impl Config {
    pub(crate) fn retention_warnings(&self) -> Vec<String> {
        let (bodies_ms, keys_ms) = (self.retention.bodies.ms, self.retention.keys.ms);
        let keys = format_duration(keys_ms);
        let mut warnings = Vec::new();
        for source in self.sources.values() {
            let hours = RETRY_HOURS.iter().find(|(provider, _)| *provider == source.provider);
            if let Some((provider, hours)) = hours.filter(|(_, hours)| keys_ms < hours * 3_600_000)
            {
                warnings.push(format!(
                    "source {}: retention.keys is {keys}, less than {provider}'s retry window of \
                     {hours} h; raise it, or a retry is forwarded again once body and key are pruned",
                    source.name
                ));
            }
        }
        if keys_ms < bodies_ms {
            warnings.push(format!(
                "retention.keys ({keys}) is less than retention.bodies ({}); keys stay as long as bodies do",
                format_duration(bodies_ms)
            ));
        }
        warnings
    }
}
