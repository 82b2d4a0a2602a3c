#if defined(__MINGW32__) && !defined(_WIN64)
// Here a thread_local object is destroyed after its memory is freed, which corrupts the heap.
#define DOCTEST_THREAD_LOCAL
#endif
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
