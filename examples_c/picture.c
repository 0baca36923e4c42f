#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void fail(const char *subject, const char *reason) {
	fprintf(stderr, "%s: %s\n", subject, reason);
	exit(1);
}

void *allocate(size_t count, size_t size) {
	void *memory = calloc(count ? count : 1, size);
	if (!memory) fail("calloc", "out of memory");
	return memory;
}

Picture picture_new(int width, int height) {
	return (Picture){width, height, allocate((size_t)width * height, 3)};
}

Picture picture_read(const char *path) {
	png_image png = {.version = PNG_IMAGE_VERSION};
	if (!png_image_begin_read_from_file(&png, path)) fail(path, png.message);
	png.format = PNG_FORMAT_RGB;
	png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* else libpng takes 16-bit files for linear light */

	Picture picture = picture_new(png.width, png.height);
	if (!png_image_finish_read(&png, NULL, picture.pixels, 0, NULL)) fail(path, png.message);
	return picture;
}

void picture_write(Picture picture, const char *path) {
	png_image png = {
		.version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height, .format = PNG_FORMAT_RGB};
	if (!png_image_write_to_file(&png, path, 0, picture.pixels, 0, NULL)) fail(path, png.message);
}

void picture_free(Picture picture) {
	free(picture.pixels);
}
