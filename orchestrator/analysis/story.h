// Events in plain words, and the story of a run: the events that are worth telling.
#pragma once

#include "common/model/frame.h"

typedef struct {
    char text[200];
} Words;

Words words_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Such as "two stars".
const char *story_stars(float stars);
// Such as "0:31" or "1:02:03".
Words story_clock(double seconds);
// Any event, such as "player 0 rams a police car".
Words story_words(const OwnRules *own, const EventsRow *event);

// One line of the story, without its time: "player 0 rams a police car: two stars". `event` is the one
// that it tells of.
typedef void StoryListener(void *context, uint32_t tick, const EventsRow *event, const char *text);

typedef struct Story Story;

// A story joins a crime to the stars that it brought, and leaves out small events and repeats. With many
// players it follows the first few, and tells only how the others' chases end; with very many, not even that.
Story *story_new(const Setup *setup, StoryListener *listener, void *context);
// Takes every frame in order: its police events, then the sim's.
void story_feed_frame(Story *story, const Frame *frame);
void story_free(Story *story);
