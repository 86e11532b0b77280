// What a service declares in its hello, checked.
#pragma once

#include "orchestrator/cluster/cluster.h"

// A zeroed declaration is empty.
typedef struct {
    ServiceInfo info;
    char name[64];
    Settings settings;
    OwnRules *own;
    size_t table_count, public_count;
    PublicTable public_as[MAX_TABLES]; // PUBLIC_COUNT for a private table
    PublicTable reads[PUBLIC_COUNT];
    size_t read_count;
} Declaration;

// Fails with EXIT_SERVICE, and a cause that starts with "it". Free the declaration either way.
bool declaration_read(Declaration *declaration, const Wire__Hello *hello, Role role, Error *error);
// The part of it that reads crimes, events and metrics.
bool declaration_read_rules(Declaration *declaration, const Wire__Hello *hello, Role role, Error *error);
// Whether two services can stand in for each other.
bool declarations_agree(const Declaration *a, const Declaration *b);
void declaration_free(Declaration *declaration);

// Replaces control characters, so that a service's text can be shown on a terminal.
char *text_made_safe(char *text);
