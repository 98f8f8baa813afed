//! Entities and queries; seals secrets.
