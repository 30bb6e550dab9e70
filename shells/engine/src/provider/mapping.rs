//! `[[objects]]`: how the events of some topics change an object.

use serde::Deserialize;

use super::{Dialect, Pointer, Selector};
use crate::config::{Pattern, Source, one_or_many};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mapping {
    #[serde(deserialize_with = "one_or_many")]
    pub topics: Vec<Pattern>,
    /// A name, or a pointer to one.
    pub kind: String,
    /// Several make a compound id.
    #[serde(deserialize_with = "one_or_many")]
    pub id: Vec<Pointer>,
    #[serde(default)]
    pub time: Selector,
    #[serde(default)]
    pub version: Selector,
    #[serde(default)]
    pub status: Selector,
    /// The life cycle in order, which breaks ties between equal times.
    #[serde(default)]
    pub statuses: Vec<String>,
    #[serde(default, rename = "final")]
    pub final_statuses: Vec<String>,
    #[serde(default)]
    pub delete: bool,
    /// The delete ranks by its time, so that a later event brings the object back.
    #[serde(default)]
    pub revivable: bool,
    /// An event without the id counts as having no mapping.
    #[serde(default)]
    pub optional: bool,
}

impl Mapping {
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let lists_statuses = !self.statuses.is_empty() || !self.final_statuses.is_empty();
        Err(match (self.time.is_set(), self.version.is_set()) {
            _ if self.topics.is_empty() || self.kind.is_empty() || self.id.is_empty() => {
                "a mapping needs `topics`, a `kind` and an `id`"
            }
            (true, true) => "a mapping has `time` or `version`, not both",
            (false, false) if !self.delete => {
                "a mapping needs `time` or `version`, or `delete = true`"
            }
            _ if self.revivable && !self.delete => {
                "`revivable` goes on the mapping that has `delete = true`"
            }
            _ if lists_statuses && !self.status.is_set() => "`statuses` and `final` need `status`",
            _ => return Ok(()),
        })
    }

    /// A status's place in the life cycle, from 1, and whether it is final.
    pub(crate) fn standing(&self, status: Option<&str>) -> (u16, bool) {
        let is_it =
            |listed: &String| status.is_some_and(|status| listed.eq_ignore_ascii_case(status));
        let place =
            self.statuses.iter().position(is_it).and_then(|index| (index + 1).try_into().ok());
        (place.unwrap_or(0), self.final_statuses.iter().any(is_it))
    }
}

impl Source {
    /// The user's mapping for a topic, or else the preset's. Among several, the most specific.
    pub(crate) fn mapping<'a>(&'a self, dialect: &'a Dialect, topic: &str) -> Option<&'a Mapping> {
        [&self.objects, &dialect.objects].into_iter().find_map(|mappings| {
            let patterns =
                mappings.iter().flat_map(|it| it.topics.iter().map(move |pattern| (pattern, it)));
            let matching = patterns.filter(|(pattern, _)| pattern.matches(topic));
            matching.max_by_key(|(pattern, _)| pattern.specificity()).map(|(_, mapping)| mapping)
        })
    }
}
