/* The jobs of several calls. The suite checks the rows that these save. */
#include "commands.h"
#include "../script.h"
#include "../support.h"

typedef struct {
	Backend *library;
	Script *script;
} Player;

static void play_one_run(void *subject) {
	Player *player = subject;
	script_play(player->script, script_steps(player->script));
}

static void finish(void *subject) {
	Player *player = subject;
	player->library->finish(player->library);
}

void time_steady_script(Backend *library, const char *script_path, const char *rows_path, double settling_seconds) {
	Script *script = script_open(library->ctx, script_path);
	script_compile(script);
	double seconds = time_steady((Work){play_one_run, finish, &(Player){library, script}}, settling_seconds);

	record_begin("script", 0);
	record_number("seconds", seconds / script_steps(script));
	script_record_fusion(script);
	script_play_for_check(script);
	script_save_rows(script, rows_path);
	record_end();
	script_free(script);
	library->close(library);
}

void time_whole_script(Backend *library, const char *script_path, const char *rows_path, long steps) {
	Script *script = script_open(library->ctx, script_path);
	double start = now();
	script_compile(script);
	script_play(script, steps);
	script_await(script);
	double seconds = now() - start;

	record_begin("script", 0);
	record_number("seconds", seconds);
	script_record_fusion(script);
	script_save_rows(script, rows_path);
	double closing = now();
	library->close(library);
	record_number("closing", now() - closing);
	record_end();
	script_free(script);
}
