//! Whether a driver's answer is Rust's.

use crate::bytes::{from_hex, hex};
use crate::reference::Reference;
use crate::shown::Shown;
use crate::suite::{Case, Module, framed};
use packline::frame::SliceReader;
use packline::schema::__backend::Reader;
use packline::{Config, Error, ErrorKind};
use packline_reflect::__plan::{Kind, plan_of};
use serde_json::Value;

type Verdict = Result<(), String>;

/// An error, and where the payload that it is in starts. That of a frame has none.
type Refusal = (Error, Option<usize>);

pub fn judge(module: &Module, case: &Case, line: &str) -> Verdict {
    // The parser refuses very deep values. The bytes still tell.
    let without_value = || format!("{}\"deep\":true}}", line.split("\"value\"").next().unwrap());
    let answer: Value =
        serde_json::from_str(line).or_else(|_| serde_json::from_str(&without_value())).unwrap();
    let (kind, written) = (answer["error"].as_str(), answer["written"].as_str().map(from_hex));
    if let Some(demanded) = &case.demanded {
        let found = written.as_ref().ok_or(kind.unwrap_or_default());
        let wanted = demanded.as_ref().map_err(|kind| *kind);
        ensure(found == wanted, || {
            format!("the vector demands {:?}", demanded.as_deref().map(hex))
        })?;
    }

    let (payloads, refusal) = payloads(module, case, &case.bytes);
    let mut reference = Reference::new(plan_of(&module.schema));
    let (shown, rewritten): (Vec<_>, Vec<_>) = payloads.iter().map(|it| reference.root(it)).unzip();
    let written = match (kind, refusal, written) {
        (Some("Unsupported"), None, _) if reference.is_unsupported => return Ok(()),
        (Some(kind), Some(refusal), _) => return same_refusal(module, kind, &answer, &refusal),
        (None, Some((error, _)), _) => return Err(format!("Rust refuses it: {error}")),
        (None, None, None) if reference.is_unsupported && answer["unwritable"] == "Unsupported" => {
            return Ok(());
        }
        // A default, or a batch in other columns, may need more than the bytes that were read.
        (None, None, None) if answer["unwritable"] == "LimitExceeded" => {
            let may_grow = module.has(|kind| matches!(kind, Kind::Batch(_) | Kind::Versioned(_)));
            return ensure(may_grow && case.config != Config::new(), || "Rust writes it".into());
        }
        (Some("LimitExceeded"), None, _) if may_have_pointers(module, case) => return Ok(()),
        (_, None, None) => return Err("Rust reads and writes it".into()),
        (_, None, Some(written)) => written,
    };
    ensure(!reference.is_unsupported, || {
        "it needs a default or an upgrade that the schema lacks".into()
    })?;

    let (read_back, refusal) =
        self::payloads(module, &Case { config: Config::new(), ..case.clone() }, &written);
    ensure(refusal.is_none(), || format!("Rust refuses what was written: {refusal:?}"))?;
    if reference.has_nan {
        return Ok(());
    }
    let shown = if case.frames.is_some() { Shown::List(shown) } else { shown[0].clone() };
    let is_shown = answer["deep"] == true || shown.matches(&answer["value"]);
    ensure(is_shown, || format!("the value is {shown:?}"))?;

    let whole = |payloads: &[Vec<u8>]| match case.frames {
        Some((is_checked, _)) => framed(payloads, is_checked),
        None => payloads.concat(),
    };
    if let Some(typed) = module.typed {
        let bytes =
            whole(&Vec::from_iter(payloads.iter().map(|it| typed(it, &Config::new()).unwrap())));
        ensure(bytes == written, || format!("the Rust type writes {}", hex(&bytes)))?;
    }
    // Without a Rust type, the columns of a batch are the writer's choice.
    let mut flat = || whole(&Vec::from_iter(read_back.iter().map(|it| reference.root(it).1)));
    let found = if has_batch(module) { flat() } else { written };
    ensure(found == whole(&rewritten), || format!("Rust writes {}", hex(&whole(&rewritten))))
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise()) }
}

fn has_batch(module: &Module) -> bool {
    module.has(|kind| matches!(kind, Kind::Batch(_)))
}

/// Reading by a schema counts no level for a `Box`. The cases of `typed` check those.
fn may_have_pointers(module: &Module, case: &Case) -> bool {
    let is_tight = case.config.max_depth() < Config::new().max_depth();
    is_tight && module.typed.is_none() && module.is_recursive()
}

/// The payloads in `bytes`, as far as Rust reads them.
fn payloads<'b>(module: &Module, case: &Case, bytes: &'b [u8]) -> (Vec<&'b [u8]>, Option<Refusal>) {
    let check = |payload: &[u8]| match module.typed {
        Some(typed) => typed(payload, &case.config).map(drop),
        None => Reader::new(&module.schema, &case.config).validate(payload).map(drop),
    };
    let Some((is_checked, _)) = case.frames else {
        return check(bytes)
            .map_or_else(|error| (vec![], Some((error, Some(0)))), |()| (vec![bytes], None));
    };
    let new = if is_checked { SliceReader::checked } else { SliceReader::new };
    let (mut reader, mut payloads) = (new(bytes).with_config(case.config), Vec::new());
    loop {
        match reader.read_payload() {
            Ok(None) => return (payloads, None),
            Err(error) => return (payloads, Some((error, None))),
            Ok(Some(payload)) => match check(payload) {
                Ok(()) => payloads.push(payload),
                Err(error) => {
                    let start = payload.as_ptr().addr() - bytes.as_ptr().addr();
                    return (payloads, Some((error, Some(start))));
                }
            },
        }
    }
}

/// A reader may name any one of several faults, so this demands the same one only where that is
/// the first for every reader.
fn same_refusal(module: &Module, kind: &str, answer: &Value, (error, start): &Refusal) -> Verdict {
    let has_bodies = module.has(|kind| match kind {
        Kind::Enum(choice) => choice.is_open,
        kind => matches!(kind, Kind::Versioned(_)),
    });
    let in_frame = start.is_some_and(|start| start > 0);
    let wanted = match error.kind() {
        ErrorKind::Truncated if in_frame => "Invalid".into(),
        kind => format!("{kind:?}"),
    };
    // Each language weighs memory in its own way. And a stream finds a body's end only by reading it.
    let is_free = [kind, &wanted].contains(&"LimitExceeded")
        || has_bodies && matches!(kind, "Unsupported" | "Truncated")
        || has_bodies && (in_frame || error.to_string().contains("body")) && kind == "Invalid";
    // Some readers compare a count with the input before they read any element.
    let is_early = error.kind() == ErrorKind::Truncated
        && (module.typed.is_some()
            || module.has(|it| matches!(it, Kind::List { keys: Some(_), .. })))
        && answer["path"].as_str().unwrap().starts_with(&format!("{}[", error.path()));
    if is_free || is_early {
        return Ok(());
    }
    ensure(kind == wanted, || format!("Rust says: {error}"))?;
    let offset = error.offset().map(|offset| offset + start.unwrap_or(0));
    let is_same_place =
        answer["offset"] == Value::from(offset) && answer["path"] == error.path().to_string();
    ensure(is_same_place || has_batch(module), || format!("Rust's place is {offset:?}: {error}"))
}
