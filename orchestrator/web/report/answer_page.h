// The pages of A/B tests, sweeps and load tests, which share the style, words and axes in viewer/answer.
#pragma once

#include "orchestrator/web/report/page.h"

// `script` is run, and may import `plots`. The error is EXIT_STORAGE.
bool answer_page_write(const char *title, PageModule script, PageModule plots, const json_t *data,
                       const char *path, Error *error);
