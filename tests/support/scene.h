// A scene: the four stock services stepped by the library's engine, from a scenario.
// Every published table gets the checks that the cluster makes. A bad scenario fails the test.
#pragma once

#include "common/service/service.h"

typedef struct Scene Scene;

// From YAML text, or from a file or built-in name with overrides (KEY=VALUE, ending with NULL).
Scene *scene_from(const char *yaml_format, ...) __attribute__((format(printf, 1, 2)));
Scene *scene_named(const char *name, const char *const *overrides);
void scene_free(Scene *scene);

// Before the first step: puts another service in its role, such as a puppet that a test controls.
void scene_swap(Scene *scene, const Service *service);

void scene_step(Scene *scene);
void scene_run(Scene *scene, double seconds);
// Steps until an event of this type comes, for at most `seconds`. Whether it came.
bool scene_run_until(Scene *scene, EventType type, double seconds);
// Replaces every world by one restored from its snapshot, with cold caches.
void scene_restore(Scene *scene);
void scene_use_threads(Scene *scene, uint32_t threads);
// The keys that are held, for a test to change.
Inputs *scene_inputs(Scene *scene);

// All public tables after the last step.
const Frame *scene_frame(const Scene *scene);
// After the first step.
const Settings *scene_settings(const Scene *scene);
double scene_time(const Scene *scene);
uint64_t scene_hash(const Scene *scene, Role role);
// The service's own struct for the world.
void *scene_world(const Scene *scene, Role role);

typedef struct {
    uint32_t tick;
    double time;
    EventsRow row;
} SceneEvent;

// Of all events so far: how many have the type, and the nth of them (from 0; -1 for the last), which must
// exist.
size_t scene_count(const Scene *scene, EventType type);
SceneEvent scene_event(const Scene *scene, EventType type, int nth);

// The player must be in the game.
BodiesRow scene_player(const Scene *scene, int player);
SuspectsRow scene_suspect(const Scene *scene, int player);
