// Makes paths, and looks at what they name.
#include "orchestrator/path.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

FilePath path_of(const char *format, ...) {
    FilePath path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

FilePath path_in(const char *folder, const char *name) {
    return path_of("%s/%s", folder, name);
}

bool path_exists(FilePath path) {
    return access(path.text, F_OK) == 0;
}

bool path_read_start(FilePath path, char *text, size_t size) {
    FILE *file = fopen(path.text, "re");
    size_t length = file ? fread(text, 1, size - 1, file) : 0;
    text[length] = '\0';
    if (file) {
        fclose(file);
    }
    return length > 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void path_remove_all(FilePath folder) {
    nftw(folder.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
