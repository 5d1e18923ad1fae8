//! The machine stack: how much of it is in use, and how to move a cursor onto it.

use core::mem::ManuallyDrop;

/// An address in the caller's stack frame. Stacks grow towards zero on all targets that Rust has.
#[inline(always)]
pub fn position() -> usize {
    // The register is read where possible, because a sanitizer may keep locals off the stack.
    core::cfg_select! {
        miri => usize::MAX,
        all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64") => {
            let position;
            // SAFETY: copies the stack pointer to a register, and touches nothing else.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                core::arch::asm!("mov {}, rsp", out(reg) position, options(pure, nomem, preserves_flags));
                #[cfg(target_arch = "aarch64")]
                core::arch::asm!("mov {}, sp", out(reg) position, options(pure, nomem, preserves_flags));
            }
            position
        }
        _ => {
            let marker = 0u8;
            core::hint::black_box(&raw const marker).addr()
        }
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
