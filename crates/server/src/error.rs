//! Why a server cannot start.

use std::io;
use std::path::PathBuf;

/// Why a server cannot start, or a database cannot be copied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// A database cannot be opened, migrated or written, or belongs with another key.
    #[error("cannot use {} as a database", path.display())]
    #[non_exhaustive]
    Database {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// One of [`Config::cors_origins`](crate::Config::cors_origins) is not an origin.
    #[error("found {0:?}, expected an origin such as https://example.com, or *")]
    Origin(String),
    /// The system refused threads or the socket.
    #[error("cannot start the server")]
    Io(#[from] io::Error),
}
