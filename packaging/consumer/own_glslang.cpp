// Stands for a program's own glslang: it defines names that gpcogl also has inside. If gpcogl offered or used them,
// the link would fail or the program would abort.
#include <cstdlib>

extern "C" int glslang_initialize_process() { std::abort(); }
extern "C" void *spvContextCreate(int) { std::abort(); }
extern "C" int spvc_context_create(void **) { std::abort(); }
extern "C" void rust_eh_personality() { std::abort(); }

namespace glslang {
bool InitializeProcess() { std::abort(); }
}
