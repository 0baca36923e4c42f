/* How a shader reads its inputs, inside and outside the array, in every spelling. */
#include "harness/harness.h"

#define READING(expression) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_1_FLOAT32(a) \
	GPCOGL_OUT_1_FLOAT32(o) \
	"void main() { vec2 p = gl_FragCoord.xy; ivec2 cell = ivec2(p); o = " expression "; }\n"

#define READING_2D(expression) \
	"#version 130\n" \
	"uniform sampler2D a;\n" \
	"out float o;\n" \
	"void main() {\n" \
	"	ivec2 cell = ivec2(gl_FragCoord.xy);\n" \
	"	vec2 size = vec2(textureSize(a, 0)), p = gl_FragCoord.xy;\n" \
	"	o = " expression ";\n" \
	"}\n"

static gpcogl_array_id_t read_by(const char *shader)
{
	return result_of(shader, GPCOGL_CT_1_FLOAT32, "a");
}

static int clamped(int x, int y)
{
	return pattern(clamp(x, 0, W - 1), clamp(y, 0, H - 1), 0);
}

static int zero_outside(int x, int y)
{
	return in_box(x, y, 0, 0, W, H) ? pattern(x, y, 0) : 0;
}

static void texture_takes_the_nearest_cell(void)
{
	EXPECT_CELLS(read_by(READING("texture(a, p + vec2(0.4, -0.4)).x")), clamped(x, y));
	EXPECT_CELLS(read_by(READING("texture(a, p + vec2(0.6, -0.6)).x")), clamped(x + 1, y - 1));
	EXPECT_CELLS(read_by(READING("texture(a, vec2(cell)).x")), clamped(x, y));
	EXPECT_CELLS(read_by(READING("texture(a, p * 0.5).x")), clamped(x / 2, y / 2));
}

static void texture_clamps_at_the_edges(void)
{
	EXPECT_CELLS(read_by(READING("texture(a, p + vec2(-1.0, 2.0)).x")), clamped(x - 1, y + 2));
	EXPECT_CELLS(read_by(READING("texture(a, p.yx * 3.0 - 9.0).x")), clamped(3 * y - 8, 3 * x - 8));
	EXPECT_CELLS(read_by(READING("texture(a, p * vec2(1e12, -1e12)).x")), clamped(W, 0));
	EXPECT_CELLS(read_by(READING("textureOffset(a, p, ivec2(3, -2)).x")), clamped(x + 3, y - 2));
}

static void texel_fetch_outside_reads_zero(void)
{
	EXPECT_CELLS(read_by(READING("texelFetch(a, cell + ivec2(-1, 2)).x")), zero_outside(x - 1, y + 2));
	EXPECT_CELLS(read_by(READING("texelFetchOffset(a, cell, ivec2(3, -2)).x")), zero_outside(x + 3, y - 2));
	EXPECT_CELLS(read_by(READING("texelFetch(a, cell * 65536).x")), zero_outside(x * 65536, y * 65536));
	/* ivec2() truncates, so -0.5 is still cell 0. */
	EXPECT_CELLS(read_by(READING("texelFetch(a, ivec2(p - 2.0)).x")),
		zero_outside((int)(x - 1.5), (int)(y - 1.5)));
}

static void the_cell_of_zeros_lacks_the_same_components(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_4_UINT32(a)
		GPCOGL_OUT_4_UINT32(o)
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy) - 2); }\n");
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_UINT32, W, H);
	int n;

	for (n = 1; n <= 4; n++) {
		OK(gpcogl_vcompute(ctx, program, dst, "a", patterned(GPCOGL_CT_1_UINT32 + n - 1, 9, 5), NULL));
		EXPECT_CELLS(dst, c >= n ? c == 3 : in_box(x, y, 2, 2, 9, 5) ? pattern(x - 2, y - 2, c) : 0);
	}
}

static void an_input_has_a_size_of_its_own(void)
{
	static const int sizes[][2] = {{1, 1}, {5, 40}, {90, 4}};
	gpcogl_prog_id_t program = compile(READING("texture(a, p).x + dot(vec2(textureSize(a)), vec2(1e5, 0.5))"));
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, W, H);
	int i;

	for (i = 0; i < COUNT(sizes); i++) {
		int sx = sizes[i][0], sy = sizes[i][1];

		OK(gpcogl_vcompute(ctx, program, dst, "a", patterned(GPCOGL_CT_1_FLOAT32, sx, sy), NULL));
		EXPECT_CELLS(dst, pattern(clamp(x, 0, sx - 1), clamp(y, 0, sy - 1), 0) + sx * 1e5 + sy * 0.5);
	}
}

static void plain_sampler_2d_follows_the_same_rules(void)
{
	EXPECT_CELLS(read_by(READING_2D("texture(a, (p + vec2(2.3, -3.3)) / size).x")), clamped(x + 2, y - 3));
	EXPECT_CELLS(read_by(READING_2D("textureLod(a, p / size, 0.0).x")), clamped(x, y));
	EXPECT_CELLS(read_by(READING_2D("texture2D(a, (p + 1.0) / size).x")), clamped(x + 1, y + 1));
	EXPECT_CELLS(read_by(READING_2D("texelFetch(a, cell + ivec2(2, -3), 0).x")), zero_outside(x + 2, y - 3));
}

static void the_old_spellings_work(void)
{
	EXPECT_CELLS(read_by(READING("texture2DRect(a, p + 1.0).x")), clamped(x + 1, y + 1));
	EXPECT_CELLS(read_by(
		"#extension GL_ARB_texture_rectangle : enable\n"
		"uniform sampler2DRect a;\n"
		"void main() { gl_FragColor = texture2DRect(a, gl_FragCoord.xy - 1.0); }\n"),
		clamped(x - 1, y - 1));
	EXPECT_CELLS(read_by(
		"#version 130\n"
		"#extension GL_EXT_gpu_shader4 : require\n"
		"uniform sampler2DRect a;\n"
		"out float o;\n"
		"void main() { o = texelFetch2DRect(a, ivec2(gl_FragCoord.xy) + 1).x; }\n"),
		zero_outside(x + 1, y + 1));
	EXPECT_CELLS(read_by(
		"#version 120\n"
		"#extension GL_EXT_gpu_shader4 : require\n"
		"uniform sampler2D a;\n"
		"void main() { gl_FragColor = texelFetch2D(a, ivec2(gl_FragCoord.xy) >> 1, 0); }\n"),
		zero_outside(x / 2, y / 2));
}

static void a_sampler_may_be_called_texture_and_be_passed_to_a_function(void)
{
	const char *shader =
		"#version 120\n"
		"uniform sampler2D texture;\n"
		"vec4 corner(sampler2D from, vec2 which) { return texture2D(from, which); }\n"
		"void main() { gl_FragColor = corner(texture, vec2(2.0)) - texture2D(texture, vec2(0.0)); }\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_FLOAT32, "texture"), clamped(W, H) - clamped(0, 0));
}

const test_t tests[] = {
	TEST(texture_takes_the_nearest_cell),
	TEST(texture_clamps_at_the_edges),
	TEST(texel_fetch_outside_reads_zero),
	TEST(the_cell_of_zeros_lacks_the_same_components),
	TEST(an_input_has_a_size_of_its_own),
	TEST(plain_sampler_2d_follows_the_same_rules),
	TEST(the_old_spellings_work),
	TEST(a_sampler_may_be_called_texture_and_be_passed_to_a_function),
	END_OF_TESTS
};
