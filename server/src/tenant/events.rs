//! Live events.

use std::time::Duration;

use actix_web::{
    HttpResponse, get,
    web::{Bytes, Data},
};
use futures_util::{StreamExt, stream};
use postern_api::LiveEvent;
use postern_cluster::Notice;
use tokio::{
    sync::broadcast::{Receiver, error::RecvError},
    time::{sleep, timeout},
};

use crate::{auth::Viewer, error::Result, state::State};

/// Access is checked only as a stream opens, so none stays open for long.
const LIFETIME: Duration = Duration::from_secs(300);
/// Shorter than the idle time-out of common proxies.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

/// Follow the tenant's changes as server-sent events. The stream ends after five minutes.
#[utoipa::path(tag = "activity", responses((status = 200, body = LiveEvent, content_type = "text/event-stream")))]
#[get("/events")]
pub async fn follow_events(viewer: Viewer, state: Data<State>) -> Result<HttpResponse> {
    let counted = state.streams.admit(&viewer.caller.user.id)?;
    let listener = (state.gate.cluster.subscribe(), viewer.tenant.clone(), counted);
    let later = stream::unfold(listener, |(mut notices, tenant, counted)| async move {
        let frame = match timeout(KEEP_ALIVE, next_event(&mut notices, &tenant)).await {
            Ok(event) => frame(&event?),
            Err(_) => Ok(Bytes::from_static(b":\n\n")),
        };
        Some((frame, (notices, tenant, counted)))
    });
    let frames = stream::iter([frame(&LiveEvent::Reload)]).chain(later).take_until(sleep(LIFETIME));
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("x-accel-buffering", "no"))
        .streaming(frames))
}

async fn next_event(notices: &mut Receiver<Notice>, ours: &str) -> Option<LiveEvent> {
    loop {
        return Some(match notices.recv().await {
            Ok(Notice::Decisions { tenant }) if tenant == ours => LiveEvent::Decisions,
            Ok(Notice::Bots { tenant }) if tenant == ours => LiveEvent::Bots,
            Ok(Notice::Tasks { tenant }) if tenant == ours => LiveEvent::Tasks,
            Ok(Notice::Published { tenant, revision }) if tenant == ours => LiveEvent::Published { revision },
            Ok(_) => continue,
            Err(RecvError::Lagged(_)) => LiveEvent::Reload,
            Err(RecvError::Closed) => return None,
        });
    }
}

fn frame(event: &LiveEvent) -> serde_json::Result<Bytes> {
    Ok(format!("data: {}\n\n", serde_json::to_string(event)?).into())
}
