/* What the lowering offers to models, beyond the C library. */
#include <stddef.h>

/* A new object with unknown contents that belongs to the library: it is never null, and never leaks. */
void *__bicorn_foreign(size_t size);
/* The size of the block that p starts, or 0 for null. Any other pointer is an invalid free. */
size_t __bicorn_block_size(void *p);
/* Writes bytes that are inputs. Each is drawn when it is first read. */
void __bicorn_unknown(void *p, size_t size);
/* The call is undefined unless the condition holds. */
void __bicorn_require(_Bool condition);

void __VERIFIER_assume(int condition);
