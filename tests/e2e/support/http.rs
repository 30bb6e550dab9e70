//! Just enough HTTP/1.1 to control every byte.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

/// A request or an answer that was read.
#[derive(Clone, Debug, Default)]
pub struct Message {
    /// An answer's status, or 0.
    pub status: u16,
    /// A request's path and query.
    pub target: String,
    /// With lower-case names.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Message {
    pub fn read(from: &mut impl BufRead) -> io::Result<Self> {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            if from.read_until(b'\n', &mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let (first, rest) = head.split_at(head.iter().position(|byte| *byte == b'\n').unwrap() + 1);
        let second_word = str::from_utf8(first).unwrap().split_whitespace().nth(1).unwrap();
        let mut slots = [httparse::EMPTY_HEADER; 100];
        let headers = httparse::parse_headers(rest, &mut slots).unwrap().unwrap().1.iter();
        let mut message = Self {
            status: second_word.parse().unwrap_or(0),
            target: second_word.into(),
            headers: headers
                .map(|it| (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into()))
                .collect(),
            body: Vec::new(),
        };
        message.body =
            vec![0; message.header("content-length").map_or(0, |it| it.parse().unwrap())];
        from.read_exact(&mut message.body)?;
        Ok(message)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(it, _)| it == name).map(|(_, value)| &**value)
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// A request to be sent.
#[derive(Clone, Debug)]
pub struct Request {
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn new(body: impl AsRef<[u8]>) -> Self {
        Self { headers: Vec::new(), body: body.as_ref().into() }
    }

    /// Sets a header, in place of any of that name.
    pub fn with(self, name: &str, value: impl ToString) -> Self {
        let mut request = self.without(name);
        request.headers.push((name.into(), value.to_string()));
        request
    }

    pub fn without(mut self, name: &str) -> Self {
        self.headers.retain(|(it, _)| !it.eq_ignore_ascii_case(name));
        self
    }

    /// Sends it on a new connection. `line` is like `POST /hooks/shop`.
    pub fn send(&self, address: SocketAddr, line: &str) -> io::Result<Message> {
        let host = self
            .headers
            .iter()
            .all(|(name, _)| name != "host")
            .then(|| format!("host: {address}\r\n"));
        let mut head = format!(
            "{line} HTTP/1.1\r\n{}content-length: {}\r\n",
            host.unwrap_or_default(),
            self.body.len()
        );
        head.extend(self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        Self::send_raw(address, &[head.as_bytes(), b"\r\n", &self.body].concat())
    }

    pub fn send_raw(address: SocketAddr, bytes: &[u8]) -> io::Result<Message> {
        let mut stream = TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(90)))?;
        stream.write_all(bytes)?;
        Message::read(&mut BufReader::new(Read::by_ref(&mut stream)))
    }
}
