//! Trains one model on both devices, in turns.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::lock::Mutex;
use gloo_timers::future::TimeoutFuture;
use kernels::{Fault, Host};
use leptos::prelude::*;
use train::Lesson;
use wasm_bindgen_futures::spawn_local;

use super::referee::Referee;
use super::runner::Runner;
use super::trainees::Trainees;
use super::turn::PAINT_MILLISECONDS;
use crate::lab::lab;
use crate::lab::results::{Activity, Notice, Run, Side, results};

/// A run with no steps of the reader's choosing takes this many, and pauses after so many seconds.
pub const USUAL: (usize, f64) = (1000, 60.0);

thread_local! {
    static TRAINEES: Rc<Mutex<Option<Trainees>>> = Rc::default();
    static WISH: RefCell<Option<Wish>> = RefCell::default();
    /// A task is waiting to write samples.
    static WILL_SAMPLE: Cell<bool> = Cell::default();
}

/// What the reader has chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub lesson: Lesson,
    pub steps: Option<usize>,
    pub temperature: f64,
}

impl Wish {
    /// The step at which a device is finished.
    pub fn goal(&self) -> usize {
        self.steps.unwrap_or(USUAL.0)
    }
}

fn wish() -> Wish {
    WISH.with_borrow(Clone::clone).expect("nothing is trained before it is wished for")
}

/// Starts a run, unless one is under way. It goes on from the last if it is to `resume`.
pub fn start(wish: Wish, resume: bool) {
    Runner::spawn(Run::Train, false, async move |runner| {
        WISH.set(Some(wish));
        runner.enter().await;
        let trainees = TRAINEES.with(Rc::clone);
        trainees.lock().await.take_if(|_| !resume);
        let outcome = loop {
            match next_turn(&mut *trainees.lock().await, runner).await {
                Ok(true) => TimeoutFuture::new(PAINT_MILLISECONDS).await,
                other => break other.map(drop),
            }
        };
        // After Stop, the GPU is left alone.
        if outcome != Err(Notice::Stopped) {
            write_samples().await;
        }
        outcome
    });
}

/// Takes note of a new choice. A run that is under way follows it, and a model that has stopped writes again.
pub fn follow(wish: Wish) {
    WISH.set(Some(wish));
    if !untrack(|| results().is_running(&Run::Train)) && !WILL_SAMPLE.replace(true) {
        spawn_local(write_samples());
    }
}

/// Ends a run, frees both devices, and forgets every curve.
pub fn reset() {
    let is_running = || untrack(|| results().is_running(&Run::Train));
    if is_running() {
        super::stop();
    }
    spawn_local(async move {
        while is_running() {
            TimeoutFuture::new(20).await;
        }
        *TRAINEES.with(Rc::clone).lock().await = None;
        results().learned.set(Vec::new());
        results().notices.write().retain(|(run, _)| *run != Run::Train);
    });
}

/// Gives a turn to the device that has had less time, and says whether there was one to give it to.
async fn next_turn(trainees: &mut Option<Trainees>, runner: &mut Runner) -> Result<bool, Notice> {
    let wish = wish();
    trainees.take_if(|trainees| trainees.lesson != wish.lesson);
    let trainees = trainees.get_or_insert_with(|| Trainees::new(wish.lesson.clone()));
    let standings = runner.sides.iter().filter_map(|&side| Some((side, trainees.standing(side)?)));
    let behind = standings.clone().map(|(_, (step, _))| step).min().unwrap_or(0);
    let waiting = standings.filter(|&(_, (step, _))| step < wish.goal());
    let Some((side, _)) = waiting.min_by(|a, b| a.1.1.total_cmp(&b.1.1)) else { return Ok(false) };
    let time_used = if wish.steps.is_none() { runner.referee.elapsed() / USUAL.1 } else { 0.0 };
    if time_used >= 1.0 {
        return Err(Notice::Rested(USUAL.1));
    }

    let (lab, done) = (lab(), time_used.max(behind as f64 / wish.goal() as f64));
    let mut lab = lab.lock().await;
    let turn = async {
        if !trainees.has_started(side) {
            runner.announce(if side == Side::Gpu { Activity::Preparing } else { Activity::Starting }, done);
            trainees.start(side, &mut lab, &runner.referee).await?;
        }
        runner.announce(Activity::Training(side), done);
        trainees.turn(side, wish.goal(), &runner.referee).await?.into_iter().for_each(|notice| runner.notify(notice));
        let busy = trainees.standing(side).is_some_and(|(step, _)| step < wish.goal());
        trainees.sample(side, self::wish().temperature, busy, &runner.referee).await?;
        runner.referee.checkpoint().await
    };
    let outcome = match turn.await {
        Ok(()) => Ok(true),
        Err(Fault::Stopped) => Err(Notice::Stopped),
        Err(fault) => {
            trainees.fail(side);
            runner.drop_out(side, Notice::Untrained(side, fault));
            Ok(true)
        }
    };
    trainees.publish();
    outcome
}

/// Brings both sides' samples up to date.
async fn write_samples() {
    let (trainees, lab) = (TRAINEES.with(Rc::clone), lab());
    let (mut trainees, _lab) = (trainees.lock().await, lab.lock().await);
    WILL_SAMPLE.set(false);
    let Some(trainees) = trainees.as_mut().filter(|trainees| trainees.lesson == wish().lesson) else { return };
    for side in Side::BOTH {
        if let Err(fault) = trainees.sample(side, wish().temperature, false, &Referee::default()).await {
            trainees.fail(side);
            results().notices.write().push((Run::Train, Notice::Untrained(side, fault)));
        }
        trainees.publish();
    }
}
