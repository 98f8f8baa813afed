//! Starts PostgreSQL and Redis for tests.
