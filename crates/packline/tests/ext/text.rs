//! Strings of other crates, and URLs.

use compact_str::CompactString;
use packline::ErrorKind::{Invalid, NonCanonical};
use packline::field::whole;
use packline::schema::Schema;
use packline::{Config, encode};
use smol_str::SmolStr;
use url::Url;

use crate::common::{CANONICAL, assert_fails, assert_limit, assert_refused, assert_wire, failure};
use crate::{assert_survive, read_as};

macro_rules! small_string {
    ($name:ident, $type:ty) => {
        #[test]
        fn $name() {
            assert_wire(<$type>::from("hé"), "03 68 c3 a9");
            // These crates move to the heap at 24 and at 25 bytes.
            assert_survive([0, 23, 24, 25, 5000].map(|len| <$type>::from("a".repeat(len))));
            assert_refused::<$type>("01 ff", Invalid);
            assert_eq!(Schema::of::<$type>(), Schema::of::<String>());

            let mut bytes = encode(&"short").unwrap();
            let tight = Config::new().with_max_alloc(99);
            tight.with_max_alloc(0).decode::<$type>(&bytes).unwrap();
            packline::replace(&mut bytes, whole::<$type>(), &*"a".repeat(100)).unwrap();
            assert_eq!(packline::get_view(&bytes, whole::<$type>()).unwrap().len(), 100);
            assert_limit(failure(tight.decode::<$type>(&bytes)), "max_alloc");
            assert_limit(failure(tight.decode_from::<$type>(&bytes[..])), "max_alloc");
            assert_eq!(packline::decode_from::<$type>(&bytes[..]).unwrap().len(), 100);
        }
    };
}

small_string!(smol_str_is_a_string, SmolStr);
small_string!(compact_str_is_a_string, CompactString);

#[test]
fn a_url_is_its_normal_text() {
    assert_wire(Url::parse("a:b").unwrap(), "03 61 3a 62");
    let urls = [
        "https://user:pass@bücher.example:8443/a b/../c?q=é#top",
        "http://[::1]/",
        "file:///C:/dir/file",
        "data:text/plain,Hello?World#",
        "web+demo:/.//not-a-host/",
    ];
    assert_survive(urls.map(|text| Url::parse(text).unwrap()));
    assert_eq!(Schema::of::<Url>(), Schema::of::<String>());

    let loose = encode(&"HTTP://Example.com:80").unwrap();
    assert_eq!(packline::decode::<Url>(&loose).unwrap().as_str(), "http://example.com/");
    assert_fails(CANONICAL.decode::<Url>(&loose), NonCanonical, "normal form");
    let error = assert_fails(read_as::<Vec<Url>>(&["a:b", "/c"].to_vec()), Invalid, "relative URL");
    assert_eq!((error.offset(), error.path().to_string()), (Some(5), "[1]".into()));

    let escaped = encode(&format!("a:{}", "é".repeat(20))).unwrap();
    assert_limit(failure(Config::new().with_max_alloc(100).decode::<Url>(&escaped)), "max_alloc");
}

#[test]
fn a_url_that_would_be_read_as_another_is_refused() {
    let edited = |text, edit: fn(&mut Url)| {
        let mut url = Url::parse(text).unwrap();
        edit(&mut url);
        url
    };
    let mut urls = vec![
        edited("a:/x", |url| url.set_path("//host/x")),
        edited("a:x", |url| url.set_path("x ")),
        edited("a:x", |url| url.set_path("x?y")),
        edited("a://h/x", |url| url.set_ip_host([1, 2, 3, 4].into()).unwrap()),
    ];
    if cfg!(unix) {
        let climbing = Url::from_file_path("/srv/app/../etc/x").unwrap();
        assert_fails(encode(&climbing), packline::ErrorKind::Unsupported, "read back");
        assert!(packline::columns::encode(&[climbing]).is_err());
        urls.extend(["/a/./b", "/C|/x", "/a b"].map(|path| Url::from_file_path(path).unwrap()));
    }
    for url in urls {
        if let Ok(bytes) = encode(&url) {
            let back: Url = packline::decode(&bytes).unwrap();
            assert_eq!((&back, back.host_str(), back.path()), (&url, url.host_str(), url.path()));
        }
    }
}
