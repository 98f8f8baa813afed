//! Turns the settings of other gateways into a policy.
