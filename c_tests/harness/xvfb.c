#include "xvfb.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness.h"

/* Xvfb picks a free display, and writes its number once it is ready. */
Display *start_xvfb(pid_t *server)
{
	char name[16] = ":";
	Display *display;
	int ends[2];

	OK(pipe(ends));
	CHECK((*server = fork()) >= 0);
	if (*server == 0) {
		OK(prctl(PR_SET_PDEATHSIG, SIGTERM));
		dup2(ends[1], STDOUT_FILENO);
		execlp("Xvfb", "Xvfb", "-displayfd", "1", "-screen", "0", "320x200x24", "-nolisten", "tcp", "-noreset",
			(char *)NULL);
		fail(__FILE__, __LINE__, "cannot start Xvfb: install it, or pass --no-window to run.sh");
	}
	close(ends[1]);
	CHECK(fscanf(fdopen(ends[0], "r"), "%8s", name + 1) == 1);
	CHECK((display = XOpenDisplay(name)) != NULL);
	return display;
}
