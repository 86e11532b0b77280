// The page of a load test, whose scripts are in viewer/load.
#include "orchestrator/studies/load/output.h"
#include "orchestrator/web/report/page.h"

bool load_write_page(const json_t *answer, const json_t *command, const json_t *measurements,
                     const char *path, Error *error) {
    json_t *data =
        json_pack("{sO sO sO}", "answer", answer, "command", command, "measurements", measurements);
    bool ok = answer_page_write("Dragnet load test", "viewer/load/main.js", data, path, error);
    json_decref(data);
    return ok;
}
