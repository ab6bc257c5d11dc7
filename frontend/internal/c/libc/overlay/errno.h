/* The models set the errno of the GNU library. */
#include_next <errno.h>
#undef errno
int *__errno_location(void);
#define errno (*__errno_location())
