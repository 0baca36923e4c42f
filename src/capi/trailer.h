
#ifdef __cplusplus
extern "C" {
#endif

/*
 * Like gpcogl_acompute. The arguments are any mix of `name, array_id` and `tag, name, value pointer`, ended by NULL.
 */
#ifdef __GNUC__
__attribute__((__sentinel__))
#endif
int gpcogl_vcompute(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst, ...);

/*
 * Like gpcogl_vcompute, for a box of dst. A w or h of 0 reaches to the array's edge: 0 never means empty.
 */
#ifdef __GNUC__
__attribute__((__sentinel__))
#endif
int gpcogl_vcompute_box(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst,
                        GLint x0, GLint y0, GLsizei w, GLsizei h, ...);

/*
 * Like gpcogl_vcompute_box, for d slices from z0 on.
 */
#ifdef __GNUC__
__attribute__((__sentinel__))
#endif
int gpcogl_vcompute_box3(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst,
                         GLint x0, GLint y0, GLint z0, GLsizei w, GLsizei h, GLsizei d, ...);

#ifdef __cplusplus
}
#endif

/* Lets gpcogl_gli_init take &argc as well as argc. */
#ifdef __GNUC__
static __inline__ __attribute__((unused)) int gpcogl_argc_(int is_pointer, size_t argc)
{
	return is_pointer && argc ? *(const int *)argc : (int)argc;
}
#define gpcogl_gli_init(argc, argv) \
	gpcogl_gli_init(gpcogl_argc_(__builtin_classify_type(argc) == __builtin_classify_type(""), (size_t)(argc)), argv)
#endif

/*
 * The shader macros. Each expands to a string literal, takes a bare name, and makes compile errors give the lines of
 * the C file. The number is that of a cell's components.
 */
#define GPCOGL_QUOTE_(text) #text
#define GPCOGL_EXPAND_(text) GPCOGL_QUOTE_(text)
#define GPCOGL_LINE_ "\n#line " GPCOGL_EXPAND_(__LINE__) "\n"

/* The header, first in the shader. minver is the GLSL version, normally 130. */
#define GPCOGL_SHADER_PROG(minver) \
	"#version " GPCOGL_EXPAND_(minver) "\n" \
	"#extension GL_ARB_texture_rectangle : enable\n" \
	"#extension GL_EXT_gpu_shader4 : enable" GPCOGL_LINE_ "\n"

/* The output cell. */
#define GPCOGL_OUT_@CELL@(name) GPCOGL_LINE_ "out @TYPE@ " #name ";\n"

/* An input array, as a rectangle sampler: its coordinates are in cells. */
#define GPCOGL_IN_@CELL@(name) GPCOGL_LINE_ "uniform @PREFIX@sampler2DRect " #name ";\n"

/* An input volume, as a 3D sampler: texelFetch takes cells, and texture takes coordinates from 0 to 1. */
#define GPCOGL_IN3D_@CELL@(name) GPCOGL_LINE_ "uniform @PREFIX@sampler3D " #name ";\n"

/* A constant. */
#define GPCOGL_CONST_@CELL@(name) GPCOGL_LINE_ "uniform @TYPE@ " #name ";\n"
#define GPCOGL_CONST_3_FLOAT64(name) GPCOGL_LINE_ "uniform dvec3 " #name ";\n"
#define GPCOGL_CONST_4_FLOAT64(name) GPCOGL_LINE_ "uniform dvec4 " #name ";\n"

/* A std430 buffer. The shader goes on with "{ members };". */
#define GPCOGL_BUFFER(name, binding) \
	GPCOGL_LINE_ "layout(std430, binding = " GPCOGL_EXPAND_(binding) ") buffer " #name "\n"

/* A counter, for atomicCounterIncrement, atomicCounterDecrement and atomicCounter. */
#define GPCOGL_ACTR(name, binding) \
	GPCOGL_LINE_ "layout(binding = " GPCOGL_EXPAND_(binding) ") uniform atomic_uint " #name ";\n"

#endif /* GPCOGL_H */
