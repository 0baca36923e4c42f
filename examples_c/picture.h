/* PNG files for the examples. Any failure ends the program with a message. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stddef.h>
#include <stdint.h>

/* Red, green and blue, top row first: the layout of a GPCOGL_CT_3_UNORM8 or GPCOGL_CT_3_UINT8 array. */
typedef struct {
	int width, height;
	uint8_t (*pixels)[3];
} Picture;

Picture picture_new(int width, int height);
/* Takes any PNG. What is transparent becomes black. */
Picture picture_read(const char *path);
void picture_write(Picture picture, const char *path);
void picture_free(Picture picture);

/* calloc that never returns NULL. */
void *allocate(size_t count, size_t size);

#endif
