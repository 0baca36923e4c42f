/*
 * gpcogl: computes on any GPU through OpenGL.
 *
 * A call that returns int gives 0, or -1 on failure. One that makes something gives 0, NULL or gpcogl_no_array.
 * A failed call changes nothing, sets gpcogl_error and logs its cause. Any thread may call, also at the same time.
 * A call is done with the caller's memory when it returns, unless its name ends in _async.
 *
 * Generated from src/capi by `make header`.
 */
#ifndef GPCOGL_H
#define GPCOGL_H

#include <stddef.h>
#include <stdint.h>

/* As in <GL/gl.h>, which may come before or after this header, or not at all. */
typedef int GLint;
typedef unsigned int GLuint;
typedef int GLsizei;
typedef ptrdiff_t GLintptr;
typedef ptrdiff_t GLsizeiptr;

/** The level of a failed call's message. */
#define GPCOGL_LOG_ERROR 0

/** The level of a message from a call that succeeded, such as that a GPU did not work and was passed over. */
#define GPCOGL_LOG_WARNING 1

/** Why a call failed. */
enum gpcogl_error_e {
  /** No call of this thread has failed. */
  GPCOGL_OK,
  /** A NULL, a box outside its array, or a size or value that makes no sense. */
  GPCOGL_E_ARGUMENT,
  /** An id or context that was freed, or that belongs to another context. */
  GPCOGL_E_HANDLE,
  /** The shader does not compile. */
  GPCOGL_E_COMPILE,
  /** The names, types or bindings of a call do not fit the shader. */
  GPCOGL_E_BINDING,
  /** The host or the device is out of memory. */
  GPCOGL_E_MEMORY,
  /** A stated limit of the library or of the device was passed. */
  GPCOGL_E_LIMIT,
  /** The device or the library cannot do this. */
  GPCOGL_E_UNSUPPORTED,
  /** There is no usable device, it was lost, or the process has forked or is exiting. */
  GPCOGL_E_DEVICE,
  /** A checked program read outside an array or buffer. */
  GPCOGL_E_BOUNDS,
  /** A fault in this library or in the driver. */
  GPCOGL_E_INTERNAL
};

/** What an array's cells hold: the number of components, and their type. */
enum gpcogl_cell_type_e {
  GPCOGL_CT_1_FLOAT32,
  GPCOGL_CT_2_FLOAT32,
  GPCOGL_CT_3_FLOAT32,
  GPCOGL_CT_4_FLOAT32,
  GPCOGL_CT_1_INT32,
  GPCOGL_CT_2_INT32,
  GPCOGL_CT_3_INT32,
  GPCOGL_CT_4_INT32,
  GPCOGL_CT_1_UINT32,
  GPCOGL_CT_2_UINT32,
  GPCOGL_CT_3_UINT32,
  GPCOGL_CT_4_UINT32,
  /** The number of the types above, which have 32 bits a component. It is no type itself. */
  GPCOGL_CT_max,
  /** uint8_t and uint16_t, seen as floats from 0 to 1. A store clamps and rounds to nearest, and NaN gives 0. */
  GPCOGL_CT_1_UNORM8 = 16,
  GPCOGL_CT_2_UNORM8,
  GPCOGL_CT_3_UNORM8,
  GPCOGL_CT_4_UNORM8,
  GPCOGL_CT_1_UNORM16,
  GPCOGL_CT_2_UNORM16,
  GPCOGL_CT_3_UNORM16,
  GPCOGL_CT_4_UNORM16,
  /** Half-precision floats. A store rounds to nearest even. */
  GPCOGL_CT_1_FLOAT16,
  GPCOGL_CT_2_FLOAT16,
  GPCOGL_CT_3_FLOAT16,
  GPCOGL_CT_4_FLOAT16,
  /** Narrow integers. A store saturates. */
  GPCOGL_CT_1_UINT8,
  GPCOGL_CT_2_UINT8,
  GPCOGL_CT_3_UINT8,
  GPCOGL_CT_4_UINT8,
  GPCOGL_CT_1_UINT16,
  GPCOGL_CT_2_UINT16,
  GPCOGL_CT_3_UINT16,
  GPCOGL_CT_4_UINT16,
  GPCOGL_CT_1_INT16,
  GPCOGL_CT_2_INT16,
  GPCOGL_CT_3_INT16,
  GPCOGL_CT_4_INT16,
  /** Doubles, which a shader reads through a dsampler2DRect, a dsampler2D or a dsampler3D. */
  GPCOGL_CT_1_FLOAT64,
  GPCOGL_CT_2_FLOAT64
};

/** What gpcogl_builder_emit writes. */
enum gpcogl_format_e {
  /** A module that is valid for the target environment. */
  GPCOGL_SPIRV,
  /** The same, disassembled. */
  GPCOGL_SPIRV_TEXT,
  /** A GLSL fragment shader. */
  GPCOGL_GLSL,
  /** A list of objects with the fields of gpcogl_resource_t. It works on any valid module. */
  GPCOGL_RESOURCES_JSON
};

/** What a shader reads outside an array. */
enum gpcogl_edge_e {
  /** texture clamps, and texelFetch reads zeros. */
  GPCOGL_EDGE_DEFAULT,
  GPCOGL_EDGE_CLAMP,
  GPCOGL_EDGE_ZERO,
  GPCOGL_EDGE_WRAP,
  /** The array is reflected, and the edge cell is repeated. */
  GPCOGL_EDGE_MIRROR,
  /** The array is reflected about the edge cell, which is not repeated. */
  GPCOGL_EDGE_REFLECT101
};

/** What texture gives between the centres of cells. texelFetch and textureGather always give whole cells. */
enum gpcogl_filter_e {
  /** The cell that the point lies in. It is the default. */
  GPCOGL_FILTER_NEAREST,
  /**
   * A blend of the four cells around the point, or the eight in a volume, with weights that are floats.
   * The array's edge mode applies to each.
   */
  GPCOGL_FILTER_LINEAR
};

/**
 * How reduce and scan combine cells. They work on each component. Integers wrap, and a NaN spreads.
 * Float sums go by a tree, and repeat bit for bit. Those of narrow floats have 32 bits until a result is stored.
 */
enum gpcogl_op_e {
  GPCOGL_SUM,
  GPCOGL_MIN,
  GPCOGL_MAX,
  /** Sums into 64 bits a component: int64_t or uint64_t, which is exact, or double. It goes only to the host. */
  GPCOGL_SUM64 = 64
};

/** An array's axes. Where a call takes several, join them with |. */
enum gpcogl_axis_e {
  /** All that the array has. */
  GPCOGL_ALL_AXES = 0,
  /** Along each row. */
  GPCOGL_AXIS_X = 1,
  /** Along each column. */
  GPCOGL_AXIS_Y = 2,
  /** Through the slices of a volume. */
  GPCOGL_AXIS_Z = 4
};

