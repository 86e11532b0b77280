// Builds texts.
#include "orchestrator/texts.h"

#include "common/base/error.h"
#include "common/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void text_append(char **text, const char *format, ...) {
    char *before = *text, *part = NULL;
    va_list arguments;
    va_start(arguments, format);
    INVARIANT(vasprintf(&part, format, arguments) >= 0);
    va_end(arguments);
    *text = memory_format("%s%s", before ? before : "", part);
    free(before);
    free(part);
}

FILE *text_stream(PrintedText *printed) {
    FILE *stream = open_memstream(&printed->text, &printed->size);
    INVARIANT(stream);
    return stream;
}
