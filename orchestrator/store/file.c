// Writes a draft, and renames it.
#include "orchestrator/store/file.h"

#include "common/base/clock.h"
#include "common/memory.h"
#include "orchestrator/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const NewFile *file, Error *error) {
    return fail(error, EXIT_STORAGE, "cannot write %s: %s", file->path, strerror(errno));
}

static void remove_draft(NewFile *file) {
    if (file->draft) {
        unlink(file->draft);
    }
    free(file->draft);
}

bool new_file_open(NewFile *file, const char *path, Error *error) {
    struct stat status;
    *file = (NewFile){.path = path};
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        // Hosts that share a folder may have the same process numbers.
        file->draft = memory_format("%s.%d-%" PRIx64 ".part", path, getpid(), clock_nanoseconds());
    }
    file->stream = fopen(file->draft ? file->draft : path, "we");
    if (!file->stream) {
        cannot_write(file, error);
        remove_draft(file);
        return false;
    }
    return true;
}

bool new_file_close(NewFile *file, Error *error) {
    FILE *stream = file->stream;
    bool written = fflush(stream) == 0 && !ferror(stream) && (!file->draft || fsync(fileno(stream)) == 0);
    written = (fclose(stream) == 0 && written && (!file->draft || rename(file->draft, file->path) == 0)) ||
              cannot_write(file, error);
    remove_draft(file);
    return written;
}

bool file_write_text(const char *path, const char *text, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return false;
    }
    fputs(text, file.stream);
    return new_file_close(&file, error);
}

bool file_write_json(const char *path, const json_t *json, size_t flags, Error *error) {
    char *text = json_dumps(json, flags);
    bool written = text ? file_write_text(path, text, error)
                        : fail(error, EXIT_STORAGE, "cannot write %s: its content could not be made", path);
    free(text);
    return written;
}

bool answer_file_write(const char *path, const json_t *answer, Error *error) {
    return file_write_json(path, answer, JSON_INDENT(2) | JSON_REAL_PRECISION(ANSWER_DIGITS), error);
}
