/* The other spelling of <gpcogl.h>. */
#include "../gpcogl.h"
