/* Failing a test, and checking how the library fails. */
#include <regex.h>
#include <stdarg.h>
#include <unistd.h>

#include "harness.h"

void fail(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	fprintf(stderr, "%s:%d: failed: ", file, line);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	/* Not exit(): checks also run in exit handlers and in forked children. */
	_exit(1);
}

int matches(const char *text, const char *pattern)
{
	regex_t regex;
	int found;

	OK(regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB));
	found = regexec(&regex, text, 0, NULL, 0) == 0;
	regfree(&regex);
	return found;
}

const char *new_stderr(void)
{
	static char text[1 << 16];
	static off_t seen;
	ssize_t length = pread(STDERR_FILENO, text, sizeof text - 1, seen);

	CHECK(length >= 0);
	seen += length;
	text[length] = '\0';
	return text;
}

void check_refusal(const char *file, int line, int failed, gpcogl_error_t code, const char *pattern)
{
	const char *message = gpcogl_error_message();

	if (!failed)
		fail(file, line, "the call did not return its failure value");
	/* This also tells a fresh error from one that an earlier call left behind. */
	if (!*message || !strstr(new_stderr(), message))
		fail(file, line, "the call sent no message to stderr");
	if (gpcogl_error() != code)
		fail(file, line, "error %d, expected %d", (int)gpcogl_error(), (int)code);
	if (!matches(message, pattern))
		fail(file, line, "the message does not match /%s/", pattern);
}
