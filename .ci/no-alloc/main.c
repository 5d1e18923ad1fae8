#include <stdint.h>
#include <stdio.h>

uint32_t first_failed_check(void);

int main(void) {
    uint32_t failed = first_failed_check();
    if (failed != 0) {
        fprintf(stderr, "no-alloc: check %u failed\n", (unsigned)failed);
        return 1;
    }
    puts("no-alloc: encoded and decoded without an allocator");
    return 0;
}
