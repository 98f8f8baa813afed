//! What a policy says about an event.

use serde::{Deserialize, Serialize};

use crate::keyword::keywords;

keywords! {
    /// What becomes of an event.
    Outcome {
        Ignore = "ignore",
        /// A stranger is offered a pairing code.
        Pair = "pair",
        /// A stranger is sent the rule's `decline` text.
        Decline = "decline",
        /// A member is told that the command is not theirs to run.
        Refuse = "refuse",
        Limited = "limited",
        Command = "command",
        Answer = "answer",
    }
}

keywords! {
    /// Why an event got neither an answer nor its command.
    Reason {
        Blocked = "blocked",
        HookError = "hook_error",
        BotSender = "bot_sender",
        Disabled = "disabled",
        ChannelNotListed = "channel_not_listed",
        NotServed = "not_served",
        Stranger = "stranger",
        LookupFailed = "lookup_failed",
        CommandClosed = "command_closed",
        NotEngaged = "not_engaged",
        OtherMention = "other_mention",
        Turns = "turns",
        Budget = "budget",
    }
}

keywords! {
    /// A sender's standing, from the least trusted to the most.
    Tier { Blocked = "blocked", Stranger = "stranger", Member = "member", Owner = "owner" }
}

keywords! {
    /// What becomes of a tool call, from the strictest to the freest.
    Verdict {
        Deny = "deny",
        /// An owner decides.
        Review = "review",
        /// The requester or an owner decides.
        Ask = "ask",
        Allow = "allow",
    }
}

/// A decision with its explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub outcome: Outcome,
    pub reason: Option<Reason>,
    pub tier: Tier,
    /// Who answers; set with [`Outcome::Answer`].
    pub agent: Option<String>,
    /// The verdict, if the event had a tool call.
    pub call: Option<Verdict>,
    /// The folded rule, with its fields as a policy writes them.
    pub rule: serde_json::Value,
    pub trace: Vec<Step>,
}

/// One step on the way to a decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// A plain sentence.
    pub text: String,
    /// The level of the ladder, or the part of the policy, that decided it.
    pub level: String,
    /// The line of the policy that decided it; absent where the engine did.
    pub line: Option<u32>,
}
