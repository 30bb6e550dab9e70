//! The day's report. Every figure in it comes from the run.

use std::str::FromStr;

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Language {
    Korean,
    English,
}

impl FromStr for Language {
    type Err = &'static str;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        match code.to_lowercase().as_str() {
            "ko" => Ok(Self::Korean),
            "en" => Ok(Self::English),
            _ => Err("expected ko or en"),
        }
    }
}

/// What the report says beyond the ten counts.
#[derive(serde::Serialize)]
pub struct Findings {
    pub tolerance_s: u64,
    pub quarantined: usize,
    /// Orders that got an older version after a newer one.
    pub went_backwards: usize,
    /// Orders whose last event to arrive was not their newest.
    pub ended_behind: usize,
}

pub fn render(language: Language, counts: &Value, findings: &Findings) -> String {
    let template = match language {
        Language::Korean => include_str!("report.ko.md"),
        Language::English => include_str!("report.en.md"),
    };
    let findings = json!(findings);
    let figures = [counts, &findings].into_iter().filter_map(Value::as_object).flatten();
    figures.fold(template.into(), |text, (name, figure)| {
        text.replace(&format!("{{{name}}}"), &figure.to_string())
    })
}
