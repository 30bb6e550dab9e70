//! A server on loopback that stands for the user's app, or for a provider's API.

use std::io::{BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use super::{Message, Request, eventually};

/// The requests that have come so far, in order.
pub type Received = Vec<Message>;

pub struct App {
    pub address: SocketAddr,
    received: Arc<Mutex<Received>>,
}

impl App {
    /// Answers each request with the status that `status` gives, and may take its time over it.
    pub fn answering(status: impl Fn(&Message) -> u16 + Send + Sync + 'static) -> Self {
        Self::new(move |request| (status(request), Request::new("")))
    }

    /// Answers with a status, and the headers and body of a [`Request`].
    pub fn new(answer: impl Fn(&Message) -> (u16, Request) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let app = Self { address: listener.local_addr().unwrap(), received: Arc::default() };
        let (received, answer) = (app.received.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (received, answer) = (received.clone(), answer.clone());
                std::thread::spawn(move || converse(stream, &received, &*answer));
            }
        });
        app
    }

    pub fn url(&self) -> String {
        format!("http://{}/webhooks", self.address)
    }

    pub fn received(&self) -> Received {
        self.received.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Received {
        eventually("requests at the app", || Some(self.received()).filter(|all| all.len() >= count))
    }
}

fn converse(
    stream: TcpStream,
    received: &Mutex<Received>,
    answer: &impl Fn(&Message) -> (u16, Request),
) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let request = Message::read(&mut stream)?;
        received.lock().unwrap().push(request.clone());
        let (status, Request { headers, body }) = answer(&request);
        let mut head = format!("HTTP/1.1 {status} -\r\ncontent-length: {}\r\n", body.len());
        head.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        stream.get_mut().write_all(&[head.as_bytes(), b"\r\n", &body].concat())?;
    }
}
