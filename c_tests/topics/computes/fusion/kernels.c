/* Random kernels. Each works on a vector `v` of its first output's type, and does nothing that GLSL leaves open.
   Its coordinates are an IV or a V, which have three components in a volume. BY makes an IV of as many as it needs. */
#include <stdarg.h>

#include "sequence.h"

static const char *const SCALARS[] = {"float", "int", "uint", "double"};

static kernel_t *kernel;
static base_type_t base;
static int radius, own_edges, is_normalised[MOST_INPUTS];

static __attribute__((format(printf, 1, 2))) void put(const char *format, ...)
{
	size_t used = strlen(kernel->source), room = sizeof kernel->source - used;
	va_list arguments;

	va_start(arguments, format);
	CHECK((size_t)vsnprintf(kernel->source + used, room, format, arguments) < room);
	va_end(arguments);
}

static int is_real(base_type_t type)
{
	return type == FLOAT32 || type == FLOAT64;
}

/* What follows, up to two closing brackets, is converted. */
static void open_conversion(base_type_t from, base_type_t to)
{
	if (is_real(from) && !is_real(to))
		put("%svec4(whole(", glsl_prefix(to));
	else if (!is_real(from) && is_real(to))
		put("%svec4(real(", glsl_prefix(to));
	else
		put("%svec4((", glsl_prefix(to));
}

static void put_size(int input)
{
	put("textureSize(a%d%s)", input, is_normalised[input] ? ", 0" : "");
}

/* Ways in which a shader can keep a read inside its array. The last ones are nearly an edge rule, and no more.
   P is the place, F that as a float, and N the array's size. */
static const char *const OWN_EDGES[] = {
	"(P + 16 * N) % N", "IV(mod(F, V(N)))", "IV(fract(F / V(N)) * V(N))", "max(min(P, N - 1), 0)",
	"IV(clamp(F, V(0.5), V(N) - 0.5))", "min(max(P, -1 - P), 2 * N - 1 - P)",
	"P + N * BY(P.x < 0 ? 1 : P.x >= N.x ? -1 : 0, int(P.y < 0) - int(P.y >= N.y), int(P.z < 0) - int(P.z >= N.z))",
	"(P + 16 * N) % max(N - 1, 1)", "clamp(P, IV(1), N)"
};

static void put_own_edges(int input, const char *offset)
{
	const char *letter;

	put("texelFetch(a%d, ", input);
	for (letter = OWN_EDGES[own_edges]; *letter; letter++)
		if (*letter == 'N')
			put_size(input);
		else if (*letter == 'P' || *letter == 'F')
			put(*letter == 'P' ? "(p + %s)" : "(XY + V(%s))", offset);
		else
			put("%c", *letter);
	put("%s)", is_normalised[input] ? ", 0" : "");
}

static void put_sample(int input, const char *offset, int is_literal)
{
	int by_argument = is_literal && is_wild(3);
	const char *variety = by_argument ? "Offset" : "", *shift = by_argument ? "IV(0)" : offset;

	if (own_edges >= 0) {
		put_own_edges(input, offset);
		return;
	}
	if (is_wild(2)) {
		put("texelFetch%s(a%d, p + %s%s", variety, input, shift, is_normalised[input] ? ", 0" : "");
	} else if (is_normalised[input] && below(2)) {
		put("texture%s(a%d, UV + V(%s) / V(", variety, input, shift);
		put_size(input);
		put(")");
	} else if (is_normalised[input]) {
		put("texture%s(a%d, (XY + V(%s)) / V(", variety, input, shift);
		put_size(input);
		put(")");
	} else {
		put("texture%s(a%d, XY + V(%s)%s", variety, input, shift, below(4) ? "" : " + vec2(0.25, -0.125)");
	}
	put("%s%s)", by_argument ? ", " : "", by_argument ? offset : "");
}

/* With no offset, it is at most `radius` from the cell. */
static void put_read(int input, const char *offset)
{
	static const char *const swizzles[] = {".xxxx", ".yzwx", ".wxzy"};
	base_type_t from = base_type(kernel->inputs[input]);
	char literal[32];
	int dx = between(-radius, radius), dy = between(-radius, radius), dz = arrays[0].sz ? between(-radius, radius) : 0;

	sprintf(literal, "BY(%d, %d, %d)", dx, dy, dz);
	if (from != base)
		open_conversion(from, base);
	put_sample(input, offset ? offset : literal, !offset);
	if (components(kernel->inputs[input]) < components(kernel->outputs[0]) ? below(4) : is_wild(6))
		put("%s", ANY_OF(swizzles));
	if (from != base)
		put("))");
}

