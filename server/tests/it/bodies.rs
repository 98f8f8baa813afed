//! Requests that are slow, never end, swell, or come in a crowd.

use std::{io::Write, time::Duration};

use flate2::{Compression, write::GzEncoder};
use futures_util::future::{join_all, select_all};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::{sleep, timeout},
};

use crate::support::App;

const PATIENCE: Duration = Duration::from_secs(90);
const CHUNKED: &str = "Transfer-Encoding: chunked\r\n\r\n";

/// Sends `start`, and then `drip` again and again. Gives all that the server says before it hangs up.
async fn answer_to(app: &App, start: String, drip: &str) -> String {
    let mut stream = TcpStream::connect(app.origin.trim_start_matches("http://")).await.unwrap();
    let (mut reader, mut writer) = stream.split();
    let mut answer = Vec::new();
    let sending = async {
        writer.write_all(start.as_bytes()).await.ok();
        loop {
            sleep(Duration::from_millis(200)).await;
            writer.write_all(drip.as_bytes()).await.ok();
        }
    };
    tokio::select! {
        // Hanging up on unread bytes resets the connection.
        ended = timeout(PATIENCE, reader.read_to_end(&mut answer)) => drop(ended.expect("the server did not hang up")),
        () = sending => {}
    }
    String::from_utf8(answer).unwrap()
}

fn head(line: &str, token: &str) -> String {
    format!("{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n")
}

#[tokio::test]
async fn a_body_that_trickles_is_refused_on_every_kind_of_route() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let mut lines =
        ["/bots/nova", "/policy", "/documents/faq/a.md"].map(|it| format!("PUT {}", tenant.path(it))).to_vec();
    lines.extend([format!("POST {}", tenant.path("/lists/vip")), "POST /w/a/b/link".to_owned()]);
    let framings = [("Content-Length: 60000\r\n\r\n", " "), (CHUNKED, "1\r\n \r\n")];
    let requests = lines.iter().flat_map(|line| framings.map(|(end, drip)| (head(line, &tenant.token) + end, drip)));
    for answer in join_all(requests.map(|(start, drip)| answer_to(&app, start, drip))).await {
        assert!(answer.starts_with("HTTP/1.1 408") && answer.contains(r#""code":"too_slow""#), "{answer}");
    }
}

#[tokio::test]
async fn a_body_that_nobody_reads_is_not_waited_for() {
    let app = App::start().await;
    for (line, status) in [("POST /api/v1/tenants", "401"), ("GET /healthz", "200")] {
        let answer = answer_to(&app, head(line, "wrong") + CHUNKED, "1\r\n \r\n").await;
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{answer}");
    }
}

#[tokio::test]
async fn a_head_that_trickles_or_is_too_large_is_refused() {
    let app = App::start().await;
    let start = head("GET /healthz", "none");
    let slow = answer_to(&app, format!("{start}X-Slow: "), "x").await;
    assert!(slow.starts_with("HTTP/1.1 408"), "{slow}");
    for headers in ["X-Many: x\r\n".repeat(100) + "\r\n", format!("X-Long: {}", "x".repeat(128 << 10))] {
        let answer = answer_to(&app, format!("{start}{headers}"), "").await;
        assert!(answer.starts_with("HTTP/1.1 431"), "{answer}");
    }
}

#[tokio::test]
async fn one_person_has_sixteen_large_requests_under_way() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let start = head(&format!("PUT {}", tenant.path("/policy")), &tenant.token) + "Content-Length: 4000000\r\n\r\n";
    let (first, _, waiting) = select_all((0..17).map(|_| Box::pin(answer_to(&app, start.clone(), "")))).await;
    assert!(first.starts_with("HTTP/1.1 429") && first.contains("large requests at once"), "{first}");

    let large = format!("version: 1\n#{}", "x".repeat(1 << 17));
    other.api.put_policy(&large, None, true).await.unwrap();
    assert!(join_all(waiting).await.iter().all(|answer| answer.starts_with("HTTP/1.1 408")));
    tenant.api.put_policy(&large, None, true).await.unwrap();
}

#[tokio::test]
async fn a_compressed_body_is_held_to_its_routes_limit_as_it_unpacks() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let packed = |start: &str, padding: usize| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all((start.to_owned() + &" ".repeat(padding)).as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    for (method, path, kind, start, limit) in [
        (
            "PUT",
            "/providers/main",
            "application/json",
            r#"{"kind":"openai","base_url":"https://models.invalid"}"#,
            64 << 10,
        ),
        ("PUT", "/policy", "application/yaml", "version: 1\n#", 4 << 20),
        ("POST", "/policy/review", "application/json", r#"{"text":"version: 1"}"#, 8 << 20),
    ] {
        let send = async |body: Vec<u8>| {
            let request = tenant.raw.request(method, &tenant.path(path)).header("content-type", kind);
            tenant.raw.send(request.header("content-encoding", "gzip").body(body)).await
        };
        let taken = send(packed(start, 1000)).await;
        assert!(taken.status < 300, "{path}: {}", taken.text);
        // Unpacked to its end, it would be refused for its checksum.
        let mut swelling = packed(start, limit * 2);
        swelling.iter_mut().rev().take(8).for_each(|byte| *byte = 0);
        send(swelling).await.refused(413, "too_large");
    }
}
