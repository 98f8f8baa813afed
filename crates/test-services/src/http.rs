use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use crate::process::or_fail;

/// A loopback HTTP server that gives canned replies, broken ones included. It runs until the process ends.
pub struct Http {
    port: u16,
    requests: Arc<Mutex<Vec<Received>>>,
}

/// What an [`Http`] server does with a request.
#[derive(Clone, Debug)]
pub enum Canned {
    /// Writes these bytes and hangs up.
    Raw(String),
    /// Writes these bytes and then nothing, until the client hangs up.
    Stalled(String),
    /// Sends a body that never ends.
    Endless,
    /// Never answers.
    Silence,
}

/// A request that an [`Http`] server got.
#[derive(Clone, Debug)]
pub struct Received {
    /// The method and target, such as `GET /models`.
    pub line: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Canned {
    /// A well-formed reply.
    pub fn new(status: u16, body: impl ToString) -> Self {
        let body = body.to_string();
        Self::Raw(format!("HTTP/1.1 {status} \r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }

    /// A stream with one server-sent event for each item of `data`.
    pub fn events(data: impl IntoIterator<Item: ToString>) -> Self {
        let body: String = data.into_iter().map(|data| format!("data: {}\n\n", data.to_string())).collect();
        Self::Raw(format!("HTTP/1.1 200 \r\nConnection: close\r\nContent-Type: text/event-stream\r\n\r\n{body}"))
    }

    /// Keeps the connection open after a reply's last byte.
    pub fn stalled(self) -> Self {
        if let Self::Raw(reply) = self { Self::Stalled(reply) } else { self }
    }

    /// Adds a header to a well-formed reply.
    pub fn header(self, name: &str, value: &str) -> Self {
        match self {
            Self::Raw(reply) => Self::Raw(reply.replacen("\r\n", &format!("\r\n{name}: {value}\r\n"), 1)),
            other => other,
        }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<u64> {
        match self {
            Self::Raw(reply) => io::copy(&mut reply.as_bytes(), &mut stream),
            Self::Stalled(reply) => {
                stream.write_all(reply.as_bytes())?;
                Self::Silence.write(stream)
            }
            Self::Endless => {
                stream.write_all(b"HTTP/1.1 200 \r\n\r\n")?;
                io::copy(&mut io::repeat(b' '), &mut stream)
            }
            Self::Silence => io::copy(&mut stream, &mut io::sink()),
        }
    }
}

impl Received {
    /// The body as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body as JSON.
    pub fn json(&self) -> serde_json::Value {
        or_fail(serde_json::from_slice(&self.body))
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let line = head.next().ok_or(io::ErrorKind::UnexpectedEof)?.replace(" HTTP/1.1", "");
        let headers: HashMap<_, _> = head
            .filter_map(|header| header.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
            .collect();
        let mut body = vec![0; headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
        reader.read_exact(&mut body)?;
        Ok(Self { line, headers, body })
    }
}

impl Http {
    /// Gives the replies in order, and then the last one for ever.
    pub fn start(replies: impl Into<Vec<Canned>>) -> Self {
        let listener = or_fail(TcpListener::bind("127.0.0.1:0"));
        let server = Self { port: or_fail(listener.local_addr()).port(), requests: Arc::default() };
        let (replies, requests) = (replies.into(), Arc::clone(&server.requests));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(request) = Received::read(&stream) else { continue };
                let mut requests = requests.lock();
                let reply = replies.get(requests.len()).or(replies.last()).cloned();
                requests.push(request);
                thread::spawn(move || reply.map(|reply| reply.write(&stream)));
            }
        });
        server
    }

    /// Its origin, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// The requests so far.
    pub fn requests(&self) -> Vec<Received> {
        self.requests.lock().clone()
    }
}
