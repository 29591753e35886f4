//! The exports for training, in which a worker holds a replica of the model.

use std::cell::RefCell;

use train::cpu::{Replica, Sharding};

thread_local! {
    static REPLICA: RefCell<Option<Replica>> = const { RefCell::new(None) };
}

fn with<T>(use_replica: impl FnOnce(&mut Replica) -> T) -> T {
    REPLICA.with_borrow_mut(|replica| use_replica(replica.as_mut().expect("create_replica is called before training")))
}

/// Becomes this `worker` of the sharding with these [`Sharding::to_words`], and says whether there was memory for it.
#[unsafe(no_mangle)]
pub extern "C" fn create_replica(worker: usize, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> bool {
    REPLICA.set(Replica::new(Sharding::from_words([a, b, c, d, e, f]).plan(worker)));
    REPLICA.with_borrow(Option::is_some)
}

/// The address of one of the replica's arrays.
#[unsafe(no_mangle)]
pub extern "C" fn array_address(number: usize) -> *mut f32 {
    with(|replica| replica.arrays[number].as_mut_ptr())
}

/// Carries out the operations from `start` up to `end`.
#[unsafe(no_mangle)]
pub extern "C" fn run_ops(start: usize, end: usize) {
    with(|replica| replica.run(start..end));
}
