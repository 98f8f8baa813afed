//! Locks, budgets and notifications, in one process or on Redis.
