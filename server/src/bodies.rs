//! Keeps request bodies from holding a connection for long, or much memory at once. Each route bounds their size.

use std::{
    cell::RefCell,
    io,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll},
    time::{Duration, Instant},
};

use actix_web::{
    HttpMessage, HttpRequest,
    body::{BodySize, BoxBody, MessageBody},
    dev::{Payload, ServiceRequest, ServiceResponse},
    error::{JsonPayloadError, PayloadError},
    http::header,
    web::Bytes,
};
use futures_util::{StreamExt, stream};
use tokio::time::timeout;

use crate::{guard::header_text, input::SMALL_BODY};

/// How long any body may take.
pub const GRACE: Duration = Duration::from_secs(10);
/// So many bytes earn it one more second, so that a large file gets through a slow line.
pub const SLOWEST_RATE: u32 = 16 << 10;

/// A request's chunked body, which its reader can't drop.
pub struct Kept(Rc<RefCell<Payload>>);

/// A response's body that keeps the request's.
struct Keeping {
    body: BoxBody,
    _request: Rc<RefCell<Payload>>,
}

/// Makes the request's body fail once it is late.
pub fn pace(request: &mut ServiceRequest) -> Option<Kept> {
    let kept = match request.take_payload() {
        Payload::None => return None,
        body => Rc::new(RefCell::new(body)),
    };
    let body = Rc::clone(&kept);
    let pieces = stream::poll_fn(move |context| body.borrow_mut().poll_next_unpin(context));
    let paced = stream::try_unfold((pieces, GRACE), |(mut pieces, left)| async move {
        let asked = Instant::now();
        let piece = timeout(left, pieces.next()).await.map_err(|late| PayloadError::Io(late.into()))?;
        Ok(piece.transpose()?.map(|piece| {
            let earned = Duration::from_secs(piece.len() as u64) / SLOWEST_RATE;
            (piece, (pieces, (left + earned).saturating_sub(asked.elapsed())))
        }))
    });
    request.set_payload(Payload::Stream { payload: Box::pin(paced) });
    request.headers().contains_key(header::TRANSFER_ENCODING).then_some(Kept(kept))
}

impl Kept {
    /// actix reads a dropped chunked body to its end, however far off that is, but hangs up on one that is kept.
    pub fn until_sent(self, response: ServiceResponse) -> ServiceResponse {
        response.map_body(|_, body| BoxBody::new(Keeping { body, _request: self.0 }))
    }
}

impl MessageBody for Keeping {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(context)
    }
}

/// Whether an extractor failed because of [`pace`].
pub fn is_late(error: &actix_web::Error) -> bool {
    let cause = match error.as_error() {
        Some(JsonPayloadError::Payload(cause)) => Some(cause),
        _ => error.as_error(),
    };
    matches!(cause, Some(PayloadError::Io(cause)) if cause.kind() == io::ErrorKind::TimedOut)
}

/// Whether the body may be large. Such bodies wait for their tenant's lane in memory.
pub fn is_upload(request: &HttpRequest) -> bool {
    let length = header_text(request, header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    let may_grow = [header::TRANSFER_ENCODING, header::CONTENT_ENCODING];
    length.unwrap_or(0) > SMALL_BODY || may_grow.iter().any(|name| request.headers().contains_key(name))
}
