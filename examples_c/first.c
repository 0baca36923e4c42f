/* A first program: out = scale * a + b, for every cell of a 4 by 2 array. */
#include <gpcogl.h>
#include <stdio.h>

static const char shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_IN_1_FLOAT32(b)
	GPCOGL_CONST_1_FLOAT32(scale)
	GPCOGL_OUT_1_FLOAT32(result)
	"void main() {\n"
	"	vec2 cell = gl_FragCoord.xy;\n"
	"	result = scale * texture(a, cell).r + texture(b, cell).r;\n"
	"}\n";

int main(void) {
	float a[] = {1, 2, 3, 4, 5, 6, 7, 8}, b[] = {8, 7, 6, 5, 4, 3, 2, 1}, out[8], scale = 10;
	gpcogl_t ctx;
	if (gpcogl_gli_make_context(&ctx, NULL)) return 1; /* a call that fails says why on stderr */

	gpcogl_prog_id_t program = gpcogl_compile(&ctx, shader);
	gpcogl_array_id_t in_a = gpcogl_array_init(&ctx, GPCOGL_CT_1_FLOAT32, a, 4, 2);
	gpcogl_array_id_t in_b = gpcogl_array_init(&ctx, GPCOGL_CT_1_FLOAT32, b, 4, 2);
	gpcogl_array_id_t result = gpcogl_array_create(&ctx, GPCOGL_CT_1_FLOAT32, 4, 2);
	if (gpcogl_vcompute(&ctx, program, result, "a", in_a, "b", in_b, GPCOGL_C_1F, "scale", &scale, NULL)) return 1;
	if (gpcogl_array_get(&ctx, out, result)) return 1;

	for (int i = 0; i < 8; i++) printf("%g%c", out[i], i < 7 ? ' ' : '\n');
	gpcogl_gli_destroy_context(&ctx); /* frees its arrays and programs too */
	return 0;
}
