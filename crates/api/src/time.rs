//! Times that callers write.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Deserializer, de::Error};

/// chrono's own refusals, such as "premature end of input", do not say what is wanted.
pub(crate) fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<DateTime<Utc>>, D::Error> {
    let time = Option::<String>::deserialize(deserializer)?.map(|text| text.parse()).transpose();
    time.map_err(|_| D::Error::custom("expected a date, a time and a zone, like `2027-06-01T00:00:00Z`"))
}
