//! What was said in each conversation.

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Fence, Result, Store, now, storable, turns::Finish};

/// How many of a conversation's lines are kept.
pub const KEPT: i64 = 60;

/// One thing that a person or the agent said.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Line {
    /// `None` for the agent.
    pub sender: Option<String>,
    pub text: String,
}

impl Store {
    /// A conversation so far, oldest line first.
    pub async fn lines(&self, fence: &Fence, conversation: &str) -> Result<Vec<Line>> {
        let select = "SELECT sender, text FROM lines WHERE bot_id = $1 AND conversation = $2 ORDER BY seq";
        let select = self.sql(select, [(&fence.bot_id).into(), conversation.into()]);
        Ok(Line::find_by_statement(select).all(&self.reader).await?)
    }

    pub(crate) async fn extend_conversation(
        &self,
        db: &impl ConnectionTrait,
        tenant: &str,
        bot: &str,
        finish: &Finish,
    ) -> Result<()> {
        let conversation = &finish.conversation;
        let insert =
            "INSERT INTO lines (tenant_id, bot_id, conversation, sender, text, at) VALUES ($1, $2, $3, $4, $5, $6)";
        for Line { sender, text } in finish.lines.iter().cloned() {
            let values =
                [tenant.into(), bot.into(), conversation.into(), sender.into(), storable(&text).into(), now().into()];
            db.execute_raw(self.sql(insert, values)).await?;
        }
        let trim = "DELETE FROM lines WHERE bot_id = $1 AND conversation = $2 AND seq <=
            (SELECT seq FROM lines WHERE bot_id = $1 AND conversation = $2 ORDER BY seq DESC LIMIT 1 OFFSET $3)";
        let kept = if finish.forget { 0 } else { KEPT };
        db.execute_raw(self.sql(trim, [bot.into(), conversation.into(), kept.into()])).await?;
        Ok(())
    }
}
