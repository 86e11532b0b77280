// Places in the space that `tune` searches, where each setting's range runs from 0 to 1.
#pragma once

enum { MOST_VARIED = 12 };

typedef struct {
    double at[MOST_VARIED];
} TunePoint;

typedef struct {
    TunePoint low, high;
} Region;
