//! A lock that one thread takes all the time, and others once in a while.
//!
//! Each side raises its flag, and then looks at the other's. That needs a full fence on both sides,
//! which would double the time to append a small record. On Linux, `membarrier` lets the rare side pay for both.

use alloc::sync::Arc;
use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use core::sync::atomic::{AtomicBool, compiler_fence, fence};
use core::time::Duration;
use std::sync::{Mutex, PoisonError};

/// The side that takes the lock often.
pub struct Owner<T>(Arc<Shared<T>>);

/// The other side.
pub struct Guest<T>(Arc<Shared<T>>);

struct Shared<T> {
    has_owner: AtomicBool,
    has_guest: AtomicBool,
    /// Whether a guest's `membarrier` stands for the owner's fence.
    is_biased: bool,
    /// A guest holds it throughout, and so does an owner that has met one.
    turn: Mutex<()>,
    value: UnsafeCell<T>,
}

// SAFETY: as for a mutex, one thread at a time reaches the value.
unsafe impl<T: Send> Sync for Shared<T> {}

/// Lowers a flag, also after a panic.
struct Raised<'a>(&'a AtomicBool);

impl Drop for Raised<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

/// The value, while its owner holds the lock.
pub struct Held<'a, T> {
    shared: &'a Shared<T>,
    _raised: Raised<'a>,
    value: PhantomData<&'a mut T>,
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: `Owner::lock` has kept all others out, until the flag is lowered.
        unsafe { &*self.shared.value.get() }
    }
}

impl<T> DerefMut for Held<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above, and this is borrowed.
        unsafe { &mut *self.shared.value.get() }
    }
}

impl<T> Owner<T> {
    /// Puts `value` behind a lock.
    pub fn new(value: T) -> Self {
        Self::with_bias(value, has_membarrier())
    }

    fn with_bias(value: T, is_biased: bool) -> Self {
        let (has_owner, has_guest, turn) = Default::default();
        Self(Arc::new(Shared { has_owner, has_guest, is_biased, turn, value: value.into() }))
    }

    /// A way in for another thread.
    pub fn guest(&self) -> Guest<T> {
        Guest(self.0.clone())
    }

    /// Holds the lock until the result is dropped.
    #[inline]
    pub fn lock(&mut self) -> Held<'_, T> {
        let shared = &*self.0;
        let raised = Raised(&shared.has_owner);
        shared.has_owner.store(true, Release);
        if shared.is_biased {
            compiler_fence(SeqCst)
        } else {
            fence(SeqCst)
        }
        if shared.has_guest.load(Acquire) {
            shared.wait_for_guest();
        }
        // There is one owner, and it is borrowed. Of two threads that each raise a flag, pass a
        // fence and read the other's, one sees it raised; the owner saw no guest, so any guest sees the
        // owner, and waits. Or the owner raised its flag while it held `turn`, which a guest takes first.
        Held { shared, _raised: raised, value: PhantomData }
    }
}

impl<T> Shared<T> {
    #[cold]
    fn wait_for_guest(&self) {
        self.has_owner.store(false, Release);
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_owner.store(true, Release);
    }
}

impl<T> Guest<T> {
    /// Runs `work` on the value.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let shared = &*self.0;
        let _turn = shared.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let _raised = Raised(&shared.has_guest);
        shared.has_guest.store(true, Release);
        fence(SeqCst);
        // Once it has worked in a process, it always does.
        assert!(!shared.is_biased || membarrier(false), "membarrier has stopped working");
        fence(SeqCst);
        while shared.has_owner.load(Acquire) {
            std::thread::sleep(Duration::from_micros(100));
        }
        // SAFETY: `turn` keeps other guests out. The owner has left, and will see this guest before it
        // comes back.
        work(unsafe { &mut *shared.value.get() })
    }
}

fn has_membarrier() -> bool {
    static IS_REGISTERED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| membarrier(true));
    *IS_REGISTERED
}

/// Makes each running thread of the process pass a full fence, or `registers` the process for that.
fn membarrier(registers: bool) -> bool {
    core::cfg_select! {
        all(target_os = "linux", not(miri)) => {
            let command = match registers {
                true => libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED,
                false => libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED,
            };
            // SAFETY: it touches no memory.
            unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
        }
        _ => {
            let _ = registers;
            false
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::hint::black_box;

    #[test]
    fn no_update_is_lost_with_the_bias_or_without() {
        for is_biased in [false, has_membarrier()] {
            let (mut owner, mut own) = (Owner::with_bias(0u64, is_biased), 0);
            let add = |count: &mut u64| *count = (0..20).fold(*count, |it, _| black_box(it)) + 1;
            let guests = [owner.guest(), owner.guest()]
                .map(|guest| std::thread::spawn(move || (0..500).for_each(|_| guest.with(add))));
            while !guests.iter().all(|guest| guest.is_finished()) {
                add(&mut owner.lock());
                own += 1;
            }
            assert_eq!(*owner.lock(), own + 1000);
        }
    }
}
