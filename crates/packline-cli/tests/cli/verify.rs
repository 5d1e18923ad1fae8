use crate::support::{BAD_TEA, Folder, Item, TEA, checked};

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
