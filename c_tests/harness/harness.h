/* What the topics share. A topic is one file that defines `tests`; each test runs in a process of
   its own, and fails if a check fails, if it crashes or hangs, or if anything reaches stdout. */
#ifndef HARNESS_H
#define HARNESS_H

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <gli.h>
#include <gpcogl.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { MIB = 1 << 20 };

/* ---- Running tests (runner.c) ---- */

typedef enum { NEEDS_NOTHING, NEEDS_CONTEXT, NEEDS_COUNTERS, NEEDS_BUFFERS } needs_t;

typedef struct {
	const char *name;
	void (*run)(void);
	needs_t needs;
} test_t;

/* A bare test starts before the library was ever called. The others find `ctx` open.
   Where the device is too old for buffers or counters, their tests check the refusal instead. */
#define BARE_TEST(function) {#function, function, NEEDS_NOTHING}
#define TEST(function) {#function, function, NEEDS_CONTEXT}
#define COUNTER_TEST(function) {#function, function, NEEDS_COUNTERS}
#define BUFFER_TEST(function) {#function, function, NEEDS_BUFFERS}
#define END_OF_TESTS {NULL, NULL, NEEDS_NOTHING}

extern const test_t tests[];
extern gpcogl_t *ctx;

void open_context(void);
int has_opengl(int major, int minor);

/* Whether a plain shader should become a compute shader in `ctx`. */
int has_compute_path(void);

/* Whether `ctx` runs on the CPU. It may choose a test's size, and never its answer. */
int is_software(void);

/* Starts the test's time limit afresh, which a long run would otherwise exceed. */
void show_progress(void);

/* Runs `body` in a forked child, which then calls exit(0). Returns whether it got through. */
int passes_in_child(void (*body)(void));

/* ---- Checks (checks.c) ---- */

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, "%s", #condition))
#define OK(call) CHECK((call) == 0)

/* The call gave its failure value, set `code`, and sent a message matching `pattern` to stderr. */
#define REFUSED(failed, code, pattern) check_refusal(__FILE__, __LINE__, failed, code, pattern)
#define FAILS(call, code, pattern) REFUSED((call) == -1, code, pattern)
#define COMPLAINS(call, code, pattern) REFUSED(((call), 1), code, pattern)

void fail(const char *file, int line, const char *format, ...)
	__attribute__((noreturn, format(printf, 3, 4)));
void check_refusal(const char *file, int line, int failed, gpcogl_error_t code, const char *pattern);

/* Patterns are extended regular expressions, and ignore case. */
int matches(const char *text, const char *pattern);

/* What stderr has received since the last call. */
const char *new_stderr(void);

/* ---- Clocks, threads, files and memory (system.c) ---- */

double seconds_on(clockid_t clock);
double seconds_now(void);

/* From here on the process may allocate this much, so that a runaway spares the machine. */
void cap_memory(int gib);

/* Starts `count` threads at the same moment, numbered from 1, and waits for them. They may meet again as they work. */
void on_threads(int count, void (*work)(int number));
void meet_the_other_threads(void);

/* Each test has an empty folder, which the runner makes and removes. Entering returns its path. */
void make_own_folder(void);
void remove_own_folder(void);
const char *enter_own_folder(void);

/* These enter that folder. `path` may have one subfolder. */
void write_bytes(const char *path, const char *bytes, size_t count);
void write_file(const char *path, const char *text);

/* ---- Cell types (numbers.c) ---- */

/* What a shader sees. */
typedef enum { FLOAT32, INT32, UINT32, FLOAT64 } base_type_t;

enum { LAST_TYPE = GPCOGL_CT_2_FLOAT64 };

/* The last that the device of `ctx` must be able to compute with. Doubles need OpenGL 4.0. */
int last_usable_type(void);

#define FOR_EACH_TYPE(type) for (type = GPCOGL_CT_1_FLOAT32; (int)type <= last_usable_type(); type = next_type(type))
#define FOR_EACH_32_BIT_TYPE(type) for (type = GPCOGL_CT_1_FLOAT32; type < GPCOGL_CT_max; type++)

gpcogl_cell_type_t next_type(gpcogl_cell_type_t type);
const char *format_name(gpcogl_cell_type_t type);
base_type_t base_type(gpcogl_cell_type_t type);
int components(gpcogl_cell_type_t type);
int component_bytes(gpcogl_cell_type_t type);
int is_integer(gpcogl_cell_type_t type);
int is_unorm(gpcogl_cell_type_t type);

/* What GLSL puts before vec4 and sampler2D. */
const char *glsl_prefix(base_type_t base);

double number_in(gpcogl_cell_type_t type, const void *component);

/* As a converting copy would. */
void store_number(gpcogl_cell_type_t type, void *component, double number);
double as_stored(gpcogl_cell_type_t type, double number);

/* Keeps the low bits. */
void store_wrapped(gpcogl_cell_type_t type, void *component, int64_t whole);

/* ---- Arrays and buffers in `ctx` (cells.c) ---- */

/* The usual size: odd, not square, and more than one work group each way. */
enum { W = 37, H = 21 };

/* From this size on, a GPU's transfers take another route. */
enum { LARGE_W = 523, LARGE_H = 307 };

