//! Waiting out an absent database or platform.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use postern_gate::{GateError, Result};
use postern_store::StoreError;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

/// Delays that start short, for a blip, and level off at `longest`.
pub(crate) fn delays(longest: Duration) -> ExponentialBackoff {
    ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(100))
        .with_max_delay(longest)
        .without_max_times()
        .build()
}

/// Repeats `attempt` for as long as the database fails, unless `give_up` is cancelled.
/// An attempt is never dropped halfway.
pub(crate) async fn persist<T, E, F>(give_up: Option<&CancellationToken>, mut attempt: impl FnMut() -> F) -> Result<T>
where
    E: Into<GateError>,
    F: Future<Output = Result<T, E>>,
{
    let mut delays = delays(Duration::from_secs(2));
    loop {
        match attempt().await.map_err(Into::into) {
            Err(error @ GateError::Store(StoreError::Database(_)))
                if !give_up.is_some_and(CancellationToken::is_cancelled) =>
            {
                tracing::warn!(%error, "waiting for the database");
            }
            result => return result,
        }
        sleep(delays.next().unwrap_or_default()).await;
    }
}
