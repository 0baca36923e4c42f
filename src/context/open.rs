//! The context itself: the ways to open one, and the ways in which its calls reach the queue.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::connection::Connection;
use super::ledger::Ledger;
use super::steps::{Errand, Step};
use crate::cache::Cache;
use crate::cell::CellType;
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::gl::{DeviceInfo, HostGl};
use crate::id::{ArrayId, ProgramId};
use crate::runtime::{Command, Executor, Queue, Recipe};
use crate::settings::{Settings, WindowSettings};

/// X takes sizes of 15 bits.
const MAX_WINDOW_SIDE: u32 = i16::MAX as u32;

/// One device, and the arrays, programs, buffers and counters on it.
///
/// Any thread may call, also at the same time. Calls take effect in order, and those that give nothing back return
/// before the device has done them, unless it is a quarter of a second behind. A call that fails changes nothing.
/// A failure that is found later fails every read of what depends on it, until that is wholly written afresh.
pub struct Context {
    /// Host memory holds this too, so that it can outlive the context.
    pub(super) connection: Arc<Mutex<Connection>>,
    pub(super) info: DeviceInfo,
    pub(super) recipe: Recipe,
    pub(super) cache: Cache,
    pub(super) is_checked: bool,
    pub(super) is_adopted: bool,
    window: Option<WindowArrays>,
}

/// The arrays that stand for the window when a call has no dst: one for each type of output.
struct WindowArrays {
    size: Extent,
    arrays: Mutex<FxHashMap<CellType, ArrayId>>,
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

    /// Opens a window on an X display, on that display's device. [`flush`](Self::flush) shows the last output in it,
    /// and a compute call with no `dst` has the window's size. Everything else works as usual.
    pub fn with_window(window: WindowSettings, settings: Settings) -> Result<Self> {
        let size = Extent::new(window.width, window.height);
        ensure!(
            size.sides().all(|side| (1..=MAX_WINDOW_SIDE).contains(&side)),
            Argument,
            "no window has the size {size}"
        );
        let context = Self::around(Queue::open(&settings, Some(window))?, &settings)?;
        context.info.check_size(size)?;
        Ok(Self { window: Some(WindowArrays { size, arrays: Mutex::default() }), ..context })
    }

    fn around(mut queue: Queue, settings: &Settings) -> Result<Self> {
        let (info, recipe) =
            queue.call(|executor| Ok((executor.gl.caps.info.clone(), executor.programs.recipe()))).wait()?;
        Ok(Self {
            is_adopted: queue.is_adopted(),
            connection: Arc::new(Mutex::new(Connection::new(queue))),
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
        self.step(|_| Ok(if self.window.is_some() { Step::Await(Executor::show) } else { Step::Plain(Command::Flush) }))
    }

    /// Waits for all queued work. Results never need this, but timings do.
    pub fn finish(&self) -> Result<()> {
        self.step(|_| Ok(Step::Await(Executor::finish)))
    }

    /// Starts the timer at this point in the queued work. It does not wait.
    pub fn timer_start(&self) -> Result<()> {
        self.step(|_| Ok(Step::Plain(Command::StartTimer)))
    }

    /// Waits for the work since [`timer_start`](Self::timer_start), and returns the time that it took on the device.
    pub fn timer_stop(&self) -> Result<Duration> {
        self.call_in_order("reading the timer", |_| Ok(Executor::stop_timer)).map(Duration::from_secs_f64)
    }

    /// The array that takes a program's output in place of a missing dst, if there is a window and an output.
    pub(super) fn window_array(&self, program: ProgramId) -> Result<Option<ArrayId>> {
        let Some(WindowArrays { size, arrays }) = &self.window else { return Ok(None) };
        let Some(cell) = self.kernel(program)?.interface.outputs.first().map(|output| output.cell) else {
            return Ok(None);
        };
        let mut arrays = arrays.lock();
        let array = arrays.get(&cell).copied().map_or_else(|| self.allocate(cell, *size), Ok)?;
        Ok(Some(*arrays.entry(cell).or_insert(array)))
    }

    pub(super) fn lock(&self) -> Result<MutexGuard<'_, Connection>> {
        Connection::lock(&self.connection)
    }

    /// Takes the step that `check` returns, or records it.
    pub(super) fn step(&self, check: impl FnOnce(&Ledger) -> Result<Step>) -> Result<()> {
        self.wait_for(self.enqueue(|connection| connection.step(check(&connection.ledger)?))?)
    }

    pub(super) fn wait_for(&self, errand: Option<Errand>) -> Result<()> {
        errand.map_or(Ok(()), |errand| self.call(|_| Ok(errand)))
    }

    /// Queues the command that `check` returns, also if this thread is recording.
    pub(super) fn send(&self, check: impl FnOnce(&mut Ledger, &mut Queue) -> Result<Command>) -> Result<()> {
        self.enqueue(|Connection { ledger, queue, .. }| check(ledger, queue).map(|command| queue.push(command)))
    }

    /// Sends the work that `body` queues. If that puts it far ahead of the device, it waits while other threads go on.
    pub(super) fn enqueue<T>(&self, body: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.lock()?;
        let (outcome, lead) = (body(&mut connection), connection.queue.send());
        drop(connection);
        lead.wait();
        outcome
    }

    /// Runs what `check` returns on the device and waits for it, also if this thread is recording.
    pub(super) fn call<T: Send, Body>(&self, check: impl FnOnce(&Ledger) -> Result<Body>) -> Result<T>
    where
        Body: FnOnce(&mut Executor) -> Result<T> + Send,
    {
        Connection::call(&self.connection, |connection| check(&connection.ledger))
    }

    /// The same for a call whose place among the others matters, so that a thread that is recording cannot make it.
    pub(super) fn call_in_order<T: Send, Body>(
        &self,
        what: &str,
        check: impl FnOnce(&Ledger) -> Result<Body>,
    ) -> Result<T>
    where
        Body: FnOnce(&mut Executor) -> Result<T> + Send,
    {
        Connection::call(&self.connection, |connection| {
            connection.check_not_recording(what).and_then(|()| check(&connection.ledger))
        })
    }
}
