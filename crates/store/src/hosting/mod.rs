//! What hosting for strangers needs: teams, quotas, usage, exports and erasure.
