// What the libFuzzer targets share. Each *_fuzzer.c is one program (mk/fuzz.mk).
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Adds an input, given in two pieces, to the folder that FUZZ_CORPUS names, if it names one.
void fuzz_add_seed(const void *head, size_t head_size, const void *body, size_t body_size);
void fuzz_write_file(const char *path, const void *bytes, size_t size);
// Bad input must end in exit 2, with a message.
void fuzz_expect_refusal(const Error *error);
