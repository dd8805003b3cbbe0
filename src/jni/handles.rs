//! The objects that Java holds pointers to, so that those left open by a class loader that has gone
//! can be freed.
//!
//! One mapping of the library serves one class loader after another. Java 8 unloads a library while
//! finalizers can still call it, so `JNI_OnUnload` does not prove that a handle is out of reach. Only
//! a cleared weak reference to the class does.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jni::Env;
use jni::objects::JClass;
use jni::refs::Weak;

use super::failure::Fallible;
use crate::error::{Error, Result};

static OPEN: Mutex<Open> = Mutex::new(Open {
    loads: 0,
    classes: Vec::new(),
    handles: BTreeMap::new(),
});

struct Open {
    /// How many classes have loaded this mapping.
    loads: u64,
    /// Those that may be alive, oldest first, each with the number of its load.
    classes: Vec<(u64, Weak<JClass<'static>>)>,
    /// By address, with the latest load when each was made. No later class can hold it.
    handles: BTreeMap<u64, (u64, Owned)>,
}

/// A box of any type, which Java borrows by its address.
struct Owned(*mut dyn Send);

// SAFETY: it owns what it points to, which is `Send`.
unsafe impl Send for Owned {}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: it was a box, and Java has released it or can no longer reach it.
        drop(unsafe { Box::from_raw(self.0) });
    }
}

fn open() -> MutexGuard<'static, Open> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Notes a class that has loaded the library, before it makes any handle.
pub(super) fn serve(env: &Env<'_>, class: &JClass<'_>) -> Fallible<()> {
    let class = env.new_weak_ref(class)?;
    let open = &mut *open();
    open.loads += 1;
    open.classes.push((open.loads, class));
    Ok(())
}

/// Keeps `object` until it is released, and returns its address.
pub(super) fn lend(object: Box<dyn Send>) -> u64 {
    let object = Box::into_raw(object);
    let address = object.cast::<()>() as u64;
    let open = &mut *open();
    open.handles.insert(address, (open.loads, Owned(object)));
    address
}

/// # Safety
/// No call is using the handle, and none will.
pub(super) unsafe fn release(address: u64) -> Result<()> {
    // A reader waits for its threads, so it is dropped outside the lock.
    let owned = open().handles.remove(&address);
    owned
        .map(drop)
        .ok_or_else(|| Error::internal("a handle was released twice"))
}

/// Frees the handles of classes that have been collected.
pub(super) fn free_orphans(env: &Env<'_>) {
    let mut open = open();
    open.classes
        .retain(|(_, class)| !class.is_garbage_collected(env).unwrap_or(false));
    let oldest = open.classes.first().map_or(u64::MAX, |&(load, _)| load);
    let (orphans, held): (BTreeMap<_, _>, _) = std::mem::take(&mut open.handles)
        .into_iter()
        .partition(|&(_, (load, _))| load < oldest);
    open.handles = held;
    drop(open);
    drop(orphans);
}
