//! Fetching an attachment. Its URL is signed, so no token goes with it.

use postern_chat::{
    PlatformError,
    kit::{Transport, Undelivered, read_file},
};
use url::Url;

use crate::cdn::is_discords;

pub(crate) async fn download(transport: &Transport, source: &str, largest: usize) -> Result<Vec<u8>, PlatformError> {
    let url = Url::parse(source).ok().filter(|url| is_discords(url, &transport.origin));
    let url = url.ok_or_else(|| PlatformError::Refused("the attachment is not on one of Discord's hosts".into()))?;
    let response = transport.client.get(url).send().await.map_err(Undelivered::from)?;
    let too_large = || PlatformError::Refused(format!("the attachment has more than {largest} bytes"));
    read_file(response, largest).await?.ok_or_else(too_large)
}
