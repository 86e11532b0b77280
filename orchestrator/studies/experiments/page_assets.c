// Writes an experiment's page.
#include "orchestrator/studies/experiments/page_assets.h"

#include "orchestrator/web/report/page.h"

bool experiment_page_write(bool is_sweep, const json_t *data, const char *path, Error *error) {
    return answer_page_write(is_sweep ? "Dragnet sweep" : "Dragnet A/B test",
                             is_sweep ? "viewer/experiment/sweep.js" : "viewer/experiment/ab.js", data, path,
                             error);
}
