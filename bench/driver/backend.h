/* One interface over gpcogl and the textbook baseline, so that the same code times both. Any failure is fatal. */
#ifndef BACKEND_H
#define BACKEND_H

#include "catalogue.h"

typedef struct {
	Shape shape;
	union {
		gpcogl_array_id_t id;
		unsigned texture;
	};
} Array;

typedef struct {
	const Kernel *kernel;
	int n;
	unsigned program;
	Array inputs[MAX_INPUTS], output;
} Call;

typedef struct Backend Backend;
struct Backend {
	gpcogl_t *ctx; /* NULL for the baseline */
	Array (*create)(Backend *, Shape);
	void (*put)(Backend *, Array, const void *cells);
	void (*get)(Backend *, Array, void *cells);
	void (*get_first_cell)(Backend *, Array, void *cell);
	void (*free_array)(Backend *, Array);
	unsigned (*compile)(Backend *, const char *shader);
	void (*compute)(Backend *, const Call *);
	void (*free_program)(Backend *, unsigned program);
	void (*finish)(Backend *);
	void (*close)(Backend *);
};

/* gpcogl on its default device, with or without its tuner. */
Backend *library_open(int tune);
/* gpcogl without its tuner, inside the open baseline's GL context. */
Backend *library_adopt(void);
/* Plain GL on the device whose GL_RENDERER is `renderer`. One at a time. */
Backend *baseline_open(const char *renderer);
/* Bytes per second that a copy between two GL buffers reads and writes. */
double baseline_copy_rate(Backend *baseline, size_t bytes);

#endif
