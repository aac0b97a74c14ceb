//! The part of PROJ's C interface that the command uses.
//!
//! PROJ's objects belong to one thread. Each thread has a context of its own, and only text and
//! numbers pass between threads.

mod object;
mod pipeline;

pub use object::{Area, Object};
pub use pipeline::{Direction, NO_STEPS, Pipeline};

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{self, NonNull};

use anyhow::{Result, anyhow};
use proj_sys::*;

struct Context(*mut PJ_CONTEXT);

thread_local! {
    static CONTEXT: Context = Context::new();
    /// What PROJ last logged. Its error numbers say much less.
    static COMPLAINT: RefCell<String> = const { RefCell::new(String::new()) };
}

impl Context {
    fn new() -> Context {
        // A path with nothing under it leaves PROJ the registry that is built in. Another PROJ's
        // files may be of another version, and would make results differ between machines.
        let nowhere = [c"/dev/null".as_ptr()];
        // SAFETY: the context is new, and PROJ copies the paths.
        unsafe {
            let context = proj_context_create();
            proj_log_func(context, ptr::null_mut(), Some(log));
            proj_context_set_search_paths(context, 1, nowhere.as_ptr());
            proj_context_set_enable_network(context, 0);
            Context(context)
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the thread is ending, and no `Handle` can leave it or is kept in a thread-local.
        unsafe { proj_context_destroy(self.0) };
    }
}

fn context() -> *mut PJ_CONTEXT {
    CONTEXT.with(|context| context.0)
}

unsafe extern "C" fn log(_: *mut c_void, _: c_int, message: *const c_char) {
    // SAFETY: PROJ passes a string.
    let message = unsafe { text(message) }.unwrap_or_default();
    let cause = message.strip_prefix("proj_").and_then(|rest| rest.split_once(": "));
    _ = COMPLAINT.try_with(|last| last.replace(cause.map_or(&*message, |(_, own)| own).into()));
}

fn complaint() -> anyhow::Error {
    anyhow!(COMPLAINT.take())
}

/// # Safety
///
/// `string` is null or ends in a NUL.
unsafe fn text(string: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}

/// Owns a `PJ` of this thread's context.
struct Handle(NonNull<PJ>);

impl Handle {
    /// # Safety
    ///
    /// `made` is null, or a new object of this thread's context.
    unsafe fn new(made: *mut PJ) -> Result<Handle> {
        NonNull::new(made).map(Handle).ok_or_else(complaint)
    }

    fn parse(text: &str) -> Result<Handle> {
        let text = CString::new(text)?;
        // SAFETY: the text outlives the call, which makes a new object.
        unsafe { Handle::new(proj_create(context(), text.as_ptr())) }
    }

    fn get(&self) -> *mut PJ {
        self.0.as_ptr()
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { proj_destroy(self.get()) };
    }
}
