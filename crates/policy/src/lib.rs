//! Parses, checks, decides and compares policies, with no I/O and no clock.