/* The text before and after a value that is mixed into `v`. Some end on a product, and some take their value
   into a sum, which must not make an fma across two calls. */
static const char *const *any_mix(void)
{
	static const char *const of_floats[][2] = {
		{"0.5 * v + 0.5 * ", ""}, {"0.75 * v - k * ", ""}, {"0.25 * v + ", ""}, {"(v + ", ") * 0.625"},
		{"", " - 0.5 * v"}, {"sqrt(abs(v)) - ", " * k"}, {"", " / (0.5 + v * v)"}, {"sin(v) + 0.5 * ", ""},
		{"max(v * k, ", ")"}, {"(fract(v) + 0.5) * ", ""}, {"mix(v, ", ", k)"}
	};
	static const char *const of_integers[][2] = {
		{"v + v + ", ""}, {"v ^ ", ""}, {"(v >> 1) - ", ""}, {"min(v, ", ") + v"}, {"v * v + ", ""},
		{"v + (", " << (n & 7))"}
	};
	const char *const *mix;

	/* GLSL has no sine of doubles. */
	do
		mix = is_real(base) ? ANY_OF(of_floats) : ANY_OF(of_integers);
	while (base == FLOAT64 && strstr(mix[0], "sin"));
	return mix;
}

static void put_mixed_read(int input, const char *offset)
{
	const char *const *mix = any_mix();

	put("v = %s", mix[0]);
	put_read(input, offset);
	put("%s;\n", mix[1]);
}

/* An integer that depends on the data. */
static const char *datum(void)
{
	return is_real(base) ? "whole(v).x" : "int(v.x)";
}

static void put_odd_statement(int input)
{
	static const char *const places[] = {"p", "-p / 2", "-p", "BY(p.y, p.x, 0) - p", "BY(n & 3, -1, 0)", "BY(9, -12, 0)"};
	char offset[64];

	switch (below(8)) {
	case 0:
		put("if ((%s & 3) != 0) ", datum());
		put_mixed_read(input, NULL);
		break;
	case 1:
		put("if (p.x > 0 && (p.y & 3) != (n & 3)) ");
		put_mixed_read(input, NULL);
		break;
	case 2:
		put("for (int i = 0; i < 5 && (%s & 3) != 1; i++) ", datum());
		put_mixed_read(input, radius ? "BY(i & 1, 0, 0)" : "IV(0)");
		break;
	case 3:
		put("for (int i = 0; i < (n & 3); i++) ");
		put_mixed_read(input, NULL);
		break;
	case 4:
		sprintf(offset, "BY(%s & 3, -2, 0)", datum());
		put_mixed_read(input, offset);
		break;
	case 5:
		put_mixed_read(input, ANY_OF(places));
		break;
	default:
		put("v += ");
		open_conversion(INT32, base);
		put("ivec4(p.x + 3 * p.y, p.yx, n) + ");
		put_size(input);
		put(".xyxy));\n");
	}
}

static void put_statement(int input)
{
	static const char *const lines[] = {"BY(i, 0, 0)", "BY(0, i, 0)", "BY(i, -i, i)", "BY(i, 0, -i)"};

	put("\t");
	if (is_wild(3)) {
		put_odd_statement(input);
	} else if (radius && below(5) == 0) {
		put("for (int i = %d; i <= %d; i++) ", -below(radius + 1), radius);
		put_mixed_read(input, ANY_OF(lines));
	} else {
		put_mixed_read(input, NULL);
	}
}

static void put_discard(void)
{
	if (below(2)) {
		put("\tif ((%s & 3) == 2) discard;\n", datum());
		return;
	}
	put("\tif (min(p.x, p.y) < %d || any(greaterThanEqual(p + 1, ", between(1, 2));
	put_size(0);
	put("))) discard;\n");
}

/* Whatever order the cells run in, these give one result. */
static void put_use_of_bindings(void)
{
	switch (below(3)) {
	case 0:
		put("\tatomicAdd(tallies[p.x %% %d], uint(%s));\n", TALLIES, datum());
		break;
	case 1:
		put("\tif ((%s & 1) == 0) atomicCounterIncrement(counter);\n", datum());
		break;
	default:
		put("\tv += %s(tallies[p.y %% %d] & 3u);\n", SCALARS[base], TALLIES);
	}
}

