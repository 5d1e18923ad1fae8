//! The public benchmark's tables and picture, on fixed figures.

use xtask::report::{self, public};
use xtask::results::Results;

const OPERATIONS: [&str; 8] = [
    "encode-new",
    "encode-reused",
    "decode",
    "decode-in-place",
    "view",
    "access",
    "read",
    "update",
];

/// Records in which the best validating peer has 100 in every column, packline's rows 50, and its
/// batch 80. Each change replaces the figure that follows its text.
fn records(changes: &[(&str, &str)]) -> String {
    let mut lines = vec!["section\tpublic\tAbout.".to_owned()];
    for data in ["log", "mesh", "save", "game"] {
        for operation in OPERATIONS.into_iter().filter(|&it| (data, it) != ("mesh", "view")) {
            let decodes = !["access", "read", "update"].contains(&operation);
            let entries = [
                (true, "packline\tours\t50"),
                (true, "memcpy\tfloor\t2"),
                (!decodes, "trusting\tunvalidated\t1"),
                (decodes, "a<b&c\tpeer\t100"),
                (decodes, "archive\trival\t200"),
                (!decodes, "archive\trival\t100"),
                (operation != "update", "batch-for-size\tbatch\t80"),
            ];
            let entries = entries.iter().filter(|it| it.0);
            lines.extend(entries.map(|it| format!("time\t{data}/{operation}\t{}\t0", it.1)));
        }
        for (name, n) in
            [("packline", 50), ("a<b&c", 100), ("archive", 200), ("batch-for-size", 80)]
        {
            lines.push(format!("size\t{data}\t{name}\t{}\t{}\t{}\t{n}", n * 30, n * 20, n * 10));
        }
    }
    let mut text = lines.join("\n");
    for (before, figure) in changes {
        let start = text.find(before).unwrap() + before.len() + 1;
        let end = start + text[start..].find('\t').unwrap();
        text.replace_range(start..end, figure);
    }
    text
}

/// The terminal's text with single spaces, the page with plain spaces, and the picture.
fn render(changes: &[(&str, &str)]) -> [String; 3] {
    let results = Results::parse(&records(changes)).unwrap();
    let tables = public::tables(&results.sections[0]).unwrap();
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    [
        public::text(&tables).lines().map(squeeze).collect(),
        public::page(&tables, &results.sections[0]).replace('\u{a0}', " "),
        public::all_modes(&tables),
    ]
}

/// The texts of the picture's cells in one line of a data set.
fn drawn<'a>(picture: &'a str, data: &str, label: &str) -> Vec<&'a str> {
    let texts = picture.lines().filter_map(|it| it.strip_suffix("</text>")?.split_once('>'));
    let line = texts.skip_while(|it| it.1 != data).skip_while(|it| it.1 != label).skip(1);
    line.take_while(|it| it.0.contains("middle")).map(|it| it.1).collect()
}

#[test]
fn a_table_has_every_column_and_says_what_cannot_be_done() {
    let [text, page, _] = render(&[]);
    let mesh = "\
encode encode decode decode zlib zstd zstd
mesh new reused new in place borrow size size size time access read update
packline rows 50.0 ns 50.0 ns 50.0 ns 50.0 ns n/a 1,500 1,000 500 50.0 ns 50.0 ns 50.0 ns 50.0 ns
packline batch for size 80.0 ns 80.0 ns 80.0 ns 80.0 ns n/a 2,400 1,600 800 80.0 ns 80.0 ns † 80.0 ns † –
a<b&c 100 ns 100 ns 100 ns (100 ns) n/a 3,000 2,000 1,000 100 ns – – –
archive 200 ns 200 ns 200 ns (200 ns) n/a 6,000 4,000 2,000 200 ns 100 ns 100 ns 100 ns
trusting 1.00 ns 1.00 ns 1.00 ns
memcpy 2.00 ns 2.00 ns 2.00 ns 2.00 ns 2.00 ns 2.00 ns 2.00 ns

Losses of rows: none
Losses of batch for size: none
";
    assert!(text.contains(mesh), "{text}");
    let peer = "| a<b&c | 100 ns | 100 ns | 100 ns | (100 ns) | 100 ns | 3,000 | 2,000 | 1,000 | 100 ns | – | – | – |";
    assert_eq!(page.matches(peer).count(), 3, "{page}");
}

