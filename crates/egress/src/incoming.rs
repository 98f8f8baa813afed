//! A reply whose body is still to be read.

use futures_util::stream::{BoxStream, StreamExt};
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Response, StatusCode};
use sse_stream::{Sse, SseStream};

use crate::{EgressError, LARGEST_REPLY, LARGEST_STREAM, Reply};

/// The head of a reply, of any status but a redirect. Dropping it ends the request.
pub struct Incoming {
    pub(crate) host: String,
    pub(crate) response: Response,
}

impl Incoming {
    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    /// Whether it is a success whose body is server-sent events.
    pub fn has_events(&self) -> bool {
        let media_type = self.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
        self.status().is_success()
            && media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
    }

    /// Reads the body to its end, up to [`LARGEST_REPLY`].
    pub async fn whole(self) -> Result<Reply, EgressError> {
        let Self { host, mut response } = self;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| EgressError::from_transport(&host, error))? {
            if body.len() + chunk.len() > LARGEST_REPLY {
                return Err(EgressError::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }

    /// Reads the body as server-sent events, up to [`LARGEST_STREAM`]. Nothing follows an error.
    pub fn events(self) -> BoxStream<'static, Result<Sse, EgressError>> {
        let Self { host, response } = self;
        let mut read = 0;
        let chunks = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| EgressError::from_transport(&host, error))?;
            read += chunk.len();
            if read > LARGEST_STREAM { Err(EgressError::StreamTooLarge) } else { Ok(chunk) }
        });
        let events =
            futures_util::stream::try_unfold(SseStream::from_bytes_stream(chunks).boxed(), |mut events| async {
                let event = events.next().await.transpose().map_err(stream_error)?;
                Ok(event.map(|event| (event, events)))
            });
        events.boxed()
    }
}

fn stream_error(error: sse_stream::Error) -> EgressError {
    match &error {
        sse_stream::Error::Body(cause) if let Some(cause) = cause.downcast_ref::<EgressError>() => cause.clone(),
        _ => EgressError::BadStream(error.to_string()),
    }
}
