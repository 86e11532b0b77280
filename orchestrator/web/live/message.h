// What a browser may say: one JSON object a message, such as {"do": "keys", "value": 5}.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MESSAGE_MOST_BYTES = 125 }; // the longest that a WebSocket frame's first length field can give

typedef enum {
    MESSAGE_POLL,  // asks for the news
    MESSAGE_TAKE,  // the player `value`, or none for -1
    MESSAGE_KEYS,  // those that are held, as in common/public/inputs.h
    MESSAGE_PAUSE, // 1 to pause, 0 to go on
    MESSAGE_STEP,  // pauses after one more tick
    MESSAGE_SPEED, // as a multiple of real time
    MESSAGE_PAGE,  // a number by which the page is known again, should it have to reconnect
} MessageKind;

typedef struct {
    MessageKind kind;
    double value; // within the range of its kind; 0 if it was left out
} Message;

// Takes any bytes. False if they are not a message.
bool message_parse(const char *bytes, size_t size, Message *message);
