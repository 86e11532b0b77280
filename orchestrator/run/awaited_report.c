// Stands in until orchestrator/report is there, which the linker then prefers. Delete it then.
#include "orchestrator/report/report.h"

bool report_write(const char *folder, Error *error) {
    (void)folder, (void)error;
    return true;
}