/** Which way a Fourier transform goes. */
enum gpcogl_direction_e {
  /** The exponent is negative, and nothing is scaled. */
  GPCOGL_FORWARD,
  /** The exponent is positive, and the result is divided by the length of each axis. */
  GPCOGL_INVERSE
};

/** Whether a cell's result in a scan takes in the cell itself. */
enum gpcogl_scan_e {
  GPCOGL_INCLUSIVE,
  /** It has only the cells before it. The first gets 0 for a sum, and else the value that loses to every other. */
  GPCOGL_EXCLUSIVE
};

/**
 * A shader in the making. It needs no context until it is built, and builds for any number of them.
 * Its source is the defines, the preludes, the files and the strings, each in the order given.
 */
struct gpcogl_builder_s;

/** How the host holds a cell. */
struct gpcogl_cell_info_s {
  int components;
  /** The size of all of them. */
  int bytes;
  /** The type of one, as NumPy spells it, such as "float32". The text lives as long as the process. */
  const char *host_type;
  /** The T of GPCOGL_CT_n_T in lower case, such as "unorm8". It lives as long. */
  const char *name;
};

typedef struct gpcogl_cell_info_s gpcogl_cell_info_t;

/** An array's id. It is passed by value, through the variadic calls too. */
struct gpcogl_array_id_s {
  uint32_t private_[2];
};

typedef struct gpcogl_array_id_s gpcogl_array_id_t;

/** A context. The caller owns the struct, need not zero it, and may read its fields once it is made. */
struct gpcogl_s {
  /** The most columns or rows that an array can have. */
  GLint array_max_size;
  /** At least 16. A program reads up to array_max_active - 2 input arrays. */
  GLint array_max_active;
  GLint glver_major;
  GLint glver_minor;
  /** GL_VENDOR */
  const unsigned char *gl_vendor;
  /** GL_RENDERER */
  const unsigned char *renderer_vendor;
  void *private_[8];
};

typedef struct gpcogl_s gpcogl_t;

/** Names a transfer that is under way. 0 is none. */
typedef GLuint gpcogl_ticket_t;

typedef GLuint gpcogl_buffer_id_t;

typedef GLuint gpcogl_actr_id_t;

typedef struct gpcogl_builder_s gpcogl_builder_t;

typedef GLuint gpcogl_prog_id_t;

/** The arguments of gpcogl_acompute_box, for gpcogl_compute_call. */
struct gpcogl_call_s {
  const char *const *src_name;
  const gpcogl_array_id_t *src_aid;
  const char *const *const_type;
  const char *const *const_name;
  const void *const *const_val;
  gpcogl_prog_id_t pid;
  gpcogl_array_id_t dst;
  GLint x0;
  GLint y0;
  GLsizei w;
  GLsizei h;
};

typedef struct gpcogl_call_s gpcogl_call_t;

/** The arguments of gpcogl_acompute_box3, for gpcogl_compute_call3. */
struct gpcogl_call3_s {
  gpcogl_call_t call;
  GLint z0;
  GLsizei d;
};

typedef struct gpcogl_call3_s gpcogl_call3_t;

/** Names calls that were recorded. 0 is none. */
typedef GLuint gpcogl_recording_t;

/** A device that a context can be made on. */
struct gpcogl_device_s {
  char name[256];
  /** Its DRM node, or "". */
  char path[256];
  /** 0 for a software renderer. */
  int is_gpu;
};

typedef struct gpcogl_device_s gpcogl_device_t;

typedef enum gpcogl_error_e gpcogl_error_t;

/** One global declaration of a shader. The strings live as long as the program. */
struct gpcogl_resource_s {
  /**
   * uniform_buffer, storage_buffer, stage_input, stage_output, subpass_input, storage_image, sampled_image,
   * atomic_counter, acceleration_structure, plain_uniform, push_constant_buffer, shader_record_buffer,
   * separate_image, separate_sampler, builtin_input or builtin_output.
   */
  const char *kind;
  const char *name;
  /** Its GLSL type, without array brackets. */
  const char *type;
  /** Or -1. */
  int binding;
  /** Or -1. */
  int location;
  /** The number of array elements: 1 if it is no array, 0 if the array is open-ended. */
  int count;
  /** The bytes of one element. A buffer's open-ended member counts as empty, and a sampler has 0. */
  int size;
  int is_used;
};

typedef struct gpcogl_resource_s gpcogl_resource_t;

typedef enum gpcogl_cell_type_e gpcogl_cell_type_t;

typedef enum gpcogl_format_e gpcogl_format_t;

typedef enum gpcogl_edge_e gpcogl_edge_t;

typedef enum gpcogl_filter_e gpcogl_filter_t;

typedef enum gpcogl_op_e gpcogl_op_t;

typedef enum gpcogl_direction_e gpcogl_direction_t;

typedef enum gpcogl_scan_e gpcogl_scan_t;

/** For a buffer that calls take by name, with GPCOGL_C_BUFFER, or that is bound later. */
#define GPCOGL_NO_BINDING 4294967295

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The type tags of constants: 1 to 4 values of float (F), uint32_t (U), int32_t (I) or double (D).
 * A tag is recognised by its address, never by its text.
 */
extern const char GPCOGL_C_1F[3];

extern const char GPCOGL_C_2F[3];

extern const char GPCOGL_C_3F[3];

extern const char GPCOGL_C_4F[3];

extern const char GPCOGL_C_1U[3];

extern const char GPCOGL_C_2U[3];

extern const char GPCOGL_C_3U[3];

extern const char GPCOGL_C_4U[3];

extern const char GPCOGL_C_1I[3];

extern const char GPCOGL_C_2I[3];

extern const char GPCOGL_C_3I[3];

extern const char GPCOGL_C_4I[3];

extern const char GPCOGL_C_1D[3];

extern const char GPCOGL_C_2D[3];

extern const char GPCOGL_C_3D[3];

extern const char GPCOGL_C_4D[3];

/**
 * The tag of a buffer, whose name is that of the shader's block and whose value is a gpcogl_buffer_id_t.
 * For that one call, the buffer stands in for the one on the block's binding.
 */
extern const char GPCOGL_C_BUFFER[3];

/** The id of no array: all bits zero. */
extern const gpcogl_array_id_t gpcogl_no_array;

/** Describes a cell type. */
int gpcogl_cell_info(gpcogl_cell_type_t ct, gpcogl_cell_info_t *info);

/** Makes an array of sx by sy cells that hold zeros. Returns gpcogl_no_array on failure. */
gpcogl_array_id_t gpcogl_array_create(gpcogl_t *ctx, gpcogl_cell_type_t ct, int sx, int sy);

