//! The exports for training, in which a worker holds a replica of the model.

use std::cell::RefCell;

use train::cpu::{Division, Replica};

thread_local! {
    static REPLICA: RefCell<Option<Replica>> = const { RefCell::new(None) };
}

fn with<T>(use_replica: impl FnOnce(&mut Replica) -> T) -> T {
    REPLICA.with_borrow_mut(|replica| use_replica(replica.as_mut().expect("a worker enlists before it trains")))
}

/// Becomes this `worker` of the division with these [`Division::to_words`], and says whether there was memory for it.
#[unsafe(no_mangle)]
pub extern "C" fn enlist(worker: usize, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> bool {
    REPLICA.set(Replica::new(Division::from_words([a, b, c, d, e, f]).plan(worker)));
    REPLICA.with_borrow(Option::is_some)
}

/// The address of one of the replica's arrays.
#[unsafe(no_mangle)]
pub extern "C" fn array(number: usize) -> *mut f32 {
    with(|replica| replica.arrays[number].as_mut_ptr())
}

/// Carries out the operations from `start` up to `end`.
#[unsafe(no_mangle)]
pub extern "C" fn operate(start: usize, end: usize) {
    with(|replica| replica.run(start..end));
}
