//! Listening, and stopping well.

use std::path::Path;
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
use tokio_io_timeout::TimeoutStream;

use crate::app::App;
use crate::config::Config;
use crate::connections::{Connections, LastUse};
use crate::error::ServerError;
use crate::time::Time;
use crate::{api, upkeep};

/// Connections that the system holds until they are accepted. One that finds no room there waits a
/// second before it tries again.
const BACKLOG: i32 = 4096;
/// This bounds a request's headers.
const MAX_BUFFER_BYTES: usize = 64 << 10;
/// How long requests in flight may take once the server is asked to stop.
const GRACE: Duration = Duration::from_secs(10);

/// A leaderboard service, ready to run.
pub struct Server {
    app: Arc<App>,
    router: Router,
}

impl Server {
    /// Opens the database, which is created or migrated as needed. If it is a backup, the games
    /// that were open in it are closed.
    pub fn open(database: &Path, keys: Keys, config: Config) -> Result<Self, ServerError> {
        Self::of(App::open(database, keys, config, Box::new(Time::now))?)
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
        socket2::SockRef::from(&listener).listen(BACKLOG)?;
        tokio::runtime::Runtime::new()?.block_on(async {
            let shutdown = GracefulShutdown::new();
            let listener = TcpListener::from_std(listener)?;
            tokio::select! {
                biased;
                () = stop => {}
                () = self.accept(listener, &shutdown) => {}
                () = upkeep::run(&self.app) => {}
            }
            tokio::time::timeout(GRACE, shutdown.shutdown()).await.ok();
            Ok(())
        })
    }

    async fn accept(&self, listener: TcpListener, shutdown: &GracefulShutdown) {
        let mut connections = Connections::default();
        let mut http = http1::Builder::new();
        http.max_buf_size(MAX_BUFFER_BYTES);
        http.timer(TokioTimer::new()).header_read_timeout(self.app.config.request_timeout);
        loop {
            let accepted = listener.accept().await;
            // A failure most likely means that there are too many open files.
            if (accepted.is_err() || connections.is_full()) && connections.evict().await {
                self.app.metrics.evictions.inc();
            } else if accepted.is_err() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            let Ok((stream, peer)) = accepted else { continue };
            stream.set_nodelay(true).ok();
            let mut stream = Box::pin(TimeoutStream::new(stream));
            stream.as_mut().set_write_timeout_pinned(Some(self.app.config.request_timeout));
            let router = TowerToHyperService::new(self.router.clone());
            let last_use = Arc::new(LastUse::default());
            let used = Arc::clone(&last_use);
            let service = service_fn(move |mut request: hyper::Request<_>| {
                used.renew();
                request.extensions_mut().insert(peer.ip());
                router.call(request)
            });
            let connection = shutdown.watch(http.serve_connection(TokioIo::new(stream), service));
            connections.add(peer.ip(), last_use, tokio::spawn(async { drop(connection.await) }));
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