/* GLSL that names the cell's column X and its row Y. */
#define DEFINE_X_AND_Y "#define X int(gl_FragCoord.x)\n#define Y int(gl_FragCoord.y)\n"

typedef struct {
	gpcogl_cell_type_t type;
	GLint sx, sy;
	void *data;
} cells_t;

/* Component c of each cell x, y equals `expected`, an expression in x, y and c. NaN equals NaN. */
#define EXPECT_CELLS(array, expected) \
	do { \
		cells_t got_ = download(array); \
		int x, y, c; \
		for (y = 0; y < got_.sy; y++) \
			for (x = 0; x < got_.sx; x++) \
				for (c = 0; c < components(got_.type); c++) \
					check_cell(__FILE__, __LINE__, &got_, x, y, c, expected); \
		free(got_.data); \
	} while (0)

cells_t download(gpcogl_array_id_t array);
void check_cell(const char *file, int line, const cells_t *got, int x, int y, int c, double expected);
double value_at(const cells_t *cells, int x, int y, int c);

int is_no_array(gpcogl_array_id_t array);
int in_box(int x, int y, int x0, int y0, int w, int h);
int clamp(int value, int low, int high);
void *allocate(size_t bytes);

/* A whole number that tells where it came from, and that every 32-bit type holds exactly. */
int pattern(int x, int y, int c);
gpcogl_array_id_t patterned(gpcogl_cell_type_t type, int sx, int sy);
gpcogl_array_id_t blank(gpcogl_cell_type_t type, int sx, int sy);

/* A copy of the cells, in memory from gpcogl_host_alloc. */
cells_t in_host_memory(cells_t cells);
uint32_t word_of(gpcogl_buffer_id_t buffer, int index);

/* ---- Programs in `ctx` (programs.c) ---- */

gpcogl_prog_id_t compile(const char *shader);

/* Passes on what compiling gave. That may be 0 only below OpenGL 4.0, with a refusal that names the feature. */
gpcogl_prog_id_t unless_too_new(gpcogl_prog_id_t program, const char *feature);
#define DOUBLES_FEATURE "double|fp64|dvec|GLSL"

const char *explanation_of(gpcogl_prog_id_t program);
int explains(gpcogl_prog_id_t program, const char *pattern);

/* dst = source + addend, for float cells of any width. */
extern const char ADD_SHADER[];
int add(gpcogl_prog_id_t program, gpcogl_array_id_t dst, gpcogl_array_id_t source, float addend);

/* Compiles a shader with no constants and runs it into a new W by H array. `input`, unless NULL,
   names a patterned W by H array of one float. */
gpcogl_array_id_t result_of(const char *shader, gpcogl_cell_type_t type, const char *input);

/* Runs a program with no output, inputs or constants on one cell. */
int run_once(gpcogl_prog_id_t program);

/* Runs a shader with no output over w by h cells. Its buffer, on binding 0, starts as `before`, or as zeros for NULL. */
void run_on_buffer(const char *shader, int w, int h, const void *before, void *after, int bytes);

/* ---- The CPU's copy of an array, and its answers (model.c) ---- */

/* As in the API, a w or h of 0 reaches to the edge. */
typedef struct {
	int x0, y0, w, h;
} box_t;

#define BOX(box) (box).x0, (box).y0, (box).w, (box).h
#define WHOLE 0, 0, 0, 0

/* The array holds the same values as the cells_t `model`. */
#define EXPECT_SAME(array, model) EXPECT_CELLS(array, value_at(&(model), x, y, c))

cells_t new_cells(gpcogl_cell_type_t type, int sx, int sy);

/* Seeded. Integers and unorms use all their bits. Floats are small whole numbers, whose sums are exact in any order. */
cells_t random_cells(gpcogl_cell_type_t type, int sx, int sy);

/* Floats get every kind of bit pattern, subnormals and NaNs with payloads among them. */
cells_t random_bits(gpcogl_cell_type_t type, int sx, int sy);

/* `count` words, over and over. */
cells_t filled_with(gpcogl_cell_type_t type, int sx, int sy, const uint32_t *words, int count);

gpcogl_array_id_t upload(cells_t cells);

size_t size_in_bytes(cells_t cells);
void *cell_at(cells_t cells, int x, int y);
void *component_at(cells_t cells, int x, int y, int c);
int are_identical(cells_t a, cells_t b);

/* A new copy of a box. */
cells_t cut(cells_t from, int x0, int y0, int w, int h);
void paste(cells_t into, int x0, int y0, cells_t part);

/* A new copy with another cell type. */
cells_t converted(cells_t from, gpcogl_cell_type_t type);

/* A new copy, scanned in row order, and the last cell of that. */
cells_t scanned(cells_t source, gpcogl_op_t op);
cells_t reduced(cells_t source, gpcogl_op_t op);

/* Where a read at `at` lands on an axis of `size` cells, or -1 for a cell of zeros. */
int folded(int at, int size, gpcogl_edge_t edge);

/* A component anywhere, by an edge mode. */
double value_by(gpcogl_edge_t edge, const cells_t *cells, int x, int y, int c);

/* A generator that no compiler can skip ahead in: one turn as GLSL, and any number on the CPU. */
#define TURN(state) #state " = " #state " * 1664525u + 1013904223u;"
uint32_t after_turns(uint32_t state, int turns);

#endif
