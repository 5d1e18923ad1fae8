//! The machine stack: how much of it is in use, and how to move a cursor onto it.

use core::mem::ManuallyDrop;

/// An address at the end of the caller's stack frame. Stacks grow towards zero on all targets that Rust has.
#[inline(always)]
pub fn position() -> usize {
    // The register is read where possible, because a sanitizer may keep locals off the stack.
    core::cfg_select! {
        miri => usize::MAX,
        all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64") => {
            let position;
            // SAFETY: copies the stack pointer to a register, and touches nothing else. It is not `pure`,
            // since its result depends on more than its inputs.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                core::arch::asm!("mov {}, rsp", out(reg) position, options(nomem, preserves_flags));
                #[cfg(target_arch = "aarch64")]
                core::arch::asm!("mov {}, sp", out(reg) position, options(nomem, preserves_flags));
            }
            position
        }
        _ => {
            // A local of the caller could lie anywhere in its frame, above a large value too.
            #[inline(never)]
            fn below_caller() -> usize {
                let marker = 0u8;
                core::hint::black_box(&raw const marker).addr()
            }
            below_caller()
        }
    }
}

/// The lowest address of this thread's stack, where the system tells it.
pub fn bottom() -> Option<usize> {
    core::cfg_select! {
        all(feature = "std", target_os = "linux", not(miri)) => {
            fn ask() -> Option<usize> {
                let mut attributes = core::mem::MaybeUninit::uninit();
                let (mut bottom, mut len) = (core::ptr::null_mut(), 0);
                // SAFETY: the attributes are used only if the first call has filled them, and then freed.
                unsafe {
                    (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0).then_some(())?;
                    let status = libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut len);
                    libc::pthread_attr_destroy(attributes.as_mut_ptr());
                    (status == 0).then(|| bottom.addr())
                }
            }
            // For the main thread, asking reads a file.
            std::thread_local!(static BOTTOM: Option<usize> = ask());
            BOTTOM.with(|bottom| *bottom)
        }
        _ => None,
    }
}

/// Does what `work(place)` does, but on a local copy that is moved back afterwards. The compiler
/// must store a cursor behind a reference after each step; a local one stays in registers.
#[inline(always)]
pub fn with_local<T, R>(place: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    struct MoveBack<'a, T> {
        place: &'a mut T,
        local: &'a mut ManuallyDrop<T>,
    }

    impl<T> Drop for MoveBack<'_, T> {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: `local` is not used again, and `place` holds a value that was moved out.
            unsafe { core::ptr::write(self.place, ManuallyDrop::take(self.local)) }
        }
    }

    // SAFETY: the guard keeps `place` borrowed until it has written a value back, on unwinding too.
    let mut local = ManuallyDrop::new(unsafe { core::ptr::read(place) });
    // The copy lies outside the guard, so that lending it does not also give away `place`.
    let guard = MoveBack { place, local: &mut local };
    work(guard.local)
}

/// Runs `work` inside `object`, unless this thread is already inside it in an outer call.
#[cfg(feature = "std")]
pub fn unless_entered<T: ?Sized, R>(object: &T, work: impl FnOnce() -> R) -> Option<R> {
    /// One call's entry in a list that lies on the stack.
    struct Entry {
        /// The address and the size, since a field may start where its owner does.
        object: (usize, usize),
        outer: *const Entry,
    }

    /// Takes the innermost entry off the list, on unwinding too.
    struct Leave(*const Entry);

    impl Drop for Leave {
        fn drop(&mut self) {
            INNERMOST.set(self.0);
        }
    }

    std::thread_local! {
        static INNERMOST: core::cell::Cell<*const Entry> = const { core::cell::Cell::new(core::ptr::null()) };
    }

    let object = (core::ptr::from_ref(object).addr(), size_of_val(object));
    let entry = Entry { object, outer: INNERMOST.get() };
    let mut outer = entry.outer;
    // SAFETY: an entry is on the list only while the call that holds it runs, further out on this stack.
    while let Some(entered) = unsafe { outer.as_ref() } {
        if entered.object == object {
            return None;
        }
        outer = entered.outer;
    }
    let _leave = Leave(INNERMOST.replace(&raw const entry));
    Some(work())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{panic, vec};

    #[test]
    fn the_local_copy_is_moved_back_after_a_panic() {
        let mut list = vec![1];
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            with_local(&mut list, |list| {
                list.extend(2..100);
                panic!("on purpose")
            })
        }));
        assert!(outcome.is_err());
        assert!(list.into_iter().eq(1..100));
    }
}
