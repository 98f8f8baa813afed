//! Calls models for a turn.
