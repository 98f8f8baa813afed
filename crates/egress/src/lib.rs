//! The guarded HTTP client for URLs that tenants give.
