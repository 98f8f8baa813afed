//! What a bot's handle and its connection share.

use std::{collections::HashMap, fmt::Display, slice, sync::Arc};

use parking_lot::Mutex;
use postern_chat::{ChatKind, Identity, Update, kit::Transport};
use postern_policy::Id;
use secrecy::SecretString;
use serde::de::{DeserializeOwned, IgnoredAny};
use teloxide::{
    payloads::GetChatMember,
    types::{ChatId, UserId},
};

use crate::{
    api::{Api, Failure},
    budgets::Budgets,
    ephemeral::Support,
    method::{Call, Method},
    wire::Member,
};

/// One bot.
pub(crate) struct Account {
    pub id: u64,
    pub username: String,
    pub api: Api,
    pub budgets: Budgets,
    /// Shared by all bots of the origin.
    pub ephemerals: Arc<Support>,
    /// Each chat as it was last reported.
    pub chats: Mutex<HashMap<i64, (String, ChatKind)>>,
    /// The supergroups that groups turned out to have become.
    pub moved: Mutex<HashMap<i64, i64>>,
    /// Those moves that the connection has yet to report. Telegram's own word of them may have been lost.
    pub unreported_moves: Mutex<Vec<Update>>,
}

impl Account {
    pub(crate) fn new(
        transport: Arc<Transport>,
        ephemerals: Arc<Support>,
        identity: Identity,
        token: &SecretString,
    ) -> Self {
        let id = if let Id::TelegramUser(id) = identity.id { id } else { 0 };
        let api = Api::new(transport, token);
        let budgets = Budgets::new(api.origin(), id);
        Self {
            id,
            username: identity.username,
            api,
            budgets,
            ephemerals,
            chats: Mutex::default(),
            moved: Mutex::default(),
            unreported_moves: Mutex::default(),
        }
    }

    /// Makes one request, unless a 429 has paused `scope`. A 429 pauses it for every worker.
    pub(crate) async fn call<M: Method, T: DeserializeOwned>(
        &self,
        scope: impl Display,
        method: &M,
    ) -> Result<T, Failure> {
        let pause = self.budgets.pause(scope);
        let wait = self.api.cluster().wait_for(slice::from_ref(&pause)).await;
        if !wait.is_zero() {
            return Err(Failure::SlowDown(wait));
        }
        let outcome = self.api.call(method).await;
        if let Err(Failure::SlowDown(wait)) = outcome {
            self.api.cluster().pause(&pause.key, wait).await;
        }
        outcome
    }

    /// `None` for someone whom the chat has never seen.
    pub(crate) async fn member(&self, chat: i64, user: u64) -> Result<Option<Member>, Failure> {
        match self.call("members", &GetChatMember::new(ChatId(chat), UserId(user))).await {
            Err(failure) if failure.says(&["user not found", "member not found", "participant_id_invalid"]) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub(crate) async fn size(&self, chat: i64) -> Result<u32, Failure> {
        self.call("members", &Call::in_chat("getChatMemberCount", chat)).await
    }

    pub(crate) async fn leave(&self, chat: i64) -> Result<(), Failure> {
        match self.call("leaving", &Call::in_chat("leaveChat", chat)).await {
            Ok(IgnoredAny) | Err(Failure::Refused { status: 403, .. }) => Ok(()),
            Err(failure) if failure.says(&["chat not found", "not a member", "user_not_participant"]) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    pub(crate) async fn managed_token(&self, bot: u64) -> Result<SecretString, Failure> {
        let token: String = self.call("managed", &Call::new("getManagedBotToken").with("user_id", bot)).await?;
        Ok(token.into())
    }

    pub(crate) fn is_named(&self, username: &str) -> bool {
        self.username.eq_ignore_ascii_case(username)
    }
}
