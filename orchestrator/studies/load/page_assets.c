// The page of a load test, whose scripts are in viewer/load.
#include "orchestrator/embed.h"
#include "orchestrator/studies/load/output.h"
#include "orchestrator/web/report/answer_page.h"

EMBED(load_main, "viewer/load/main.js");
EMBED(load_plots, "viewer/load/plots.js");

bool load_write_page(const json_t *answer, const json_t *command, const json_t *measurements,
                     const char *path, Error *error) {
    PageModule script = {"viewer/load/main.js", load_main}, plots = {"viewer/load/plots.js", load_plots};
    json_t *data =
        json_pack("{sO sO sO}", "answer", answer, "command", command, "measurements", measurements);
    bool ok = answer_page_write("Dragnet load test", script, plots, data, path, error);
    json_decref(data);
    return ok;
}
