// Fuzzes the OpenStreetMap import, up to a compiled city. Its seeds say whether it is XML or PBF.
#include "orchestrator/inputs/maps/osm.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[64];
    int file = memfd_create("map", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    fuzz_write_file(path, data, size);
    Draft draft;
    City city = {0};
    Error error = {0};
    draft_init(&draft);
    if (!osm_import_file(path, &draft, &error) || !draft_compile(&draft, &city, &error)) {
        fuzz_expect_refusal(&error);
    }
    city_free(&city);
    draft_free(&draft);
    close(file);
    return 0;
}
