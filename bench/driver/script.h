/* A job of several calls, as suite/jobs/runners/from_c.py writes it, and the plain calls that play it. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include <gpcogl.h>

typedef struct Script Script;

/* Reads the file, and makes and fills the arrays. Compiling is a step of its own, so that it can be timed. */
Script *script_open(gpcogl_t *ctx, const char *path);
void script_compile(Script *script);
/* Its arrays and programs last as long as the context. */
void script_free(Script *script);

/* Of one run. */
long script_steps(const Script *script);
/* Queues steps from the first on, and starts over after a run's last. */
void script_play(Script *script, long steps);
/* Starts again from fresh data, and queues the steps whose result the suite knows. */
void script_play_for_check(Script *script);

/* Waits for the result. */
void script_await(Script *script);
/* Writes the rows of the result that the suite checks. */
void script_save_rows(Script *script, const char *path);
/* What gpcogl_prog_explain says about the fusion of the first program, up to the end of that line. */
void script_record_fusion(Script *script);

#endif
