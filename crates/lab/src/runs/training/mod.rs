//! Trains one model on both devices. They take short time slices, so that neither slows the other down.

mod session;

use std::cell::{Cell, RefCell};

use content::Side;
use futures::lock::Mutex;
use kernels::{Fault, Host};

use super::Runner;
use crate::host::RunHost;
use crate::{Activity, Event, Lab, Notice, Platform, Run, TrainingRequest};
use session::Session;

/// A run for which the reader chose no number of steps pauses after this many seconds.
const DEFAULT_SECONDS: f64 = 60.0;

/// The state of training, which outlasts a run so that the run can be resumed.
pub(crate) struct Training<P: Platform> {
    session: Mutex<Option<Session<P>>>,
    /// The reader's latest choices, which a run follows from one time slice to the next.
    request: RefCell<Option<TrainingRequest>>,
    is_running: Cell<bool>,
    /// Whether a call is already waiting for the devices in order to write new samples.
    will_sample: Cell<bool>,
}

impl<P: Platform> Default for Training<P> {
    fn default() -> Self {
        Self {
            session: Mutex::new(None),
            request: RefCell::default(),
            is_running: false.into(),
            will_sample: false.into(),
        }
    }
}

impl<P: Platform> Training<P> {
    /// Notes that a run of `request` has begun.
    pub fn begin(&self, request: TrainingRequest) {
        self.request.replace(Some(request));
        self.is_running.set(true);
    }

    fn request(&self) -> TrainingRequest {
        self.request.borrow().clone().expect("nothing is trained or sampled before it is requested")
    }
}

impl<P: Platform> Lab<P> {
    /// Takes note of the reader's new choices. A run in progress follows them, and a model that has stopped writes
    /// new samples at the new temperature.
    pub async fn update_training(&self, request: TrainingRequest) {
        self.training.request.replace(Some(request));
        if !self.training.is_running.get() && !self.training.will_sample.replace(true) {
            let mut session = self.training.session.lock().await;
            write_samples(self, &mut session).await;
        }
    }

    /// Frees both devices and forgets the model, once any training run has ended.
    pub async fn reset_training(&self) {
        *self.training.session.lock().await = None;
        self.report(Event::TrainingReset);
    }
}

pub async fn run<P: Platform>(runner: &mut Runner<'_, P>, resume: bool) -> Result<(), Notice> {
    let training = &runner.lab.training;
    let mut session = training.session.lock().await;
    session.take_if(|_| !resume);
    let outcome = loop {
        match next_slice(runner, &mut session).await {
            Ok(true) => runner.let_page_paint().await,
            ended => break ended.map(drop),
        }
    };
    // After Stop, the GPU is given no more work.
    if outcome != Err(Notice::Stopped) {
        write_samples(runner.lab, &mut session).await;
    }
    // With no step taken there is no curve, so the page offers no Reset that would free the devices.
    session.take_if(|session| session.result().run.traces() == [None; 2]);
    training.is_running.set(false);
    outcome
}

/// Gives a time slice to the device that has had less time. Returns whether any device had steps left.
async fn next_slice<P: Platform>(runner: &mut Runner<'_, P>, session: &mut Option<Session<P>>) -> Result<bool, Notice> {
    let lab = runner.lab;
    let request = lab.training.request();
    session.take_if(|session| session.setup != request.setup);
    let session = session.get_or_insert_with(|| Session::new(request.setup.clone()));
    session.add_sides(&runner.sides);

    let positions = runner.sides.iter().filter_map(|&side| Some((side, session.position(side)?)));
    let slowest_step = positions.clone().map(|(_, position)| position.step).min().unwrap_or(0);
    let unfinished = positions.filter(|(_, position)| position.step < request.last_step());
    let Some((side, _)) = unfinished.min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)) else { return Ok(false) };
    let time_used = if request.steps.is_none() { runner.host.elapsed() / DEFAULT_SECONDS } else { 0.0 };
    if time_used >= 1.0 {
        return Err(Notice::TrainingPaused(DEFAULT_SECONDS));
    }

    let done = time_used.max(slowest_step as f64 / request.last_step() as f64);
    let mut devices = lab.devices.lock().await;
    let slice = async {
        if !session.has_started(side) {
            runner.announce(side.pick(Activity::Starting, Activity::PreparingToTrain), done);
            session.start(side, &mut devices, &runner.host).await?;
            if side == Side::Cpu {
                runner.report_workers(&devices.cpu);
            }
        }
        runner.announce(Activity::Training(side), done);
        if let Some(notice) = session.train_slice(side, request.last_step(), &runner.host).await? {
            runner.notify(notice);
        }
        let has_steps_left = session.position(side).is_some_and(|position| position.step < request.last_step());
        session.sample(side, lab.training.request().temperature, has_steps_left, &runner.host).await?;
        runner.host.checkpoint().await
    };
    let outcome = match slice.await {
        Ok(()) => Ok(true),
        Err(Fault::Stopped) => Err(Notice::Stopped),
        Err(fault) => {
            session.drop_trainer(side);
            runner.drop_side(side, Notice::TrainingFailed(side, fault));
            Ok(true)
        }
    };
    lab.report(Event::Trained(session.result().into()));
    outcome
}

/// Brings both devices' samples up to date.
async fn write_samples<P: Platform>(lab: &Lab<P>, session: &mut Option<Session<P>>) {
    let (_devices, training) = (lab.devices.lock().await, &lab.training);
    training.will_sample.set(false);
    let Some(session) = session.as_mut().filter(|session| session.setup == training.request().setup) else { return };
    for side in Side::BOTH {
        if let Err(fault) =
            session.sample(side, training.request().temperature, false, &RunHost::outside_run(lab)).await
        {
            session.drop_trainer(side);
            lab.report(Event::Notice(Run::Train, Notice::TrainingFailed(side, fault)));
        }
        lab.report(Event::Trained(session.result().into()));
    }
}
