/* The application's own GL context and textures. */
#include "own_gl.h"

EGLDisplay display;
EGLContext own_context;

void make_current(EGLContext context)
{
	CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

void make_own_context_current(profile_t profile)
{
	static const EGLint core[] = {
		EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE
	};
	PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLDeviceEXT devices[16];
	EGLint count, i;

	CHECK(query_devices && query_devices(COUNT(devices), devices, &count));
	CHECK(eglBindAPI(EGL_OPENGL_API));
	own_context = EGL_NO_CONTEXT;
	for (i = 0; i < count && !own_context; i++) {
		display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
		if (eglInitialize(display, NULL, NULL))
			own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
	}
	CHECK(own_context);
	make_current(own_context);
	if (profile == CORE && !matches((const char *)GL(GetString)(GL_VERSION), "^3\\.[01]")) {
		own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
		CHECK(own_context);
		make_current(own_context);
	}
}

void *find_gl_function(const char *name)
{
	return (void *)(uintptr_t)eglGetProcAddress(name);
}

void adopt(void)
{
	static gpcogl_t storage;

	OK(gpcogl_adopt_context(&storage, find_gl_function));
	ctx = &storage;
}

static GLenum pixel_format(gpcogl_cell_type_t type)
{
	static const GLenum formats[][4] = {
		{GL_RED, GL_RG, GL_RGB, GL_RGBA}, {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}
	};

	return formats[base_type(type) != FLOAT32][components(type) - 1];
}

static GLenum pixel_type(gpcogl_cell_type_t type)
{
	static const GLenum types[] = {GL_FLOAT, GL_INT, GL_UNSIGNED_INT};

	return types[base_type(type)];
}

GLuint new_texture(cells_t cells)
{
	static const GLint formats[] = {
		GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F,
		GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I,
		GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI
	};
	GLuint texture;

	GL(GenTextures)(1, &texture);
	GL(BindTexture)(GL_TEXTURE_2D, texture);
	GL(TexImage2D)(GL_TEXTURE_2D, 0, formats[cells.type], cells.sx, cells.sy, 0,
		pixel_format(cells.type), pixel_type(cells.type), cells.data);
	CHECK(GL(GetError)() == GL_NO_ERROR);
	return texture;
}

cells_t texture_cells(GLuint texture, gpcogl_cell_type_t type)
{
	cells_t cells;

	cells.type = type;
	GL(BindTexture)(GL_TEXTURE_2D, texture);
	GL(GetTexLevelParameteriv)(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &cells.sx);
	GL(GetTexLevelParameteriv)(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &cells.sy);
	cells.data = allocate(size_in_bytes(cells));
	GL(GetTexImage)(GL_TEXTURE_2D, 0, pixel_format(type), pixel_type(type), cells.data);
	CHECK(GL(GetError)() == GL_NO_ERROR);
	return cells;
}
