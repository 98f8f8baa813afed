//! Random policies, edits and events in a world so small that they often meet.

use postern_policy::{Event, Policy};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Map, Value, json};

const LEVELS: &str = "read write destructive";
const AGENTS: &str = "a a a b c none";
const PATTERNS: &str = "* * messages:* crm:* access:widen messages:send";
const CAPABILITIES: &str = "messages:read messages:send messages:delete roles:edit access:widen audit:read crm:refund";
const TIMES: &str = "2027-01-05T10:00:00Z 2027-02-01T03:00:00Z 2027-03-01T07:00:00Z";
const CONDITIONS: &str = "dm !dm&&replies_to_bot tier=='member' rule.agent=='none'||mentions_others sender.bot \
    sender.status=='administrator' chat.name.startsWith('Ac') now.getHours()<4 now.getHours()<8 text.contains('hi') \
    facts['list:vip'] 1/turns_this_hour==1 'discord:role:1'\u{a0}in\u{a0}sender.roles rule.engage=='always' command=='clear'";

pub struct World {
    rng: StdRng,
    /// Whether policies may have hooks.
    hooks: bool,
    platform: &'static str,
    pub senders: &'static str,
    roles: &'static str,
    chats: &'static str,
    channels: &'static str,
}

impl World {
    pub fn new(seed: u64, hooks: bool) -> Self {
        let discord = Self {
            rng: StdRng::seed_from_u64(seed),
            hooks,
            platform: "discord",
            senders: "discord:user:1 discord:user:2 discord:user:3 discord:user:4",
            roles: "discord:role:1 discord:role:2",
            chats: "discord:guild:1 discord:guild:1 discord:guild:1 discord:guild:2 discord:group-dms",
            channels: "discord:channel:1 discord:channel:2 discord:channel:3",
        };
        if !seed.is_multiple_of(4) {
            return discord;
        }
        Self {
            platform: "telegram",
            senders: "tg:user:1 tg:user:2 tg:user:3 tg:chat:-7",
            roles: "",
            chats: "tg:chat:-1 tg:chat:-1 tg:chat:-2",
            channels: "tg:topic:1 tg:topic:2",
            ..discord
        }
    }

    /// A policy, and the same with one or two of its parts taken from another, or dropped.
    pub fn edit(&mut self) -> [(Policy, Value); 2] {
        loop {
            let old = self.policy();
            let mut new = old.clone();
            for _ in 0..self.rng.random_range(1..3) {
                let donor = self.policy();
                self.graft(&mut new, &donor);
            }
            if let [Ok(one), Ok(other)] = [&old, &new].map(|text| Policy::compile(&text.to_string()))
                && one.document() != other.document()
            {
                return [(one, old), (other, new)];
            }
        }
    }

    pub fn event(&mut self) -> Event {
        let is_discord = self.platform == "discord";
        let roles = if is_discord { self.list(3, |it| it.one(it.roles)) } else { json!([]) };
        let stranger = if is_discord { "discord:user:5" } else { "tg:user:5" };
        let mut event = json!({
            "bot": "n", "at": self.one(TIMES), "text": self.one("hi hi Nova! yo"),
            "sender": {
                "id": self.one(&format!("{} {stranger}", self.senders)), "name": self.one("Kim lee"), "bot": self.chance(0.1),
                "roles": if is_discord && self.chance(0.15) { Value::Null } else { roles }, "status": self.one("administrator member"),
            },
            "facts": self.fields(0.7, |it| json!({"list:vip": it.chance(0.5), it.look_up(): it.chance(0.5)})),
            "mentions_bot": self.chance(0.5), "replies_to_bot": self.chance(0.1), "mentions_others": self.chance(0.3),
            "press": self.chance(0.05), "turns_this_hour": self.rng.random_range(0..3),
            "call": {
                "capability": self.one(CAPABILITIES), "targets": self.list(3, Self::target),
                "task_mode": self.one("inherit inherit inherit ask"), "loans": self.list(2, |it| it.one(CAPABILITIES)),
            },
        });
        if self.chance(0.75) {
            event["chat"] = json!({"id": self.one(self.chats), "name": self.one("Acme Other")});
            event["channel"] = json!({"id": self.one(self.channels), "name": self.one("Help other")});
            if is_discord && self.chance(0.3) {
                event["thread"] =
                    json!({"id": self.one("discord:channel:3 discord:channel:4"), "opened_by_bot": self.chance(0.5)});
            }
        } else {
            event["business"] = json!(!is_discord && self.chance(0.4));
        }
        if self.chance(0.2) {
            event["command"] = self.one("help talk clear why");
        }
        serde_json::from_value(event).unwrap()
    }

