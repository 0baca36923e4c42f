/* The components of each cell type as numbers: what a shader sees of one, and what storing a number leaves. */
#include <math.h>

#include "harness.h"

/* Integers and unorms have the range from `least` to `most` in host memory. */
typedef struct {
	const char *name;
	base_type_t base;
	int bytes;
	double least, most;
} format_t;

static const format_t FORMATS[] = {
	{"float32", FLOAT32, 4, 0, 0},
	{"int32", INT32, 4, INT_MIN, INT_MAX},
	{"uint32", UINT32, 4, 0, UINT_MAX},
	{NULL, FLOAT32, 0, 0, 0},
	{"unorm8", FLOAT32, 1, 0, 255},
	{"unorm16", FLOAT32, 2, 0, 65535},
	{"float16", FLOAT32, 2, 0, 0},
	{"uint8", UINT32, 1, 0, 255},
	{"uint16", UINT32, 2, 0, 65535},
	{"int16", INT32, 2, -32768, 32767},
	{"float64", FLOAT64, 8, 0, 0}
};

int last_usable_type(void)
{
	return has_opengl(4, 0) ? LAST_TYPE : GPCOGL_CT_4_INT16;
}

gpcogl_cell_type_t next_type(gpcogl_cell_type_t type)
{
	return type + 1 == GPCOGL_CT_max ? GPCOGL_CT_1_UNORM8 : type + 1;
}

const char *format_name(gpcogl_cell_type_t type)
{
	return FORMATS[type / 4].name;
}

base_type_t base_type(gpcogl_cell_type_t type)
{
	return FORMATS[type / 4].base;
}

const char *glsl_prefix(base_type_t base)
{
	static const char *const prefixes[] = {"", "i", "u", "d"};

	return prefixes[base];
}

int components(gpcogl_cell_type_t type)
{
	return (int)type % 4 + 1;
}

int component_bytes(gpcogl_cell_type_t type)
{
	return FORMATS[type / 4].bytes;
}

int is_integer(gpcogl_cell_type_t type)
{
	return base_type(type) == INT32 || base_type(type) == UINT32;
}

int is_unorm(gpcogl_cell_type_t type)
{
	return base_type(type) == FLOAT32 && FORMATS[type / 4].most > 0;
}

static double from_half(uint16_t bits)
{
	int exponent = bits >> 10 & 31, fraction = bits & 1023;
	double size = exponent == 31 ? (fraction ? NAN : INFINITY)
		: exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);

	return bits >> 15 ? -size : size;
}

/* Halves of one sign are in the order of their bits, so a search finds the two around a number. */
static uint16_t nearest_half(double number)
{
	double size = fabs(number), excess;
	int under = 0, bit;

	if (isnan(number))
		return 0x7E00;
	for (bit = 0x4000; bit; bit /= 2)
		if (under + bit < 0x7C00 && from_half(under + bit) <= size)
			under += bit;
	excess = 2 * size - from_half(under) - (under == 0x7BFF ? 65536 : from_half(under + 1));
	return (under + (excess > 0 || (excess == 0 && under % 2))) | (signbit(number) ? 0x8000 : 0);
}

double number_in(gpcogl_cell_type_t type, const void *component)
{
	const format_t *format = &FORMATS[type / 4];
	double whole;

	if (format->base == FLOAT64)
		return *(const double *)component;
	if (format->most == 0)
		return format->bytes == 2 ? from_half(*(const uint16_t *)component) : *(const float *)component;
	whole = format->bytes == 1 ? *(const uint8_t *)component
		: format->bytes == 2 ? *(const uint16_t *)component : *(const uint32_t *)component;
	if (is_unorm(type))
		return (float)whole / (float)format->most;
	return whole > format->most ? whole + 2 * format->least : whole;
}

void store_wrapped(gpcogl_cell_type_t type, void *component, int64_t whole)
{
	if (component_bytes(type) == 1)
		*(uint8_t *)component = (uint8_t)whole;
	else if (component_bytes(type) == 2)
		*(uint16_t *)component = (uint16_t)whole;
	else
		*(uint32_t *)component = (uint32_t)whole;
}

void store_number(gpcogl_cell_type_t type, void *component, double number)
{
	const format_t *format = &FORMATS[type / 4];

	if (is_unorm(type))
		number = nearbyint((float)((float)number * (float)format->most));
	if (format->most > 0)
		store_wrapped(type, component, isnan(number) ? 0 : (int64_t)fmax(format->least, fmin(number, format->most)));
	else if (format->base == FLOAT64)
		*(double *)component = number;
	else if (format->bytes == 2)
		*(uint16_t *)component = nearest_half((float)number);
	else
		*(float *)component = (float)number;
}

double as_stored(gpcogl_cell_type_t type, double number)
{
	void *component = allocate(sizeof number);

	store_number(type, component, number);
	number = number_in(type, component);
	free(component);
	return number;
}
