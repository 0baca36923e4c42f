/* For topics that play an application with a GL context of its own. */
#ifndef OWN_GL_H
#define OWN_GL_H

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include "harness.h"

/* GL(Enable) is glEnable, with no GL library on the link line. */
#define GL(name) ((__typeof__(&gl##name))eglGetProcAddress("gl" #name))

/* ---- The context (own_gl.c) ---- */

typedef enum { COMPATIBILITY, CORE } profile_t;

extern EGLDisplay display;
extern EGLContext own_context;

/* Below OpenGL 3.2 there are no profiles, and both give the one kind of context that there is. */
void make_own_context_current(profile_t profile);
void make_current(EGLContext context);

/* Whether a long loop, drawn with plain GL on the device of `ctx`, ends early. It replaces the current context. */
int driver_cuts_loops(void);

void *find_gl_function(const char *name);

/* Adopts the current context as `ctx`. */
void adopt(void);
void adopt_a_new_context(profile_t profile);

void attach_shader(GLuint program, GLenum stage, const char *text);

/* A texture with one level and GL's default filters, which make it incomplete. It stays bound. */
GLuint new_texture(cells_t cells);

/* Level 0, as the application reads it. The texture stays bound. */
cells_t texture_cells(GLuint texture, gpcogl_cell_type_t type);

/* ---- Its state (gl_snapshot.c) ---- */

/* Notes all the state that GL reports: global, indexed, of each texture unit, and of the bound 2D texture. */
void note_gl_state(void);

/* Fails if that state has changed, or if GL has an error. */
void check_gl_state(const char *file, int line);

#endif
