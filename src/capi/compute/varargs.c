/* Stable Rust cannot define variadic functions. These only walk their list, and hand it to gpcogl_acompute_box3. */
#include <stdarg.h>

#include "gpcogl.h"

static int is_tag(const char *text)
{
	static const char *const tags[] = {
		GPCOGL_C_1F, GPCOGL_C_2F, GPCOGL_C_3F, GPCOGL_C_4F, GPCOGL_C_1U, GPCOGL_C_2U,
		GPCOGL_C_3U, GPCOGL_C_4U, GPCOGL_C_1I, GPCOGL_C_2I, GPCOGL_C_3I, GPCOGL_C_4I,
		GPCOGL_C_1D, GPCOGL_C_2D, GPCOGL_C_3D, GPCOGL_C_4D, GPCOGL_C_BUFFER,
	};
	/* Every tag starts with a digit, and no name does. */
	if (*text < '1' || *text > '4')
		return 0;
	for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
		if (text == tags[i])
			return 1;
	return 0;
}

static size_t count_entries(va_list list)
{
	size_t count = 0;
	for (const char *first; (first = va_arg(list, const char *)); count++) {
		if (!is_tag(first)) {
			(void)va_arg(list, gpcogl_array_id_t);
			continue;
		}
		(void)va_arg(list, const char *);
		(void)va_arg(list, const void *);
	}
	return count;
}

static int compute(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst, GLint x0, GLint y0, GLint z0,
                   GLsizei w, GLsizei h, GLsizei d, va_list list)
{
	va_list copy;
	va_copy(copy, list);
	const size_t room = count_entries(copy) + 1;
	va_end(copy);

	const char *array_names[room], *tags[room], *constant_names[room];
	gpcogl_array_id_t ids[room];
	const void *values[room];
	size_t arrays = 0, constants = 0;
	for (const char *first; (first = va_arg(list, const char *));) {
		if (is_tag(first)) {
			tags[constants] = first;
			constant_names[constants] = va_arg(list, const char *);
			values[constants++] = va_arg(list, const void *);
		} else {
			array_names[arrays] = first;
			ids[arrays++] = va_arg(list, gpcogl_array_id_t);
		}
	}
	array_names[arrays] = tags[constants] = NULL;
	return gpcogl_acompute_box3(ctx, pid, dst, x0, y0, z0, w, h, d, array_names, ids, tags, constant_names, values);
}

int gpcogl_vcompute(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst, ...)
{
	va_list list;
	va_start(list, dst);
	const int status = compute(ctx, pid, dst, 0, 0, 0, 0, 0, 0, list);
	va_end(list);
	return status;
}

int gpcogl_vcompute_box(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst, GLint x0, GLint y0, GLsizei w,
                        GLsizei h, ...)
{
	va_list list;
	va_start(list, h);
	const int status = compute(ctx, pid, dst, x0, y0, 0, w, h, 0, list);
	va_end(list);
	return status;
}

int gpcogl_vcompute_box3(gpcogl_t *ctx, gpcogl_prog_id_t pid, gpcogl_array_id_t dst, GLint x0, GLint y0, GLint z0,
                         GLsizei w, GLsizei h, GLsizei d, ...)
{
	va_list list;
	va_start(list, d);
	const int status = compute(ctx, pid, dst, x0, y0, z0, w, h, d, list);
	va_end(list);
	return status;
}
