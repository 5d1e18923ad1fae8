//! Tables, and the numbers in them.

/// A table and the blank line after it. Every column but the first is set to the right.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text =
        format!("| {} |\n| --- |{}\n", header.join(" | "), " ---: |".repeat(header.len() - 1));
    text.extend(rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | "))));
    text + "\n"
}

/// A block that stays closed until it is clicked.
pub fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}</details>\n\n")
}

/// Three digits and a unit.
pub fn duration(nanoseconds: f64) -> String {
    let (value, unit) = match nanoseconds {
        ..999.5 => (nanoseconds, "ns"),
        ..999.5e3 => (nanoseconds / 1e3, "µs"),
        _ => (nanoseconds / 1e6, "ms"),
    };
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// Whether a ratio prints as more than 1.00.
pub fn is_loss(ratio: f64) -> bool {
    ratio >= 1.005
}

/// A ratio to a peer, bold if packline loses.
pub fn ratio(ratio: f64) -> String {
    if is_loss(ratio) { format!("**{ratio:.2}**") } else { format!("{ratio:.2}") }
}

/// The name of a section's page, without the extension.
pub fn file_stem(title: &str) -> String {
    title.replace(|it: char| !it.is_ascii_alphanumeric(), "-")
}