/** Makes an array from host data: row after row, row 0 first, tightly packed. Returns gpcogl_no_array on failure. */
gpcogl_array_id_t gpcogl_array_init(gpcogl_t *ctx, gpcogl_cell_type_t ct, const void *inp, int sx, int sy);

/** Sets every cell to zero. */
int gpcogl_array_clear(gpcogl_t *ctx, gpcogl_array_id_t dst);

/** Downloads an array, once the work that it depends on is done. It fails if any of that work failed. */
int gpcogl_array_get(gpcogl_t *ctx, void *dst, gpcogl_array_id_t src);

/** Downloads a box, as w by h cells. A w or h of 0 reaches to the array's edge: 0 never means empty. */
int gpcogl_array_get_box(gpcogl_t *ctx, void *dst, gpcogl_array_id_t src, GLint x0, GLint y0, GLsizei w, GLsizei h);

/** Writes a whole array from host data. */
int gpcogl_array_put(gpcogl_t *ctx, gpcogl_array_id_t dst, const void *src);

/** Writes a box from w by h cells. A w or h of 0 reaches to the array's edge: 0 never means empty. */
int gpcogl_array_put_box(gpcogl_t *ctx,
                         gpcogl_array_id_t dst,
                         const void *src,
                         GLint x0,
                         GLint y0,
                         GLsizei w,
                         GLsizei h);

/** Gives an array's columns and rows. One of the pointers may be NULL. */
int gpcogl_array_get_size(gpcogl_t *ctx, GLint *sx, GLint *sy, gpcogl_array_id_t src);

/** An array's gpcogl_cell_type_t, or -1. */
int gpcogl_array_get_type(gpcogl_t *ctx, gpcogl_array_id_t aid);

/** 1 if the id is a live array of this context, else 0. Asking about a dead id is no error. */
int gpcogl_array_is_valid(gpcogl_t *ctx, gpcogl_array_id_t aid);

/** Frees an array. Work that is already queued on it still runs. */
int gpcogl_array_free(gpcogl_t *ctx, gpcogl_array_id_t aid);

/**
 * Copies a box of src to dx, dy of dst. The two may be one array, and overlap. Another cell type is converted as by
 * a shader's read and store. A float becomes an integer by truncating, NaN gives 0, and integers saturate.
 * A w or h of 0 reaches to src's edge: 0 never means empty.
 */
int gpcogl_array_copy_box(gpcogl_t *ctx,
                          gpcogl_array_id_t dst,
                          GLint dx,
                          GLint dy,
                          gpcogl_array_id_t src,
                          GLint x0,
                          GLint y0,
                          GLsizei w,
                          GLsizei h);

/** Sets what later calls read outside this array, through texture and texelFetch alike. */
int gpcogl_array_set_edge(gpcogl_t *ctx, gpcogl_array_id_t aid, gpcogl_edge_t edge);

/** Sets how later calls read this array through texture. An array that shaders see as integers cannot be blended. */
int gpcogl_array_set_filter(gpcogl_t *ctx, gpcogl_array_id_t aid, gpcogl_filter_t filter);

/**
 * In an adopted context, the GL_TEXTURE_2D that holds an array, or the GL_TEXTURE_2D_ARRAY of a volume. It is good
 * until the array is next written. Three components are held as four, with alpha 1, and a double as two of 32UI.
 * Returns 0 on failure.
 */
GLuint gpcogl_array_texture(gpcogl_t *ctx, gpcogl_array_id_t aid);

/**
 * In an adopted context, makes an array of level 0 of the application's GL_TEXTURE_2D, with no copy.
 * A GL_TEXTURE_2D_ARRAY makes a volume.
 * Its format is R, RG or RGBA, of 32F, 32I, 32UI, 8, 16, 16F, 8UI, 16UI or 16I.
 * The application keeps ownership, also when the array is freed.
 */
gpcogl_array_id_t gpcogl_array_wrap(gpcogl_t *ctx, GLuint texture);

/**
 * Makes a volume of sz slices, each of sx by sy cells that hold zeros. Returns gpcogl_no_array on failure.
 *
 * A shader reads it through a sampler3D, and finds its own slice in gl_Layer. Every call on arrays takes a volume.
 * A box then covers every slice, and the calls that end in box3 take d slices from z0 on. A d of 0 reaches to the
 * last one. To those calls, a 2D array is one slice.
 */
gpcogl_array_id_t gpcogl_array_create_3d(gpcogl_t *ctx, gpcogl_cell_type_t ct, int sx, int sy, int sz);

/** Makes a volume from host data: slice after slice, each as for gpcogl_array_init. Returns gpcogl_no_array on failure. */
gpcogl_array_id_t gpcogl_array_init_3d(gpcogl_t *ctx, gpcogl_cell_type_t ct, const void *inp, int sx, int sy, int sz);

/** The slices of a volume, 0 for a 2D array, or -1. */
int gpcogl_array_get_depth(gpcogl_t *ctx, gpcogl_array_id_t aid);

/** The most slices that a volume can have, which is at least 256, or -1. */
int gpcogl_array_max_depth(gpcogl_t *ctx);

/** Like gpcogl_array_get_box, for d slices from z0 on. */
int gpcogl_array_get_box3(gpcogl_t *ctx,
                          void *dst,
                          gpcogl_array_id_t src,
                          GLint x0,
                          GLint y0,
                          GLint z0,
                          GLsizei w,
                          GLsizei h,
                          GLsizei d);

/** Like gpcogl_array_put_box, for d slices from z0 on. */
int gpcogl_array_put_box3(gpcogl_t *ctx,
                          gpcogl_array_id_t dst,
                          const void *src,
                          GLint x0,
                          GLint y0,
                          GLint z0,
                          GLsizei w,
                          GLsizei h,
                          GLsizei d);

/** Like gpcogl_array_get_async, for d slices from z0 on. */
gpcogl_ticket_t gpcogl_array_get_async_box3(gpcogl_t *ctx,
                                            void *dst,
                                            gpcogl_array_id_t src,
                                            GLint x0,
                                            GLint y0,
                                            GLint z0,
                                            GLsizei w,
                                            GLsizei h,
                                            GLsizei d);

/** Like gpcogl_array_put_async, for d slices from z0 on. */
gpcogl_ticket_t gpcogl_array_put_async_box3(gpcogl_t *ctx,
                                            gpcogl_array_id_t dst,
                                            const void *src,
                                            GLint x0,
                                            GLint y0,
                                            GLint z0,
                                            GLsizei w,
                                            GLsizei h,
                                            GLsizei d);

/** Like gpcogl_array_copy_box, for d slices from z0 on, to those from dz on. One slice can go to or from a 2D array. */
int gpcogl_array_copy_box3(gpcogl_t *ctx,
                           gpcogl_array_id_t dst,
                           GLint dx,
                           GLint dy,
                           GLint dz,
                           gpcogl_array_id_t src,
                           GLint x0,
                           GLint y0,
                           GLint z0,
                           GLsizei w,
                           GLsizei h,
                           GLsizei d);

