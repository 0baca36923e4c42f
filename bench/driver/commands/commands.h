/* The measurements. Each prints records, with times in seconds. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "../backend.h"
#include "../problem.h"

/* Times a problem with the C loop, the baseline, and gpcogl untuned and after up to `tuning_cap` seconds of tuning.
 * Returns whether every result was right. A wrong one is not recorded. */
int time_kernel(Problem *problem, Backend *baseline, Backend *untuned, Backend *tuned, double tuning_cap);

/* Records the CUDA twin of each pass, and writes the inputs and the expected rows into `folder`. */
void export_for_cuda(const Problem *problem, const char *folder);

/* Up and down, for a square float array of at most `nominal_bytes`. */
void time_transfers(Backend *baseline, Backend *library, int components, size_t nominal_bytes, int with_pinned);

#define POISSON "poisson"
/* Unless `cuda_folder` is empty, the problem is also written there. */
void time_poisson(int side, double tuning_cap, const char *cuda_folder);

void time_primitives(Backend *untuned, int side);
void time_stream_of_frames(Backend *untuned, int side);
void time_adopted(Backend *adopted, int side);

void time_calls(Backend *backend);

/* From the start of compiling to the first result in host memory. */
void time_first_result(Backend *backend, const Problem *problem);

/* From the start of compiling, through `passes` passes and a download, until the back end is closed. */
void time_whole_run(Backend *backend, const Problem *problem, long passes);

/* Seconds per step of a script, once it has been played for `settling_seconds`. It closes the library. */
void time_steady_script(Backend *library, const char *script_path, const char *rows_path, double settling_seconds);
/* From the start of compiling, through `steps` steps, to the result. Then the seconds to close the library. */
void time_whole_script(Backend *library, const char *script_path, const char *rows_path, long steps);

/* Seconds for the frame in the file at `path`, which the result then replaces. It closes the library. */
void time_frame(Backend *library, const char *shader, const char *path, int width, int height, double settling_seconds);

#endif
