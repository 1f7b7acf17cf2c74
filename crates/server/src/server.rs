//! Listening, and stopping well.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tileproof_verify::ticket::Keys;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use crate::app::App;
use crate::store::Store;
use crate::{Config, api, upkeep};

/// Under the usual limit on open files.
const MAX_CONNECTIONS: usize = 900;
/// How long requests in flight may take once the server is asked to stop.
const GRACE: Duration = Duration::from_secs(10);

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// A database cannot be opened, migrated or written.
    #[error("cannot use {} as a database", path.display())]
    #[non_exhaustive]
    Database {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// One of [`Config::cors_origins`] is not an origin.
    #[error("found {0:?}, expected an origin such as https://example.com, or *")]
    Origin(String),
    /// The system refused threads or the socket.
    #[error("cannot start the server")]
    Io(#[from] io::Error),
}

/// A leaderboard service, ready to run.
pub struct Server {
    app: Arc<App>,
    router: Router,
}

impl Server {
    /// Opens the database, which is created or migrated as needed.
    pub fn open(database: &Path, keys: Keys, config: Config) -> Result<Self, ServerError> {
        Self::of(App::new(config, keys, Store::open(database)?))
    }

    pub(crate) fn of(app: App) -> Result<Self, ServerError> {
        let app = Arc::new(app);
        Ok(Self { router: api::router(&app)?, app })
    }

    /// Serves until `stop` is ready, then answers the requests in flight and closes the database.
    ///
    /// It blocks, and starts a Tokio runtime of its own, on which `stop` is polled.
    pub fn run(
        self,
        listener: std::net::TcpListener,
        stop: impl Future<Output = ()>,
    ) -> Result<(), ServerError> {
        listener.set_nonblocking(true)?;
        tokio::runtime::Runtime::new()?.block_on(async {
            let connections = GracefulShutdown::new();
            let listener = TcpListener::from_std(listener)?;
            tokio::select! {
                biased;
                () = stop => {}
                () = self.accept(listener, &connections) => {}
                () = upkeep::run(&self.app) => {}
            }
            tokio::time::timeout(GRACE, connections.shutdown()).await.ok();
            Ok(())
        })
    }

    async fn accept(&self, listener: TcpListener, connections: &GracefulShutdown) {
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        let mut http = http1::Builder::new();
        http.max_buf_size(64 << 10);
        http.timer(TokioTimer::new()).header_read_timeout(self.app.config.request_timeout);
        while let Ok(place) = Arc::clone(&places).acquire_owned().await {
            let Ok((stream, peer)) = listener.accept().await else {
                // Most likely there are too many open files, which passes.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let mut stream = Box::pin(TimeoutStream::new(stream));
            stream.as_mut().set_write_timeout_pinned(Some(self.app.config.request_timeout));
            let router = TowerToHyperService::new(self.router.clone());
            let service = service_fn(move |mut request: hyper::Request<_>| {
                request.extensions_mut().insert(peer.ip());
                router.call(request)
            });
            let connection =
                connections.watch(http.serve_connection(TokioIo::new(stream), service));
            tokio::spawn(async move { (connection.await, place) });
        }
    }
}

/// Waits for Ctrl-C or, on Unix, `SIGTERM`. It is the usual `stop` of [`Server::run`].
pub async fn interrupted() {
    #[cfg(unix)]
    let terminated = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(not(unix))]
    let terminated = std::future::pending::<Option<()>>();
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => std::future::pending().await,
    }
}
