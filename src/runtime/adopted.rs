//! Running inside the application's own GL context, on its thread.

use std::num::NonZeroU32;
use std::thread::{self, ThreadId};

use super::array::Array;
use super::gpu::Gpu;
use crate::cell::CellType;
use crate::error::{Result, bail, ensure, error};
use crate::extent::Extent;
use crate::gl::platform::host::{HostCheck, HostGl};
use crate::gl::platform::host_state::{Reach, Visit};
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::os::float_mode::DefaultFloatMode;
use crate::os::{exit, process};
use crate::settings::Settings;

/// What the built-in kernels and the state buffer touch.
const LEAST_REACH: Reach = Reach { units: 2, outputs: 1, buffers: 2 };

pub(crate) struct Adopted {
    gpu: Option<Gpu>,
    thread: ThreadId,
    check: Option<HostCheck>,
}

// SAFETY: the `Gpu` is used and dropped only on the thread that made it, which `check_caller` sees to.
unsafe impl Send for Adopted {}

impl Adopted {
    pub(crate) fn new(HostGl(gl): HostGl, settings: &Settings) -> Result<Self> {
        process::watch_for_fork();
        let (_mode, _visit) = (DefaultFloatMode::enter(), Visit::begin(&gl, LEAST_REACH));
        let gpu = Gpu::new(gl, settings)?;
        exit::watch(&gpu.info().renderer);
        let check = Some(HostCheck::new(&gpu.workshop.gl)?);
        Ok(Self { gpu: Some(gpu), thread: thread::current().id(), check })
    }

    pub(crate) fn check_caller(&self) -> Result<()> {
        ensure!(
            thread::current().id() == self.thread,
            Device,
            "an adopted context can be used only on the thread that adopted it"
        );
        self.check.as_ref().expect("it is there until the drop").run()
    }

    /// Runs `work` with the state that it needs. The caller has been checked.
    pub(crate) fn visit<T>(&mut self, work: impl FnOnce(&mut Option<Gpu>) -> T) -> T {
        let gpu = self.gpu.as_mut().expect("it is there until the drop");
        let reach = gpu.programs.values().map(|instance| &instance.program.kernel.interface).fold(
            LEAST_REACH,
            |reach, interface| Reach {
                units: reach.units.max(interface.used_inputs().count() as u32),
                outputs: reach.outputs.max((interface.outputs.len() as u32).min(gpu.info().max_outputs)),
                buffers: reach.buffers.max(interface.used_buffers().count() as u32 + 1),
            },
        );
        let (_mode, mut visit) = (DefaultFloatMode::enter(), Visit::begin(&gpu.workshop.gl, reach));
        gpu.workshop.bind_triangle();
        for array in gpu.arrays.values_mut().filter(|array| array.value.is_shared) {
            if array.value.texture.take_if(|texture| !visit.adjust(texture)).is_some() {
                array.value.is_shared = false;
                array.fault = Some(error!(Handle, "the application deleted or resized the array's texture"));
            }
        }
        let result = work(&mut self.gpu);
        // The next visit cannot tell our errors from the application's.
        drop(self.gpu.as_mut().map(Gpu::audit));
        result
    }
}

impl Drop for Adopted {
    fn drop(&mut self) {
        match process::check_open().and_then(|()| self.check_caller()) {
            Ok(()) => {
                let check = self.check.take();
                self.visit(|gpu| drop((gpu.take(), check)));
            }
            // Its objects go when the application's context does.
            Err(_) => std::mem::forget((self.gpu.take(), self.check.take())),
        }
    }
}

impl Gpu {
    pub(crate) fn share_texture(&mut self, id: ArrayId) -> Result<NonZeroU32> {
        let texture = self.source(id)?;
        self.array(id).value.is_shared = true;
        Ok(texture.name())
    }

    pub(crate) fn wrap_texture(&mut self, id: ArrayId, name: NonZeroU32) -> Result<(CellType, Extent)> {
        let gl = &self.workshop.gl;
        if self.arrays.values().any(|array| array.value.texture.as_ref().is_some_and(|texture| texture.name() == name))
        {
            bail!(Argument, "the texture {name} is an array of this context already");
        }
        let texture = Texture::wrap(gl, name)?;
        let (cell, size) = (texture.cell, texture.size);
        ensure!(size.longest_side() <= gl.caps.info.max_size, Limit, "the texture is larger than array_max_size");
        self.arrays.insert(id, self.track(Array::around(texture)));
        Ok((cell, size))
    }
}
