//! Keeps a panic in the check from the program, which did not ask for that call.

/// A reader may panic on bytes that its writer never gives, such as those of a shortened value. So it
/// gets those only where a panic can be caught.
pub(super) const CATCHES_PANICS: bool = cfg!(all(feature = "std", panic = "unwind"));

/// `None` after a panic, which the program's panic hook is not told of.
#[cfg(all(feature = "std", panic = "unwind"))]
pub(super) fn catch<R>(run: impl FnOnce() -> R) -> Option<R> {
    use alloc::boxed::Box;
    use core::cell::Cell;
    use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
    use std::sync::OnceLock;

    type Hook = Box<dyn Fn(&PanicHookInfo<'_>) + Send + Sync>;
    static OUTER_HOOK: OnceLock<Hook> = OnceLock::new();
    std::thread_local!(static IS_CHECKING: Cell<bool> = const { Cell::new(false) });

    // A thread that is panicking may not change the hook.
    if !std::thread::panicking() {
        OUTER_HOOK.get_or_init(|| {
            let outer = panic::take_hook();
            panic::set_hook(Box::new(|info| {
                if !IS_CHECKING.get() {
                    OUTER_HOOK.wait()(info);
                }
            }));
            outer
        });
    }
    let was_checking = IS_CHECKING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    IS_CHECKING.set(was_checking);
    outcome.ok()
}

#[cfg(not(all(feature = "std", panic = "unwind")))]
pub(super) fn catch<R>(run: impl FnOnce() -> R) -> Option<R> {
    Some(run())
}
