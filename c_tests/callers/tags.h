/* The check that every kind of caller makes: a tag is known by its address, and only by that.
   It compiles as C89, C11 and C++. The includer defines API(name), which reaches the library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))

static const char SUM_OF_CONSTANTS[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_CONST_1_FLOAT32(f1) GPCOGL_CONST_2_FLOAT32(f2) GPCOGL_CONST_3_FLOAT32(f3) GPCOGL_CONST_4_FLOAT32(f4)
	GPCOGL_CONST_1_INT32(i1) GPCOGL_CONST_2_INT32(i2) GPCOGL_CONST_3_INT32(i3) GPCOGL_CONST_4_INT32(i4)
	GPCOGL_CONST_1_UINT32(u1) GPCOGL_CONST_2_UINT32(u2) GPCOGL_CONST_3_UINT32(u3) GPCOGL_CONST_4_UINT32(u4)
	GPCOGL_OUT_3_INT32(o)
	"void main() {\n"
	"	o = ivec3(f1 + f2.y + f3.z + f4.w, i1 + i2.y + i3.z + i4.w, u1 + u2.y + u3.z + u4.w);\n"
	"}\n";

static void check_tags(gpcogl_t *ctx)
{
	static const float f[] = {1, 2, 4, 8};
	static const int32_t i[] = {-1, -2, -4, -8};
	static const uint32_t u[] = {16, 32, 64, 128};
	gpcogl_prog_id_t program = API(gpcogl_compile)(ctx, SUM_OF_CONSTANTS);
	gpcogl_array_id_t dst = API(gpcogl_array_create)(ctx, GPCOGL_CT_3_INT32, 1, 1);
	int32_t sums[3];
	char copy[64];

	REQUIRE(API(gpcogl_vcompute)(ctx, program, dst,
		API(GPCOGL_C_1F), "f1", f, API(GPCOGL_C_2F), "f2", f, API(GPCOGL_C_3F), "f3", f, API(GPCOGL_C_4F), "f4", f,
		API(GPCOGL_C_1I), "i1", i, API(GPCOGL_C_2I), "i2", i, API(GPCOGL_C_3I), "i3", i, API(GPCOGL_C_4I), "i4", i,
		API(GPCOGL_C_1U), "u1", u, API(GPCOGL_C_2U), "u2", u, API(GPCOGL_C_3U), "u3", u, API(GPCOGL_C_4U), "u4", u,
		NULL) == 0);
	REQUIRE(API(gpcogl_array_get)(ctx, sums, dst) == 0);
	REQUIRE(sums[0] == 15 && sums[1] == -15 && sums[2] == 240);

	/* A copy of the text is the name of an input, which this shader does not declare. */
	strcpy(copy, API(GPCOGL_C_1F));
	REQUIRE(API(gpcogl_vcompute)(ctx, program, dst, copy, dst, NULL) == -1);
	REQUIRE(API(gpcogl_error)() == GPCOGL_E_BINDING);
	REQUIRE(strstr(API(gpcogl_error_message)(), copy) != NULL);
}
