//! An X11 window with an EGL surface on it. libxcb is loaded only when one is opened.

use std::ffi::CString;
use std::num::NonZeroU32;
use std::ptr::NonNull;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::prelude::*;
use glutin::surface::{self, SurfaceAttributesBuilder};
use parking_lot::Mutex;
use raw_window_handle::{XcbDisplayHandle, XcbWindowHandle};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, CreateWindowAux, PropMode, Screen, WindowClass};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::xcb_ffi::XCBConnection;

use crate::extent::Extent;
use crate::os::process;

pub(super) type Failure = Box<dyn std::error::Error>;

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

struct NativeWindow {
    connection: &'static XCBConnection,
    id: u32,
}

impl NativeWindow {
    fn open(connection: &'static XCBConnection, screen: &Screen, size: Extent) -> Result<Self, Failure> {
        let (id, width, height) = (connection.generate_id()?, u16::try_from(size.width)?, u16::try_from(size.height)?);
        let (&Screen { root_depth: depth, root, root_visual: visual, .. }, class) = (screen, WindowClass::INPUT_OUTPUT);
        let attributes = CreateWindowAux::new().background_pixel(screen.black_pixel);
        connection.create_window(depth, id, root, 0, 0, width, height, 0, class, visual, &attributes)?.check()?;
        let window = Self { connection, id };
        connection.change_property8(PropMode::REPLACE, id, AtomEnum::WM_NAME, AtomEnum::STRING, b"gpcogl")?;
        // Without this, closing the window would cut the connection under the driver.
        let Atoms { WM_PROTOCOLS, WM_DELETE_WINDOW } = Atoms::new(connection)?.reply()?;
        connection.change_property32(PropMode::REPLACE, id, WM_PROTOCOLS, AtomEnum::ATOM, &[WM_DELETE_WINDOW])?;
        connection.map_window(id)?.check()?;
        Ok(window)
    }
}

x11rb::atom_manager! { Atoms: AtomsCookie { WM_PROTOCOLS, WM_DELETE_WINDOW, } }

impl Drop for NativeWindow {
    fn drop(&mut self) {
        drop(self.connection.destroy_window(self.id).map(|cookie| cookie.check()));
    }
}

pub(super) struct WindowSurface {
    pub(super) surface: Surface<surface::WindowSurface>,
    native: NativeWindow,
}

impl WindowSurface {
    /// Also gives the configuration that a context on it must have.
    pub(super) fn open(display_name: Option<&str>, size: Extent) -> Result<(Self, Config), Failure> {
        let (Server { connection, screen, .. }, display) = connect(display_name)?;
        let screen = &connection.setup().roots[*screen];
        let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::WINDOW);
        let template = template.with_alpha_size(0).with_depth_size(0).with_stencil_size(0).build();
        // SAFETY: the template names no native window.
        let mut configs = unsafe { display.find_configs(template) }?;
        let config = configs.find(|config| config.native_visual() == screen.root_visual);
        let config = config.ok_or("OpenGL cannot draw to its default visual")?;

        let native = NativeWindow::open(connection, screen, size)?;
        let [id, width, height] =
            [native.id, size.width, size.height].map(|number| NonZeroU32::new(number).expect("none is 0"));
        let attributes = SurfaceAttributesBuilder::<surface::WindowSurface>::new().build(
            XcbWindowHandle::new(id).into(),
            width,
            height,
        );
        // SAFETY: the window outlives the surface.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }?;
        Ok((Self { surface, native }, config))
    }

    /// Handles the user's clicks on "close", and returns the size that the window has now.
    pub(super) fn size(&self) -> Result<Extent, Failure> {
        let connection = self.native.connection;
        while let Some(event) = connection.poll_for_event()? {
            if let Event::ClientMessage(message) = event {
                connection.unmap_window(message.window)?;
            }
        }
        let geometry = connection.get_geometry(self.native.id)?.reply()?;
        Ok(Extent::new(geometry.width.into(), geometry.height.into()))
    }

    pub(super) fn present(&self, context: &PossiblyCurrentContext) -> Result<(), Failure> {
        self.surface.swap_buffers(context)?;
        Ok(self.native.connection.sync()?)
    }
}
