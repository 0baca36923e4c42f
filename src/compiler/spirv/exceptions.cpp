// Rust cannot catch a C++ exception. See exceptions.rs.

#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>

// Returns 0 if the body returned, 1 if memory ran out, and 2 for another exception, whose message it writes.
// A Rust panic is no std::exception, and passes through.
extern "C" __attribute__((visibility("hidden")))
int gpcogl_catching(void (*body)(void *), void *data, char *message, std::size_t capacity)
{
	try {
		body(data);
		return 0;
	} catch (const std::bad_alloc &) {
		return 1;
	} catch (const std::length_error &) {
		return 1;
	} catch (const std::exception &exception) {
		std::snprintf(message, capacity, "%s", exception.what());
		return 2;
	}
}
