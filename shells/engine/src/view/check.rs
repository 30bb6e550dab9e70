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
        for route in self.routes.values().filter(|route| route.source == source.name) {
            let name = &route.name;
            let mut topics = route.topics.iter().map(|topic| topic.as_str());
            if source.provider == "shopify"
                && let Some(topic) = topics.find(|topic| topic.contains(char::is_uppercase))
            {
                warnings.push(format!(
                    "route {name} takes {topic}, which never arrives; spell it as webhooks do, like orders/create"
                ));
            }
            if route.url.to_string() == source.url {
                warnings.push(format!(
                    "route {name} leads back to this source; give it your app's url"
                ));
            }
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
