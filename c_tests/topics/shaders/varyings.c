/* A shader's one varying is the cell's centre, from 0 to 1 across the destination. */
#include "harness/builder.h"

static float centre(int cell, int size)
{
	return ((float)cell + 0.5f) * (float)(1.0f / (float)size);
}

static const char *const SPELLINGS[] = {
	"varying vec2 uv;\nvoid main() { gl_FragColor = vec4(uv, 0, 1); }",
	"void main() { gl_FragColor = gl_TexCoord[0]; }",
	"#version 120\nvarying vec4 gl_TexCoord[1];\nvoid main() { gl_FragColor = gl_TexCoord[0].stpq; }",
	"#version 100\nprecision mediump float;\nvarying highp vec2 v;\nvoid main() { gl_FragColor = vec4(v.x, v[1], 0, 1); }",
	"#version 330\nin vec3 unused;\nin vec2 also_unused;\nlayout(location = 3) noperspective in vec2 uv;\nout vec4 o;\n"
	"float part(int i) { return uv[i]; }\n"
	"void main() { vec2 dead = also_unused; o = vec4(part(int(gl_FragCoord.z)), part(1), 0, 1); }",
	"#version 400\nin vec2 uv;\nout vec4 o;\n"
	"void main() { o = vec4(interpolateAtCentroid(uv).x, interpolateAtSample(uv.y, 0), 0, 1); }",
	"#version 150\nlayout(origin_upper_left) in vec4 gl_FragCoord;\nin vec2 uv;\nout vec4 o;\n"
	"void main() { o = vec4(uv, 0, gl_FragCoord.w); }"
};

static void check_centres(gpcogl_prog_id_t program, int sx, int sy)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_FLOAT32, sx, sy);

	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, c == 0 ? centre(x, sx) : c == 1 ? centre(y, sy) : c == 3);
}

static void each_spelling_gives_the_centre_at_any_size(void)
{
	int i;

	for (i = 0; i < COUNT(SPELLINGS); i++) {
		gpcogl_prog_id_t program = compile(SPELLINGS[i]);

		check_centres(program, W, H);
		check_centres(program, 1, 300);
	}
	check_centres(build(through_spirv(builder_of("", SPELLINGS[1]))), W, H);
	check_centres(build(builder_of("-O2", SPELLINGS[0])), W, H);
}

static const char SHIFTING[] =
	"#version 130\nuniform sampler2D a;\nin vec2 uv;\nout float o;\n"
	"void main() { o = texture(a, uv + vec2(1, 0) / vec2(textureSize(a, 0))).x + textureOffset(a, uv, ivec2(0, -1)).x; }";

static double shifted(const cells_t *cells, int x, int y)
{
	return value_at(cells, clamp(x + 1, 0, cells->sx - 1), y, 0) + value_at(cells, x, clamp(y - 1, 0, cells->sy - 1), 0);
}

static void a_box_in_place_still_counts_across_the_whole_array(void)
{
	cells_t cells = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t a = upload(cells);

	OK(gpcogl_vcompute_box(ctx, compile(SHIFTING), a, 7, 5, 20, 9, "a", a, NULL));
	EXPECT_CELLS(a, in_box(x, y, 7, 5, 20, 9) ? shifted(&cells, x, y) : value_at(&cells, x, y, 0));
}

/* A variant may assume the destination's size, which here changes while the source's stays. */
static void a_tuned_shader_follows_the_destinations_size(void)
{
	gpcogl_prog_id_t program = compile(SHIFTING);
	int is_slow = is_software(), i;
	cells_t cells = random_cells(GPCOGL_CT_1_FLOAT32, is_slow ? 300 : 2100, is_slow ? 203 : 1027);
	gpcogl_array_id_t a = upload(cells), same = blank(cells.type, cells.sx, cells.sy), wider = blank(cells.type, 3 * cells.sx, cells.sy);
	double deadline = seconds_now() + (is_slow ? 1 : 4);

	do
		for (i = 0; i < (is_slow ? 20 : 1000); i++)
			OK(gpcogl_vcompute(ctx, program, same, "a", a, NULL));
	while (explains(program, "tuning: open") && seconds_now() < deadline);
	OK(gpcogl_vcompute_box(ctx, program, wider, 0, 0, cells.sx, 0, "a", a, NULL));
	EXPECT_CELLS(same, shifted(&cells, x, y));
	EXPECT_CELLS(wider, x < cells.sx ? shifted(&cells, x / 3, y) : 0);
}

static void several_varyings_or_another_type_get_advice(void)
{
	static const struct {
		const char *shader, *advice;
	} cases[] = {
		{"varying vec2 a, b;\nvoid main() { gl_FragColor = vec4(a, b); }", "'a' and 'b'.*`b = a;`"},
		{"varying vec2 a;\nvoid main() { gl_FragColor = a.x * gl_TexCoord[0]; }", "`a = gl_TexCoord.0..xy;`"},
		{"void main() { gl_FragColor = gl_TexCoord[1]; }", "'gl_TexCoord'.*One `in vec2`, or gl_TexCoord.0."},
		{"varying vec2 taps[2];\nvoid main() { gl_FragColor = taps[1].xyxy; }", "'taps'.*no vertex stage"},
		{"#version 400\nin vec2 uv;\nout vec2 o;\nvoid main() { o = interpolateAtOffset(uv, vec2(0.25)); }", "Add the offset"},
		{"varying vec4 colour;\nvoid main() { gl_FragColor = colour; }", "'colour'.*`uniform`"}
	};
	int i;

	for (i = 0; i < COUNT(cases); i++)
		REFUSED(!gpcogl_compile(ctx, cases[i].shader), GPCOGL_E_UNSUPPORTED, cases[i].advice);
}

const test_t tests[] = {
	TEST(each_spelling_gives_the_centre_at_any_size),
	TEST(a_box_in_place_still_counts_across_the_whole_array),
	TEST(a_tuned_shader_follows_the_destinations_size),
	TEST(several_varyings_or_another_type_get_advice),
	END_OF_TESTS
};
