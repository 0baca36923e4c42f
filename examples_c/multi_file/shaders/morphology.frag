// Two filters in one file. --entry picks one.
#include <window.glsl>

void erode() { result = int(window_sum(mask) == WINDOW_CELLS); }

void dilate() { result = int(window_sum(mask) > 0); }
