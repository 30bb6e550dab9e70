//! Reading the JSON files that the spec binaries take.

use std::path::Path;

use anyhow::Context;

/// `shape` says what the file should look like.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path, shape: &str) -> anyhow::Result<T> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} should hold JSON with {shape}", path.display()))
}