#[test]
fn a_loss_names_its_ratio_and_the_best_validating_peer() {
    let [text, page, picture] = render(&[
        ("save/decode\tpackline\tours", "150"),
        ("save/update\tpackline\tours", "101"),
        ("size\tsave\tarchive", "1200"),
    ]);
    let losses = "Losses of rows: decode new 1.50 (a<b&c), size 1.25 (archive), update 1.01 (archive)\n\
        Losses of batch for size: size 2.00 (archive)\n";
    assert!(text.contains(losses), "{text}");
    assert_eq!(text.matches(": none").count(), 6);
    assert!(losses.lines().all(|line| page.contains(&format!("\n- {line}\n"))), "{page}");

    let bold: Vec<_> = page.split("**").skip(1).step_by(2).collect();
    assert_eq!(bold, ["bold", "150 ns", "1,500", "101 ns", "2,400"]);

    assert_eq!(
        drawn(&picture, "save", "rows").join(" "),
        "0.50 0.50 1.50 a&lt;b&amp;c 0.50 0.50 1.25 archive 0.50 0.50 0.50 0.50 0.50 1.01 archive"
    );
    assert!(picture.contains(">Peers: a&lt;b&amp;c, archive. "), "{picture}");
    // The legend has a frame too.
    assert_eq!(picture.matches("stroke=").count(), 4 + 1);
}

#[test]
fn the_picture_claims_no_win_for_a_tie_or_for_less_validation() {
    let [.., picture] = render(&[
        ("mesh/encode-new\tbatch-for-size\tbatch", "100.4"),
        ("mesh/encode-reused\tbatch-for-size\tbatch", "99.6"),
        ("mesh/read\tbatch-for-size\tbatch", "0.1"),
        ("game/access\tbatch-for-size\tbatch", "300"),
    ]);
    assert_eq!(
        drawn(&picture, "mesh", "batch for size").join(" "),
        "1.00 1.00 0.80 0.80 n/a 0.80 0.80 0.80 0.80 0.80† &lt;0.01† –"
    );
    assert_eq!(drawn(&picture, "game", "batch for size")[9..], ["3.00", "archive", "0.80†", "–"]);
}

#[test]
fn the_short_picture_names_the_best_mode_in_each_cell() {
    let changes = [
        ("mesh/encode-new\tbatch-for-size\tbatch", "20"),
        ("mesh/read\tbatch-for-size\tbatch", "10"),
        ("mesh/update\tpackline\tours", "300"),
    ];
    let results = Results::parse(&records(&changes)).unwrap();
    let picture = public::best_modes(&public::tables(&results.sections[0]).unwrap());
    assert_eq!(
        drawn(&picture, "mesh", "mesh").join(" "),
        "0.20 batch: size 0.50 rows 0.50 rows 0.50 rows n/a 0.50 rows 0.50 rows 0.50 rows 0.50 rows \
         0.50 rows 0.10† batch: size 3.00 rows archive"
    );
}

#[test]
fn only_an_ordinary_decode_is_in_brackets() {
    let results = Results::parse(&records(&[]).replace("a<b&c", "postcard")).unwrap();
    let text = public::text(&public::tables(&results.sections[0]).unwrap());
    assert_eq!((text.matches("(100 ns)").count(), text.matches("(200 ns)").count()), (0, 4));
}

#[test]
fn a_part_of_the_benchmark_makes_no_table() {
    for (left_out, has_rows) in [("time\tgame/read\t", false), ("size\tlog\t", true)] {
        let records = records(&[]);
        let kept: Vec<_> = records.lines().filter(|line| !line.starts_with(left_out)).collect();
        let results = Results::parse(&kept.join("\n")).unwrap();
        assert_eq!(public::is_whole(&results.sections[0]), has_rows);
        assert!(public::tables(&results.sections[0]).is_err(), "{left_out}");
    }
}

#[test]
fn the_index_links_to_the_page_and_repeats_none_of_its_figures() {
    let index = report::index("", &Results::parse(&records(&[])).unwrap());
    assert!(index.contains("(public.md)") && !index.contains("0.50"), "{index}");
}
