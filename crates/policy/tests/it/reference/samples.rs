//! Random policies and events in a small world, so that they often meet.

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Map, Value, json};

const USERS: &str = "discord:user:1 discord:user:2 discord:user:3 discord:user:3 discord:user:4";
const ROLES: &str = "discord:role:1 discord:role:2";
const GUILDS: &str = "discord:guild:1 discord:guild:1 discord:guild:1 discord:guild:2";
const CHANNELS: &str = "discord:channel:1 discord:channel:2";
const THREAD: &str = "discord:channel:3";
const AGENTS: &str = "a a a b c none";
const LEVELS: &str = "read write destructive";
const CAPABILITIES: &str = "messages:read messages:send messages:delete roles:edit access:widen audit:read crm:refund";
const PATTERNS: &str = "* * messages:* crm:* access:widen messages:send";
const TIMES: &str = "2027-01-01T00:00:00Z 2027-02-01T00:00:00Z 2027-03-01T00:00:00Z";
/// The last one fails on an event with no turns.
const CONDITIONS: &str = "dm replies_to_bot mentions_others over_budget over_budget 1/turns_this_hour==1";

pub struct Dice(StdRng);

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self(StdRng::seed_from_u64(seed))
    }

    pub fn policy(&mut self) -> Value {
        let people = json!({
            "discord:user:1": {"tier": "owner"},
            "discord:user:2": {"tier": self.one("member member stranger blocked")},
        });
        let agents = json!({"a": {"capabilities": ["*"]}, "b": {"capabilities": self.some(PATTERNS)}, "c": {}});
        json!({
            "version": 1, "people": people, "agents": agents, "capabilities": {"crm:refund": "destructive"},
            "groups": {"crew": self.selectors("")}, "default": self.level(), "dm": self.dm(),
            "bots": {"n": self.bot(), "m": {"platform": "discord"}},
            "grants": self.list(6, Self::grant), "overrides": self.list(5, Self::exception),
            "protected": self.list(2, |dice| dice.one(CHANNELS)),
        })
    }

    pub fn event(&mut self) -> Value {
        let roles = if self.chance(0.15) { Value::Null } else { self.list(3, |dice| dice.one(ROLES)) };
        let mut event = json!({
            "bot": "n", "at": self.one(TIMES), "sender": {"id": self.one(USERS), "bot": self.chance(0.1), "roles": roles},
            "facts": self.fields(0.7, |dice| json!({"list:vip": dice.chance(0.5)})), "text": self.one("hi hi Nova!"),
            "mentions_bot": self.chance(0.5), "replies_to_bot": self.chance(0.1), "mentions_others": self.chance(0.3),
            "press": self.chance(0.05), "over_budget": self.chance(0.1), "turns_this_hour": self.0.random_range(0..4),
        });
        if self.chance(0.75) {
            event["chat"] = json!({"id": self.one(GUILDS), "name": self.one("Acme Other")});
            event["channel"] = json!({"id": self.one(CHANNELS), "name": self.one("Help other")});
            if self.chance(0.3) {
                event["thread"] = json!({"id": THREAD, "opened_by_bot": self.chance(0.5)});
            }
        }
        if self.chance(0.15) {
            event["command"] = self.one("help start clear why");
        }
        event["call"] = json!({
            "capability": self.one(CAPABILITIES), "targets": self.list(3, Self::target),
            "task_mode": self.one("inherit inherit inherit ask"), "loans": self.list(2, |dice| dice.one(CAPABILITIES)),
        });
        event
    }

    fn target(&mut self) -> Value {
        let place = self.fields(0.3, |dice| json!({"chat": dice.one(GUILDS), "channel": dice.one(CHANNELS)}));
        merged(place, json!({"id": self.one(&format!("{CHANNELS} {THREAD}"))}))
    }

    fn bot(&mut self) -> Value {
        let channel =
            |dice: &mut Self| merged(dice.level(), dice.fields(0.3, |dice| json!({"agent": dice.one(AGENTS)})));
        let chat = |dice: &mut Self| {
            let keys = format!("{CHANNELS} {THREAD} name:help * *");
            let channels = if dice.chance(0.5) { dice.entries(&keys, channel) } else { json!({}) };
            merged(dice.level(), json!({"agent": dice.one(AGENTS), "channels": channels}))
        };
        let hooks = self.fields(0.25, |dice| {
            json!({
                "chat": dice.list(3, |dice| json!({"when": dice.one(CONDITIONS), "set": channel(dice)})),
                "sender": dice.list(3, Self::sender_hook),
                "engage": dice.list(3, |dice| json!({"when": dice.one(CONDITIONS), "engage": dice.chance(0.5)})),
            })
        });
        let open = json!({"members": self.selectors("everyone everyone"), "capabilities": self.some(PATTERNS)});
        json!({
            "platform": "discord", "match_names": true, "agent": self.one(AGENTS), "dm": self.dm(), "hooks": hooks,
            "gates": self.fields(0.3, |dice| json!({"roles": true, "messages": dice.chance(0.5)})),
            "default": merged(self.level(), open), "routes": self.list(5, Self::route),
            "chats": self.entries("discord:guild:1 name:acme *", chat),
        })
    }

    fn level(&mut self) -> Value {
        self.fields(0.15, |dice| {
            json!({
                "enabled": dice.chance(0.8), "members": dice.selectors("group:crew"), "commands": dice.some("help clear"),
                "engage": dice.one("addressed always always never"), "hear_bots": dice.one("never mentioned always"),
                "mention_patterns": ["nova"], "ignore_other_mentions": dice.chance(0.8), "auto_thread": dice.chance(0.8),
                "capabilities": dice.some(PATTERNS), "review_up_to": dice.one(LEVELS),
                "limit": {"turns_per_hour": dice.0.random_range(0..4)},
            })
        })
    }

    fn dm(&mut self) -> Value {
        let own =
            self.fields(0.5, |dice| json!({"agent": dice.one(AGENTS), "pairing": dice.chance(0.5), "decline": "No."}));
        merged(self.level(), own)
    }

    fn route(&mut self) -> Value {
        let named = self.fields(0.5, |dice| {
            json!({
                "chat": dice.one(&format!("dm dm {GUILDS}")), "channel": dice.one(&format!("{CHANNELS} {THREAD}")),
                "for": dice.selectors("group:crew"),
            })
        });
        merged(named, json!({"agent": self.one(AGENTS)}))
    }

    fn sender_hook(&mut self) -> Value {
        let effects = self.fields(0.4, |dice| {
            json!({
                "tier": dice.one("member stranger blocked"), "commands": dice.some("help talk"),
                "add_commands": ["clear"], "capabilities": dice.some(PATTERNS),
            })
        });
        merged(effects, json!({"when": self.one(CONDITIONS)}))
    }

    fn grant(&mut self) -> Value {
        let terms = self.fields(
            0.7,
            |dice| json!({"level": dice.one(LEVELS), "mode": dice.one("review ask auto"), "expires": dice.one(TIMES)}),
        );
        merged(self.scope(""), terms)
    }

    fn exception(&mut self) -> Value {
        let subject = if self.chance(0.5) {
            json!({"level": self.one(LEVELS)})
        } else {
            json!({"capability": self.one(PATTERNS)})
        };
        merged(merged(self.scope("everyone everyone"), subject), json!({"effect": self.one("deny ask allow allow")}))
    }

    fn scope(&mut self, more: &str) -> Value {
        let to = self.one(&format!("{USERS} {ROLES} {ROLES} {more}"));
        let is_role = to.as_str().unwrap().contains("role");
        let place = self.fields(
            if is_role { 1.0 } else { 0.5 },
            |dice| json!({"in": dice.one(&format!("{GUILDS} {CHANNELS} {THREAD}"))}),
        );
        merged(merged(place, self.fields(0.3, |dice| json!({"bot": dice.one("n m")}))), json!({"to": to}))
    }

    fn selectors(&mut self, more: &str) -> Value {
        self.some(&format!("owners everyone listed listed list:vip discord:user:3 {ROLES} {more}"))
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    fn one(&mut self, words: &str) -> Value {
        let words: Vec<_> = words.split_whitespace().collect();
        words[self.0.random_range(0..words.len())].into()
    }

    fn some(&mut self, words: &str) -> Value {
        (0..self.0.random_range(1..3)).map(|_| self.one(words)).collect()
    }

    fn list(&mut self, bound: usize, item: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.0.random_range(0..bound)).map(|_| item(self)).collect()
    }

    fn entries(&mut self, keys: &str, entry: impl Fn(&mut Self) -> Value) -> Value {
        self.fields(0.5, |dice| keys.split(' ').map(|key| (key, entry(dice))).collect())
    }

    /// Keeps each of the fields with this probability.
    fn fields(&mut self, probability: f64, all: impl FnOnce(&mut Self) -> Value) -> Value {
        let all: Map<_, _> = serde_json::from_value(all(self)).unwrap();
        all.into_iter().filter(|_| self.chance(probability)).collect()
    }
}

fn merged(one: Value, other: Value) -> Value {
    [one, other].iter().flat_map(|fields| fields.as_object().unwrap().clone()).collect()
}
