// Criterion's runner leaks a timer of its own, so leaks are looked for only in the processes that run tests.
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return !getenv("BXFI_MAP");
}
// NOLINTEND(bugprone-reserved-identifier)
