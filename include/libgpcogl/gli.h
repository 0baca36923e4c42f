/* The other spelling of <gli.h>. */
#include "../gli.h"
