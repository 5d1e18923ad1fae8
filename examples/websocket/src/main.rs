//! A shared list of tasks: a tokio server, and a web page that is one version of the type behind.
//!
//! Run `cargo run -p websocket-example [PORT]`, and open the address that it prints.

mod task;

use futures_util::{SinkExt, StreamExt};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::net::Ipv4Addr;
use task::Task;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_websockets::{Limits, Message, ServerBuilder};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The tasks by their ids. Each page is told when they change.
type Tasks = watch::Sender<BTreeMap<u64, Task>>;

/// The most bytes of a request's head, and of a message.
const LONGEST: usize = 16 << 10;
/// Too large for a JavaScript number, so the page must keep it as a `bigint`.
const FIRST_ID: u64 = (1 << 53) + 1;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let port = std::env::args().nth(1).map_or(Ok(0), |port| port.parse());
    let port = port.map_err(|_| "the only argument is a port, such as 8080")?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("Open http://{}/", listener.local_addr()?);

    let (title, owner) = ("Water the plants".into(), "Ada".into());
    let first = Task { id: FIRST_ID, title, done: false, owner, unknown: Default::default() };
    let tasks = Tasks::new([(first.id, first)].into());
    loop {
        let ((stream, _), tasks) = (listener.accept().await?, tasks.clone());
        tokio::spawn(async move {
            if let Err(error) = answer(stream, &tasks).await {
                eprintln!("dropped a connection: {error}");
            }
        });
    }
}

/// Serves one HTTP request: a file of the page, or its WebSocket.
async fn answer(stream: TcpStream, tasks: &Tasks) -> Result {
    let port = stream.local_addr()?.port();
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    let mut limited = (&mut stream).take(LONGEST as u64);
    while limited.read_line(&mut head).await? > "\r\n".len() {}

    let (status, kind, body) = match head.split([' ', '?']).nth(1) {
        Some("/socket") if is_from_own_page(&head, port) => {
            // The handshake reads the head again.
            let (reader, writer) = tokio::io::split(stream);
            return exchange(tokio::io::join(Cursor::new(head).chain(reader), writer), tasks).await;
        }
        Some("/socket") => ("403 Forbidden", "plain", "only this server's page may connect"),
        Some("/") => ("200 OK", "html", include_str!("../web/index.html")),
        Some("/page.js") => ("200 OK", "javascript", include_str!("../web/page.js")),
        Some("/task.js") => ("200 OK", "javascript", include_str!("../web/task.js")),
        _ => ("404 Not Found", "plain", "not found"),
    };
    let headers = format!("Content-Type: text/{kind}; charset=utf-8\r\nConnection: close");
    let response =
        format!("HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    Ok(stream.write_all(response.as_bytes()).await?)
}

/// A browser lets any site open a WebSocket to this machine, and says which site asks.
fn is_from_own_page(head: &str, port: u16) -> bool {
    let own = ["127.0.0.1", "localhost"].map(|host| format!("origin: http://{host}:{port}"));
    head.lines().any(|line| own.contains(&line.to_ascii_lowercase()))
}

/// Sends the list whenever it changes, and takes the page's tasks. A WebSocket keeps messages apart,
/// so each is a bare payload with no frame.
async fn exchange(stream: impl AsyncRead + AsyncWrite + Unpin, tasks: &Tasks) -> Result {
    let limits = Limits::default().max_payload_len(Some(LONGEST));
    let (_, mut socket) = ServerBuilder::new().limits(limits).accept(stream).await?;
    let mut list = tasks.subscribe();
    list.mark_changed();
    loop {
        tokio::select! {
            _ = list.changed() => {
                let payload = packline::encode(&Vec::from_iter(list.borrow_and_update().values()))?;
                socket.send(Message::binary(payload)).await?;
            }
            message = socket.next() => match message.transpose()? {
                Some(message) if message.is_binary() => store(message.as_payload(), tasks)?,
                Some(_) => {}
                None => return Ok(()),
            }
        }
    }
}

fn store(payload: &[u8], tasks: &Tasks) -> Result {
    let (mut task, version) =
        (packline::decode::<Task>(payload)?, packline::peek_version(payload)?);
    tasks.send_modify(|tasks| {
        if !tasks.contains_key(&task.id) {
            task.id = FIRST_ID + tasks.len() as u64;
        }
        let Task { id, title, done, owner, .. } = &task;
        println!("version {version}: task {id} {title:?}, done: {done}, owner: {owner:?}");
        tasks.insert(task.id, task);
    });
    Ok(())
}
