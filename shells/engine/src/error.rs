/// Why a use case failed. The text names the cause and the next step, and never a secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] hookledger_store::Error),
    /// The configuration, or a secret that it names, is unusable.
    #[error("{0}")]
    Config(String),
    /// What was asked for does not exist.
    #[error("{0}")]
    NotFound(String),
    /// What was asked for cannot be done.
    #[error("{0}")]
    Invalid(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
