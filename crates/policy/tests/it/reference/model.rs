//! The manual, line by line, on plain JSON. It shares nothing with the engine but the table of capabilities.

use postern_policy::{Capability, Keyword, Level, Verdict};
use serde_json::{Map, Value, json};

/// An outcome and its reason.
type Stop = (&'static str, &'static str);

struct Model<'a> {
    policy: &'a Value,
    bot: &'a Value,
    event: &'a Value,
    rule: Value,
    tier: &'a str,
    /// The `agent` of the channel's entry or of a chat hook.
    own_agent: &'a Value,
}

/// The outcome, reason, agent and verdict.
pub fn decide(policy: &Value, event: &Value) -> Value {
    let tier = text(&policy["people"][text(&event["sender"]["id"])]["tier"]);
    let rule = json!({
        "members": ["owners"], "engage": "addressed", "hear_bots": "never", "commands": ["help"],
        "review_up_to": "read", "limit": {"turns_per_hour": 30},
    });
    let mut model = Model { policy, bot: &policy["bots"]["n"], event, rule, tier, own_agent: &Value::Null };
    let (admitted, hook_failed) = model.admit();
    let agent = admitted.clone().ok().filter(|_| !hook_failed);
    let call = agent.as_ref().map_or(Verdict::Deny, |agent| model.verdict(agent));
    match model.respond(admitted.map(drop)) {
        Ok(outcome) => json!([outcome, null, agent.filter(|_| outcome == "answer"), call]),
        Err((outcome, reason)) => json!([outcome, reason, null, call]),
    }
}

impl<'a> Model<'a> {
    fn admit(&mut self) -> (Result<String, Stop>, bool) {
        let (policy, bot, event) = (self.policy, self.bot, self.event);
        if self.tier == "blocked" {
            return (Err(("ignore", "blocked")), false);
        }
        let name = |place: &str| format!("name:{}", text(&event[place]["name"]).to_lowercase());
        let chat = first(&bot["chats"], &[self.id("chat"), &name("chat"), "*"]).filter(|_| !self.is_dm());
        let channels = chat.map_or(&Value::Null, |chat| &chat["channels"]);
        let channel = first(channels, &[self.id("thread"), self.id("channel"), &name("channel"), "*"]);
        let chat_hook = self.hook("chat");
        let set = chat_hook.ok().flatten().map(|hook| &hook["set"]);
        let middle = if self.is_dm() { [Some(&policy["dm"]), Some(&bot["dm"])] } else { [chat, channel] };
        let levels: Vec<_> =
            [&policy["default"], &bot["default"]].into_iter().chain(middle.into_iter().flatten()).chain(set).collect();
        levels.iter().for_each(|level| self.rule.as_object_mut().unwrap().extend(level.as_object().unwrap().clone()));
        self.own_agent = set.into_iter().chain(channel).find_map(|level| level.get("agent")).unwrap_or(&Value::Null);

        let hook_failed = chat_hook.is_err() || self.find_tier().is_err();
        let admitted = if hook_failed && !self.is_owners_command() {
            Err(("ignore", "hook_error"))
        } else if event["sender"]["bot"] == true && self.rule["hear_bots"] == "never" {
            Err(("ignore", "bot_sender"))
        } else if levels.iter().any(|level| level["enabled"] == false) {
            Err(("ignore", "disabled"))
        } else if channel.is_none() && !channels.as_object().is_none_or(Map::is_empty) {
            Err(("ignore", "channel_not_listed"))
        } else if !self.is_dm() && chat.is_none() && set.is_none() {
            Err(("ignore", "not_served"))
        } else {
            match self.tier {
                "blocked" => Err(("ignore", "blocked")),
                "stranger" if self.rule["pairing"] == true => Err(("pair", "stranger")),
                "stranger" if self.rule["decline"].is_string() => Err(("decline", "stranger")),
                "stranger" => Err(("ignore", "stranger")),
                _ => self.agent(),
            }
        };
        (admitted, hook_failed)
    }

    fn find_tier(&mut self) -> Result<(), ()> {
        match self.tier {
            "owner" => return Ok(()),
            "stranger" => {}
            _ => self.tier = if self.matches(&self.rule["members"], false) { "member" } else { "stranger" },
        }
        let Some(hook) = self.hook("sender")? else { return Ok(()) };
        self.tier = hook["tier"].as_str().unwrap_or(self.tier);
        for key in ["commands", "add_commands", "capabilities"].into_iter().filter(|key| hook.get(key).is_some()) {
            self.rule[key] = hook[key].clone();
        }
        Ok(())
    }

