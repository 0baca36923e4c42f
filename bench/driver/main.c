/* The half of the benchmark that runs on GL. run.py calls it, and turns its records into tables. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "support.h"

static long positive(const char *text) {
	char *end;
	long value = strtol(text, &end, 10);
	if (*end || value < 1 || value > INT_MAX) die("not a positive number: %s", text);
	return value;
}

static Backend *open_contender(const char *renderer, const char *contender) {
	if (strcmp(contender, "baseline") == 0) return baseline_open(renderer);
	if (strcmp(contender, "untuned") == 0) return library_open(0);
	if (strcmp(contender, "gpcogl") == 0) return library_open(1);
	die("a contender is baseline, untuned or gpcogl, not %s", contender);
}

static int describe(char **arguments) {
	static const char *const groups[] = {[HEADLINE] = "headline", [UNSEEN] = "unseen", [JOB] = "job"};
	Backend *library = library_open(0);
	record_begin("device", 0);
	record_text("renderer", (const char *)library->ctx->renderer_vendor);
	record_text("version", gpcogl_version());
	record_end();
	library->close(library);
	for (int i = 0; kernel_at(i); i++) {
		record_begin(kernel_at(i)->name, 0);
		record_text("group", groups[kernel_at(i)->group]);
		record_end();
	}
	record_begin(POISSON, 0);
	record_text("group", groups[JOB]);
	record_end();
	return 0;
}

static int copy(char **arguments) {
	Backend *baseline = baseline_open(arguments[0]);
	long bytes = positive(arguments[1]);
	record("copy", bytes, "gl_rate", baseline_copy_rate(baseline, bytes));
	baseline->close(baseline);
	return 0;
}

static int poisson(char **arguments) {
	for (char **pair = arguments + 3; pair[0] && pair[1]; pair += 2)
		time_poisson(positive(pair[0]), atof(pair[1]), arguments[2]);
	return 0;
}

static int kernel(char **arguments) {
	if (strcmp(arguments[1], POISSON) == 0) return poisson(arguments);
	const Kernel *chosen = kernel_named(arguments[1]);
	const char *folder = arguments[2];
	Backend *untuned = library_open(0), *tuned = library_open(1), *baseline = baseline_open(arguments[0]);
	int right = 1;
	for (char **pair = arguments + 3; pair[0] && pair[1]; pair += 2) {
		Problem problem = problem_new(chosen, positive(pair[0]));
		if (*folder) export_for_cuda(&problem, folder);
		right &= time_kernel(&problem, baseline, untuned, tuned, atof(pair[1]));
		problem_free(&problem);
	}
	baseline->close(baseline);
	tuned->close(tuned);
	untuned->close(untuned);
	return !right;
}

static int transfers(char **arguments) {
	Backend *library = library_open(1), *baseline = baseline_open(arguments[0]);
	int components = clamp(positive(arguments[1]), 1, 4);
	for (char **bytes = arguments + 3; *bytes; bytes++)
		time_transfers(baseline, library, components, positive(*bytes), positive(*bytes) <= positive(arguments[2]));
	baseline->close(baseline);
	library->close(library);
	return 0;
}

static int primitives(char **arguments) {
	Backend *untuned = library_open(0);
	for (char **side = arguments + 2; *side; side++) time_primitives(untuned, positive(*side));
	time_stream_of_frames(untuned, positive(arguments[1]));
	untuned->close(untuned);

	Backend *host = baseline_open(arguments[0]), *adopted = library_adopt();
	for (char **side = arguments + 2; *side; side++) time_adopted(adopted, positive(*side));
	adopted->close(adopted);
	host->close(host);
	return 0;
}

static int calls(char **arguments) {
	Backend *backend = open_contender(arguments[0], arguments[1]);
	time_calls(backend);
	backend->close(backend);
	return 0;
}

static int first_result(char **arguments) {
	double start = now();
	Backend *backend = open_contender(arguments[0], arguments[1]);
	record("context", 0, "seconds", now() - start);
	for (char **name = arguments + 3; *name; name++) {
		Problem problem = problem_new(kernel_named(*name), positive(arguments[2]));
		time_first_result(backend, &problem);
		problem_free(&problem);
	}
	backend->close(backend);
	return 0;
}

static int whole_run(char **arguments) {
	Problem problem = problem_new(kernel_named(arguments[2]), positive(arguments[3]));
	time_whole_run(open_contender(arguments[0], arguments[1]), &problem, positive(arguments[4]));
	problem_free(&problem);
	return 0;
}

static int steady_script(char **arguments) {
	time_steady_script(library_open(1), arguments[1], arguments[2], atof(arguments[3]));
	return 0;
}

static int whole_script(char **arguments) {
	time_whole_script(library_open(1), arguments[1], arguments[2], positive(arguments[3]));
	return 0;
}

static int frame(char **arguments) {
	time_frame(library_open(1), arguments[1], arguments[2], positive(arguments[3]), positive(arguments[4]), atof(arguments[5]));
	return 0;
}

static const struct {
	const char *name, *usage;
	int fewest_arguments;
	int (*run)(char **arguments);
} COMMANDS[] = {
	{"describe", "", 0, describe},
	{"copy", "RENDERER BYTES", 2, copy},
	{"kernel", "RENDERER KERNEL CUDA_FOLDER|'' (SIDE TUNING_SECONDS)...", 5, kernel},
	{"transfers", "RENDERER COMPONENTS MOST_PINNED_BYTES BYTES...", 4, transfers},
	{"primitives", "RENDERER FRAME_SIDE SIDE...", 3, primitives},
	{"calls", "RENDERER CONTENDER", 2, calls},
	{"first-result", "RENDERER CONTENDER SIDE KERNEL...", 4, first_result},
	{"whole-run", "RENDERER CONTENDER KERNEL SIDE PASSES", 5, whole_run},
	{"steady-script", "RENDERER SCRIPT ROWS_FILE SETTLING_SECONDS", 4, steady_script},
	{"whole-script", "RENDERER SCRIPT ROWS_FILE STEPS", 4, whole_script},
	{"frame", "RENDERER SHADER FILE WIDTH HEIGHT SETTLING_SECONDS", 6, frame},
};

int main(int argc, char **argv) {
	const size_t count = sizeof COMMANDS / sizeof *COMMANDS;
	for (size_t i = 0; i < count; i++)
		if (argc - 2 >= COMMANDS[i].fewest_arguments && strcmp(argv[1], COMMANDS[i].name) == 0)
			return COMMANDS[i].run(argv + 2);
	fputs("Start the benchmark with run.py. It calls:\n", stderr);
	for (size_t i = 0; i < count; i++) fprintf(stderr, "  %s %s %s\n", argv[0], COMMANDS[i].name, COMMANDS[i].usage);
	return 2;
}
