//! Five versions of one type, each convertible to and from the plain facts that it holds.

use packline::schema::{Unknown, UnknownVariant};
use packline::{Deserialize, DeserializeOwned, Serialize};

/// Everything that any version can say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub hops: u32,
    pub note: String,
    pub items: Vec<(u32, String)>,
    pub status: Status,
    pub priority: u8,
    pub tags: Vec<String>,
    pub eta: Option<i64>,
    pub coupon: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Open,
    Shipped(u32),
    Held(String),
    Unknown(u32),
}

pub const DEFAULT_PRIORITY: u8 = 7;

fn default_priority() -> u8 {
    DEFAULT_PRIORITY
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
pub struct ItemV1(u32, #[packline(unknown)] Unknown);

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 2)]
pub struct ItemV2(u32, #[packline(since = 2)] String, #[packline(unknown)] Unknown);

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
pub enum StatusV1 {
    Open,
    Shipped(u32),
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
pub enum StatusV2 {
    Open,
    Shipped(u32),
    Held(String),
}

/// One version's way to hold a `T`.
pub trait Holds<T> {
    fn new(facts: &T) -> Self;
    fn facts(&self) -> T;
}

impl Holds<(u32, String)> for ItemV1 {
    fn new(item: &(u32, String)) -> Self {
        Self(item.0, Unknown::new())
    }

    fn facts(&self) -> (u32, String) {
        (self.0, String::new())
    }
}

impl Holds<(u32, String)> for ItemV2 {
    fn new(item: &(u32, String)) -> Self {
        Self(item.0, item.1.clone(), Unknown::new())
    }

    fn facts(&self) -> (u32, String) {
        (self.0, self.1.clone())
    }
}

impl Holds<Status> for StatusV1 {
    fn new(status: &Status) -> Self {
        if let Status::Shipped(day) = status { Self::Shipped(*day) } else { Self::Open }
    }

    fn facts(&self) -> Status {
        match self {
            Self::Open => Status::Open,
            Self::Shipped(day) => Status::Shipped(*day),
            Self::Other(variant) => Status::Unknown(variant.tag()),
        }
    }
}

impl Holds<Status> for StatusV2 {
    fn new(status: &Status) -> Self {
        match status {
            Status::Shipped(day) => Self::Shipped(*day),
            Status::Held(reason) => Self::Held(reason.clone()),
            _ => Self::Open,
        }
    }

    fn facts(&self) -> Status {
        match self {
            Self::Open => Status::Open,
            Self::Shipped(day) => Status::Shipped(*day),
            Self::Held(reason) => Status::Held(reason.clone()),
        }
    }
}

pub trait Order: Holds<Facts> + Serialize + DeserializeOwned + PartialEq + std::fmt::Debug {
    /// A proxy's edit.
    fn hop(&mut self);
}

macro_rules! orders {
    ($(
        $name:ident = $version:tt, $item:ty, $status:ty,
        { $($(#[$attribute:meta])* $field:ident: $type:ty),* }
    )*) => {$(
        #[derive(Serialize, Deserialize, Debug, PartialEq)]
        #[packline(version = $version)]
        pub struct $name {
            hops: u32,
            items: Vec<$item>,
            status: $status,
            $($(#[$attribute])* $field: $type,)*
            #[packline(unknown)]
            rest: Unknown,
        }

        impl Holds<Facts> for $name {
            fn new(facts: &Facts) -> Self {
                Self {
                    hops: facts.hops,
                    items: facts.items.iter().map(Holds::new).collect(),
                    status: Holds::new(&facts.status),
                    $($field: facts.$field.clone(),)*
                    rest: Unknown::new(),
                }
            }

            fn facts(&self) -> Facts {
                let mut facts = Facts {
                    hops: self.hops,
                    items: self.items.iter().map(Holds::facts).collect(),
                    status: self.status.facts(),
                    priority: DEFAULT_PRIORITY,
                    ..Facts::default()
                };
                $(facts.$field.clone_from(&self.$field);)*
                facts
            }
        }

        impl Order for $name {
            fn hop(&mut self) {
                self.hops += 1;
            }
        }
    )*};
}

orders! {
    V1 = 1, ItemV1, StatusV1, { note: String }
    V2 = 2, ItemV1, StatusV1, {
        note: String,
        #[packline(since = 2, default = "default_priority")] priority: u8
    }
    V3 = 3, ItemV1, StatusV2, {
        #[packline(retired = 3)] note: String,
        #[packline(since = 2, default = "default_priority")] priority: u8,
        #[packline(since = 3)] tags: Vec<String>
    }
    V4 = 4, ItemV2, StatusV2, {
        #[packline(retired = 3)] note: String,
        #[packline(since = 2, default = "default_priority")] priority: u8,
        #[packline(since = 3)] tags: Vec<String>,
        #[packline(since = 4)] eta: Option<i64>
    }
    V5 = 5, ItemV2, StatusV2, {
        #[packline(retired = 3)] note: String,
        #[packline(since = 2, retired = 5, default = "default_priority")] priority: u8,
        #[packline(since = 3)] tags: Vec<String>,
        #[packline(since = 4)] eta: Option<i64>,
        #[packline(since = 5)] coupon: String
    }
}