    fn graft(&mut self, part: &mut Value, donor: &Value) {
        match (part, donor) {
            (Value::Object(own), Value::Object(other)) if !own.is_empty() || !other.is_empty() => {
                // The larger a part, the likelier it is edited.
                let parts: Vec<_> =
                    own.iter().chain(other).map(|(key, value)| (key.clone(), value.to_string().len() + 30)).collect();
                let key = parts.choose_weighted(&mut self.rng, |(_, size)| *size).unwrap().0.clone();
                match (own.get_mut(&key), other.get(&key)) {
                    (Some(own), Some(other)) => self.graft(own, other),
                    (_, Some(other)) => drop(own.insert(key, other.clone())),
                    (_, None) => drop(own.remove(&key)),
                }
            }
            (Value::Array(own), Value::Array(other)) if !own.is_empty() => {
                let position = self.rng.random_range(0..own.len());
                match (self.rng.random_range(0..4), other.first()) {
                    (0, Some(other)) => own.insert(position, other.clone()),
                    (1, Some(other)) => self.graft(&mut own[position], other),
                    (2, _) => own.swap(0, position),
                    _ => drop(own.remove(position)),
                }
            }
            (part, donor) => *part = donor.clone(),
        }
    }

    fn policy(&mut self) -> Value {
        let tiers = ["owner owner owner member", "member member stranger blocked owner"];
        let people: Map<_, _> =
            self.senders.split(' ').zip(tiers).map(|(id, of)| (id.into(), json!({"tier": self.one(of)}))).collect();
        json!({
            "version": 1, "people": people, "capabilities": {"crm:refund": self.one(LEVELS)},
            "agents": {"a": {"capabilities": ["*"]}, "b": {"capabilities": self.some(PATTERNS)}, "c": {}},
            "groups": {"crew": self.selectors("")}, "default": self.level(), "dm": self.entry(),
            "bots": {"n": self.bot()}, "grants": self.list(5, Self::grant), "overrides": self.list(5, Self::exception),
            "protected": self.list(2, |it| it.one(&format!("{} {}", it.channels, it.chats))),
        })
    }

    fn bot(&mut self) -> Value {
        let chat = |it: &mut Self| {
            let channels = if it.chance(0.5) {
                it.entries(&format!("{} name:help *", it.channels), Self::entry)
            } else {
                json!({})
            };
            let pins = it.fields(0.2, |it| json!({"contexts": {"client": it.one("acme other")}}));
            merged([it.level(), pins, json!({"agent": it.one(AGENTS), "channels": channels})])
        };
        let hooks = self.fields(if self.hooks { 0.6 } else { 0.0 }, |it| {
            json!({
                "chat": it.list(3, |it| json!({"when": it.condition(), "set": it.entry()})),
                "sender": it.list(3, Self::sender_hook),
                "engage": it.list(3, |it| json!({"when": it.condition(), "engage": it.chance(0.5)})),
            })
        });
        json!({
            "platform": self.platform, "match_names": true, "agent": self.one(AGENTS), "dm": self.entry(), "hooks": hooks,
            "gates": self.fields(0.3, |it| json!({"roles": true, "messages": it.chance(0.5)})),
            "default": merged([self.level(), json!({"members": self.selectors("everyone"), "capabilities": self.some(PATTERNS)})]),
            "routes": self.list(4, Self::route), "chats": self.entries(&format!("{} name:acme *", self.chats), chat),
        })
    }

    fn entry(&mut self) -> Value {
        merged([self.level(), self.fields(0.4, |it| json!({"agent": it.one(AGENTS)}))])
    }

