//! A row: one operation on one data set, and everyone who competes in it.

use std::cell::LazyCell;
use std::hint::black_box;
use std::rc::Rc;

/// Why a contestant is in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// packline.
    Ours,
    /// A batch of packline's, in a row where `Ours` writes rows.
    Batch,
    /// A competitor that validates its input.
    Peer {
        /// Whether it writes integers as varints, as packline does.
        varint: bool,
    },
    /// A competitor that trusts its input. It is shown, but never sets the headline ratio.
    Unvalidated,
    /// Moving the same data with no format at all.
    Floor,
}

/// The peers whose fastest sets a row's headline ratio.
#[derive(Clone, Copy, Debug)]
pub enum Against {
    /// Every peer that validates.
    AllPeers,
    /// The peers that write varints.
    VarintPeers,
    /// The fastest peers that write rows of full-width integers: savefile, speedy and wincode.
    FixedWidthPeers,
    /// The peer of this name.
    Peer(&'static str),
}

/// Views are against rkyv's validated access.
pub(crate) const RKYV: Against = Against::Peer("rkyv");

impl Against {
    /// Whether that contestant is one of them.
    pub fn includes(self, name: &str, role: Role) -> bool {
        let Role::Peer { varint } = role else { return false };
        match self {
            Self::AllPeers => true,
            Self::VarintPeers => varint,
            Self::FixedWidthPeers => matches!(name, "savefile" | "speedy" | "wincode"),
            Self::Peer(wanted) => name == wanted,
        }
    }
}

/// A heading of the report.
#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    /// Also names the report's page.
    pub title: &'static str,
    /// A line of Markdown that says what the data is.
    pub about: &'static str,
}

/// A benchmark, defined once for every driver. Making one generates no data.
pub struct Row {
    /// `workload/operation`.
    pub name: String,
    /// Ours, the peers and the floors. The first floor is the one that the summary shows.
    pub contestants: Vec<Contestant>,
    /// Who the headline ratio is against.
    pub against: Against,
    /// Where the report shows it.
    pub section: Section,
    /// Whether the report also measures it on ten times the data.
    pub grows: bool,
}

impl Row {
    /// A row whose headline is against every validating peer.
    pub fn new(workload: &str, operation: &str, contestants: Vec<Contestant>) -> Self {
        let name = format!("{workload}/{operation}");
        let section = Section::default();
        Self { name, contestants, against: Against::AllPeers, section, grows: false }
    }

    /// The first half of the name.
    pub fn workload(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(workload, _)| workload)
    }

    /// The second half of the name.
    pub fn operation(&self) -> &str {
        self.name.split_once('/').map_or("", |(_, operation)| operation)
    }

    /// A row for packline, and one for each other contestant that the gate counts.
    pub fn into_ours(self) -> impl Iterator<Item = Self> {
        let Self { name, contestants, against, section, grows } = self;
        contestants.into_iter().filter_map(move |mut it| {
            let name = if it.role == Role::Ours { name.clone() } else { it.gated_as.take()? };
            it.role = Role::Ours;
            Some(Self { name, contestants: vec![it], against, section, grows })
        })
    }

    /// Adds one more contestant.
    pub fn with(mut self, contestant: Contestant) -> Self {
        self.contestants.push(contestant);
        self
    }

    /// Narrows the headline ratio to some of the peers.
    pub fn against(self, against: Against) -> Self {
        Self { against, ..self }
    }

    /// Has the report measure it on ten times the data as well.
    pub fn growing(self) -> Self {
        Self { grows: true, ..self }
    }

    /// Whether `filter` is the start of the name, or of its operation: `log`, `log/decode`, `view`.
    /// A final `$` asks for the name to end there. The title of the row's section matches too.
    pub fn matches(&self, filter: &str) -> bool {
        let matches = |text: &str| match filter.strip_suffix('$') {
            Some(whole) => text == whole,
            None => text.starts_with(filter),
        };
        matches(&self.name) || matches(self.operation()) || filter == self.section.title
    }
}

/// One way to do a row's operation.
pub struct Contestant {
    /// Unique in its row.
    pub name: &'static str,
    /// Why it is there.
    pub role: Role,
    /// Gives its encoded form, in the one row of a workload that compares sizes.
    pub encoded: Option<Box<dyn Fn() -> Vec<u8>>>,
    /// The name of its row in the gate, if the gate counts it beside `Ours`.
    pub gated_as: Option<String>,
    setup: Box<dyn Fn() -> Prepared>,
}

impl Contestant {
    /// `setup` builds the inputs, asserts that the operation gives the right answer, and returns
    /// the loop to time.
    pub fn new(name: &'static str, role: Role, setup: impl Fn() -> Prepared + 'static) -> Self {
        Self { name, role, encoded: None, gated_as: None, setup: Box::new(setup) }
    }

    /// Sets up afresh. Panics if the contestant's answer is wrong.
    pub fn prepare(&self) -> Prepared {
        (self.setup)()
    }
}

/// A contestant whose answer has been checked, ready to be timed.
pub struct Prepared {
    /// The length of the encoded form, if there is one.
    pub size: Option<usize>,
    timed_loop: Box<dyn FnMut(u64)>,
}

impl Prepared {
    /// Each iteration calls `step` on `input` and drops the result. The loop is compiled for this
    /// `step`, and the optimizer can neither see the input nor discard the result.
    pub fn new<I: ?Sized, R>(
        size: Option<usize>,
        input: impl std::ops::Deref<Target = I> + 'static,
        mut step: impl FnMut(&I) -> R + 'static,
    ) -> Self {
        let timed_loop = move |iterations| {
            let input = &*input;
            for _ in 0..iterations {
                black_box(&step(black_box(input)));
            }
        };
        Self { size, timed_loop: Box::new(timed_loop) }
    }

    /// Does the operation `iterations` times.
    pub fn run(&mut self, iterations: u64) {
        (self.timed_loop)(iterations);
    }
}

type Generator<T> = Box<dyn FnOnce() -> T>;

/// A data set that is generated on first use, and freed with the last row that has it.
pub struct Data<T>(Rc<LazyCell<T, Generator<T>>>);

impl<T: Clone> Data<T> {
    /// Does not call `generate` yet.
    pub fn new(generate: impl FnOnce() -> T + 'static) -> Self {
        // The copy is compact. The original lies between the holes of the generator's temporaries,
        // which would scatter the allocations of whoever ran first.
        Self(Rc::new(LazyCell::new(Box::new(|| generate().clone()))))
    }
}

impl<T> Clone for Data<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> std::ops::Deref for Data<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
