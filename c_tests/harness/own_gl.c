/* The application's own GL context and textures. */
#include "own_gl.h"

EGLDisplay display;
EGLContext own_context;

void make_current(EGLContext context)
{
	CHECK(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

/* On the first device that works and, unless `renderer` is NULL, has that name. */
static void open_device(const char *renderer)
{
	PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLDeviceEXT devices[16];
	EGLint count, i;

	CHECK(query_devices && query_devices(COUNT(devices), devices, &count));
	CHECK(eglBindAPI(EGL_OPENGL_API));
	for (i = 0; i < count; i++) {
		display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
		if (!eglInitialize(display, NULL, NULL))
			continue;
		own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
		if (!own_context)
			continue;
		make_current(own_context);
		if (!renderer || strcmp(renderer, (const char *)GL(GetString)(GL_RENDERER)) == 0)
			return;
		make_current(EGL_NO_CONTEXT);
	}
	fail(__FILE__, __LINE__, "no context on %s", renderer ? renderer : "any device");
}

void make_own_context_current(profile_t profile)
{
	static const EGLint core[] = {
		EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE
	};

	open_device(NULL);
	if (profile == CORE && !matches((const char *)GL(GetString)(GL_VERSION), "^3\\.[01]")) {
		own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
		CHECK(own_context);
		make_current(own_context);
	}
}

void attach_shader(GLuint program, GLenum stage, const char *text)
{
	GLuint shader = GL(CreateShader)(stage);

	GL(ShaderSource)(shader, 1, &text, NULL);
	GL(CompileShader)(shader);
	GL(AttachShader)(program, shader);
}

/* How far a fragment gets in counting to a hundred thousand. Its sum keeps a compiler from skipping ahead. */
static GLuint turns_of_a_long_loop(void)
{
	GLuint program = GL(CreateProgram)(), framebuffer, vertices, cell[2];

	attach_shader(program, GL_VERTEX_SHADER, "#version 130\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }");
	attach_shader(program, GL_FRAGMENT_SHADER,
		"#version 130\nout uvec2 o;\n"
		"void main() { for (o = uvec2(gl_FragCoord.xy); o.x < 100000u; o.x++) o.y = 5u * o.y + o.x; }");
	GL(LinkProgram)(program);
	GL(UseProgram)(program);
	GL(GenFramebuffers)(1, &framebuffer);
	GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
	GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
		new_texture(random_cells(GPCOGL_CT_2_UINT32, 1, 1)), 0);
	GL(GenVertexArrays)(1, &vertices);
	GL(BindVertexArray)(vertices);
	GL(Viewport)(0, 0, 1, 1);
	GL(DrawArrays)(GL_POINTS, 0, 1);
	GL(ReadPixels)(0, 0, 1, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, cell);
	CHECK(GL(GetError)() == GL_NO_ERROR && cell[0] > 60000 && cell[0] <= 100000);
	return cell[0];
}

int driver_cuts_loops(void)
{
	static GLuint turns;

	if (!turns) {
		open_device((const char *)ctx->renderer_vendor);
		turns = turns_of_a_long_loop();
		make_current(EGL_NO_CONTEXT);
	}
	return turns < 100000;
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

void adopt_a_new_context(profile_t profile)
{
	make_own_context_current(profile);
	adopt();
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
	static const GLenum types[] = {
		GL_FLOAT, GL_INT, GL_UNSIGNED_INT, 0, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_UNSIGNED_BYTE,
		GL_UNSIGNED_SHORT, GL_SHORT
	};

	return types[type / 4];
}

#define FOUR_FORMATS(suffix) GL_R##suffix, GL_RG##suffix, GL_RGB##suffix, GL_RGBA##suffix

GLuint new_texture(cells_t cells)
{
	static const GLint formats[] = {
		FOUR_FORMATS(32F), FOUR_FORMATS(32I), FOUR_FORMATS(32UI), 0, 0, 0, 0, FOUR_FORMATS(8), FOUR_FORMATS(16),
		FOUR_FORMATS(16F), FOUR_FORMATS(8UI), FOUR_FORMATS(16UI), FOUR_FORMATS(16I)
	};
	GLuint texture;

	GL(GenTextures)(1, &texture);
	GL(BindTexture)(GL_TEXTURE_2D, texture);
	GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 1);
	GL(TexImage2D)(GL_TEXTURE_2D, 0, formats[cells.type], cells.sx, cells.sy, 0,
		pixel_format(cells.type), pixel_type(cells.type), cells.data);
	GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 4);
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
	GL(PixelStorei)(GL_PACK_ALIGNMENT, 1);
	GL(GetTexImage)(GL_TEXTURE_2D, 0, pixel_format(type), pixel_type(type), cells.data);
	GL(PixelStorei)(GL_PACK_ALIGNMENT, 4);
	CHECK(GL(GetError)() == GL_NO_ERROR);
	return cells;
}
