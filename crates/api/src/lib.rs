//! The wire types of the REST API, and its typed client.
