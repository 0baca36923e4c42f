//! The safe API. It checks every call once, on the caller's thread and with no GL, and then queues it.

mod arguments;
mod arrays;
mod bindings;
mod builder;
mod compute;
mod host_memory;
#[cfg(test)]
mod injected_faults;
mod programs;
mod reductions;
mod textures;
mod transfers;
mod window;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

pub(crate) use self::arguments::Given;
pub use self::arguments::Value;
use self::arrays::ArrayShape;
use self::bindings::Bindings;
pub use self::builder::{Builder, validate};
use self::compute::CheckedCall;
pub use self::host_memory::HostMemory;
use self::programs::ProgramState;
pub use self::transfers::Transfer;
use self::window::WindowArrays;
use crate::cache::Cache;
use crate::error::Result;
use crate::gl::DeviceInfo;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::os::process;
use crate::runtime::queue::command::Command;
use crate::runtime::{Gpu, HostGl, Queue, Recipe};
use crate::settings::Settings;

/// One device, and the arrays, programs, buffers and counters on it.
///
/// Any thread may call, also at the same time. Calls take effect in order, and those that give nothing back return
/// before the device has done them, unless it is a quarter of a second behind. A call that fails changes nothing.
/// A failure that is found later fails every read
/// of what depends on it, until that is wholly written afresh.
pub struct Context {
    /// Host memory holds this too, so that it can outlive the context.
    state: Arc<Mutex<State>>,
    info: DeviceInfo,
    recipe: Recipe,
    cache: Cache,
    is_checked: bool,
    window: Option<WindowArrays>,
}

struct State {
    queue: Queue,
    arrays: FxHashMap<ArrayId, ArrayShape>,
    programs: FxHashMap<ProgramId, ProgramState>,
    buffers: Bindings<BufferId>,
    counters: Bindings<CounterId>,
    /// Room for checking a compute call.
    call: CheckedCall,
}

impl Context {
    /// Opens a device. It needs no display, and leaves the calling thread's own GL context alone.
    pub fn new(settings: Settings) -> Result<Self> {
        Self::around(Queue::open(&settings, None)?, &settings)
    }

    /// Works inside the application's GL context, and leaves its state as it was after each call.
    /// Such a context can be used only on this thread, while that GL context is current.
    pub fn adopt(gl: HostGl, settings: Settings) -> Result<Self> {
        Self::around(Queue::adopt(gl, &settings)?, &settings)
    }

    fn around(mut queue: Queue, settings: &Settings) -> Result<Self> {
        let (info, recipe) = queue.call(|gpu| Ok((gpu.info().clone(), gpu.recipe()))).wait()?;
        let (arrays, programs, call) = Default::default();
        let state = State {
            queue,
            arrays,
            programs,
            call,
            buffers: Bindings::new("buffer"),
            counters: Bindings::new("counter"),
        };
        Ok(Self {
            state: Arc::new(Mutex::new(state)),
            info,
            recipe,
            cache: Cache::new(settings.cache),
            is_checked: settings.checked,
            window: None,
        })
    }

    /// The device and its limits.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// Starts all queued work, and does not wait for it. With a window, it shows the last output there, and waits.
    pub fn flush(&self) -> Result<()> {
        if self.window.is_some() { self.call(|_| Ok(Gpu::show)) } else { self.send(|_| Ok(Command::Flush)) }
    }

    /// Waits for all queued work. Results never need this, but timings do.
    pub fn finish(&self) -> Result<()> {
        self.call(|_| Ok(Gpu::finish))
    }

    /// Starts the timer at this point in the queued work. It does not wait.
    pub fn timer_start(&self) -> Result<()> {
        self.send(|_| Ok(Command::StartTimer))
    }

    /// Waits for the work since [`timer_start`](Self::timer_start), and returns the time that it took on the device.
    pub fn timer_stop(&self) -> Result<Duration> {
        self.call(|_| Ok(Gpu::stop_timer)).map(Duration::from_secs_f64)
    }

    fn lock(&self) -> Result<MutexGuard<'_, State>> {
        State::lock(&self.state)
    }

    /// Queues the command that `check` returns.
    fn send(&self, check: impl FnOnce(&mut State) -> Result<Command>) -> Result<()> {
        self.enqueue(|state| check(state).map(|command| state.queue.send(command)))
    }

    /// Lets `queue` send work. If that puts it far ahead of the device, it waits while other threads go on calling.
    fn enqueue(&self, queue: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let mut state = self.lock()?;
        queue(&mut state)?;
        let lead = state.queue.lead();
        drop(state);
        lead.wait();
        Ok(())
    }

    fn call<T: Send, Job>(&self, check: impl FnOnce(&mut State) -> Result<Job>) -> Result<T>
    where
        Job: FnOnce(&mut Gpu) -> Result<T> + Send,
    {
        State::call(&self.state, check)
    }
}

impl State {
    fn lock(this: &Mutex<Self>) -> Result<MutexGuard<'_, Self>> {
        process::check_open()?;
        let state = this.lock();
        state.queue.check_caller().map(|()| state)
    }

    /// Runs the job that `check` returns on the device, and waits for it while other threads go on calling.
    fn call<T: Send, Job>(this: &Mutex<Self>, check: impl FnOnce(&mut Self) -> Result<Job>) -> Result<T>
    where
        Job: FnOnce(&mut Gpu) -> Result<T> + Send,
    {
        let mut state = Self::lock(this)?;
        let job = check(&mut state)?;
        let pending = state.queue.call(job);
        drop(state);
        pending.wait()
    }
}
