//! The debug window, on X11. libxcb is loaded only when one is opened.

use std::ffi::CString;
use std::num::NonZeroU32;
use std::ptr::NonNull;
use std::rc::Rc;

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use parking_lot::Mutex;
use raw_window_handle::{XcbDisplayHandle, XcbWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, CreateWindowAux, PropMode, WindowClass};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::xcb_ffi::XCBConnection;

use super::egl::{self, Current};
use crate::error::{Result, error};
use crate::extent::Extent;
use crate::gl::context::Gl;
use crate::os::process;
use crate::rect::Rect;
use crate::runtime::gpu::Gpu;
use crate::runtime::kernels::{Builtin, Pass};
use crate::settings::WindowSettings;

type Failure = Box<dyn std::error::Error>;

/// One X server. It stays connected, because EGL knows a display by the connection's address and is never terminated.
struct Server {
    name: Option<CString>,
    connection: XCBConnection,
    screen: usize,
    egl: std::sync::OnceLock<Display>,
}

static SERVERS: Mutex<Vec<&'static Server>> = Mutex::new(Vec::new());

fn connect(name: Option<&str>) -> Result<(&'static Server, &'static Display), Failure> {
    x11rb::xcb_ffi::load_libxcb()?;
    process::watch_for_fork();
    let (name, mut servers) = (name.map(CString::new).transpose()?, SERVERS.lock());
    servers.retain(|server| server.connection.sync().is_ok());
    let known = servers.iter().copied().find(|server| server.name == name);
    let server = known.map(Ok::<_, Failure>).unwrap_or_else(|| {
        let (connection, screen) = XCBConnection::connect(name.as_deref())?;
        Ok(*servers.push_mut(Box::leak(Box::new(Server { name, connection, screen, egl: Default::default() }))))
    })?;
    if server.egl.get().is_none() {
        let handle =
            XcbDisplayHandle::new(NonNull::new(server.connection.get_raw_xcb_connection()), server.screen as i32);
        // SAFETY: the connection is never closed.
        drop(server.egl.set(unsafe { Display::new(handle.into()) }?));
    }
    Ok((server, server.egl.get().expect("it was just set")))
}

pub(crate) struct Window {
    surface: Surface<WindowSurface>,
    native: NativeWindow,
}

struct NativeWindow {
    connection: &'static XCBConnection,
    id: u32,
}

impl Drop for NativeWindow {
    fn drop(&mut self) {
        drop(self.connection.destroy_window(self.id).map(|cookie| cookie.check()));
    }
}

/// Opens a window, and makes a context on it that is current on this thread.
pub(crate) fn open(settings: &WindowSettings) -> Result<Rc<Gl>> {
    let name = settings.display.clone().or_else(|| std::env::var("DISPLAY").ok());
    let current = make_current(name.as_deref(), settings).map_err(|cause| match &name {
        Some(name) => error!(Device, "cannot open a window on the X display {name:?}: {cause}"),
        None => error!(Device, "cannot open a window: no X display is named, by DISPLAY or by -display"),
    })?;
    current.load(false)
}

fn make_current(
    name: Option<&str>,
    &WindowSettings { width, height, .. }: &WindowSettings,
) -> Result<Current, Failure> {
    let (Server { connection, screen, .. }, display) = connect(name)?;
    let screen = &connection.setup().roots[*screen];
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::WINDOW);
    let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0).build();
    // SAFETY: the template names no native window.
    let config = unsafe { display.find_configs(template) }?.find(|config| config.native_visual() == screen.root_visual);
    let config = config.ok_or("OpenGL cannot draw to its default visual")?;

    let (id, [columns, rows]) = (connection.generate_id()?, [u16::try_from(width)?, u16::try_from(height)?]);
    let attributes = CreateWindowAux::new().background_pixel(screen.black_pixel);
    connection
        .create_window(
            screen.root_depth,
            id,
            screen.root,
            0,
            0,
            columns,
            rows,
            0,
            WindowClass::INPUT_OUTPUT,
            screen.root_visual,
            &attributes,
        )?
        .check()?;
    let native = NativeWindow { connection, id };
    connection.change_property8(PropMode::REPLACE, id, AtomEnum::WM_NAME, AtomEnum::STRING, b"gpcogl")?;
    // Without this, closing the window would cut the connection under the driver.
    let atom =
        |name: &str| -> Result<u32, Failure> { Ok(connection.intern_atom(false, name.as_bytes())?.reply()?.atom) };
    connection.change_property32(
        PropMode::REPLACE,
        id,
        atom("WM_PROTOCOLS")?,
        AtomEnum::ATOM,
        &[atom("WM_DELETE_WINDOW")?],
    )?;
    connection.map_window(id)?.check()?;

    let [id, width, height] = [id, width, height].map(|number| NonZeroU32::new(number).expect("none is 0"));
    let attributes =
        SurfaceAttributesBuilder::<WindowSurface>::new().build(XcbWindowHandle::new(id).into(), width, height);
    // SAFETY: the window outlives the surface.
    let surface = unsafe { display.create_window_surface(&config, &attributes) }?;
    let context = egl::create_context(&config)?.make_current(&surface)?;
    drop(surface.set_swap_interval(&context, SwapInterval::DontWait));
    Ok(Current::new(context, Some(Window { surface, native })))
}

impl Window {
    /// Handles the user's clicks on "close", and returns the size that the window has now.
    fn size(&self) -> Result<Extent, Failure> {
        let connection = self.native.connection;
        while let Some(event) = connection.poll_for_event()? {
            if let Event::ClientMessage(message) = event {
                connection.unmap_window(message.window)?;
            }
        }
        let geometry = connection.get_geometry(self.native.id)?.reply()?;
        Ok(Extent::new(geometry.width.into(), geometry.height.into()))
    }

    fn present(&self, context: &PossiblyCurrentContext) -> Result<(), Failure> {
        self.surface.swap_buffers(context)?;
        Ok(self.native.connection.sync()?)
    }
}

impl Gpu {
    /// Shows the last output in the window.
    pub(crate) fn show(&mut self) -> Result<()> {
        let gl = self.workshop.gl.clone();
        let (window, context) = gl.owner.as_ref().and_then(Current::window).expect("the context has a window");
        let Some(array) = self.last_output.filter(|array| self.arrays.contains_key(array)) else { return Ok(()) };
        let gone = |cause: Failure| error!(Device, "the window is gone: {cause}");
        let (texture, rect) = (self.source(array)?, Rect::sized(window.size().map_err(gone)?));
        let extra = [texture.size.width, texture.size.height, 0, 0];
        Pass { builtin: Builtin::Show, inputs: &[&texture], output: None, rect, source: rect, extra }
            .run(&mut self.workshop)?;
        window.present(context).map_err(gone)
    }
}