    fn level(&mut self) -> Value {
        self.fields(0.12, |it| {
            json!({
                "enabled": it.chance(0.7), "members": it.selectors("group:crew name:kim"), "commands": it.some("help clear"),
                "engage": it.one("addressed always always never"), "hear_bots": it.one("never mentioned always"),
                "mention_patterns": it.some(r"nova ^yo\b"), "ignore_other_mentions": it.chance(0.8), "auto_thread": it.chance(0.8),
                "capabilities": it.some(PATTERNS), "review_up_to": it.one(LEVELS), "browser": it.one("off owners audience"),
                "limit": {"turns_per_hour": it.rng.random_range(0..3)},
                "context": {"from": it.one("members all"), "peers": it.chance(0.5)},
            })
        })
    }

    fn route(&mut self) -> Value {
        let rooms = if self.platform == "discord" { "dm" } else { "dm business business" };
        let named = self.fields(0.5, |it| {
            json!({"chat": it.one(&format!("{rooms} {}", it.chats)), "channel": it.one(it.channels), "for": it.selectors("group:crew")})
        });
        merged([named, json!({"agent": self.one(AGENTS)})])
    }

    fn sender_hook(&mut self) -> Value {
        let effects = self.fields(0.4, |it| {
            json!({
                "tier": it.one("member stranger blocked"), "commands": it.some("help talk"), "add_commands": ["clear"],
                "capabilities": it.some(PATTERNS),
            })
        });
        merged([effects, json!({"when": self.condition()})])
    }

    fn condition(&mut self) -> String {
        let conditions: Vec<_> = CONDITIONS.split(' ').collect();
        conditions.choose(&mut self.rng).unwrap().replace('\u{a0}', " ")
    }

    fn grant(&mut self) -> Value {
        let terms = self.fields(
            0.7,
            |it| json!({"level": it.one(LEVELS), "mode": it.one("review ask auto"), "expires": it.one(TIMES)}),
        );
        merged([self.scope(""), terms])
    }

    fn exception(&mut self) -> Value {
        let subject = if self.chance(0.5) {
            json!({"level": self.one(LEVELS)})
        } else {
            json!({"capability": self.one(PATTERNS)})
        };
        merged([self.scope("everyone everyone"), subject, json!({"effect": self.one("deny ask allow")})])
    }

    fn scope(&mut self, more: &str) -> Value {
        let to = self.one(&format!("{} {} {more}", self.senders.replace("tg:chat:-7", ""), self.roles));
        let chance = if to.as_str().unwrap().contains("role") { 1.0 } else { 0.5 };
        merged([
            self.fields(chance, |it| json!({"in": it.one(&format!("{} {}", it.chats, it.channels))})),
            json!({"to": to}),
        ])
    }

    fn target(&mut self) -> Value {
        let place = self.fields(0.3, |it| json!({"chat": it.one(it.chats), "channel": it.one(it.channels)}));
        merged([place, json!({"id": self.one(&format!("{0} {0} {1}", self.channels, self.chats))})])
    }

    fn look_up(&self) -> &'static str {
        if self.platform == "discord" { "can-view:discord:channel:9" } else { "member-of:tg:chat:-9" }
    }

    fn selectors(&mut self, more: &str) -> Value {
        self.some(&format!(
            "owners everyone listed listed list:vip {} {} {} {more}",
            self.look_up(),
            self.senders,
            self.roles
        ))
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.rng.random_bool(probability)
    }

    fn one(&mut self, words: &str) -> Value {
        json!(words.split_whitespace().collect::<Vec<_>>().choose(&mut self.rng))
    }

    fn some(&mut self, words: &str) -> Value {
        (0..self.rng.random_range(1..3)).map(|_| self.one(words)).collect()
    }

    fn list(&mut self, bound: usize, item: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.rng.random_range(0..bound)).map(|_| item(self)).collect()
    }

    fn entries(&mut self, keys: &str, entry: impl Fn(&mut Self) -> Value) -> Value {
        self.fields(0.5, |it| keys.split(' ').map(|key| (key, entry(it))).collect())
    }

    /// Keeps each of the fields with this probability.
    fn fields(&mut self, probability: f64, all: impl FnOnce(&mut Self) -> Value) -> Value {
        let Value::Object(all) = all(self) else { panic!("not a map") };
        all.into_iter().filter(|_| self.chance(probability)).collect()
    }
}

fn merged<const N: usize>(parts: [Value; N]) -> Value {
    parts.iter().flat_map(|fields| fields.as_object().unwrap().clone()).collect()
}
