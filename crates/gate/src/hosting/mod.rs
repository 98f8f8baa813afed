//! What hosting Postern for others needs: quotas, and the end of a tenant's data.

mod erasure;
mod quotas;

pub use quotas::QuotaUse;
