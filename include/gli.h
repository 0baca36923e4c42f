/* In libgpcogl this header has the calls that make contexts. Here they are all in gpcogl.h. */
#include "gpcogl.h"
