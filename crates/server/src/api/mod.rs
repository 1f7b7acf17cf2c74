//! The routes. `openapi.json` describes each one.

mod attempts;
mod caller;
mod challenges;
mod cors;
mod entries;
mod export;
mod extract;
mod games;
mod guard;
mod leaderboards;
mod moderation;
mod monitoring;
mod paging;
mod players;
mod results;
mod submissions;
mod tickets;
mod tokens;
mod unpacking;
mod verify;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{Method, Uri};
use axum::routing::{delete, get, post, put};
use axum::{Router, middleware};

use crate::app::App;
use crate::error::ServerError;
use crate::refusal::{Code, Result};
use crate::web;

pub(crate) fn router(app: &Arc<App>) -> Result<Router, ServerError> {
    let api = Router::new()
        .route("/v1/health", get(monitoring::health))
        .route("/v1/server", get(monitoring::about))
        .route("/v1/metrics", get(monitoring::metrics))
        .route("/v1/verify", post(verify::verify))
        .route("/v1/me", get(players::me))
        .route("/v1/players", post(players::claim).get(moderation::search_players))
        // A name may hold a slash, which a proxy may have unescaped.
        .route(
            "/v1/players/{*name}",
            get(players::show).patch(moderation::change_player).delete(moderation::erase_player),
        )
        .route("/v1/bans", get(moderation::bans))
        .route("/v1/reserved-names", get(moderation::reserved_names))
        .route(
            "/v1/reserved-names/{*name}",
            put(moderation::reserve_name).delete(moderation::release_name),
        )
        .route("/v1/actions", get(moderation::actions))
        .route("/v1/tokens", get(tokens::list).post(tokens::create))
        .route("/v1/tokens/{name}", delete(tokens::revoke))
        .route("/v1/tickets", post(tickets::issue))
        .route("/v1/tickets/{ticket_id}", delete(tickets::give_up))
        .route("/v1/games", post(games::start))
        .route("/v1/games/{game}", get(games::show))
        .route("/v1/games/{game}/moves", post(games::play))
        .route("/v1/games/{game}/finish", post(games::finish))
        .route("/v1/entries", get(entries::list).post(submissions::submit))
        .route(
            "/v1/entries/{entry}",
            get(entries::show).patch(moderation::review_entry).delete(moderation::remove_entry),
        )
        .route("/v1/entries/{entry}/replay", get(entries::replay))
        .route("/v1/entries/{entry}/history", get(entries::history))
        .route("/v1/entries/{entry}/picture", get(entries::picture))
        .route("/v1/entries/{entry}/luck", get(entries::luck_curve))
        .route("/v1/leaderboard", get(leaderboards::page))
        .route("/v1/leaderboards", get(leaderboards::list))
        .route("/v1/challenges", get(challenges::list))
        .route(
            "/v1/challenges/{name}",
            get(challenges::show)
                .put(challenges::create)
                .patch(challenges::change)
                .delete(challenges::delete),
        )
        .route("/v1/challenges/{name}/results", get(results::download))
        .route("/v1/export", get(export::export))
        .fallback(|uri: Uri| async move {
            let message = format!("there is no route {}; see /v1/openapi.json", uri.path());
            Code::NotFound.because(message)
        })
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(Arc::clone(app), guard::admit));
    let router = api
        .merge(web::routes())
        .method_not_allowed_fallback(|method: Method, uri: Uri| async move {
            Code::MethodNotAllowed.because(format_args!("{} does not take {method}", uri.path()))
        })
        .layer(middleware::map_response(guard::protect))
        .layer(middleware::from_fn_with_state(Arc::clone(app), monitoring::observe))
        .with_state(Arc::clone(app));
    cors::allow(router, &app.config.cors_origins)
}