/** Like gpcogl_array_reduce, for d slices from z0 on. */
int gpcogl_array_reduce_box3(gpcogl_t *ctx,
                             void *cell,
                             gpcogl_array_id_t src,
                             gpcogl_op_t op,
                             GLint x0,
                             GLint y0,
                             GLint z0,
                             GLsizei w,
                             GLsizei h,
                             GLsizei d);

/** Like gpcogl_array_reduce_to, for d slices from z0 on, and into the cell dx, dy, dz. */
int gpcogl_array_reduce_to_box3(gpcogl_t *ctx,
                                gpcogl_array_id_t dst,
                                GLint dx,
                                GLint dy,
                                GLint dz,
                                gpcogl_array_id_t src,
                                gpcogl_op_t op,
                                GLint x0,
                                GLint y0,
                                GLint z0,
                                GLsizei w,
                                GLsizei h,
                                GLsizei d);

/**
 * Makes a storage buffer (OpenGL 4.3) on a binding below 4096, for every program of the context, or on
 * GPCOGL_NO_BINDING. With a NULL `inp` it holds zeros. What the binding held stays readable by its id.
 * Returns 0 on failure.
 */
gpcogl_buffer_id_t gpcogl_buffer_init(gpcogl_t *ctx, GLuint binding, const void *inp, int size_in_bytes);

/** Downloads part of a buffer, once the work that it depends on is done. */
int gpcogl_buffer_get(gpcogl_t *ctx, gpcogl_buffer_id_t buffid, void *dst, GLintptr offset, GLsizeiptr size_in_bytes);

/** Frees a buffer, and empties the bindings that it is on. */
void gpcogl_buffer_free(gpcogl_t *ctx, gpcogl_buffer_id_t buffid);

/**
 * Makes an atomic counter (OpenGL 4.2) on a binding below 4096, for every program of the context.
 * Counters have bindings of their own, apart from buffers. Returns 0 on failure.
 * Ids are above 4096, so the other counter calls take either the binding or the id.
 */
gpcogl_actr_id_t gpcogl_actr_init(gpcogl_t *ctx, GLuint binding, GLuint initval);

/** A counter's value. It has no failure value: it then logs, sets gpcogl_error and returns 0. */
GLuint gpcogl_actr_get(gpcogl_t *ctx, GLuint binding);

/** Frees a counter, and empties its binding. */
void gpcogl_actr_free(gpcogl_t *ctx, gpcogl_actr_id_t actr_id);

/** Writes part of a buffer. */
int gpcogl_buffer_put(gpcogl_t *ctx,
                      gpcogl_buffer_id_t buffid,
                      const void *src,
                      GLintptr offset,
                      GLsizeiptr size_in_bytes);

/** Sets every byte of a buffer to zero. It does not wait. */
int gpcogl_buffer_clear(gpcogl_t *ctx, gpcogl_buffer_id_t buffid);

/**
 * Copies all cells of src into a buffer, packed as in host memory. It does not wait.
 * The byte offset is a multiple of 4. If the cells end within a word, the buffer has all of that word.
 */
int gpcogl_array_to_buffer(gpcogl_t *ctx, gpcogl_buffer_id_t buffid, GLintptr offset, gpcogl_array_id_t src);

/** The other way round: fills dst from a buffer. */
int gpcogl_array_from_buffer(gpcogl_t *ctx, gpcogl_array_id_t dst, gpcogl_buffer_id_t buffid, GLintptr offset);

/** Puts a buffer on a binding. It also stays on any others that it is on. */
int gpcogl_buffer_bind(gpcogl_t *ctx, gpcogl_buffer_id_t buffid, GLuint binding);

/** Sets a counter, given its binding or its id. */
int gpcogl_actr_set(gpcogl_t *ctx, GLuint binding, GLuint value);

/** Like gpcogl_actr_get, with a failure value. */
int gpcogl_actr_read(gpcogl_t *ctx, GLuint binding, GLuint *value);

/** Makes an empty builder. */
gpcogl_builder_t *gpcogl_builder_new(void);

/** Makes an independent copy. Returns NULL on failure. */
gpcogl_builder_t *gpcogl_builder_clone(const gpcogl_builder_t *b);

/** Frees a builder and the texts that it lent. Its programs live on. NULL is ignored. */
void gpcogl_builder_free(gpcogl_builder_t *b);

/** Defines a macro, as 1 if `value` is NULL. The value is one line. A later define of the name replaces it. */
int gpcogl_builder_define(gpcogl_builder_t *b, const char *name, const char *value);

/** Adds options, from a string that is split as a shell would. `gpcogl compile --help` lists them. */
int gpcogl_builder_options(gpcogl_builder_t *b, const char *options);

/** Adds text that comes before all files and strings. */
int gpcogl_builder_prelude(gpcogl_builder_t *b, const char *text);

/** Reads a file now, and adds it. The files that it includes are read at each build. */
int gpcogl_builder_source_file(gpcogl_builder_t *b, const char *path);

/** Adds a string of source. */
int gpcogl_builder_source(gpcogl_builder_t *b, const char *text);

/** Sets a SPIR-V module as the whole shader. A binary and source together are an error. */
int gpcogl_builder_binary(gpcogl_builder_t *b, const void *spirv, size_t bytes);

/**
 * The options so far, defines included, as gpcogl_builder_options takes them. Returns NULL on failure.
 * The builder owns the text. It lasts until this call gives a different one.
 */
const char *gpcogl_builder_get_options(gpcogl_builder_t *b);

/**
 * The source as one text, with #version and #extension lifted to the top. Returns NULL on failure.
 * The builder owns the text. It lasts until this call gives a different one.
 */
const char *gpcogl_builder_get_source(gpcogl_builder_t *b);

/**
 * Writes the shader in a format, with no device. Returns NULL on failure. `bytes` may be NULL.
 * Text ends with a NUL, which `bytes` does not count. The builder owns the result. It lasts until the same format
 * comes out different.
 */
const void *gpcogl_builder_emit(gpcogl_builder_t *b, gpcogl_format_t format, size_t *bytes);

/** Compiles the shader for a context. Returns 0 on failure. */
gpcogl_prog_id_t gpcogl_builder_build(gpcogl_builder_t *b, gpcogl_t *ctx);

/** The names that --target-env takes. Returns NULL past the last. */
const char *gpcogl_target_env(int index);

/** Checks a SPIR-V module against the rules of a target environment. NULL is "opengl4.5". */
int gpcogl_validate(const void *spirv, size_t bytes, const char *target_env);

/**
 * Runs a program once for each cell of dst. dst may also be an input: reads then see it as it was before the call.
 *
 * src_name ends with NULL, and src_aid runs beside it. const_type ends with NULL, and const_name and const_val run
 * beside it. An empty list may be NULL pointers. A constant keeps its last value.
 */
