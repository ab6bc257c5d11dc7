/* The annotations of the Goblint analyzer. After a check that fails the run goes on. */
void __goblint_check(int), __goblint_assume(int), __goblint_assert(int);