/* It may have more components than its array, and may leave some of the array's unwritten. */
static void put_output(int index, int width)
{
	base_type_t to = base_type(kernel->outputs[index]);
	int written = width > 1 && !kernel->is_checked && is_wild(8) ? between(1, width - 1) : width;

	if (index > 0)
		put_statement(below(kernel->input_count));
	put("\to%d", index);
	if (written < width)
		put(".%.*s", written, "xyzw");
	put(" = ");
	if (to != base)
		open_conversion(base, to);
	put("v%s.%.*s;\n", to != base ? "))" : "", written, "xyzw");
}

static int converts(void)
{
	return strstr(kernel->source, "whole(") || strstr(kernel->source, "real(");
}

static int has_doubles(void)
{
	int found = 0, i;

	for (i = 0; i < kernel->input_count + kernel->output_count; i++)
		found |= base_type(i < kernel->input_count ? kernel->inputs[i] : kernel->outputs[i - kernel->input_count]) == FLOAT64;
	return found;
}

static void put_declarations(const int *widths, int uses_bindings)
{
	int i;

	put("#version %d\nuniform float k; uniform int n; in vec2 uv;", uses_bindings ? 430 : has_doubles() ? 400 : 140);
	for (i = 0; i < kernel->input_count; i++)
		put(" uniform %ssampler%s a%d;", glsl_prefix(base_type(kernel->inputs[i])),
			arrays[0].sz ? "3D" : is_normalised[i] ? "2D" : "2DRect", i);
	for (i = 0; i < kernel->output_count; i++)
		if (widths[i] == 1)
			put(" out %s o%d;", SCALARS[base_type(kernel->outputs[i])], i);
		else
			put(" out %svec%d o%d;", glsl_prefix(base_type(kernel->outputs[i])), widths[i], i);
	if (arrays[0].sz)
		put("\n#define IV ivec3\n#define V vec3\n#define BY ivec3\n#define XY vec3(gl_FragCoord.xy, float(gl_Layer) + 0.5)\n"
			"#define UV vec3(uv, XY.z / %d.0)\n", arrays[0].sz);
	else
		put("\n#define IV ivec2\n#define V vec2\n#define BY(x, y, z) ivec2(x, y)\n#define XY gl_FragCoord.xy\n#define UV uv\n");
	if (uses_bindings)
		put("layout(std430, binding = 0) buffer B { uint tallies[]; }; layout(binding = 0) uniform atomic_uint counter;\n");
}

static void put_main(const int *widths, int uses_bindings)
{
	int i, statements = kernel->input_count - 1 + (radius ? between(1, 3) : below(3));

	put("void main() {\n\tIV p = IV(XY);\n\t%svec4 v = ", glsl_prefix(base));
	put_read(0, below(2) ? "IV(0)" : NULL);
	put(";\n");
	for (i = 1; i <= statements; i++)
		put_statement(i % kernel->input_count);
	if (uses_bindings)
		put_use_of_bindings();
	if (is_wild(4))
		put_discard();
	for (i = 0; i < kernel->output_count; i++)
		put_output(i, widths[i]);
	put("}\n");
}

void write_kernel(kernel_t *wanted)
{
	static const int radii[] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 3};
	char body[sizeof kernel->source];
	int widths[MOST_OUTPUTS], i, uses_bindings = is_wild(12) && has_opengl(4, 3), needs_conversions;

	kernel = wanted;
	base = base_type(kernel->outputs[0]);
	radius = ANY_OF(radii);
	own_edges = radius && below(4) == 0 ? below(COUNT(OWN_EDGES)) : -1;
	for (i = 0; i < kernel->input_count; i++)
		is_normalised[i] = is_wild(4) || below(8) == 0 || arrays[0].sz;
	for (i = 0; i < kernel->output_count; i++)
		widths[i] = is_wild(3) ? between(components(kernel->outputs[i]), 4) : components(kernel->outputs[i]);

	kernel->source[0] = '\0';
	put_main(widths, uses_bindings);
	needs_conversions = converts();
	strcpy(body, kernel->source);

	kernel->source[0] = '\0';
	put_declarations(widths, uses_bindings);
	if (needs_conversions)
		put("ivec4 whole(vec4 v) { return ivec4(mix(vec4(0), v * 999.0, lessThan(abs(v), vec4(1e6)))); }\n"
			"vec4 real(ivec4 v) { return vec4(v & 1023) / 512.0 - 1.0; }\n"
			"vec4 real(uvec4 v) { return real(ivec4(v)); }\n");
	if (needs_conversions && has_doubles())
		put("ivec4 whole(dvec4 v) { return whole(vec4(v)); }\n");
	put("%s", body);
}
