/* The host's signals, locale, floating-point mode and stdout stay as they are, and change no result. */
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "harness/builder.h"

/* Its numbers are parsed, folded, printed for the driver and computed with. `huge` overflows when it is folded. */
static const char FRACTIONS[] =
	"#version 130\n"
	"uniform float initialised = 0.7, given, huge = 1e38 * 100.0;\n"
	"out vec4 o;\n"
	"void main() {\n"
	"	o.xyz = vec3(0.1, 1.0 / 3.0, initialised * min(huge, 1.0));\n"
	"	o.w = given + 16777216.0 * sign(gl_FragCoord.x - 1.0);\n"
	"}\n";

/* This does no float arithmetic of its own, so it runs in any mode. */
static void use_the_library(void)
{
	static const float given = 0.75f, terms[] = {16777216, 0.5f}, expected[] = {
		0.1f, 0.333333343f, 0.7f, -16777215, 0.1f, 0.333333343f, 0.7f, 16777216
	};
	gpcogl_array_id_t array;
	float cells[8], sum;
	double seconds;

	/* A cached program would bypass the compilers. */
	OK(setenv("GPCOGL_CACHE", "0", 1));
	OK(setenv("MESA_SHADER_CACHE_DISABLE", "true", 1));
	CHECK(gpcogl_device_count() > 0);
	open_context();
	array = blank(GPCOGL_CT_4_FLOAT32, 2, 1);
	OK(gpcogl_timer_start(ctx));
	OK(gpcogl_vcompute(ctx, compile(FRACTIONS), array, GPCOGL_C_1F, "given", &given, NULL));
	OK(gpcogl_timer_stop(ctx, &seconds));
	OK(gpcogl_array_get(ctx, cells, array));
	OK(memcmp(cells, expected, sizeof cells));
	OK(gpcogl_array_reduce(ctx, &sum, gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, terms, 2, 1), GPCOGL_SUM, WHOLE));
	OK(memcmp(&sum, terms, sizeof sum));
	CHECK(matches(emitted("-O2", FRACTIONS, GPCOGL_GLSL), "0\\.3333333[34]"));
	CHECK(matches(emitted("", FRACTIONS, GPCOGL_SPIRV_TEXT), "0\\.333333343"));
}

static void on_signal(int number)
{
	fail(__FILE__, __LINE__, "signal %d was delivered", number);
}

static void signal_handlers_and_the_mask_are_kept(void)
{
	struct sigaction before[NSIG], after;
	sigset_t mask;
	int number;

	memset(before, 0, sizeof before);
	signal(SIGINT, on_signal);
	signal(SIGSEGV, on_signal);
	for (number = 1; number < NSIG; number++)
		sigaction(number, NULL, &before[number]);
	sigemptyset(&mask);
	sigaddset(&mask, SIGHUP);
	OK(pthread_sigmask(SIG_SETMASK, &mask, NULL));
	use_the_library();
	gpcogl_gli_destroy_context(ctx);
	OK(pthread_sigmask(SIG_SETMASK, NULL, &mask));
	for (number = 1; number < NSIG; number++) {
		if (sigaction(number, NULL, &after) == 0)
			CHECK(after.sa_handler == before[number].sa_handler && after.sa_flags == before[number].sa_flags);
		CHECK(sigismember(&mask, number) == (number == SIGHUP));
	}
}

/* The host blocks the signal only after our threads have started, as one that waits with signalfd may. */
static void our_threads_take_none_of_the_hosts_signals(void)
{
	sigset_t mask;
	int number;

	signal(SIGUSR1, on_signal);
	use_the_library();
	sigemptyset(&mask);
	sigaddset(&mask, SIGUSR1);
	OK(pthread_sigmask(SIG_BLOCK, &mask, NULL));
	OK(kill(getpid(), SIGUSR1));
	CHECK(value_of(builder_of("", WRITES("5"))) == 5);
	CHECK(sigwait(&mask, &number) == 0 && number == SIGUSR1);
}

/* Builds a locale from nothing, because few machines have one installed, or its sources.
   localedef warns of the missing categories, so setlocale is the judge. */
static void use_a_decimal_comma(void)
{
	OK(setenv("LOCPATH", enter_own_folder(), 1));
	CHECK(system(
		"printf '%s\\n' '<code_set_name> ANSI_X3.4-1968' CHARMAP '<U0000>..<U007F> \\x00' 'END CHARMAP' >ascii &&"
		"printf '%s\\n' LC_NUMERIC 'decimal_point \",\"' 'thousands_sep \".\"' 'grouping 3' 'END LC_NUMERIC' |"
		"localedef --quiet -c -f ./ascii ./comma") != -1);
	CHECK(setlocale(LC_NUMERIC, "comma"));
}

static void a_decimal_comma_is_kept_and_changes_no_result(void)
{
	char text[8];

	use_a_decimal_comma();
	use_the_library();
	sprintf(text, "%.1f", 1.5);
	OK(strcmp(text, "1,5"));
	OK(strcmp(setlocale(LC_NUMERIC, NULL), "comma"));
	OK(strcmp(setlocale(LC_CTYPE, NULL), "C"));
}

static void round_towards(int mode)
{
	OK(fesetround(mode));
	use_the_library();
	CHECK(fegetround() == mode);
}

static void rounding_upward_is_kept_and_changes_no_result(void)
{
	round_towards(FE_UPWARD);
}

static void rounding_downward_is_kept_and_changes_no_result(void)
{
	round_towards(FE_DOWNWARD);
}

static void traps_are_kept_and_never_sprung(void)
{
	int traps;

	feclearexcept(FE_ALL_EXCEPT);
	/* Many ARM processors have none to enable. */
	feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
	traps = fegetexcept();
	use_the_library();
	CHECK(fegetexcept() == traps);
}

/* The harness fails any test that writes there. This one adds the stream's own state. */
static void stdout_is_neither_flushed_nor_rebuffered(void)
{
	static char buffer[256];

	OK(setvbuf(stdout, buffer, _IOFBF, sizeof buffer));
	fputs("pending", stdout);
	use_the_library();
	CHECK(value_of(builder_of("", "\xEF\xBB\xBF" WRITES("5"))) == 5);
	REFUSED(gpcogl_compile(ctx, "#version 999\nnonsense") == 0, GPCOGL_E_COMPILE, ".");
	CHECK(__fpending(stdout) == strlen("pending") && __fbufsize(stdout) == sizeof buffer);
	__fpurge(stdout);
}

const test_t tests[] = {
	BARE_TEST(signal_handlers_and_the_mask_are_kept),
	BARE_TEST(our_threads_take_none_of_the_hosts_signals),
	BARE_TEST(a_decimal_comma_is_kept_and_changes_no_result),
	BARE_TEST(rounding_upward_is_kept_and_changes_no_result),
	BARE_TEST(rounding_downward_is_kept_and_changes_no_result),
	BARE_TEST(traps_are_kept_and_never_sprung),
	BARE_TEST(stdout_is_neither_flushed_nor_rebuffered),
	END_OF_TESTS
};
