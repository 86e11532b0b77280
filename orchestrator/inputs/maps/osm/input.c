// zlib reads plain and gzip files, because libarchive does not check gzip's CRC. libarchive reads the rest.
#include "orchestrator/inputs/maps/osm/input.h"

#include "common/memory.h"

#include <archive.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { READ_AHEAD = 1 << 16, MEASURING_STEP = 1 << 18 };
// Real maps pack to about a tenth. One that does far better is measured before more of it is parsed.
enum { SUSPECT_RATIO = 40, SUSPECT_BYTES = 4 << 20 };

struct Input {
    const char *path;
    gzFile gzip;
    struct archive *archive;
    uint64_t unpacked;
    bool measured;
};

static bool has_at(const uint8_t *bytes, size_t size, size_t offset, const char *mark) {
    return size >= offset + strlen(mark) && memcmp(bytes + offset, mark, strlen(mark)) == 0;
}

// Skips what may come first: a byte order mark, blanks, the zero bytes of UTF-16, and a record separator.
static bool text_starts_with(const uint8_t *bytes, size_t size, const char *mark) {
    size_t at = 0;
    while (at < size && strchr(" \t\r\n\xEF\xBB\xBF\xFE\xFF\x1E", bytes[at])) {
        at++;
    }
    return has_at(bytes, size, at, mark);
}

// A drawn map may be JSON too, but has none of these words.
static FileFormat format_of_json(const uint8_t *bytes, size_t size) {
    static const struct {
        const char *word;
        FileFormat format;
    } WORDS[] = {{"\"FeatureCollection\"", FORMAT_GEOJSON},
                 {"\"Feature\"", FORMAT_GEOJSON},
                 {"\"osm3s\"", FORMAT_OVERPASS_JSON},
                 {"\"elements\"", FORMAT_OVERPASS_JSON}};
    for (size_t row = 0; row < COUNT_OF(WORDS); row++) {
        if (memmem(bytes, size, WORDS[row].word, strlen(WORDS[row].word))) {
            return WORDS[row].format;
        }
    }
    return FORMAT_UNKNOWN;
}

FileFormat format_of(const uint8_t *bytes, size_t size) {
    static const struct {
        size_t offset;
        const char *mark;
        FileFormat format;
    } MARKS[] = {{0, "\x1F\x8B", FORMAT_GZIP},         {0, "BZh", FORMAT_BZIP2},
                 {0, "\xFD\x37zXZ", FORMAT_XZ},        {0, "\x28\xB5\x2F\xFD", FORMAT_ZSTD},
                 {0, "\x50\x2A\x4D\x18", FORMAT_ZSTD}, // the skippable frame with which pzstd starts
                 {0, "PK\x03\x04", FORMAT_ZIP},        {0, "\xFF\xE0\x04o5m", FORMAT_O5M},
                 {4, "\x0A\x09OSMHeader", FORMAT_PBF}, {4, "\x0A\x07OSMData", FORMAT_PBF}};
    for (size_t mark = 0; mark < COUNT_OF(MARKS); mark++) {
        if (has_at(bytes, size, MARKS[mark].offset, MARKS[mark].mark)) {
            return MARKS[mark].format;
        }
    }
    if (text_starts_with(bytes, size, "{")) {
        return format_of_json(bytes, size);
    }
    return text_starts_with(bytes, size, "<") ? FORMAT_MARKUP : FORMAT_UNKNOWN;
}

FileFormat format_of_file(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return FORMAT_UNKNOWN;
    }
    uint8_t start[FORMAT_PROBE_BYTES];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return format_of(start, size);
}

bool input_check_size(uint64_t unpacked, Error *error) {
    return unpacked <= MAX_UNPACKED_BYTES ||
           fail(error, EXIT_USAGE,
                "the map is larger than the limit of 2 GiB unpacked; cut out a smaller area");
}

static bool fail_to_unpack(const char *cause, Error *error) {
    return fail(error, EXIT_USAGE, "the packed file is truncated or damaged (%s)", cause ? cause : "no end");
}

static bool open_archive(Input *input, Error *error) {
    struct archive_entry *entry;
    input->archive = archive_read_new();
    archive_read_support_filter_bzip2(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_format_raw(input->archive);
    return (archive_read_open_filename(input->archive, input->path, READ_AHEAD) == ARCHIVE_OK &&
            archive_read_next_header(input->archive, &entry) == ARCHIVE_OK) ||
           fail_to_unpack(archive_error_string(input->archive), error);
}

static bool open_gzip(Input *input, Error *error) {
    struct stat status;
    input->gzip = gzopen(input->path, "rbe");
    if (!input->gzip || stat(input->path, &status) != 0) {
        return fail(error, EXIT_USAGE, "cannot read it: %s", strerror(errno));
    }
    gzbuffer(input->gzip, READ_AHEAD);
    return input_check_size((uint64_t)status.st_size, error);
}

Input *input_open(const char *path, Error *error) {
    FileFormat format = format_of_file(path);
    Input *input = memory_zeroed(1, sizeof *input);
    input->path = path;
    bool is_archive = format == FORMAT_BZIP2 || format == FORMAT_XZ || format == FORMAT_ZSTD;
    if (is_archive ? open_archive(input, error) : open_gzip(input, error)) {
        return input;
    }
    input_close(input);
    return NULL;
}

void input_close(Input *input) {
    if (input && input->gzip) {
        gzclose(input->gzip);
    } else if (input) {
        archive_read_free(input->archive);
    }
    free(input);
}

static const char *gzip_fault(int status) {
    return status == Z_BUF_ERROR ? "it ends too soon" : zError(status);
}

static bool unpack(Input *input, void *buffer, size_t size, size_t *filled, Error *error) {
    int status = Z_OK;
    ssize_t count = input->gzip ? gzread(input->gzip, buffer, (unsigned)size)
                                : archive_read_data(input->archive, buffer, size);
    if (input->gzip) {
        gzerror(input->gzip, &status);
    }
    if (count < 0 || status != Z_OK) {
        return fail_to_unpack(input->gzip ? gzip_fault(status) : archive_error_string(input->archive), error);
    }
    *filled = (size_t)count;
    input->unpacked += *filled;
    return input_check_size(input->unpacked, error);
}

static bool measure(const char *path, Error *error) {
    Input *input = input_open(path, error);
    void *buffer = memory_resize(NULL, MEASURING_STEP, 1);
    bool ok = input != NULL;
    for (size_t filled = 1; ok && filled > 0;) {
        ok = unpack(input, buffer, MEASURING_STEP, &filled, error);
    }
    free(buffer);
    input_close(input);
    return ok;
}

bool input_read(Input *input, void *buffer, size_t size, size_t *filled, Error *error) {
    if (!unpack(input, buffer, size, filled, error)) {
        return false;
    }
    int64_t packed = input->gzip ? gzoffset(input->gzip) : archive_filter_bytes(input->archive, -1);
    if (input->measured || input->unpacked < SUSPECT_BYTES ||
        input->unpacked / SUSPECT_RATIO < (uint64_t)packed) {
        return true;
    }
    input->measured = true;
    return measure(input->path, error);
}
