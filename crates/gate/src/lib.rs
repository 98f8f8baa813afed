//! What server and workers both do: admit a message, publish a revision.
