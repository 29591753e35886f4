//! One kernel of the ladder on its way up the sizes. It starts on a tiny one, and is checked at each.

use std::cell::Cell;

use gloo_timers::future::TimeoutFuture;
use kernels::cpu::Kernel;
use kernels::ladder::{Engine, SIZES, Score, approach, glance, score};
use kernels::measure::{Case, Precision};
use kernels::{Fault, Op};
use leptos::prelude::*;

use super::SEED;
use super::referee::Referee;
use super::turn::{connected, load_cpu};
use crate::lab::pool::{Pool, Team};
use crate::lab::results::results;
use crate::lab::{Lab, lab};

/// A rung is kept to a size at which one run takes at most this many seconds, on each side. A GPU
/// cannot pause within a run, and Windows resets one that is busy for two.
const LONGEST_RUN: [f64; 2] = [4.0, 1.0];

/// The last rung's bar grows for this long, as `ladder.css` has it, and drawing it must not slow the next.
const GROWTH_MILLISECONDS: u32 = 250;

pub struct Ascent<'a> {
    engine: Engine,
    source: &'a str,
    referee: &'a Referee,
    /// The size that it was last given.
    pub size: Cell<usize>,
    /// The workers that shared that.
    pub workers: Cell<usize>,
}

impl<'a> Ascent<'a> {
    pub fn new(engine: Engine, source: &'a str, referee: &'a Referee) -> Self {
        Self { engine, source, referee, size: SIZES[0].into(), workers: 0.into() }
    }

    /// The largest size up to `goal` at which a run should take at most `limit` seconds.
    pub async fn reach(&self, goal: usize, limit: f64) -> Result<usize, Fault> {
        Ok(self.ascend(&mut *lab().lock().await, goal, limit, false).await?.0)
    }

    /// Checks a shader on the smallest size, once it has shown that its loops end.
    pub async fn vet(&self) -> Result<(), Fault> {
        self.referee.watch(connected(&*lab().lock().await)?.rehearse(self.source, SIZES[0], self.referee)).await?;
        self.reach(SIZES[0], 0.0).await.map(drop)
    }

    /// Its score at `goal`, or at the largest size that it is quick enough for.
    pub async fn climb(&self, goal: usize) -> Result<Score, Fault> {
        TimeoutFuture::new(GROWTH_MILLISECONDS).await;
        let limit = LONGEST_RUN[usize::from(self.engine == Engine::Shader)];
        self.ascend(&mut *lab().lock().await, goal, limit, true).await?.1.ok_or(Fault::Clock)
    }

    /// The size that it reaches and, if it is to be `scored`, its score there.
    async fn ascend(
        &self,
        lab: &mut Lab,
        goal: usize,
        limit: f64,
        scored: bool,
    ) -> Result<(usize, Option<Score>), Fault> {
        if self.engine == Engine::Shader {
            let host = self.referee;
            let kernel = host.watch(connected(lab)?.compile(self.source, host)).await?;
            let step = async |size: usize| {
                let case = &mut self.case(size).await?;
                let loaded = &mut host.watch(kernel.load(case, host)).await?;
                host.watch(glance(case, loaded, kernel.precision, host)).await
            };
            let size = approach(goal, limit, step).await?;
            if !scored {
                return Ok((size, None));
            }
            let case = &mut self.case(size).await?;
            let loaded = &mut host.watch(kernel.load(case, host)).await?;
            return Ok((size, Some(host.watch(score(case, loaded, kernel.precision, host)).await?)));
        }

        // Or the workers would still hold the right answer of the rung before.
        lab.pool.release();
        let step = async |size: usize| {
            let case = &mut self.case(size).await?;
            let team = &mut self.team(&mut lab.pool, case).await?;
            glance(case, team, Precision::Single, self.referee).await
        };
        let size = approach(goal, limit, step).await?;
        results().machine.write().workers_blocked = lab.pool.is_on_page();
        if !scored {
            return Ok((size, None));
        }
        let case = &mut self.case(size).await?;
        let team = &mut self.team(&mut lab.pool, case).await?;
        Ok((size, Some(score(case, team, Precision::Single, self.referee).await?)))
    }

    async fn case(&self, size: usize) -> Result<Case, Fault> {
        self.size.set(size);
        Case::new(Op::Matmul.problem(size), SEED, self.referee).await
    }

    async fn team<'p>(&self, pool: &'p mut Pool, case: &Case) -> Result<Team<'p>, Fault> {
        let how = if let Engine::Core(kernel) = self.engine { (kernel, Some(1)) } else { (Kernel::Simd, None) };
        load_cpu(pool, case, how, self.referee).await.inspect(|team| self.workers.set(team.workers()))
    }
}
