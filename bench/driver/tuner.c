#include "tuner.h"

#include <string.h>

static const double WARM_UP_SECONDS = 0.1;

/* Lists what follows `key` on its line of gpcogl_prog_explain, for each program. */
static void explain(Programs programs, const char *key, char *text, size_t size) {
	*text = '\0';
	for (int i = 0; i < programs.count; i++) {
		const char *explanation = gpcogl_prog_explain(programs.ctx, programs.ids[i]);
		const char *line = explanation ? strstr(explanation, key) : NULL;
		if (!line) die("gpcogl_prog_explain has no line \"%s\"", key);
		line += strlen(key);
		size_t used = strlen(text);
		snprintf(text + used, size - used, "%s%.*s", i ? "; " : "", (int)strcspn(line, "\n"), line);
	}
}

static int is_tuning(Programs programs) {
	char states[256];
	explain(programs, "\ntuning: ", states, sizeof states);
	return strstr(states, "open") != NULL;
}

/* Even with tuning off, a kernel starts on a variant that is quick to compile, and moves on after one trial. */
static int awaits_first_trial(Programs programs) {
	for (int i = 0; i < programs.count; i++)
		if (!strstr(gpcogl_prog_explain(programs.ctx, programs.ids[i]), "\ntried: ")) return 1;
	return 0;
}

void let_tuning_settle(Programs programs, Work work, double cap) {
	long steps = batch_length(time_batch(work, 1)); /* may compile */
	double start = now();
	while (now() - start < WARM_UP_SECONDS || (now() - start < cap && is_tuning(programs)) ||
	       (now() - start < cap / 2 && awaits_first_trial(programs)))
		steps = batch_length(time_batch(work, steps));
}

void record_programs(const char *name, long size, const char *contender, double seconds, Programs programs) {
	char key[32], variant[1024];
	snprintf(key, sizeof key, "%s_variant", contender);
	explain(programs, "\nvariant: ", variant, sizeof variant);
	record_begin(name, size);
	record_number(contender, seconds);
	record_text(key, variant);
	if (is_tuning(programs)) record_number("still_tuning", 1);
	record_end();
}
