//! A first configuration, and a secret to go with it.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::secret::write_private;
use crate::{Error, Result, provider};

/// What `init` wrote.
#[derive(serde::Serialize)]
pub struct Initialized {
    pub config: PathBuf,
    pub secret: PathBuf,
    pub source: &'static str,
}

const CUSTOM: &str = r#"
[sources.custom.scheme]
header = "x-signature"
signed = "{body}"                    # or, for example, "{time}.{body}" with a time_header
encoding = "hex"                     # or "base64"

[sources.custom.fields]              # each is a JSON Pointer or "header:NAME"
event_id = "/id"
topic = "/type"
"#;

/// Writes a commented configuration at `path`. It overwrites nothing, and keeps a secret file
/// that is already there.
pub fn init(path: &Path, provider: &str) -> Result<Initialized> {
    let provider = provider::find(provider).map_err(Error::Invalid)?;
    // The spec binaries use this name too, so their databases carry on under this file.
    let source = if provider == "generic" { "default" } else { provider };
    let failed =
        |path: &Path, error| Error::Invalid(format!("cannot write {}: {error}", path.display()));
    if path.exists() {
        let next = "edit it, or name another file with --config";
        return Err(Error::Invalid(format!("{} exists already; {next}", path.display())));
    }
    let secret = path.with_file_name(format!("{source}.secret"));
    if !secret.exists() {
        let mut random = [0; 24];
        getrandom::fill(&mut random).map_err(|error| failed(&secret, error.to_string()))?;
        let text = match provider {
            "standard-webhooks" => format!("whsec_{}\n", BASE64_STANDARD.encode(random)),
            "stripe" => format!("whsec_{}\n", hex::encode(random)),
            _ => format!("{}\n", hex::encode(random)),
        };
        write_private(&secret, &text).map_err(|error| failed(&secret, error.to_string()))?;
    }
    let extra = match provider {
        "custom" => CUSTOM,
        "square" => {
            "# url = \"https://example.com/hooks/square\"   # as registered: Square signs it\n"
        }
        _ => "",
    };
    let text = include_str!("template.toml")
        .replace("{extra}", extra)
        .replace("{source}", source)
        .replace("{provider}", provider);
    write_private(path, &text).map_err(|error| failed(path, error.to_string()))?;
    Ok(Initialized { config: path.to_owned(), secret, source })
}
