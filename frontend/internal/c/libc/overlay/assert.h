/* assert is built in. The macro is only for #ifdef, and takes no argument so that the condition keeps its positions. */
#include_next <assert.h>
#ifndef NDEBUG
#undef assert
#define assert assert
#endif
