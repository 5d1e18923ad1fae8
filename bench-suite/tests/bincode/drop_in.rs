//! A program written for bincode 1 compiles, and does the same, with only its import changed.

macro_rules! program {
    () => {
        use std::error::Error;
        use std::io::{Cursor, Read, Write};

        #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        struct Entry<'a> {
            id: u32,
            name: &'a str,
            data: &'a [u8],
        }

        fn save<T: serde::Serialize + ?Sized>(
            to: &mut dyn Write,
            value: &T,
        ) -> bincode::Result<()> {
            bincode::serialize_into::<_, T>(to, value)
        }

        fn load(from: impl Read) -> Result<String, bincode::Error> {
            bincode::deserialize_from::<_, String>(from)
        }

        fn append(to: &mut Vec<u8>) -> bincode::Result<()> {
            to.write_all(b"!")?;
            Ok(())
        }

        pub fn run() -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
            let entry = Entry { id: 7, name: "Ada", data: &[1, 2] };
            let mut bytes: Vec<u8> = bincode::serialize(&entry)?;
            let size: u64 = bincode::serialized_size::<Entry>(&entry)?;
            save(&mut bytes, "unsized")?;
            append(&mut bytes)?;
            assert_eq!(bincode::deserialize::<Entry>(&bytes)?, entry);

            let mut file = Cursor::new(&bytes);
            file.set_position(size);
            assert_eq!(load(&mut file)?, "unsized");
            assert_eq!(file.position() + 1, bytes.len() as u64);
            assert!(load(file).is_err());
            Ok(bytes)
        }
    };
}

mod before {
    use bincode1 as bincode;
    program!();
}

mod after {
    use packline::serde::bincode1 as bincode;
    program!();
}

#[test]
fn only_the_import_changes() {
    assert_eq!(after::run().unwrap(), before::run().unwrap());
}
