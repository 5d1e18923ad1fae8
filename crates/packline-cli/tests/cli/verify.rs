use crate::support::{BAD_TEA, Folder, Item, TEA, TEA_LINE, checked};

/// The verdict on the frames must not depend on the schema, or on where they come from.
#[track_caller]
fn check(data: &[u8], code: i32, verdict: &str) {
    let folder = Folder::new::<Item>(data);
    folder.run("verify data").says(code, verdict);
    folder.run_with_stdin("verify --schema schema", "data").says(code, verdict);
}

#[test]
fn clean() {
    check(&[], 0, "clean: 0 frame(s), 0 byte(s)\n");
    check(&checked(&[TEA; 5000]), 0, "clean: 5000 frame(s), 70000 byte(s)\n");
}

#[test]
fn every_cut_of_the_last_frame_is_torn() {
    let log = checked(&[TEA; 2]);
    for left in 1..14 {
        check(
            &log[..14 + left],
            3,
            &format!("torn: 1 intact frame(s), then {left} bad byte(s) from byte 14 "),
        );
    }
    check(&[log, vec![0; 100_000]].concat(), 3, "then 100000 bad byte(s) from byte 28 ");
}

#[test]
fn damage_to_any_byte_of_an_inner_frame_is_corruption() {
    for at in 14..28 {
        let mut log = checked(&[TEA; 3]);
        log[at] ^= 0x40;
        check(
            &log,
            1,
            "corrupt: 1 intact frame(s), then damage from byte 14 to a valid header at byte 28\n",
        );
    }
}

#[test]
fn another_kind_of_file_gets_no_advice_to_truncate() {
    let ran = Folder::new::<Item>(&[]).run("verify schema");
    ran.says(1, "no frames: ");
    assert!(!ran.out.contains("truncate"));
}

#[test]
fn only_a_schema_finds_bad_payloads() {
    let log = checked(&[TEA, BAD_TEA, b"\x03t", TEA]);
    let folder = Folder::new::<Item>(&log);
    folder.run("verify data").says(0, "clean: 4");
    let found =
        "payloads: 2 of 4 do not decode, first frame 2: invalid bool 0x07 at byte 23, in gift\n";
    folder.run("verify -s schema data").says(1, found);
    folder.write("data", &log[..log.len() - 1]).run("verify -s schema data").says(1, "torn: 3");
}

#[test]
fn a_frame_over_the_limit_is_not_called_damage() {
    let folder = Folder::new::<Item>(&checked(&[TEA, &[0; 9]]));
    for args in ["verify data --max-frame-len 8", "verify -s schema data --max-frame-len 8"] {
        folder.run(args).fails(4, "at byte 14; see --max-frame-len");
    }
}

#[test]
fn a_frame_that_completes_a_torn_crc_by_chance_is_corruption() {
    let frames = (0..=255).map(|byte| checked(&[&[byte]]));
    let mut torn = frames.into_iter().find(|frame| frame[9] < 0x80).unwrap();
    let appended = checked(&[&vec![7; torn.pop().unwrap().into()]]);
    check(&[torn, appended].concat(), 1, "to a valid header at byte 9\n");
}

#[test]
fn every_damaged_range_is_listed() {
    let mut log = checked(&[TEA; 6]);
    for at in [20, 42, 83] {
        log[at] ^= 1;
    }
    let listed = "damaged: bytes 14..28\ndamaged: bytes 42..56\ndamaged: bytes 70..84\n\
                  total: 3 intact frame(s) and 3 damaged range(s) in 84 byte(s)\n";
    check(&log, 1, listed);
    check(&log, 1, "packline salvage FILE COPY");
}

#[test]
fn damage_is_listed_after_a_frame_over_the_limit() {
    let mut log = checked(&[&[0; 9], TEA, TEA]);
    log[25] ^= 1;
    let ran = Folder::new::<Item>(&log).run("verify data --max-frame-len 8");
    ran.fails(1, "see --max-frame-len");
    assert!(ran.out.starts_with("unchecked: bytes 0..18\n"), "{}", ran.out);
    assert!(ran.out.contains("damaged: bytes 18..32\n"), "{}", ran.out);
}

#[test]
fn keep_going_gives_every_intact_frame() {
    let mut log = checked(&[TEA; 5]);
    for at in [20, 42] {
        log[at] ^= 1;
    }
    let folder = Folder::new::<Item>(&log);
    let messages = "packline: data: frame 2: a frame does not match its checksum at byte 14; \
                    skipped bytes 14..28\n\
                    packline: data: frame 3: a frame's length does not match its checksum at byte 42; \
                    skipped bytes 42..56\n";
    let ran = folder.run("json -s schema -f checked --keep-going data");
    assert_eq!(ran.all(), (1, &*TEA_LINE.repeat(3), messages));
    let ran = folder.run("inspect -s schema -f checked --keep-going data");
    assert!(ran.code == 1 && ran.out.contains("frame 3, bytes 56..70\n"), "{}", ran.out);
    assert_eq!(folder.run("json -s schema -f checked data").out, TEA_LINE);
}

#[test]
fn frames_inside_a_torn_one_come_with_a_warning() {
    let log = [&checked(&[&[1; 90]])[..20], &checked(&[TEA; 2])].concat();
    check(&log, 1, "note: frames from byte 20 lie inside an unreadable one");
    let ran = Folder::new::<Item>(&log).run("json -s schema -f checked -k data");
    ran.fails(1, "frames from byte 20 lie inside an unreadable one");
    assert_eq!(ran.out, TEA_LINE.repeat(2));
}
