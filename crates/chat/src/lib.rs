//! Messages, replies, and the trait that a chat platform implements.
