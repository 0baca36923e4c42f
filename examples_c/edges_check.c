/* Checks the edge finder without a GPU: edges_check PHOTO.png EDGES.png < POINTS
 *
 * POINTS is its whole list. The picture and the list must match exactly. To share no mistake with the shaders,
 * this takes the brightness first and then applies each filter as a row pass and a column pass. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "picture.h"

static int width, height;

#define FOR_EACH_PIXEL(x, y) \
	for (int y = 0; y < height; y++) \
		for (int x = 0; x < width; x++)

static size_t nearest(int x, int y) {
	x = x < 0 ? 0 : x >= width ? width - 1 : x;
	y = y < 0 ? 0 : y >= height ? height - 1 : y;
	return (size_t)y * width + x;
}

static double *new_plane(void) {
	return allocate((size_t)width * height, sizeof(double));
}

static double *filter(const double *plane, const int across[5], const int down[5]) {
	double *rows = new_plane(), *out = new_plane();
	FOR_EACH_PIXEL(x, y)
		for (int i = 0; i < 5; i++) rows[nearest(x, y)] += across[i] * plane[nearest(x + i - 2, y)];
	FOR_EACH_PIXEL(x, y)
		for (int i = 0; i < 5; i++) out[nearest(x, y)] += down[i] * rows[nearest(x, y + i - 2)];
	free(rows);
	return out;
}

/* In grey levels per pixel. */
static double *slopes_of(Picture photo) {
	static const int binomial[] = {1, 4, 6, 4, 1}, tent[] = {0, 1, 2, 1, 0}, difference[] = {0, -1, 0, 1, 0};
	const size_t pixels = (size_t)width * height;
	double *plane = new_plane();
	for (size_t i = 0; i < pixels; i++)
		plane[i] = (77 * photo.pixels[i][0] + 150 * photo.pixels[i][1] + 29 * photo.pixels[i][2]) / 256.0;

	double *smooth = filter(plane, binomial, binomial);
	for (size_t i = 0; i < pixels; i++) smooth[i] = floor(smooth[i] / 256 * 16) / 16;

	double *gx = filter(smooth, difference, tent), *gy = filter(smooth, tent, difference);
	for (size_t i = 0; i < pixels; i++) plane[i] = sqrt(gx[i] * gx[i] + gy[i] * gy[i]) / 8;
	free(smooth);
	free(gx);
	free(gy);
	return plane;
}

static int is_peak(const double *slopes, int x, int y) {
	for (int i = 0; i < 9; i++)
		if (slopes[nearest(x + i % 3 - 1, y + i / 3 - 1)] > slopes[nearest(x, y)]) return 0;
	return slopes[nearest(x, y)] >= 4;
}

static void expect(int holds, const char *complaint, int x, int y) {
	if (holds) return;
	fprintf(stderr, "edges_check: %d, %d: %s\n", x, y, complaint);
	exit(1);
}

static void check_picture(const double *slopes, Picture drawn) {
	expect(drawn.width == width && drawn.height == height, "wrong picture size", drawn.width, drawn.height);
	FOR_EACH_PIXEL(x, y) {
		int grey = fmin(slopes[nearest(x, y)] * 255 / 32, 255);
		for (int c = 0; c < 3; c++) expect(drawn.pixels[nearest(x, y)][c] == grey, "wrong pixel", x, y);
	}
}

static size_t check_points(const double *slopes, FILE *list) {
	char *listed = allocate((size_t)width * height, 1);
	size_t count = 0, previous = 0;
	double printed;
	for (int x, y; fscanf(list, "%d %d %lf", &x, &y, &printed) == 3; count++) {
		size_t at = nearest(x, y);
		expect(x >= 0 && x < width && y >= 0 && y < height && is_peak(slopes, x, y), "not a peak", x, y);
		expect(fabs(printed - slopes[at]) < 0.001, "wrong slope", x, y);
		int follows = slopes[at] < slopes[previous] || (slopes[at] == slopes[previous] && at > previous);
		expect(count == 0 || follows, "out of order", x, y);
		listed[at] = 1;
		previous = at;
	}
	FOR_EACH_PIXEL(x, y) expect(listed[nearest(x, y)] || !is_peak(slopes, x, y), "a peak is missing", x, y);
	free(listed);
	return count;
}

int main(int argc, char **argv) {
	if (argc != 3) {
		fprintf(stderr, "usage: %s PHOTO.png EDGES.png < POINTS\n", argv[0]);
		return 2;
	}
	Picture photo = picture_read(argv[1]), drawn = picture_read(argv[2]);
	width = photo.width;
	height = photo.height;
	double *slopes = slopes_of(photo);
	check_picture(slopes, drawn);
	printf("edges: %d by %d pixels and %zu points match the CPU's\n", width, height, check_points(slopes, stdin));
	free(slopes);
	picture_free(photo);
	picture_free(drawn);
	return 0;
}
