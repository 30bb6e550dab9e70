//! What is valid in a configuration, yet probably not meant.

use crate::config::{Config, Source};

impl Config {
    pub fn warnings(&self, now_ms: i64) -> Vec<String> {
        let mut warnings = self.retention_warnings();
        for source in self.sources.values() {
            let found = self.source_warnings(source, now_ms);
            warnings.extend(
                found.into_iter().map(|warning| format!("source {}: {warning}", source.name)),
            );
        }
        warnings
    }

    fn source_warnings(&self, source: &Source, now_ms: i64) -> Vec<String> {
        let mut warnings = Vec::new();
        let keys = source.all_secrets();
        for key in
            keys.filter(|key| key.expires_s.is_some_and(|seconds| seconds as i64 * 1000 <= now_ms))
        {
            warnings.push(format!(
                "the secret {} has expired and verifies nothing; remove it",
                key.name
            ));
        }
        if source.dialect().scheme.as_core().signs(hookledger_core::Part::Url)
            && !source.has_public_url
        {
            warnings.push(
                "the provider signs the registered address; set `url` to exactly that".into(),
            );
        }
        let has_route = self.routes.values().any(|route| route.source == source.name);
        if !has_route && source.objects.is_empty() && source.dialect().objects.is_empty() {
            warnings.push(
                "it has no route or mapping, so every event is quarantined until you add one"
                    .into(),
            );
        }
        warnings
    }
}
