//! Reading what a platform sends back, within a bound.

use reqwest012::Response;

use super::Undelivered;
use crate::PlatformError;

/// Of an API's answer or a socket's frame. One that is refused comes again and holds up those behind it, so this lies
/// far above a hundred of the longest messages, or the largest guild.
pub const LARGEST_ANSWER: usize = 64 << 20;

/// The whole body; `None`, at once, if it has more than `largest` bytes.
pub async fn read_up_to(mut response: Response, largest: usize) -> Result<Option<Vec<u8>>, Undelivered> {
    if response.content_length().is_some_and(|length| length > largest as u64) {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    while let Some(piece) = response.chunk().await? {
        if bytes.len().saturating_add(piece.len()) > largest {
            return Ok(None);
        }
        bytes.extend_from_slice(&piece);
    }
    Ok(Some(bytes))
}

/// The whole body of an API's answer.
pub async fn read_answer(response: Response) -> Result<Vec<u8>, Undelivered> {
    let too_large = || Undelivered::Unanswered(format!("its answer is larger than {} MiB", LARGEST_ANSWER >> 20));
    read_up_to(response, LARGEST_ANSWER).await?.ok_or_else(too_large)
}

/// The file that a download gave; `None` if it has more than `largest` bytes.
pub async fn read_file(response: Response, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
    match response.status().as_u16() {
        200 => Ok(read_up_to(response, largest).await?),
        status @ (429 | 500..) => Err(Undelivered::ServerError(status).into()),
        status => Err(PlatformError::Refused(format!("status {status}"))),
    }
}
