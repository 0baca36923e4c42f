/* Compiling programs, asking how they run, and running the simplest. */
#include "harness.h"

gpcogl_prog_id_t compile(const char *shader)
{
	gpcogl_prog_id_t program = gpcogl_compile(ctx, shader);

	if (program == 0)
		fail(__FILE__, __LINE__, "this did not compile:\n%.600s", shader);
	return program;
}

gpcogl_prog_id_t unless_too_new(gpcogl_prog_id_t program, const char *feature)
{
	if (program == 0)
		REFUSED(!has_opengl(4, 0), GPCOGL_E_UNSUPPORTED, feature);
	return program;
}

const char *explanation_of(gpcogl_prog_id_t program)
{
	const char *explanation = gpcogl_prog_explain(ctx, program);

	CHECK(explanation);
	return explanation;
}

int explains(gpcogl_prog_id_t program, const char *pattern)
{
	return matches(explanation_of(program), pattern);
}

const char ADD_SHADER[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_4_FLOAT32(source)
	GPCOGL_CONST_1_FLOAT32(addend)
	GPCOGL_OUT_4_FLOAT32(sum)
	"void main() { sum = texture(source, gl_FragCoord.xy) + addend; }\n";

int add(gpcogl_prog_id_t program, gpcogl_array_id_t dst, gpcogl_array_id_t source, float addend)
{
	return gpcogl_vcompute(ctx, program, dst, "source", source, GPCOGL_C_1F, "addend", &addend, NULL);
}

gpcogl_array_id_t result_of(const char *shader, gpcogl_cell_type_t type, const char *input)
{
	gpcogl_array_id_t dst = blank(type, W, H);

	/* A NULL input ends the list early. */
	OK(gpcogl_vcompute(ctx, compile(shader), dst, input, patterned(GPCOGL_CT_1_FLOAT32, W, H), NULL));
	return dst;
}

int run_once(gpcogl_prog_id_t program)
{
	return gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 1, 1, NULL);
}

void run_on_buffer(const char *shader, int w, int h, const void *before, void *after, int bytes)
{
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, before, bytes);

	OK(gpcogl_vcompute_box(ctx, compile(shader), gpcogl_no_array, 0, 0, w, h, NULL));
	OK(gpcogl_buffer_get(ctx, buffer, after, 0, bytes));
}
