//! The REST API, sign-in and live events; serves the dashboard.
