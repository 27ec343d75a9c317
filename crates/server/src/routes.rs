//! The server's HTTP routes.

use crate::connection::{self, ConnectionPermit};
use crate::rooms::Rooms;
use axum::Router;
use axum::extract::ws::{WebSocketUpgrade, rejection::WebSocketUpgradeRejection};
use axum::extract::{ConnectInfo, Path, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use propertime_net::{AddressError, limits};
use std::net::SocketAddr;
use std::sync::Arc;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeader;

const NO_SITE: &str = "This is a Proper Time server without the web build. Join it with `propertime join`, or start it with --site.\n";

pub fn router(rooms: Arc<Rooms>) -> Router {
    let metrics = async |State(rooms): State<Arc<Rooms>>| {
        (
            [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
            rooms.metrics.text(),
        )
    };
    let router = Router::new()
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(metrics))
        .route("/room/{name}", get(room))
        .route("/room/{name}/", get(room));
    match &rooms.settings.site {
        Some(site) => router.fallback_service(
            // The files keep their names from one release to the next, so a browser must ask whether its copy still holds.
            SetResponseHeader::overriding(
                ServeDir::new(site).precompressed_gzip(),
                header::CACHE_CONTROL,
                HeaderValue::from_static("no-cache"),
            ),
        ),
        None => router.fallback((StatusCode::NOT_FOUND, NO_SITE)),
    }
    .with_state(rooms)
}

/// Joins a WebSocket to the room. A plain request is redirected to the web game, which then joins.
async fn room(
    Path(name): Path<String>,
    uri: Uri,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    State(rooms): State<Arc<Rooms>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    if !limits::is_room_name(&name) {
        return (StatusCode::BAD_REQUEST, AddressError::Room.to_string()).into_response();
    }
    let Ok(upgrade) = upgrade else {
        let site = if uri.path().ends_with('/') { "../../" } else { "../" };
        return Redirect::temporary(&format!("{site}#room={name}")).into_response();
    };
    let Some(permit) = ConnectionPermit::acquire(&rooms, peer.ip()) else {
        rooms.metrics.record_closed("full");
        return (StatusCode::SERVICE_UNAVAILABLE, "the server has too many connections")
            .into_response();
    };
    upgrade
        .max_message_size(limits::MESSAGE_SIZE)
        .max_frame_size(limits::MESSAGE_SIZE)
        .read_buffer_size(limits::MESSAGE_SIZE)
        .write_buffer_size(0)
        .on_upgrade(move |socket| connection::serve(socket, name, permit))
}
