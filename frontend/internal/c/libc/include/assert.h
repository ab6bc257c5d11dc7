/* assert is built in. The macro is only for #ifdef, and takes no argument so that the condition keeps its positions. */
#include <features.h>
#define _ASSERT_H 1
#undef assert
#ifdef NDEBUG
#define assert(ignored) ((void)0)
#else
#define assert assert
#endif
#ifdef __USE_GNU
#define assert_perror(error) assert(!(error))
#endif
#define static_assert _Static_assert
