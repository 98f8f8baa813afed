//! Tests that need the whole system.
