// The folder for a command's results, which never holds earlier ones.
#pragma once

#include "common/base/error.h"

// Whether --out can be used: it is NULL, or names nothing or an empty folder. If not, EXIT_USAGE.
bool results_folder_check(const char *out, Error *error);
// Makes the folder, and gives its path, which the caller frees; NULL on failure. It is `out`, checked as
// above, or else a new folder under runs/ named for `label` and the time, which no other process gets.
// Create the first file in it exclusively: two commands may have been given the same `out`.
char *results_folder_make(const char *out, const char *label, Error *error);
// Opens a folder, and locks it until the caller closes `*descriptor`, which is -1 if it could not be opened.
// If another holds it, the error is EXIT_USAGE: `taken`, and then the folder.
bool results_folder_lock(const char *folder, const char *taken, int *descriptor, Error *error);
