//! Discord's REST rate limits for one bot.

use std::collections::HashMap;

use serde_json::json;

use super::routes::answers_interaction;
use crate::{
    Scope,
    clock::{self, Window},
    exchange::{Outcome, Reply},
};

const GLOBAL_PER_SECOND: usize = 50;

/// An operation, and the channel or guild that it is on.
pub type Route = (&'static str, Option<i64>);

#[derive(Default)]
pub struct Limits {
    global: Window,
    buckets: HashMap<Route, Bucket>,
    /// Injected limits that still hold: until when, and in what scope. The global one has no route.
    imposed: HashMap<Option<Route>, (i64, Scope)>,
}

#[derive(Clone, Copy)]
pub struct Bucket {
    operation: &'static str,
    size: u32,
    remaining: u32,
    reset: i64,
}

impl Bucket {
    fn new(operation: &'static str) -> Self {
        let is_slow = matches!(operation, "create_message" | "update_message" | "trigger_typing_indicator");
        let (size, span) = if is_slow { (5, 5000) } else { (10, 1000) };
        Self { operation, size, remaining: size, reset: clock::now() + span }
    }

    pub fn stamp(self, reply: Reply) -> Reply {
        reply
            .header("X-RateLimit-Bucket", hex::encode(self.operation))
            .header("X-RateLimit-Limit", self.size)
            .header("X-RateLimit-Remaining", self.remaining)
            .header("X-RateLimit-Reset", format!("{:.3}", self.reset as f64 / 1000.0))
            .header("X-RateLimit-Reset-After", format!("{:.3}", seconds_until(self.reset)))
    }
}

fn seconds_until(time: i64) -> f64 {
    (time - clock::now()).max(1) as f64 / 1000.0
}

fn too_many(retry_after: f64, scope: Scope, bucket: Bucket) -> Reply {
    let global = scope == Scope::Global;
    let body =
        json!({"message": "You are being rate limited.", "retry_after": retry_after, "global": global, "code": 0});
    let reply = Reply::new(429, body).limited(retry_after, scope);
    let reply = reply.header("X-RateLimit-Scope", format!("{scope:?}").to_lowercase());
    if global { reply.header("X-RateLimit-Global", true) } else { bucket.stamp(reply) }
}

impl Limits {
    /// Counts a request, or refuses it. `injected` starts a limit of that many seconds.
    pub fn take(&mut self, route: Route, injected: Option<(f64, Scope)>) -> Outcome<Bucket> {
        let now = clock::now();
        self.buckets.retain(|_, bucket| now < bucket.reset);
        self.imposed.retain(|_, (until, _)| now < *until);
        let bucket = self.buckets.entry(route).or_insert_with(|| Bucket::new(route.0));
        if let Some((seconds, scope)) = injected {
            let reach = (scope != Scope::Global).then_some(route);
            self.imposed.insert(reach, (now + (seconds * 1000.0) as i64, scope));
            return Err(too_many(seconds, scope, *bucket));
        }
        let is_exempt = answers_interaction(route.0);
        if let Some(&(until, scope)) = self.imposed.get(&None).filter(|_| !is_exempt).or(self.imposed.get(&Some(route)))
        {
            return Err(too_many(seconds_until(until), scope, *bucket));
        }
        if !is_exempt {
            let wait = self.global.wait(GLOBAL_PER_SECOND, 1000);
            if wait > 0 {
                return Err(too_many(wait as f64 / 1000.0, Scope::Global, *bucket));
            }
            self.global.count();
        }
        if bucket.remaining == 0 {
            return Err(too_many(seconds_until(bucket.reset), Scope::User, *bucket));
        }
        bucket.remaining -= 1;
        Ok(*bucket)
    }
}
