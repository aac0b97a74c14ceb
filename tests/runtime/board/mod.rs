//! A simulated board with OpenCL 1.1, the embedded profile and 64 MB, which `tests/board` plays.

mod crews;
mod failures;
mod geofence;
mod jobs;
mod shipping;
mod simulation;

use std::ffi::{CStr, CString};

use crate::process::in_child;

/// Cargo builds the library beside the test binaries.
fn library() -> String {
    let path = std::env::current_exe().unwrap().with_file_name("libflatcl_board.so");
    assert!(path.exists(), "{} is missing", path.display());
    path.to_str().unwrap().to_owned()
}

/// One of the board's own functions.
///
/// # Safety
///
/// `F` is its type.
unsafe fn function<F>(name: &CStr) -> F {
    let path = CString::new(library()).unwrap();
    // SAFETY: both are C strings, the library stays loaded, and the caller vouches for `F`.
    unsafe {
        let address = libc::dlsym(libc::dlopen(path.as_ptr(), libc::RTLD_NOW), name.as_ptr());
        assert!(!address.is_null(), "the board has no {name:?}");
        std::mem::transmute_copy(&address)
    }
}

#[derive(Clone, Copy)]
enum Count {
    Calls,
    LiveObjects,
    Violations,
}

fn count(count: Count) -> usize {
    let name = match count {
        Count::Calls => c"board_calls",
        Count::LiveObjects => c"board_live_objects",
        Count::Violations => c"board_violations",
    };
    // SAFETY: each of them has this type.
    unsafe { function::<extern "C" fn() -> usize>(name)() }
}

/// Counts driver calls from 1 again, and fails those from `first` to `last` with `code`.
fn fail_calls(first: usize, last: usize, code: i32) {
    // SAFETY: that is its type.
    unsafe { function::<extern "C" fn(usize, usize, i32)>(c"board_fail_calls")(first, last, code) }
}

/// Does `work` in a process whose driver is the board, with these further `variables`.
#[track_caller]
fn on_unchecked_board(variables: &[(&str, &str)], work: impl FnOnce()) {
    let (library, cache) = (library(), tempfile::tempdir().unwrap());
    let own =
        [("OPENCL_DYLIB_PATH", &*library), ("FLATCL_CACHE_DIR", cache.path().to_str().unwrap())];
    in_child(&[&own, variables].concat(), work);
}

/// As above, and `work` must ask nothing of the board that it lacks, and leave nothing behind.
#[track_caller]
fn on_board(variables: &[(&str, &str)], work: impl FnOnce()) {
    on_unchecked_board(variables, || {
        work();
        assert!(count(Count::Calls) > 0, "the board was not used");
        assert_eq!((count(Count::Violations), count(Count::LiveObjects)), (0, 0));
    });
}
