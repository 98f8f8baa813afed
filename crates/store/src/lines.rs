//! What was said in each conversation.

use sea_orm::{FromQueryResult, Statement, Value};

use crate::{Fence, Result, Store, batches::rows, now, sources, storable, turns::Finish};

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

    /// The writes that add a turn's lines and drop the oldest, or that start its conversation afresh.
    pub(crate) fn extending(&self, tenant: &str, bot: &str, finish: &Finish) -> Vec<Statement> {
        let here = |text: &str| self.sql(text, [bot.into(), (&finish.conversation).into()]);
        if finish.forget {
            return vec![
                here("DELETE FROM lines WHERE bot_id = $1 AND conversation = $2"),
                here("UPDATE chat_log SET overheard = FALSE WHERE bot_id = $1 AND conversation = $2 AND overheard"),
            ];
        }
        let new: Vec<_> =
            (0..finish.lines.len()).rev().take(KEPT as usize).filter_map(|index| row_of(finish, index)).collect();
        if new.is_empty() {
            return Vec::new();
        }
        // With a bound offset, PostgreSQL would plan each run afresh.
        let trim = format!(
            "DELETE FROM lines WHERE bot_id = $1 AND conversation = $2 AND seq <=
            (SELECT seq FROM lines WHERE bot_id = $1 AND conversation = $2 ORDER BY seq DESC LIMIT 1 OFFSET {})",
            KEPT as usize - new.len()
        );
        // A message may have been deleted while its turn ran. `NOT EXISTS` could be planned as a scan of the whole chat.
        let insert = format!(
            "INSERT INTO lines (tenant_id, bot_id, conversation, at, task, sender, text, message, sources)
            SELECT $1, $2, $3, $4, $5, column2, column3, column4, column5 FROM ({}) AS new WHERE 0 =
                (SELECT COUNT(*) FROM chat_log WHERE bot_id = $2 AND conversation = $3 AND message = column4 AND deleted)
            ORDER BY column1",
            rows(new.len(), 5, 5)
        );
        let task = finish.task.as_ref().map(|rest| rest.id.clone());
        let shared = [tenant.into(), bot.into(), (&finish.conversation).into(), now().into(), task.into()];
        vec![here(&trim), self.sql(&insert, shared.into_iter().chain(new.into_iter().flatten()))]
    }
}

/// A line's place, sender, text, message and sources.
fn row_of(finish: &Finish, index: usize) -> Option<[Value; 5]> {
    let (Line { sender, text }, message) = (finish.lines.get(index)?, finish.line_messages.get(index));
    // A request that opened this thread lies in another conversation, where it is also deleted.
    let own = message.map(|id| format!("#{id}"));
    let is_its =
        |source: &&sources::Source| own.as_ref().zip(source.thing()).is_some_and(|(own, thing)| thing.ends_with(own));
    let drawn_on = finish.sources.iter().filter(|source| sender.is_none() || is_its(source)).cloned().collect();
    let place = i64::try_from(index).ok()?;
    Some([
        place.into(),
        sender.clone().into(),
        storable(text).into(),
        message.cloned().into(),
        sources::stored(&drawn_on).into(),
    ])
}
