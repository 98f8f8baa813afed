use postern_policy::{
    Call, Event, Outcome, Policy, Verdict,
    who::{Access, Person, Place, at_place, for_person},
};

use super::world::World;
use crate::fixtures::{discord, now, policy};

fn support() -> Policy {
    let bot = discord(
        "agent: all, chats: { discord:guild:1: { title: Acme, agent: a, members: [discord:user:2, list:vip], commands: [help], \
         capabilities: [messages:read, messages:delete], \
         channels: { discord:channel:1: { members: everyone }, discord:channel:2: { enabled: false }, '*': {} } } }",
    );
    policy(&format!("{bot}grants: [{{ to: discord:role:5, in: discord:channel:3, level: destructive, mode: auto }}]"))
}

fn place(channel: &str) -> Place {
    Place { bot: "n".into(), chat: "discord:guild:1".parse().ok(), channel: channel.parse().ok(), ..Place::default() }
}

fn person(id: &str) -> Person {
    serde_json::from_value(serde_json::json!({ "id": id })).unwrap()
}

#[test]
fn a_place_lists_who_gets_in_and_who_gets_more() {
    let names = |channel| {
        at_place(&support(), &place(channel), now()).admitted.into_iter().map(|it| it.who).collect::<Vec<_>>()
    };
    assert_eq!(names("discord:channel:1"), ["Anyone", "discord:user:1"]);
    assert_eq!(names(""), ["discord:user:1", "discord:user:2", "Anyone on the list \"vip\""]);

    let granted = at_place(&support(), &place("discord:channel:3"), now()).admitted.pop().unwrap();
    assert_eq!(granted.who, "Anyone on the list \"vip\" and with the role discord:role:5");
    assert_eq!(granted.capabilities["messages:delete"], Verdict::Allow);

    let [owner] = &at_place(&support(), &place("discord:channel:2"), now()).admitted[..] else { panic!() };
    assert_eq!((&owner.agent, owner.commands.join(" ")), (&None, "access why".into()));
}

#[test]
fn a_person_gets_their_places() {
    let places = |who| for_person(&support(), &who, now()).admitted.into_iter().map(|it| it.place).collect::<Vec<_>>();
    assert_eq!(places(person("discord:user:3")), ["discord:channel:1 of Acme (discord:guild:1)"]);
    assert_eq!(places(person("discord:user:9")), [""; 0]);
    let moderator = Person { roles: vec!["discord:role:5".parse().unwrap()], ..person("discord:user:2") };
    assert_eq!(places(moderator), ["discord:channel:3", "the rest of Acme (discord:guild:1)"]);
}

#[test]
fn a_long_answer_is_cut_and_says_so() {
    let members: Vec<_> = (100..700).map(|n| format!("discord:user:{n}")).collect();
    let policy = policy(&discord(&format!("dm: {{ agent: b, members: [{}] }}", members.join(", "))));
    let answer = at_place(&policy, &Place { bot: "n".into(), ..Place::default() }, now());
    assert_eq!((answer.admitted.len(), answer.truncated), (500, true));
}

#[track_caller]
fn assert_true_to_decisions(policy: &Policy, access: &Access) {
    let ruling = policy.decide(&access.example, now());
    assert_eq!((ruling.tier, ruling.agent), (access.tier, access.agent.as_deref()));
    for name in ["help", "clear", "why"].map(String::from) {
        let event = Event { command: Some(name.clone()), ..access.example.clone() };
        assert_eq!(policy.decide(&event, now()).outcome == Outcome::Command, access.commands.contains(&name));
    }
    for capability in ["messages:read", "messages:send", "crm:refund"].map(String::from) {
        let listed = access.capabilities.get(&capability).copied().unwrap_or(Verdict::Deny);
        let event = Event { call: Some(Call { capability, ..Call::default() }), ..access.example.clone() };
        assert_eq!(policy.decide(&event, now()).call, Some(listed));
    }
}

#[test]
fn who_can_agrees_with_decisions() {
    let mut answered = 0;
    for seed in 0..40 {
        let mut world = World::new(seed, false);
        let [(policy, text), _] = world.edit();
        for _ in 0..6 {
            let mut event = Event { at: None, thread: None, ..world.event() };
            event.sender.bot = false;
            let roles = event.sender.roles.get_or_insert_default().clone();

            event.chat.iter_mut().for_each(|chat| chat.name.clear());
            event.channel.iter_mut().for_each(|channel| channel.name.clear());
            let (chat, channel) = (event.chat.as_ref().map(|it| it.id), event.channel.as_ref().map(|it| it.id));
            let place = Place { bot: "n".into(), chat, channel, business: event.business, ..Place::default() };
            let sender =
                Person { id: event.sender.id, name: event.sender.name.clone(), roles, facts: event.facts.clone() };
            let [here, theirs] =
                [at_place(&policy, &place, now()), for_person(&policy, &sender, now())].map(|it| it.admitted);
            here.iter().chain(&theirs).for_each(|access| assert_true_to_decisions(&policy, access));

            let ruling = policy.decide(&event, now());
            if let Some(agent) = ruling.agent {
                answered += 1;
                assert!(here.iter().any(|access| access.tier == ruling.tier), "{text}\n{event:?}\n{here:#?}");
                let is_same =
                    |access: &Access| access.agent.as_deref() == Some(agent) && access.example.is_dm() == event.is_dm();
                assert!(theirs.iter().any(is_same), "{text}\n{event:?}\n{theirs:#?}");
            }
        }
    }
    assert!(answered > 20, "{answered}");
}
