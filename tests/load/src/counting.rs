//! Counts round trips to PostgreSQL and Redis, through a proxy in front of each.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use postern_sandbox::Sandbox;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::{Instant, sleep},
};
use url::Url;

use crate::{
    postern::{ENTRIES, Installation, Servers},
    traffic::{Crowd, converse},
};

const GAP: Duration = Duration::from_secs(2);

pub async fn run(sandbox: &Sandbox, binary: &Path) -> Result<()> {
    let servers = Servers::start();
    let (postgres, redis) = servers.urls();
    let ((database, queries), (redis_url, commands)) = (proxy(&postgres).await?, proxy(&redis).await?);
    let (site, crowds) =
        (Installation::new(binary, sandbox, Some((database, redis_url))).await?, Crowd::several(sandbox, "count", 4)?);
    let (gateway, _) = site.serve(&crowds, ENTRIES).await?;
    // Statements are prepared once on each connection.
    converse(&gateway, &crowds, 3, GAP).await?;
    let take = || [&queries, &commands].map(|count| count.swap(0, Ordering::Relaxed) as f64);
    sleep(GAP).await;
    take();
    sleep(GAP * 5).await;
    let (idle, started) = (take().map(|count| count / (GAP * 5).as_secs_f64()), Instant::now());
    let messages = converse(&gateway, &crowds, 5, GAP).await?.count() as f64;
    for ((name, busy), idle) in ["PostgreSQL", "Redis"].into_iter().zip(take()).zip(idle) {
        let each = (busy - idle * started.elapsed().as_secs_f64()) / messages;
        println!("Round trips to {name}: {each:.1} for an answered message, and {idle:.1} a second at rest");
    }
    Ok(())
}

/// A URL that leads to the same server through a proxy, and that proxy's count.
async fn proxy(server: &str) -> Result<(String, Arc<AtomicUsize>)> {
    let (mut url, listener) = (Url::parse(server)?, TcpListener::bind("127.0.0.1:0").await?);
    let (port, count) = (url.port().context("the server's URL has no port")?, Arc::<AtomicUsize>::default());
    url.set_port(Some(listener.local_addr()?.port())).map_err(|()| anyhow!("the server's URL takes no port"))?;
    let counted = Arc::clone(&count);
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(pass(client, port, Arc::clone(&counted)));
        }
    });
    Ok((url.into(), count))
}

/// A round trip is the server's first bytes after the client's.
async fn pass(mut client: TcpStream, port: u16, count: Arc<AtomicUsize>) -> Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
    [&client, &server].into_iter().try_for_each(|stream| stream.set_nodelay(true))?;
    let (mut up, mut down, mut is_asked) = (Vec::with_capacity(1 << 16), Vec::with_capacity(1 << 16), false);
    loop {
        let read =
            tokio::select! { read = client.read_buf(&mut up) => read?, read = server.read_buf(&mut down) => read? };
        if read == 0 {
            return Ok(());
        }
        count.fetch_add(usize::from(is_asked && !down.is_empty()), Ordering::Relaxed);
        is_asked = !up.is_empty();
        server.write_all(&up).await?;
        client.write_all(&down).await?;
        up.clear();
        down.clear();
    }
}