int gpcogl_acompute(gpcogl_t *ctx,
                    gpcogl_prog_id_t pid,
                    gpcogl_array_id_t dst,
                    const char **src_name,
                    gpcogl_array_id_t *src_aid,
                    const char **const_type,
                    const char **const_name,
                    const void **const_val);

/**
 * Like gpcogl_acompute, for a box of dst. A w or h of 0 reaches to the array's edge: 0 never means empty.
 * For a shader with no output, dst may be gpcogl_no_array if w and h are given. The box may then have up to
 * 2^31 - 1 cells, in any shape.
 */
int gpcogl_acompute_box(gpcogl_t *ctx,
                        gpcogl_prog_id_t pid,
                        gpcogl_array_id_t dst,
                        GLint x0,
                        GLint y0,
                        GLsizei w,
                        GLsizei h,
                        const char **src_name,
                        gpcogl_array_id_t *src_aid,
                        const char **const_type,
                        const char **const_name,
                        const void **const_val);

/** Like gpcogl_acompute_box, for bindings to languages in which each argument of a C call costs time. */
int gpcogl_compute_call(gpcogl_t *ctx, const gpcogl_call_t *call);

/** Like gpcogl_acompute_box, for d slices from z0 on. With gpcogl_no_array, d must be given too. */
int gpcogl_acompute_box3(gpcogl_t *ctx,
                         gpcogl_prog_id_t pid,
                         gpcogl_array_id_t dst,
                         GLint x0,
                         GLint y0,
                         GLint z0,
                         GLsizei w,
                         GLsizei h,
                         GLsizei d,
                         const char **src_name,
                         gpcogl_array_id_t *src_aid,
                         const char **const_type,
                         const char **const_name,
                         const void **const_val);

/** Like gpcogl_compute_call, for d slices from z0 on. */
int gpcogl_compute_call3(gpcogl_t *ctx, const gpcogl_call3_t *call);

/**
 * Until gpcogl_record_end, this thread's calls are checked and kept, not run. Other threads' calls run as usual.
 *
 * Those that move data to or from the host, or make a buffer or a counter, are refused. Compiling, freeing and
 * asking about an object take effect at once. A new array is made at once, and each replay makes it as new again.
 */
int gpcogl_record(gpcogl_t *ctx);

/** Ends this thread's recording. Returns 0 on failure. */
gpcogl_recording_t gpcogl_record_end(gpcogl_t *ctx);

/** As if the recorded calls were made that often. If any would be refused, as for a freed array, none is made. */
int gpcogl_replay(gpcogl_t *ctx, gpcogl_recording_t recording, int times);

/**
 * A gpcogl_replay that can be stopped. It makes the next few calls, and counts them in *made, which starts as 0.
 * Returns 1 while more are left, then 0, or -1 on failure.
 */
int gpcogl_replay_part(gpcogl_t *ctx, gpcogl_recording_t recording, int64_t times, uint64_t *made);

/** Frees a recording. Others in which it was replayed still work. */
int gpcogl_recording_free(gpcogl_t *ctx, gpcogl_recording_t recording);

/** Optional. `-display NAME` in argv names the X display of later windows. `argc` may also be passed as `&argc`. */
int gpcogl_gli_init(int argc, char **argv);

/** Optional. Contexts that are still alive keep working. */
void gpcogl_gli_uninit(void);

/**
 * Makes a context. It needs no display, and leaves the caller's own GL context alone.
 *
 * `option` picks the device: "gpu", "cpu", an index into the device list, a DRM path, or part of a name.
 * With NULL it is GPCOGL_NOXGL_DEVICE, else GPCOGL_DEVICE, else the first GPU that works, else the software renderer.
 */
int gpcogl_gli_make_context(gpcogl_t *ctx, const char *option);

/** Like gpcogl_gli_make_context, but no environment variable picks the device. */
int gpcogl_noxgl_make_context(gpcogl_t *ctx, const char *device);

/**
 * Makes a context with a debug window of wsx by wsy pixels, on the X display's own device.
 * gpcogl_flush shows the last output in it, with row 0 at the top. A compute call's dst may be gpcogl_no_array,
 * which then stands for the window.
 */
int gpcogl_gli_make_context_window(gpcogl_t *ctx, int wsx, int wsy);

/**
 * Makes a context that works inside the application's current GL context. Each call leaves the GL state as it was.
 * Use and destroy it only on this thread, while that GL context is current.
 */
int gpcogl_adopt_context(gpcogl_t *ctx, void *(*get_proc_address)(const char *name));

/** Waits for queued work, then frees the context and everything in it, its host memory included. */
void gpcogl_gli_destroy_context(gpcogl_t *ctx);

/** Allocates and makes a context, for callers that cannot see the struct's size. Returns NULL on failure. */
gpcogl_t *gpcogl_new(const char *option);

/** Destroys a context of gpcogl_new. NULL is ignored. */
void gpcogl_delete(gpcogl_t *ctx);

/** Starts all queued work, and does not wait for it. With a window, it shows the last output there, and waits. */
void gpcogl_flush(gpcogl_t *ctx);

/** Waits for all queued work. Results never need this, but timings do. */
void gpcogl_finish(gpcogl_t *ctx);

/** The number of devices, or -1. */
int gpcogl_device_count(void);

/** Describes a device. GPUs are listed first. */
int gpcogl_device_info(int index, gpcogl_device_t *info);

/**
 * Allocates zeroed memory whose transfers skip the staging copy. Returns NULL on failure.
 * It lives until gpcogl_host_free, or until the context is destroyed.
 */
void *gpcogl_host_alloc(gpcogl_t *ctx, size_t bytes);

/** Frees memory of gpcogl_host_alloc. NULL is ignored. */
void gpcogl_host_free(gpcogl_t *ctx, void *memory);

/** The code of the calling thread's last failed call. A call that succeeds does not change it. */
gpcogl_error_t gpcogl_error(void);

/** The message of the calling thread's last failed call, or "". The thread's next failure replaces it. */
const char *gpcogl_error_message(void);

/**
 * Sends messages to `log` in place of stderr. NULL silences them.
 * It is called on the thread that made the call, and may call this library.
 */
void gpcogl_set_log(void (*log)(void *user, int level, const char *message), void *user);

/** The library's version, as "major.minor.patch". */
const char *gpcogl_version(void);

/**
 * Sorts the cells of keys in memory order, least first (OpenGL 4.3). Each is one float, int or uint of 32 bits.
 * Equal keys keep their order. -0 equals 0, and NaNs go last.
 * Unless values is gpcogl_no_array, its cells move with their keys. It has the same size, and any cell type.
 */
int gpcogl_array_sort(gpcogl_t *ctx, gpcogl_array_id_t keys, gpcogl_array_id_t values);

