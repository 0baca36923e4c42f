/* Runs the cases in ../primitives. Tuning is off, which keeps the many kernels quick to time and each pair alike. */
#include "../../primitives/fixture.h"
#include "commands.h"

void time_primitives(Backend *untuned, int side) {
	Fixture fixture = fixture_new(untuned->ctx, side);
	time_reductions(&fixture);
	time_passes(&fixture);
	time_storage(&fixture);
	fixture_free(&fixture);
}

void time_stream_of_frames(Backend *untuned, int side) {
	Fixture fixture = fixture_new(untuned->ctx, side);
	time_frames(&fixture);
	fixture_free(&fixture);
}

void time_adopted(Backend *adopted, int side) {
	Fixture fixture = fixture_new(adopted->ctx, side);
	time_stencil(&fixture, "adopted");
	fixture_free(&fixture);
}
