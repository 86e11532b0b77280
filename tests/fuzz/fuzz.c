// Seeds and files for the fuzzers.
#include "tests/fuzz/fuzz.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void fuzz_write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    INVARIANT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void fuzz_add_seed(const void *head, size_t head_size, const void *body, size_t body_size) {
    const char *corpus = getenv("FUZZ_CORPUS");
    if (!corpus) {
        return;
    }
    char *seed = memory_zeroed(head_size + body_size, 1);
    memcpy(seed, head, head_size);
    memcpy(seed + head_size, body, body_size);
    char *path = memory_format("%s/seed-%016" PRIx64, corpus, XXH3_64bits(seed, head_size + body_size));
    fuzz_write_file(path, seed, head_size + body_size);
    free(path);
    free(seed);
}

void fuzz_expect_refusal(const Error *error) {
    INVARIANT(error->code == EXIT_USAGE && error->message[0]);
}
