//! The page's generated module, and the page itself in headless Chromium.

#[path = "../src/task.rs"]
mod task;

use futures_util::{SinkExt, StreamExt};
use packline::codegen::{Language, generate};
use packline::schema::{Schema, compare};
use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};
use tokio_websockets::{ClientBuilder, MaybeTlsStream, Message, WebSocketStream};
use xtask::programs::find_or_skip;

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const RECORD: &str = "npm ci --prefix crates/packline-codegen && PACKLINE_MODULE=record cargo test -p websocket-example module";

fn schema_of_page() -> Schema {
    Schema::from_json(include_str!("../web/task.schema.json")).unwrap()
}

#[test]
fn the_page_is_behind_the_server_and_compatible() {
    let report = compare(&schema_of_page(), &Schema::of::<Vec<task::Task>>());
    assert!(report.is_compatible() && report.to_string().contains("owner"), "{report}");
}

/// The first line has a CRC of the TypeScript and of the JavaScript, so checking needs no compiler.
#[test]
fn the_module_is_current() {
    let typescript = generate(&schema_of_page(), Language::TypeScript).unwrap();
    let first_line = |javascript: &str| {
        let crc = crc32fast::hash([&typescript, javascript].concat().replace('\r', "").as_bytes());
        format!(
            "// Compiled from the generated TypeScript by tests/page.rs. Do not edit. {crc:08x}"
        )
    };
    let path = Path::new(HERE).join("web/task.js");
    if env::var_os("PACKLINE_MODULE").is_some_and(|it| it == "record") {
        let javascript = compile(&typescript);
        fs::write(&path, format!("{}\n{javascript}", first_line(&javascript))).unwrap();
    }
    let module = fs::read_to_string(path).unwrap();
    let (found, javascript) = module.split_once('\n').unwrap_or_default();
    assert!(found.trim_end() == first_line(javascript), "web/task.js is out of date; run {RECORD}");
}

fn compile(typescript: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("task.ts"), typescript).unwrap();
    let flags = "--ignoreConfig --strict --target es2020 --module es2020 --removeComments task.ts";
    let mut tsc =
        Command::new(Path::new(HERE).join("../../crates/packline-codegen/node_modules/.bin/tsc"));
    assert!(tsc.args(flags.split(' ')).current_dir(&folder).status().expect(RECORD).success());
    fs::read_to_string(folder.path().join("task.js")).unwrap()
}

/// Ends its process, also after a failure.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The server, its address, and the lines that it prints after that.
fn start_server() -> (Running, String, impl Iterator<Item = String>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_websocket-example"));
    let mut server = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.next().unwrap().split('/').nth(2).unwrap().to_owned();
    (server, address, lines)
}

#[test]
fn another_site_may_not_connect() {
    let (_server, address, _lines) = start_server();
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(b"GET /socket HTTP/1.1\r\nOrigin: http://localhost:1\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 403 "), "{response}");
}

/// The browser, and the address of its DevTools protocol.
fn start_browser(chromium: &Path, profile: &Path) -> (Running, String) {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server \
                 --disable-background-networking --disable-component-update --disable-sync \
                 --remote-debugging-port=0 about:blank";
    let mut command = Command::new(chromium);
    command.args(flags.split(' ')).arg(format!("--user-data-dir={}", profile.display()));
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let mut browser = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(browser.0.stderr.take().unwrap());
    let mut lines = log.by_ref().lines().map(Result::unwrap).inspect(|line| println!("{line}"));
    let address = lines.find_map(|it| Some(it.strip_prefix("DevTools listening on ")?.to_owned()));
    thread::spawn(move || io::copy(&mut log, &mut io::sink()));
    (browser, address.expect("Chromium did not start"))
}

/// A connection to the browser or to one of its tabs.
struct DevTools(WebSocketStream<MaybeTlsStream<tokio::net::TcpStream>>);

impl DevTools {
    async fn connect(address: &str) -> Self {
        Self(ClientBuilder::new().uri(address).unwrap().connect().await.unwrap().0)
    }

    async fn send(&mut self, method: &str, params: Value) {
        let request = json!({ "id": 1, "method": method, "params": params });
        self.0.send(Message::text(request.to_string())).await.unwrap();
    }

    async fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.0.next().await.unwrap().unwrap();
            let message = serde_json::from_slice(message.as_payload()).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    async fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).await;
        self.receive(|message| message["id"] == 1).await["result"].take()
    }
}

/// Ticks the first task, adds one, and gives what the page then shows.
const USER: &str = r#"(async () => {
    const find = (selector) => document.querySelector(selector);
    const until = async (isSo) => { while (!isSo()) await new Promise((go) => setTimeout(go, 10)); };
    await until(() => find("li input") && !find("button").disabled);
    find("li input").click();
    find("form input").value = "<b>Caf\u00e9</b> \u{1f600}";
    find("button").click();
    await until(() => find("li + li"));
    return [...document.querySelectorAll("li")].map((it) => [it.textContent, it.querySelector("input").checked]);
})()"#;

async fn use_page(browser_address: &str, page_address: &str) -> Value {
    let mut browser = DevTools::connect(browser_address).await;
    let created = browser.call("Target.createTarget", json!({ "url": "about:blank" })).await;
    let (base, id) = (browser_address.split("/browser/").next(), created["targetId"].as_str());
    let mut tab = DevTools::connect(&format!("{}/page/{}", base.unwrap(), id.unwrap())).await;
    // It answers once the new document has replaced the blank one.
    tab.call("Page.navigate", json!({ "url": format!("http://{page_address}/") })).await;
    let script = json!({ "expression": USER, "awaitPromise": true, "returnByValue": true });
    let outcome = tab.call("Runtime.evaluate", script).await;
    browser.send("Browser.close", json!({})).await;
    outcome
}

#[tokio::test]
async fn the_page_and_the_server_exchange_tasks() {
    let Some(chromium) = find_or_skip("chromium") else { return };
    let profile = tempfile::tempdir().unwrap();
    let (server, address, lines) = start_server();
    let (_browser, devtools) = start_browser(&chromium, profile.path());
    // The wait only keeps a failure from hanging.
    let outcome = tokio::time::timeout(Duration::from_secs(240), use_page(&devtools, &address));
    let outcome = outcome.await.expect("the page did not show both tasks");
    let shown = json!([
        ["Water the plants#9007199254740993", true],
        ["<b>Café</b> 😀#9007199254740994", false]
    ]);
    assert_eq!(outcome["result"]["value"], shown, "{outcome}");

    drop(server);
    let received = [
        r#"version 2: task 9007199254740993 "Water the plants", done: true, owner: "Ada""#,
        r#"version 1: task 9007199254740994 "<b>Café</b> 😀", done: false, owner: "nobody""#,
    ];
    assert_eq!(Vec::from_iter(lines), received);
}