/**
 * Writes the discrete Fourier transform of src along axes to dst, scaled as NumPy's is (OpenGL 4.3).
 * A cell is GPCOGL_CT_2_FLOAT32 or GPCOGL_CT_2_FLOAT64: the real and the imaginary part.
 * dst has src's cell type and size, which may be any, and may be src.
 */
int gpcogl_array_fft(gpcogl_t *ctx,
                     gpcogl_array_id_t dst,
                     gpcogl_array_id_t src,
                     int axes,
                     gpcogl_direction_t direction);

/** Compiles a GLSL fragment shader. Returns 0 on failure, with a message that gives the line. */
gpcogl_prog_id_t gpcogl_compile(gpcogl_t *ctx, const char *fragment_shader);

/** Frees a program. Work that is already queued with it still runs. */
int gpcogl_prog_free(gpcogl_t *ctx, gpcogl_prog_id_t pid);

/**
 * Says how the program's latest call ran and why, and gives the GLSL that the driver got.
 * The text lives as long as the program. Returns NULL on failure.
 */
const char *gpcogl_prog_explain(gpcogl_t *ctx, gpcogl_prog_id_t pid);

/**
 * Sets all of a constant, or of a part such as "w[2]", for the program's later calls. It takes arrays and matrices too.
 * values has exactly its components, tightly packed: a matrix column by column, and a bool as a uint32_t.
 */
int gpcogl_prog_set(gpcogl_t *ctx, gpcogl_prog_id_t pid, const char *name, const void *values, size_t bytes);

/**
 * Makes a program's calls fail while its shader uses a constant that has no initialiser and was never set.
 * A checked program always does that. In any other, such a constant is zero. An array or matrix may be set in part.
 */
int gpcogl_prog_require_constants(gpcogl_t *ctx, gpcogl_prog_id_t pid);

/**
 * What a name takes in a compute call: "array", "buffer", or the GLSL type of a constant or a part of one, such as
 * "mat2[3]".
 * The text lives as long as the program. Returns NULL if no call can take the name.
 */
const char *gpcogl_prog_argument_type(gpcogl_t *ctx, gpcogl_prog_id_t pid, const char *name);

/** The number of things that a program declares, or -1. */
int gpcogl_prog_resource_count(gpcogl_t *ctx, gpcogl_prog_id_t pid);

/** Describes one of them. */
int gpcogl_prog_resource(gpcogl_t *ctx, gpcogl_prog_id_t pid, int index, gpcogl_resource_t *resource);

/** Combines a box of src into one cell in host memory. A w or h of 0 reaches to the array's edge: 0 never means empty. */
int gpcogl_array_reduce(gpcogl_t *ctx,
                        void *cell,
                        gpcogl_array_id_t src,
                        gpcogl_op_t op,
                        GLint x0,
                        GLint y0,
                        GLsizei w,
                        GLsizei h);

/**
 * Combines a box of src into the cell dx, dy of dst, which has the same cell type. It does not wait.
 * A w or h of 0 reaches to the array's edge: 0 never means empty.
 */
int gpcogl_array_reduce_to(gpcogl_t *ctx,
                           gpcogl_array_id_t dst,
                           GLint dx,
                           GLint dy,
                           gpcogl_array_id_t src,
                           gpcogl_op_t op,
                           GLint x0,
                           GLint y0,
                           GLsizei w,
                           GLsizei h);

/** An inclusive scan over all cells in memory order. dst has src's cell type and size, and may be src. */
int gpcogl_array_scan(gpcogl_t *ctx, gpcogl_array_id_t dst, gpcogl_array_id_t src, gpcogl_op_t op);

/**
 * Combines each line of src along one axis into a cell in host memory (OpenGL 4.3).
 * `cells` holds an array of src's size, but for a length of 1 along that axis.
 */
int gpcogl_array_reduce_along(gpcogl_t *ctx, void *cells, gpcogl_array_id_t src, gpcogl_op_t op, int axis);

/** The same into another array, which has src's cell type. A 2D array is one slice. It does not wait. */
int gpcogl_array_reduce_along_to(gpcogl_t *ctx, gpcogl_array_id_t dst, gpcogl_array_id_t src, gpcogl_op_t op, int axis);

/** Like gpcogl_array_scan, for each line along one axis (OpenGL 4.3), or with GPCOGL_ALL_AXES for all cells. */
int gpcogl_array_scan_along(gpcogl_t *ctx,
                            gpcogl_array_id_t dst,
                            gpcogl_array_id_t src,
                            gpcogl_op_t op,
                            int axis,
                            gpcogl_scan_t kind);

/**
 * Writes three numbers to xyz: where in src the least cell of a box is. Six zeros are the whole array.
 * Cells have one component. Of equal ones it is the first in memory order. -0 equals 0, and a NaN wins.
 */
int gpcogl_array_argmin(gpcogl_t *ctx,
                        GLint *xyz,
                        gpcogl_array_id_t src,
                        GLint x0,
                        GLint y0,
                        GLint z0,
                        GLsizei w,
                        GLsizei h,
                        GLsizei d);

/** The same for the greatest. */
int gpcogl_array_argmax(gpcogl_t *ctx,
                        GLint *xyz,
                        gpcogl_array_id_t src,
                        GLint x0,
                        GLint y0,
                        GLint z0,
                        GLsizei w,
                        GLsizei h,
                        GLsizei d);

/**
 * Starts to download a box, as it is after the calls so far. Leave dst alone until the ticket is done.
 * A w or h of 0 reaches to the array's edge: 0 never means empty. Returns 0 on failure.
 */
gpcogl_ticket_t gpcogl_array_get_async(gpcogl_t *ctx,
                                       void *dst,
                                       gpcogl_array_id_t src,
                                       GLint x0,
                                       GLint y0,
                                       GLsizei w,
                                       GLsizei h);

/**
 * Starts to write a box. Later calls see the new cells. Leave src alone until the ticket is done.
 * A w or h of 0 reaches to the array's edge: 0 never means empty. Returns 0 on failure.
 */
gpcogl_ticket_t gpcogl_array_put_async(gpcogl_t *ctx,
                                       gpcogl_array_id_t dst,
                                       const void *src,
                                       GLint x0,
                                       GLint y0,
                                       GLsizei w,
                                       GLsizei h);

/** 1 if the transfer is done, 0 if not yet, and -1 if it failed. The ticket still needs its gpcogl_wait. */
int gpcogl_poll(gpcogl_t *ctx, gpcogl_ticket_t ticket);

/** Waits for a transfer, and ends its ticket. Every ticket gets one wait. */
int gpcogl_wait(gpcogl_t *ctx, gpcogl_ticket_t ticket);

/** Starts the context's timer at this point in its work. It does not wait. */
int gpcogl_timer_start(gpcogl_t *ctx);

