// Writes an offline page.
#include "orchestrator/web/report/page.h"

#include "common/memory.h"
#include "orchestrator/json.h"
#include "orchestrator/path.h"
#include "orchestrator/store/file.h"
#include "orchestrator/web/report/assets.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// The policy lets a page fetch nothing, and connect only to the server that it came from.
static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; connect-src 'self'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static void print_base64(FILE *out, const void *bytes, size_t size) {
    enum { GROUPS = 4096 };
    char text[GROUPS * 4 + 1];
    for (size_t done = 0; done < size; done += GROUPS * 3) {
        size_t part = size - done < GROUPS * 3 ? size - done : GROUPS * 3;
        int length = b64_ntop((const uint8_t *)bytes + done, part, text, sizeof text);
        fwrite(text, 1, (size_t)length, out);
    }
}

// Frames are small differences and runs of zeros, so a search for longer matches would only cost time.
static void print_deflated(FILE *out, const PageBlob *blob) {
    enum { MEMORY_LEVEL = 6 };
    z_stream stream = {.next_in = (Bytef *)blob->bytes, .avail_in = (uInt)blob->size};
    int started = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MEMORY_LEVEL, Z_RLE);
    INVARIANT(started == Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, blob->size);
    uint8_t *deflated = stream.next_out = memory_zeroed(stream.avail_out, 1);
    int ended = deflate(&stream, Z_FINISH);
    INVARIANT(ended == Z_STREAM_END);
    print_base64(out, deflated, stream.total_out);
    deflateEnd(&stream);
    free(deflated);
}

static void print_title(FILE *out, const char *title) {
    fputs("<title>", out);
    for (; *title; title++) {
        if (*title == '<' || *title == '&') {
            fprintf(out, "&#%d;", *title);
        } else {
            fputc(*title, out);
        }
    }
    fputs("</title>\n", out);
}

// Without a '<', no string can end the element or open a comment in it.
static int print_json_part(const char *text, size_t size, void *out) {
    for (const char *bracket; (bracket = memchr(text, '<', size));) {
        fwrite(text, 1, (size_t)(bracket - text), out);
        fputs("\\u003c", out);
        size -= (size_t)(bracket + 1 - text);
        text = bracket + 1;
    }
    fwrite(text, 1, size, out);
    return 0;
}

// Makes text of each integer within `value` that a JavaScript number would round, such as a large seed.
// Gives a new reference to the value, or to what replaces it.
static json_t *quote_large_integers(json_t *value) { // NOLINT(misc-no-recursion): as deep as our own JSON
    const json_int_t most_exact = (1LL << 53) - 1;
    json_int_t integer = json_integer_value(value);
    if (integer > most_exact || integer < -most_exact) {
        return json_sprintf("%" JSON_INTEGER_FORMAT, integer);
    }
    for (size_t index = 0; index < json_array_size(value); index++) {
        json_array_set_new(value, index, quote_large_integers(json_array_get(value, index)));
    }
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member)) {
        json_object_iter_set_new(value, member, quote_large_integers(json_object_iter_value(member)));
    }
    return json_incref(value);
}

static void print_imports(FILE *out, const char *script) {
    const Asset *modules[MOST_ASSETS] = {asset_at("viewer/page/theme.js"), asset_at(script)};
    size_t count = assets_add_imports(modules, 2);
    for (size_t index = 0; index < count; index++) {
        fprintf(out, "%s\n\"%s\": \"data:text/javascript;base64,", index > 0 ? "," : "",
                modules[index]->path);
        print_base64(out, modules[index]->text, strlen(modules[index]->text));
        fputc('"', out);
    }
}

void page_print(FILE *out, const Page *page) {
    fputs(HEAD, out);
    print_title(out, page->title);
    fprintf(out, "<style>\n%s%s</style>\n", asset_at("viewer/page/page.css")->text,
            asset_at(page->style)->text);
    fputs("<script type=\"importmap\">{\"imports\": {", out);
    print_imports(out, page->script);
    fputs("}}</script>\n<script type=\"application/json\" id=\"data\">", out);
    json_t *data = json_deep_copy(page->data);
    json_decref(quote_large_integers(data));
    json_dump_callback(data, print_json_part, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(ANSWER_DIGITS));
    json_decref(data);
    fputs("</script>\n", out);
    for (size_t index = 0; index < page->blob_count; index++) {
        fprintf(out, "<script type=\"application/octet-stream\" id=\"blob-%zu\">", index);
        print_deflated(out, &page->blobs[index]);
        fputs("</script>\n", out);
    }
    fprintf(out, "<script type=\"module\">import \"viewer/page/theme.js\"; import \"%s\";</script>\n",
            page->script);
    fputs("<body><noscript>This page needs JavaScript.</noscript></body>\n</html>\n", out);
}

bool page_write(const Page *page, const char *path, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) {
        return false;
    }
    page_print(file.stream, page);
    return new_file_close(&file, error);
}

bool answer_page_write(const char *title, const char *script, const json_t *data, const char *folder,
                       Error *error) {
    Page page = {.title = title, .style = "viewer/answer/style.css", .script = script, .data = data};
    return page_write(&page, path_in(folder, REPORT_FILE).text, error);
}
