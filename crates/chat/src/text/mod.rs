//! A model's Markdown on its way to becoming messages.

mod markdown;
mod split;
mod styled;
mod table;

pub use markdown::{Events, RULE, check_box, parse};
pub use split::Limits;
pub use styled::{Span, Style, Styled, utf16_len};