/** Waits for the work since gpcogl_timer_start, and gives the time that it took on the device. */
int gpcogl_timer_stop(gpcogl_t *ctx, double *device_seconds);

#ifdef __cplusplus
}
#endif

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
#define GPCOGL_OUT_1_FLOAT32(name) GPCOGL_LINE_ "out float " #name ";\n"
#define GPCOGL_OUT_2_FLOAT32(name) GPCOGL_LINE_ "out vec2 " #name ";\n"
#define GPCOGL_OUT_3_FLOAT32(name) GPCOGL_LINE_ "out vec3 " #name ";\n"
#define GPCOGL_OUT_4_FLOAT32(name) GPCOGL_LINE_ "out vec4 " #name ";\n"
#define GPCOGL_OUT_1_INT32(name) GPCOGL_LINE_ "out int " #name ";\n"
#define GPCOGL_OUT_2_INT32(name) GPCOGL_LINE_ "out ivec2 " #name ";\n"
#define GPCOGL_OUT_3_INT32(name) GPCOGL_LINE_ "out ivec3 " #name ";\n"
#define GPCOGL_OUT_4_INT32(name) GPCOGL_LINE_ "out ivec4 " #name ";\n"
#define GPCOGL_OUT_1_UINT32(name) GPCOGL_LINE_ "out uint " #name ";\n"
#define GPCOGL_OUT_2_UINT32(name) GPCOGL_LINE_ "out uvec2 " #name ";\n"
#define GPCOGL_OUT_3_UINT32(name) GPCOGL_LINE_ "out uvec3 " #name ";\n"
#define GPCOGL_OUT_4_UINT32(name) GPCOGL_LINE_ "out uvec4 " #name ";\n"
#define GPCOGL_OUT_1_UNORM8(name) GPCOGL_LINE_ "out float " #name ";\n"
#define GPCOGL_OUT_2_UNORM8(name) GPCOGL_LINE_ "out vec2 " #name ";\n"
#define GPCOGL_OUT_3_UNORM8(name) GPCOGL_LINE_ "out vec3 " #name ";\n"
#define GPCOGL_OUT_4_UNORM8(name) GPCOGL_LINE_ "out vec4 " #name ";\n"
#define GPCOGL_OUT_1_UNORM16(name) GPCOGL_LINE_ "out float " #name ";\n"
#define GPCOGL_OUT_2_UNORM16(name) GPCOGL_LINE_ "out vec2 " #name ";\n"
#define GPCOGL_OUT_3_UNORM16(name) GPCOGL_LINE_ "out vec3 " #name ";\n"
#define GPCOGL_OUT_4_UNORM16(name) GPCOGL_LINE_ "out vec4 " #name ";\n"
#define GPCOGL_OUT_1_FLOAT16(name) GPCOGL_LINE_ "out float " #name ";\n"
#define GPCOGL_OUT_2_FLOAT16(name) GPCOGL_LINE_ "out vec2 " #name ";\n"
#define GPCOGL_OUT_3_FLOAT16(name) GPCOGL_LINE_ "out vec3 " #name ";\n"
#define GPCOGL_OUT_4_FLOAT16(name) GPCOGL_LINE_ "out vec4 " #name ";\n"
#define GPCOGL_OUT_1_UINT8(name) GPCOGL_LINE_ "out uint " #name ";\n"
#define GPCOGL_OUT_2_UINT8(name) GPCOGL_LINE_ "out uvec2 " #name ";\n"
#define GPCOGL_OUT_3_UINT8(name) GPCOGL_LINE_ "out uvec3 " #name ";\n"
#define GPCOGL_OUT_4_UINT8(name) GPCOGL_LINE_ "out uvec4 " #name ";\n"
#define GPCOGL_OUT_1_UINT16(name) GPCOGL_LINE_ "out uint " #name ";\n"
#define GPCOGL_OUT_2_UINT16(name) GPCOGL_LINE_ "out uvec2 " #name ";\n"
#define GPCOGL_OUT_3_UINT16(name) GPCOGL_LINE_ "out uvec3 " #name ";\n"
#define GPCOGL_OUT_4_UINT16(name) GPCOGL_LINE_ "out uvec4 " #name ";\n"
#define GPCOGL_OUT_1_INT16(name) GPCOGL_LINE_ "out int " #name ";\n"
#define GPCOGL_OUT_2_INT16(name) GPCOGL_LINE_ "out ivec2 " #name ";\n"
#define GPCOGL_OUT_3_INT16(name) GPCOGL_LINE_ "out ivec3 " #name ";\n"
#define GPCOGL_OUT_4_INT16(name) GPCOGL_LINE_ "out ivec4 " #name ";\n"
#define GPCOGL_OUT_1_FLOAT64(name) GPCOGL_LINE_ "out double " #name ";\n"
#define GPCOGL_OUT_2_FLOAT64(name) GPCOGL_LINE_ "out dvec2 " #name ";\n"

/* An input array, as a rectangle sampler: its coordinates are in cells. */
#define GPCOGL_IN_1_FLOAT32(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_2_FLOAT32(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_3_FLOAT32(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_4_FLOAT32(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_1_INT32(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_2_INT32(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_3_INT32(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_4_INT32(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_1_UINT32(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_2_UINT32(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_3_UINT32(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_4_UINT32(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_1_UNORM8(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_2_UNORM8(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_3_UNORM8(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_4_UNORM8(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_1_UNORM16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_2_UNORM16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_3_UNORM16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_4_UNORM16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_1_FLOAT16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_2_FLOAT16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_3_FLOAT16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_4_FLOAT16(name) GPCOGL_LINE_ "uniform sampler2DRect " #name ";\n"
#define GPCOGL_IN_1_UINT8(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_2_UINT8(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_3_UINT8(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_4_UINT8(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_1_UINT16(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_2_UINT16(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_3_UINT16(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_4_UINT16(name) GPCOGL_LINE_ "uniform usampler2DRect " #name ";\n"
#define GPCOGL_IN_1_INT16(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_2_INT16(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_3_INT16(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_4_INT16(name) GPCOGL_LINE_ "uniform isampler2DRect " #name ";\n"
#define GPCOGL_IN_1_FLOAT64(name) GPCOGL_LINE_ "uniform dsampler2DRect " #name ";\n"
#define GPCOGL_IN_2_FLOAT64(name) GPCOGL_LINE_ "uniform dsampler2DRect " #name ";\n"

