#include "picture.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void fail(const char *subject, const char *reason) {
	fprintf(stderr, "%s: %s\n", subject, reason);
	exit(1);
}

static size_t pixel_count(Picture picture) {
	return (size_t)picture.width * picture.height;
}

void *allocate(size_t count, size_t size) {
	void *memory = calloc(count ? count : 1, size);
	if (!memory) fail("calloc", "out of memory");
	return memory;
}

Picture picture_new(int width, int height) {
	Picture picture = {width, height, NULL};
	picture.pixels = allocate(pixel_count(picture), sizeof *picture.pixels);
	return picture;
}

Picture picture_read(const char *path) {
	png_image png = {.version = PNG_IMAGE_VERSION};
	if (!png_image_begin_read_from_file(&png, path)) fail(path, png.message);
	png.format = PNG_FORMAT_RGB;
	png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* else libpng takes 16-bit files for linear light */

	Picture picture = picture_new(png.width, png.height);
	png_byte (*bytes)[3] = allocate(pixel_count(picture), sizeof *bytes);
	if (!png_image_finish_read(&png, NULL, bytes, 0, NULL)) fail(path, png.message);
	for (size_t i = 0; i < pixel_count(picture); i++)
		for (int c = 0; c < 3; c++) picture.pixels[i][c] = bytes[i][c];
	free(bytes);
	return picture;
}

void picture_write(Picture picture, const char *path) {
	png_image png = {
		.version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height, .format = PNG_FORMAT_RGB};
	png_byte (*bytes)[3] = allocate(pixel_count(picture), sizeof *bytes);
	for (size_t i = 0; i < pixel_count(picture); i++)
		for (int c = 0; c < 3; c++) bytes[i][c] = picture.pixels[i][c];
	if (!png_image_write_to_file(&png, path, 0, bytes, 0, NULL)) fail(path, png.message);
	free(bytes);
}

void picture_free(Picture picture) {
	free(picture.pixels);
}