    fn agent(&self) -> Result<String, Stop> {
        let named = |agent: &Value| {
            agent.as_str().filter(|name| *name != "none").map(str::to_owned).ok_or(("ignore", "not_served"))
        };
        if self.tier == "owner" && self.is_dm() {
            return named(&self.bot["agent"]);
        }
        let chat = if self.is_dm() { "dm" } else { self.id("chat") };
        let here =
            items(&self.bot["routes"]).filter(|route| route.get("chat").map_or(!self.is_dm(), |named| named == chat));
        let naming = |place: &'static str| here.clone().filter(move |route| route["channel"] == self.id(place));
        let others = here.clone().filter(|route| route.get("channel").is_none() && self.own_agent.is_null());
        for route in naming("thread").chain(naming("channel")).chain(others) {
            match route.get("for") {
                Some(senders) if !self.matches(senders, true) => {}
                Some(senders) if !self.matches(senders, false) => return Err(("ignore", "lookup_failed")),
                _ => return named(&route["agent"]),
            }
        }
        named(&self.rule["agent"])
    }

    fn respond(&self, admitted: Result<(), Stop>) -> Result<&'static str, Stop> {
        let (event, rule) = (self.event, &self.rule);
        if self.is_owners_command() {
            let repairs = event["press"] == true || event["command"] == "why";
            return match admitted {
                Err(stop @ (_, "bot_sender")) => Err(stop),
                Err(stop @ (_, "disabled" | "channel_not_listed")) if !repairs => Err(stop),
                _ => Ok("command"),
            };
        }
        admitted?;
        let command = text(&event["command"]).replace("start", "help");
        if event["press"] == true || has(&rule["commands"], &command) || has(&rule["add_commands"], &command) {
            return Ok("command");
        } else if !command.is_empty() {
            return Err(("refuse", "command_closed"));
        }
        let mentioned =
            event["mentions_bot"] == true || rule["mention_patterns"].is_array() && event["text"] == "Nova!";
        let addressed = self.is_dm() || mentioned || event["replies_to_bot"] == true;
        let in_own_thread = rule["auto_thread"] == true && event["thread"]["opened_by_bot"] == true;
        let by_rule = rule["engage"] == "always" || rule["engage"] == "addressed" && (addressed || in_own_thread);
        let hook = self.hook("engage").ok().flatten();
        let limit = rule["limit"]["turns_per_hour"].as_u64();
        if event["sender"]["bot"] == true && rule["hear_bots"] == "mentioned" && !self.is_dm() && !mentioned {
            Err(("ignore", "bot_sender"))
        } else if !hook.map_or(by_rule, |hook| hook["engage"] == true) {
            Err(("ignore", "not_engaged"))
        } else if hook.is_none()
            && rule["ignore_other_mentions"] == true
            && event["mentions_others"] == true
            && !addressed
        {
            Err(("ignore", "other_mention"))
        } else if self.tier == "member" && limit != Some(0) && event["turns_this_hour"].as_u64() >= limit {
            Err(("limited", "turns"))
        } else if self.tier == "member" && event["over_budget"] == true {
            Err(("limited", "budget"))
        } else {
            Ok("answer")
        }
    }

    fn verdict(&self, agent: &str) -> Verdict {
        let (policy, call) = (self.policy, &self.event["call"]);
        let name = text(&call["capability"]);
        let (level, gate) =
            Capability::built_in(name).map_or((Level::Destructive, None), |known| (known.level, known.gate));
        let covers =
            |pattern: &Value| text(pattern).strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
        let holds = |patterns: &Value| items(patterns).any(covers);
        let overrides = |effect: &'static str| {
            items(&policy["overrides"]).filter(move |exception| {
                let is_about = match exception.get("level").map(level_of) {
                    Some(bound) if effect == "allow" => level <= bound,
                    Some(bound) => level >= bound,
                    None => covers(&exception["capability"]),
                };
                let applies = if effect == "allow" { self.gives(exception) } else { self.restricts(exception) };
                exception["effect"] == effect && is_about && applies
            })
        };
        let is_protected =
            |target: &Value| ["id", "channel"].iter().any(|key| has(&policy["protected"], text(&target[key])));
        let barred = gate
            .is_some_and(|gate| !self.bot["gates"][gate.as_str()].as_bool().unwrap_or(gate.on_by_default()))
            || !holds(&policy["agents"][agent]["capabilities"]) && !holds(&call["loans"])
            || level == Level::Destructive && self.targets().any(is_protected)
            || overrides("deny").next().is_some();
        let barred_to_members = !holds(&self.rule["capabilities"])
            || name.starts_with("access:")
            || name == "audit:read"
            || level != Level::Read && self.targets().any(|target| self.is_far(target));
        if barred || self.tier == "member" && barred_to_members {
            return Verdict::Deny;
        } else if level == Level::Read {
            return Verdict::Allow;
        }
        let grants = self.grants().filter(|grant| self.gives(grant) && level_of(&grant["level"]) >= level);
        let modes = grants.map(|grant| grant["mode"].as_str().unwrap_or("ask").replace("auto", "allow"));
        let review = (level_of(&self.rule["review_up_to"]) >= level).then_some(Verdict::Review);
        let standings =
            modes.map(|mode| Verdict::from_word(&mode)).chain([review, (self.tier == "owner").then_some(Verdict::Ask)]);
        let Some(best) = standings.flatten().max() else { return Verdict::Deny };
        let widens_unnamed = name == "access:widen" && !overrides("allow").any(|allow| allow["capability"] == name);
        if overrides("ask").next().is_some() || call["task_mode"] == "ask" || widens_unnamed {
            best.min(Verdict::Ask)
        } else {
            overrides("allow").next().map_or(best, |_| Verdict::Allow)
        }
    }

    /// With `hopeful`, whatever has failed counts as a yes.
    fn matches(&self, selectors: &Value, hopeful: bool) -> bool {
        let listed_as = &self.policy["people"][self.id("sender")]["tier"];
        let is_holder = |grant: &Value| self.is_sender(text(&grant["to"]), hopeful) && self.lies_in(grant);
        items(selectors).any(|selector| match text(selector) {
            "owners" => listed_as == "owner",
            "listed" => listed_as == "member" || self.grants().any(is_holder),
            "group:crew" => self.matches(&self.policy["groups"]["crew"], hopeful),
            "list:vip" => self.event["facts"]["list:vip"].as_bool().unwrap_or(hopeful),
            id => self.is_sender(id, hopeful),
        })
    }

    fn is_sender(&self, whom: &str, if_unknown: bool) -> bool {
        let roles = &self.event["sender"]["roles"];
        let holds = has(roles, whom) || roles.is_null() && if_unknown && whom.contains("role");
        whom == "everyone" || whom == self.id("sender") || holds && !self.is_dm()
    }

    fn gives(&self, scope: &Value) -> bool {
        let holds_targets = self.targets().all(|target| self.target_lies_in(target, scope));
        scope["bot"] != "m" && self.is_sender(text(&scope["to"]), false) && self.lies_in(scope) && holds_targets
    }

    fn restricts(&self, scope: &Value) -> bool {
        let reaches =
            |far| self.targets().any(|target| self.is_far(target) == far && self.target_lies_in(target, scope));
        let (whom, roles) = (text(&scope["to"]), &self.event["sender"]["roles"]);
        let near = self.lies_in(scope) || reaches(false);
        let by_role = whom.contains("role") && (!near || roles.is_null() || has(roles, whom));
        scope["bot"] != "m" && (near || reaches(true)) && (by_role || self.is_sender(whom, false))
    }

    fn lies_in(&self, scope: &Value) -> bool {
        scope.get("in").is_none_or(|place| ["chat", "channel", "thread"].iter().any(|part| place == self.id(part)))
    }

    fn target_lies_in(&self, target: &Value, scope: &Value) -> bool {
        let chat = target.get("chat").unwrap_or(&self.event["chat"]["id"]);
        scope.get("in").is_none_or(|place| [&target["id"], chat, &target["channel"]].contains(&place))
    }

    fn is_far(&self, target: &Value) -> bool {
        target.get("chat").is_some_and(|chat| chat != self.id("chat"))
    }

    fn targets(&self) -> impl Iterator<Item = &Value> {
        items(&self.event["call"]["targets"])
    }

    fn grants(&self) -> impl Iterator<Item = &Value> {
        let holds = |grant: &&Value| grant.get("expires").is_none_or(|end| text(&self.event["at"]) < text(end));
        items(&self.policy["grants"]).filter(holds).filter(|grant| grant["bot"] != "m")
    }

    fn hook(&self, kind: &str) -> Result<Option<&'a Value>, ()> {
        for hook in items(&self.bot["hooks"][kind]) {
            let holds = match (text(&hook["when"]), &self.event["turns_this_hour"]) {
                ("dm", _) => self.is_dm(),
                (flag, _) if self.event[flag].is_boolean() => self.event[flag] == true,
                (_, turns) if turns == 0 => return Err(()),
                (_, turns) => turns == 1,
            };
            if holds {
                return Ok(Some(hook));
            }
        }
        Ok(None)
    }

    fn is_owners_command(&self) -> bool {
        self.tier == "owner" && (self.event["press"] == true || self.event["command"].is_string())
    }

    fn is_dm(&self) -> bool {
        self.event["chat"].is_null()
    }

    fn id(&self, part: &str) -> &'a str {
        text(&self.event[part]["id"])
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

fn has(list: &Value, word: &str) -> bool {
    items(list).any(|item| item == word)
}

fn first<'a>(entries: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().find_map(|key| entries.get(key))
}

fn level_of(level: &Value) -> Level {
    Level::from_word(text(level)).unwrap_or(Level::Read)
}