/* An input volume, as a 3D sampler: texelFetch takes cells, and texture takes coordinates from 0 to 1. */
#define GPCOGL_IN3D_1_FLOAT32(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_2_FLOAT32(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_3_FLOAT32(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_4_FLOAT32(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_1_INT32(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_2_INT32(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_3_INT32(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_4_INT32(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_1_UINT32(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_2_UINT32(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_3_UINT32(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_4_UINT32(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_1_UNORM8(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_2_UNORM8(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_3_UNORM8(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_4_UNORM8(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_1_UNORM16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_2_UNORM16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_3_UNORM16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_4_UNORM16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_1_FLOAT16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_2_FLOAT16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_3_FLOAT16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_4_FLOAT16(name) GPCOGL_LINE_ "uniform sampler3D " #name ";\n"
#define GPCOGL_IN3D_1_UINT8(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_2_UINT8(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_3_UINT8(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_4_UINT8(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_1_UINT16(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_2_UINT16(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_3_UINT16(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_4_UINT16(name) GPCOGL_LINE_ "uniform usampler3D " #name ";\n"
#define GPCOGL_IN3D_1_INT16(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_2_INT16(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_3_INT16(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_4_INT16(name) GPCOGL_LINE_ "uniform isampler3D " #name ";\n"
#define GPCOGL_IN3D_1_FLOAT64(name) GPCOGL_LINE_ "uniform dsampler3D " #name ";\n"
#define GPCOGL_IN3D_2_FLOAT64(name) GPCOGL_LINE_ "uniform dsampler3D " #name ";\n"

/* A constant. */
#define GPCOGL_CONST_1_FLOAT32(name) GPCOGL_LINE_ "uniform float " #name ";\n"
#define GPCOGL_CONST_2_FLOAT32(name) GPCOGL_LINE_ "uniform vec2 " #name ";\n"
#define GPCOGL_CONST_3_FLOAT32(name) GPCOGL_LINE_ "uniform vec3 " #name ";\n"
#define GPCOGL_CONST_4_FLOAT32(name) GPCOGL_LINE_ "uniform vec4 " #name ";\n"
#define GPCOGL_CONST_1_INT32(name) GPCOGL_LINE_ "uniform int " #name ";\n"
#define GPCOGL_CONST_2_INT32(name) GPCOGL_LINE_ "uniform ivec2 " #name ";\n"
#define GPCOGL_CONST_3_INT32(name) GPCOGL_LINE_ "uniform ivec3 " #name ";\n"
#define GPCOGL_CONST_4_INT32(name) GPCOGL_LINE_ "uniform ivec4 " #name ";\n"
#define GPCOGL_CONST_1_UINT32(name) GPCOGL_LINE_ "uniform uint " #name ";\n"
#define GPCOGL_CONST_2_UINT32(name) GPCOGL_LINE_ "uniform uvec2 " #name ";\n"
#define GPCOGL_CONST_3_UINT32(name) GPCOGL_LINE_ "uniform uvec3 " #name ";\n"
#define GPCOGL_CONST_4_UINT32(name) GPCOGL_LINE_ "uniform uvec4 " #name ";\n"
#define GPCOGL_CONST_1_UNORM8(name) GPCOGL_LINE_ "uniform float " #name ";\n"
#define GPCOGL_CONST_2_UNORM8(name) GPCOGL_LINE_ "uniform vec2 " #name ";\n"
#define GPCOGL_CONST_3_UNORM8(name) GPCOGL_LINE_ "uniform vec3 " #name ";\n"
#define GPCOGL_CONST_4_UNORM8(name) GPCOGL_LINE_ "uniform vec4 " #name ";\n"
#define GPCOGL_CONST_1_UNORM16(name) GPCOGL_LINE_ "uniform float " #name ";\n"
#define GPCOGL_CONST_2_UNORM16(name) GPCOGL_LINE_ "uniform vec2 " #name ";\n"
#define GPCOGL_CONST_3_UNORM16(name) GPCOGL_LINE_ "uniform vec3 " #name ";\n"
#define GPCOGL_CONST_4_UNORM16(name) GPCOGL_LINE_ "uniform vec4 " #name ";\n"
#define GPCOGL_CONST_1_FLOAT16(name) GPCOGL_LINE_ "uniform float " #name ";\n"
#define GPCOGL_CONST_2_FLOAT16(name) GPCOGL_LINE_ "uniform vec2 " #name ";\n"
#define GPCOGL_CONST_3_FLOAT16(name) GPCOGL_LINE_ "uniform vec3 " #name ";\n"
#define GPCOGL_CONST_4_FLOAT16(name) GPCOGL_LINE_ "uniform vec4 " #name ";\n"
#define GPCOGL_CONST_1_UINT8(name) GPCOGL_LINE_ "uniform uint " #name ";\n"
#define GPCOGL_CONST_2_UINT8(name) GPCOGL_LINE_ "uniform uvec2 " #name ";\n"
#define GPCOGL_CONST_3_UINT8(name) GPCOGL_LINE_ "uniform uvec3 " #name ";\n"
#define GPCOGL_CONST_4_UINT8(name) GPCOGL_LINE_ "uniform uvec4 " #name ";\n"
#define GPCOGL_CONST_1_UINT16(name) GPCOGL_LINE_ "uniform uint " #name ";\n"
#define GPCOGL_CONST_2_UINT16(name) GPCOGL_LINE_ "uniform uvec2 " #name ";\n"
#define GPCOGL_CONST_3_UINT16(name) GPCOGL_LINE_ "uniform uvec3 " #name ";\n"
#define GPCOGL_CONST_4_UINT16(name) GPCOGL_LINE_ "uniform uvec4 " #name ";\n"
#define GPCOGL_CONST_1_INT16(name) GPCOGL_LINE_ "uniform int " #name ";\n"
#define GPCOGL_CONST_2_INT16(name) GPCOGL_LINE_ "uniform ivec2 " #name ";\n"
#define GPCOGL_CONST_3_INT16(name) GPCOGL_LINE_ "uniform ivec3 " #name ";\n"
#define GPCOGL_CONST_4_INT16(name) GPCOGL_LINE_ "uniform ivec4 " #name ";\n"
#define GPCOGL_CONST_1_FLOAT64(name) GPCOGL_LINE_ "uniform double " #name ";\n"
#define GPCOGL_CONST_2_FLOAT64(name) GPCOGL_LINE_ "uniform dvec2 " #name ";\n"
#define GPCOGL_CONST_3_FLOAT64(name) GPCOGL_LINE_ "uniform dvec3 " #name ";\n"
#define GPCOGL_CONST_4_FLOAT64(name) GPCOGL_LINE_ "uniform dvec4 " #name ";\n"

/* A std430 buffer. The shader goes on with "{ members };". */
#define GPCOGL_BUFFER(name, binding) \
	GPCOGL_LINE_ "layout(std430, binding = " GPCOGL_EXPAND_(binding) ") buffer " #name "\n"

/* A counter, for atomicCounterIncrement, atomicCounterDecrement and atomicCounter. */
#define GPCOGL_ACTR(name, binding) \
	GPCOGL_LINE_ "layout(binding = " GPCOGL_EXPAND_(binding) ") uniform atomic_uint " #name ";\n"

#endif /* GPCOGL_H */
