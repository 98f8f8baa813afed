//! What was said in each conversation.

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Fence, Result, Store, now, sources, storable, turns::Finish};

/// How many of a conversation's lines are kept.
pub const KEPT: i64 = 60;

/// What stands for an answer that may no longer be read. Without it, its request would seem to be waiting still.
pub const LEFT_OUT: &str = "(I answered this. My answer is left out.)";

/// One thing that a person or the agent said.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Line {
    /// `None` for the agent.
    pub sender: Option<String>,
    pub text: String,
}

/// A line with what it came from.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Traced {
    #[sea_orm(nested)]
    pub line: Line,
    /// The platform's id of a person's message.
    pub message: Option<String>,
    /// What the agent drew on outside this conversation, as JSON.
    pub sources: Option<String>,
}

impl Store {
    /// A conversation so far, oldest line first.
    pub async fn lines(&self, fence: &Fence, conversation: &str) -> Result<Vec<Line>> {
        Ok(self.lines_besides(fence, conversation, "").await?.into_iter().map(|traced| traced.line).collect())
    }

    /// A conversation without the lines of one task, which has them in its own steps.
    pub async fn lines_besides(&self, fence: &Fence, conversation: &str, task: &str) -> Result<Vec<Traced>> {
        let select = "SELECT sender, text, message, sources FROM lines
            WHERE bot_id = $1 AND conversation = $2 AND (task IS NULL OR task <> $3) ORDER BY seq";
        let select = self.sql(select, [(&fence.bot_id).into(), conversation.into(), task.into()]);
        Ok(Traced::find_by_statement(select).all(&self.reader).await?)
    }

    pub(crate) async fn extend_conversation(
        &self,
        db: &impl ConnectionTrait,
        tenant: &str,
        bot: &str,
        finish: &Finish,
    ) -> Result<()> {
        let conversation = &finish.conversation;
        // A message may have been deleted while its turn ran.
        let insert = "INSERT INTO lines (tenant_id, bot_id, conversation, sender, text, at, message, task, sources)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 WHERE NOT EXISTS
                (SELECT 1 FROM chat_log WHERE bot_id = $2 AND conversation = $3 AND message = $7 AND deleted)";
        for (index, Line { sender, text }) in finish.lines.iter().cloned().enumerate() {
            // A request that opened this thread lies in another conversation, where it is also deleted.
            let own = finish.line_messages.get(index).map(|id| format!("#{id}"));
            let is_its = |source: &&sources::Source| {
                own.as_ref().zip(source.thing()).is_some_and(|(own, thing)| thing.ends_with(own))
            };
            let drawn_on = sources::stored(
                &finish.sources.iter().filter(|source| sender.is_none() || is_its(source)).cloned().collect(),
            );
            let values = [
                tenant.into(),
                bot.into(),
                conversation.into(),
                sender.into(),
                storable(&text).into(),
                now().into(),
                finish.line_messages.get(index).cloned().into(),
                finish.task.as_ref().map(|rest| rest.id.clone()).into(),
                drawn_on.into(),
            ];
            db.execute_raw(self.sql(insert, values)).await?;
        }
        if finish.forget {
            let unhear = "UPDATE chat_log SET overheard = FALSE WHERE bot_id = $1 AND conversation = $2 AND overheard";
            db.execute_raw(self.sql(unhear, [bot.into(), conversation.into()])).await?;
        }
        let kept = if finish.forget { 0 } else { KEPT };
        let trim = format!(
            "DELETE FROM lines WHERE bot_id = $1 AND conversation = $2 AND seq <=
            (SELECT seq FROM lines WHERE bot_id = $1 AND conversation = $2 ORDER BY seq DESC LIMIT 1 OFFSET {kept})"
        );
        db.execute_raw(self.sql(&trim, [bot.into(), conversation.into()])).await?;
        Ok(())
    }
}
