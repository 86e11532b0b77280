// Hashes tables, settings and the files of services.
#include "orchestrator/studies/fingerprint.h"

#include "common/memory.h"
#include "orchestrator/cluster/command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

uint64_t fingerprint_add_number(uint64_t hash, uint64_t number) {
    return hash_combine((uint64_t[]){hash, number}, 2);
}

static uint64_t add_tables(uint64_t hash, const void *owner, const TableSlot *slots, size_t count) {
    for (size_t index = 0; index < count; index++) {
        hash = fingerprint_add_number(hash, table_hash(table_at(owner, &slots[index])));
    }
    return hash;
}

uint64_t fingerprint_add_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

uint64_t fingerprint_add_city(uint64_t hash, const City *city) {
    return add_tables(hash, city, CITY_TABLES, CITY_TABLE_COUNT);
}

uint64_t fingerprint_add_setup(uint64_t hash, const Setup *setup) {
    hash = setup->own ? fingerprint_add_number(hash, own_rules_hash(setup->own)) : hash;
    return add_tables(hash, setup, SETUP_TABLES, SETUP_TABLE_COUNT);
}

// Any other file that a command names may be one that the service writes.
static bool is_program(const char *path) {
    static const char *const SCRIPTS[] = {".py", ".js", ".mjs", ".cjs", ".sh"};
    const char *suffix = strrchr(path, '.');
    bool is_script = false;
    for (size_t index = 0; suffix && index < COUNT_OF(SCRIPTS); index++) {
        is_script |= strcmp(suffix, SCRIPTS[index]) == 0;
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (is_script || status.st_mode & S_IXUSR);
}

// An edit that changes only a service's speed shows in no replay.
static uint64_t add_program(uint64_t hash, const char *path) {
    FILE *file = is_program(path) ? fopen(path, "re") : NULL;
    if (file) {
        char block[1 << 16];
        for (size_t size = sizeof block; size == sizeof block;) {
            size = fread(block, 1, sizeof block, file);
            hash = XXH3_64bits_withSeed(block, size, hash);
        }
        fclose(file);
    }
    return hash;
}

uint64_t fingerprint_add_settings(uint64_t hash, const Settings *settings) {
    for (size_t index = 0; index < settings->count; index++) {
        hash = XXH3_64bits_withSeed(&settings->items[index].value, sizeof(double), hash);
    }
    return hash;
}

uint64_t fingerprint_add_services(uint64_t hash, const Cluster *cluster, const ClusterOptions *options) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const ServiceInfo *service = cluster_service(cluster, role);
        hash = fingerprint_add_number(fingerprint_add_number(hash, service->fingerprint), service->behaviour);
        Error unreachable; // the cluster was started from these commands
        const char **words =
            options->commands[role] ? command_line_split(options->commands[role], &unreachable) : NULL;
        for (const char **word = words; word && *word; word++) {
            hash = add_program(fingerprint_add_text(hash, *word), *word);
        }
        free((void *)words);
    }
    return hash;
}
