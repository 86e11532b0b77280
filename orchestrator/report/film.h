// A film: frames packed one after another for the viewer (viewer/data/film.js).
//
// A frame is its size (four bytes), its tick, whether it is a key frame, its bodies, and then the other
// tables of film_schemas. A key frame needs none before it. A body is put only when it has changed, or has
// strayed by a few centimetres from where its last velocity would take it.
#pragma once

#include "common/frame.h"
#include "orchestrator/report/codec.h"
#include "orchestrator/why/lines.h"

typedef struct Film Film;

Film *film_new(void);
void film_free(Film *film);
// Appends a frame to `bytes`. The first must be a key frame.
void film_put(Film *film, Bytes *bytes, const Frame *frame, const WhyLines *why, bool key);
// The tables of a frame in order, from the bodies on.
json_t *film_schemas(void);
