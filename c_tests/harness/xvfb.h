/* An X server for one test. */
#include <X11/Xlib.h>
#include <sys/types.h>

/* Starts an Xvfb that ends with this process at the latest, and connects to it. It leaves DISPLAY alone. */
Display *start_xvfb(pid_t *server);
