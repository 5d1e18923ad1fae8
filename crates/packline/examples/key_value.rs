//! A key-value server and its client, over TCP on a free loopback port.
//!
//! `cargo run --example key_value --features tokio`

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use futures_util::{SinkExt, StreamExt};
use packline::buf::{Codec, bytes::Bytes};
use packline::{Config, Deserialize, Error, Result, Serialize};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::codec::Framed;

const LIMITS: Config = Config::new().with_max_frame_len(2 << 20).with_max_alloc(2 << 20);

#[derive(Serialize, Deserialize)]
enum Request {
    Put { key: String, value: Bytes },
    Get { key: String },
}

/// The requests of a later release, which has one that this server does not know.
#[derive(Serialize)]
enum NewerRequest<'a> {
    Put { key: &'a str, value: &'a [u8] },
    Get { key: &'a str },
    Delete { key: &'a str },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Response {
    Stored,
    Found(Option<Bytes>),
    NotUnderstood(String),
}

type Store = Arc<Mutex<HashMap<String, Bytes>>>;

async fn serve(listener: TcpListener) -> Result<()> {
    let store = Store::default();
    loop {
        let (socket, peer) = listener.accept().await?;
        let store = Arc::clone(&store);
        tokio::spawn(async move {
            if let Err(error) = answer_requests(socket, &store).await {
                eprintln!("dropped {peer}: {error}");
            }
        });
    }
}

async fn answer_requests(socket: TcpStream, store: &Store) -> Result<()> {
    let codec = Codec::<Request, Response>::new().with_config(LIMITS).tolerant();
    let mut connection = Framed::new(socket, codec);
    while let Some(frame) = connection.next().await {
        // The outer error ends the connection. The inner one costs only its own frame.
        let response = match frame? {
            Ok(Request::Put { key, value }) => {
                store.lock().unwrap().insert(key, value);
                Response::Stored
            }
            Ok(Request::Get { key }) => Response::Found(store.lock().unwrap().get(&key).cloned()),
            Err(error) => Response::NotUnderstood(error.to_string()),
        };
        connection.send(response).await?;
    }
    Ok(())
}

async fn ask(server: SocketAddr, requests: &[NewerRequest<'_>]) -> Result<Vec<Response>> {
    let codec = Codec::<Response, &NewerRequest>::new().with_config(LIMITS);
    let mut connection = Framed::new(TcpStream::connect(server).await?, codec);
    let mut responses = Vec::new();
    for request in requests {
        connection.send(request).await?;
        let response = connection.next().await;
        responses.push(response.ok_or_else(|| Error::custom("the server hung up"))??);
    }
    Ok(responses)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let server = listener.local_addr()?;
    println!("listening on {server}");
    tokio::spawn(serve(listener));

    let requests = [
        NewerRequest::Put { key: "greeting", value: b"hello" },
        NewerRequest::Delete { key: "greeting" },
        NewerRequest::Get { key: "greeting" },
        NewerRequest::Get { key: "farewell" },
    ];
    let responses = ask(server, &requests).await?;
    responses.iter().for_each(|response| println!("{response:?}"));
    assert_eq!(responses[0], Response::Stored);
    assert!(matches!(&responses[1], Response::NotUnderstood(why) if why.contains("tag 2")));
    assert_eq!(responses[2..], [Response::Found(Some("hello".into())), Response::Found(None)]);
    Ok(())
}

#[test]
fn the_connection_outlives_an_unknown_request() {
    main().unwrap();
}
