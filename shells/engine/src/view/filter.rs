//! Filters as people type them, on the command line or in the console.

use hookledger_core::Verdict;
use hookledger_store::Filter;

use crate::config::Config;
use crate::time::{now_ms, parse_moment_ms};
use crate::{Error, Result};

#[derive(Default)]
pub struct FilterText {
    pub source: Option<String>,
    pub tenant: Option<String>,
    pub topic: Option<String>,
    pub route: Option<String>,
    pub key: Option<String>,
    pub verdict: Option<String>,
    pub since: Option<String>,
    pub until: Option<String>,
    pub limit: Option<usize>,
}

impl FilterText {
    /// An error starts with the name of the field at fault.
    pub fn validate(self, config: &Config, usual_limit: Option<usize>) -> Result<Filter> {
        let moment = |field: &str, text: Option<String>| {
            let moment = text.map(|text| parse_moment_ms(&text, now_ms())).transpose();
            moment.map_err(|problem| Error::Invalid(format!("{field}: {problem}")))
        };
        let verdict = |word: String| {
            let words: Vec<_> = Verdict::ALL.iter().map(|verdict| verdict.as_str()).collect();
            Verdict::from_word(&word.to_lowercase())
                .ok_or_else(|| Error::Invalid(format!("verdict is one of: {}", words.join(", "))))
        };
        Ok(Filter {
            tenant: self.tenant.map(|tenant| config.tenant_name(self.source.as_deref(), &tenant)),
            source: self.source,
            topic: self.topic,
            route: self.route,
            key: self.key,
            verdict: self.verdict.map(verdict).transpose()?,
            since_ms: moment("since", self.since)?,
            until_ms: moment("until", self.until)?,
            limit: self.limit.or(usual_limit).filter(|limit| *limit > 0),
            ..Filter::default()
        })
    }
}
