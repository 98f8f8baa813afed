use std::time::Duration;

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::wasm_bindgen::closure::Closure;
use postern_api::LiveEvent;
use web_sys::{EventSource, MessageEvent};

use super::Tenant;
use crate::remote::{Refresh, every};
use crate::session::Session;

/// An open stream of events, closed when it is dropped.
struct Stream {
    source: EventSource,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl Stream {
    fn open(url: &str, hear: impl Fn(LiveEvent) + 'static) -> Option<Self> {
        let source = EventSource::new(url).ok()?;
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            let event = message.data().as_string().and_then(|data| serde_json::from_str(&data).ok());
            // A newer server may send kinds that this page has not heard of.
            hear(event.unwrap_or(LiveEvent::Reload));
        });
        source.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Some(Self { source, _listener: listener })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.source.close();
    }
}

/// Keeps the tenant's pages up to date for as long as it is open.
pub fn follow(tenant: Tenant) {
    let (session, refresh): (Session, Refresh) = (expect_context(), expect_context());
    let hear = move |event| {
        tenant.live.set(true);
        match event {
            LiveEvent::Decisions => tenant.activity.notify(),
            LiveEvent::Tasks => tenant.tasks.notify(),
            LiveEvent::Bots | LiveEvent::Published { .. } | LiveEvent::Reload => refresh.now(),
        }
    };
    // Over HTTP/1.1 a browser keeps six connections to a host, so tabs that are out of sight must give theirs up.
    let open = move || (!document().hidden()).then(|| Stream::open(&tenant.api.client().events_url(), hear)).flatten();
    let stream = StoredValue::new_local(open());
    let sight = window_event_listener_untyped("visibilitychange", move |_| stream.set_value(open()));
    on_cleanup(move || sight.remove());
    every(Duration::from_secs(3), move || {
        let state =
            stream.with_value(|stream| stream.as_ref().map_or(EventSource::CLOSED, |open| open.source.ready_state()));
        tenant.live.set(state == EventSource::OPEN);
        // The browser reconnects by itself, but not after a refusal. Loading the session renews it.
        if state == EventSource::CLOSED {
            session.me.reload();
            stream.set_value(open());
        }
    });
}
