//! Lets the writes of messages that arrive together share one of SQLite's commits, and so one fsync.
//!
//! Each write has a savepoint, so it is still all or nothing, and is confirmed only once the commit is on disk.
//! No write waits for company. PostgreSQL groups its commits by itself.

use std::{iter, ops::Deref, sync::Arc};

use sea_orm::{
    ConnAcquireErr, ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbErr, QueryResult, Statement,
};
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};

use crate::{
    Result, Store,
    connect::{LONGEST_WAIT, begin_on},
};

/// Bounds how long the first write of a commit waits for the others, and other writers for the connection.
const MOST_SHARES: usize = 32;
const CUT_OFF: DbErr = DbErr::ConnectionAcquire(ConnAcquireErr::ConnectionClosed);

type Asker = oneshot::Sender<Result<Share, DbErr>>;
type Receipt = oneshot::Sender<Result<(), DbErr>>;

/// The writers that wait for their share.
pub(crate) type Queue = mpsc::UnboundedSender<Asker>;

/// One write's part of a transaction. Dropping it undoes that part alone.
pub(crate) struct Share {
    /// It comes first, so that it has been let go by the time that the end of `keep` is noticed.
    transaction: Arc<DatabaseTransaction>,
    /// `None` if the transaction is all its own.
    keep: Option<oneshot::Sender<Receipt>>,
}

impl Share {
    pub(crate) async fn commit(self) -> Result<(), DbErr> {
        let Some(keep) = self.keep else { return commit(self.transaction).await };
        drop(self.transaction);
        let (receipt, outcome) = oneshot::channel();
        keep.send(receipt).map_err(|_| CUT_OFF)?;
        outcome.await.unwrap_or(Err(CUT_OFF))
    }
}

impl Deref for Share {
    type Target = DatabaseTransaction;

    fn deref(&self) -> &Self::Target {
        &self.transaction
    }
}

impl Store {
    /// As [`Store::begin`], for the short writes that every message causes.
    pub(crate) async fn begin_shared(&self) -> Result<Share> {
        let Some(queue) = &self.sharers else {
            return Ok(Share { transaction: Arc::new(self.begin().await?), keep: None });
        };
        let (asker, share) = oneshot::channel();
        queue.send(asker).map_err(|_| CUT_OFF)?;
        let share =
            timeout(LONGEST_WAIT, share).await.map_err(|_| DbErr::ConnectionAcquire(ConnAcquireErr::Timeout))?;
        Ok(share.unwrap_or(Err(CUT_OFF))?)
    }

    /// Runs one such write, and gives the row that it returns.
    pub(crate) async fn write_shared(&self, write: Statement) -> Result<Option<QueryResult>> {
        if self.sharers.is_none() {
            // On PostgreSQL the reader's connections are the writer's, and spare a round trip.
            return Ok(self.reader.query_one_raw(write).await?);
        }
        let share = self.begin_shared().await?;
        let row = share.query_one_raw(write).await?;
        share.commit().await?;
        Ok(row)
    }
}

/// Hands out shares until the queue's last sender is dropped.
pub(crate) fn start(writer: DatabaseConnection) -> Queue {
    let (queue, mut askers) = mpsc::unbounded_channel::<Asker>();
    tokio::spawn(async move {
        while let Some(first) = askers.recv().await {
            let transaction = match begin_on(&writer).await {
                Ok(transaction) => Arc::new(transaction),
                Err(error) => {
                    first.send(Err(error)).ok();
                    continue;
                }
            };
            let waiting = iter::once(first).chain(iter::from_fn(|| askers.try_recv().ok())).take(MOST_SHARES);
            let mut receipts = Vec::new();
            let outcome = commit_together(transaction, waiting, &mut receipts).await;
            for receipt in receipts {
                receipt.send(outcome.clone()).ok();
            }
        }
    });
    queue
}

async fn commit_together(
    transaction: Arc<DatabaseTransaction>,
    askers: impl Iterator<Item = Asker>,
    receipts: &mut Vec<Receipt>,
) -> Result<(), DbErr> {
    for asker in askers {
        if !receipts.is_empty() {
            transaction.execute_unprepared("SAVEPOINT share").await?;
        }
        let (keep, kept) = oneshot::channel();
        asker.send(Ok(Share { transaction: Arc::clone(&transaction), keep: Some(keep) })).ok();
        match kept.await {
            Ok(receipt) => receipts.push(receipt),
            Err(_) if receipts.is_empty() => return Ok(()),
            // This fails if the write's error, such as a full disk, has undone the earlier shares too.
            Err(_) => transaction.execute_unprepared("ROLLBACK TO share").await.map(drop)?,
        }
    }
    commit(transaction).await
}

async fn commit(transaction: Arc<DatabaseTransaction>) -> Result<(), DbErr> {
    Arc::into_inner(transaction).ok_or(CUT_OFF)?.commit().await
}
