// Lists of texts, and texts that are made a part at a time.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Borrowed texts, such as the values of a repeatable option. Its owner frees `items`.
typedef struct {
    const char **items;
    size_t count, capacity;
} Texts;

bool text_starts_with(const char *text, const char *start);
// Adds to the end of `*text`, which may be NULL, and which the caller frees.
void text_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// What was printed to a stream. It is whole once the stream is closed, and the caller then frees `text`.
typedef struct {
    char *text;
    size_t size;
} PrintedText;

FILE *text_stream(PrintedText *printed);
