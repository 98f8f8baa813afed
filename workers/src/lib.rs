//! Holds connections, and takes a message from inbox to turn to outbox.
