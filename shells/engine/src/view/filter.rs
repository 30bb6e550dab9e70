//! Filters as people type them, on the command line or in the console.

use hookledger_core::Verdict;
use hookledger_store::{Family, Filter};

use crate::config::Config;
use crate::time::{now_ms, parse_moment_ms};
use crate::{Engine, Error, Result};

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

impl Engine {
    /// Refuses a source or route that is not configured and has left nothing behind, since a
    /// mistyped one would match nothing and so look like good news.
    pub fn check_names(&self, filter: &Filter) -> Result<()> {
        let config = self.config();
        if let Some((name, Err(unknown))) = filter.source.as_ref().map(|it| (it, config.source(it)))
        {
            let has_history = self.store.read(|tx| {
                let tallies = [tx.tallies(Family::Delivery)?, tx.tallies(Family::Rejected)?];
                let is_counted = tallies.iter().flatten().any(|tally| tally.source == *name);
                Ok::<_, Error>(is_counted || tx.backlog()?.iter().any(|it| it.source == *name))
            })?;
            has_history.then_some(()).ok_or(unknown)?;
        }
        if let Some((name, Err(unknown))) = filter.route.as_ref().map(|it| (it, config.route(it))) {
            let jobs = self.store.read(|tx| tx.tallies(Family::Job))?;
            jobs.iter().find(|tally| tally.topic == *name).ok_or(unknown)?;
        }
        Ok(())
    }
}
