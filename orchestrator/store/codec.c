// Encodes and decodes frames.
//
// Every cell becomes a 32-bit word, and is stored as its difference from a guess: the same entity's word in
// the frame before. Those differences are small, so they are split into planes of bytes, and the planes that
// hold only zeros are left out.
#include "orchestrator/store/codec.h"

#include "common/memory.h"
#include "orchestrator/store/by_name.h"

#include <stdlib.h>
#include <string.h>

// The table of codec_append has the number after the public ones.
#define APPENDED_TABLE PUBLIC_COUNT
#define ROUNDED_TABLES \
    (TABLE_BIT(BODIES) | TABLE_BIT(UNITS) | TABLE_BIT(BRIEFS) | TABLE_BIT(ROUTES) | 1U << APPENDED_TABLE)
#define STORED_PUBLIC_TABLES                                                                 \
    ~(TABLE_BIT(PLAYER_CONTROLS) | TABLE_BIT(PLAYER_REQUESTS) | TABLE_BIT(POLICE_REQUESTS) | \
      TABLE_BIT(NPC_CONTROLS) | TABLE_BIT(NPC_REQUESTS))

#define BODY_COLUMN_NUMBER(type, name) BODY_COLUMN_##name,
enum { BODY_COLUMNS(BODY_COLUMN_NUMBER) };

enum { STEPS_A_METRE = 100, STEPS_A_UNIT_VECTOR = 4096, TIME_BITS = 12, WORD_BYTES = 4 };

#define HAS_LAYOUT (1U << MOST_FRAME_TABLES)
_Static_assert((int)APPENDED_TABLE < (int)MOST_FRAME_TABLES, "a table has a bit in a word");

// The key frames of format 1 have no layout of their own.
static const char FIRST_LAYOUT[] =
    "sim.bodies id x y heading_x heading_y vx vy link kind flags layer health\n"
    "sim.pockets id money loaded spare\n"
    "sim.strips id x y heading_x heading_y half_length layer\n"
    "sim.events type kind player actor target x y a b c d\n\n\n"
    "police.suspects id heat unseen_ticks cool_ticks lose_ticks known_x known_y known_vx known_vy "
    "known_layer stars seen\n"
    "police.units id car player goal_x goal_y task profile crew\n"
    "police.briefs id car unit target target_x target_y target_vx target_vy goal_x goal_y target_layer "
    "goal_layer task profile place flags\n"
    "police.sightings player officer\n"
    "police.reasons player subject a b code\n\n"
    "police.events type kind player actor target x y a b c d\n\n\n"
    "npc.routes unit x y\n"
    "orchestrator.inputs id keys\n";

// What is left to decode. Once it runs out, it stays unsound.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool unsound;
} Unread;

float codec_steps(PublicTable table, uint32_t column) {
    if (!(ROUNDED_TABLES >> table & 1)) {
        return 0;
    }
    bool heading =
        table == PUBLIC_BODIES && (column == BODY_COLUMN_heading_x || column == BODY_COLUMN_heading_y);
    return heading ? STEPS_A_UNIT_VECTOR : STEPS_A_METRE;
}

static bool has_ids(const Schema *schema) {
    return strcmp(schema->columns[0].name, "id") == 0;
}

static void words_from_column(uint32_t *restrict words, const Table *table, uint32_t column, float steps) {
    const void *restrict cells = table_column(table, column);
    ColumnType type = table->schema->columns[column].type;
    uint32_t rows = table->count;
    if (type == COLUMN_f32 && steps > 0) {
        for (uint32_t row = 0; row < rows; row++) {
            float value = ((const float *)cells)[row] * steps;
            // Only a heading that is no unit vector can come near the ends of a word.
            words[row] = (uint32_t)(int32_t)float_clamp(value + copysignf(0.5F, value), -2e9F, 2e9F);
        }
    } else if (column_width(type) == sizeof(uint8_t)) {
        for (uint32_t row = 0; row < rows; row++) {
            words[row] = ((const uint8_t *)cells)[row];
        }
    } else if (column_width(type) == sizeof(uint16_t)) {
        for (uint32_t row = 0; row < rows; row++) {
            words[row] = ((const uint16_t *)cells)[row];
        }
    } else {
        memcpy(words, cells, rows * sizeof *words);
    }
}

static void column_from_words(Table *table, uint32_t column, const uint32_t *restrict words, float steps) {
    void *restrict cells = table_column(table, column);
    ColumnType type = table->schema->columns[column].type;
    uint32_t rows = table->count;
    if (type == COLUMN_f32 && steps > 0) {
        for (uint32_t row = 0; row < rows; row++) {
            ((float *)cells)[row] = (float)(int32_t)words[row] / steps;
        }
    } else if (column_width(type) == sizeof(uint8_t)) {
        for (uint32_t row = 0; row < rows; row++) {
            ((uint8_t *)cells)[row] = (uint8_t)words[row];
        }
    } else if (column_width(type) == sizeof(uint16_t)) {
        for (uint32_t row = 0; row < rows; row++) {
            ((uint16_t *)cells)[row] = (uint16_t)words[row];
        }
    } else {
        memcpy(cells, words, rows * sizeof *words);
    }
}

static uint32_t *track_column(const Track *track, uint32_t column) {
    return track->words + (size_t)column * track->rows;
}

static void track_move(Track *to, uint32_t to_row, const Track *from, uint32_t from_row, uint32_t rows,
                       uint32_t columns) {
    for (uint32_t column = 0; rows > 0 && column < columns; column++) {
        memcpy(track_column(to, column) + to_row, track_column(from, column) + from_row,
               rows * sizeof(uint32_t));
    }
}

// Gives the track `rows` rows, which keep their words by `ids` or, with none, by place. New rows are zero.
static void track_align(Codec *codec, Track *track, const uint32_t *ids, uint32_t rows, uint32_t columns) {
    Track old = *track;
    *track = codec->spare;
    codec->spare = old;
    track->rows = rows;
    track->words = memory_reserve(track->words, &track->capacity, (size_t)rows * columns, sizeof(uint32_t));
    memset(track->words, 0, (size_t)rows * columns * sizeof(uint32_t));
    if (!ids) {
        track_move(track, 0, &old, 0, rows < old.rows ? rows : old.rows, columns);
        return;
    }
    for (uint32_t row = 0, old_row = 0; row < rows && old_row < old.rows;) {
        uint32_t same = 0;
        while (row + same < rows && old_row + same < old.rows &&
               ids[row + same] == old.words[old_row + same]) {
            same++;
        }
        track_move(track, row, &old, old_row, same, columns);
        bool is_new = ids[row] < old.words[old_row];
        row += same > 0 ? same : is_new;
        old_row += same > 0 ? same : !is_new;
    }
    memcpy(track->words, ids, rows * sizeof *ids);
}

// Improves the guess at where a body is, by the column `velocity`, unless that is 0.
static void guess_motion(Track *track, uint32_t column, uint32_t velocity, uint32_t elapsed) {
    if (velocity == 0) {
        return;
    }
    uint32_t *restrict places = track_column(track, column);
    const uint32_t *restrict speeds = track_column(track, velocity);
    for (uint32_t row = 0, rows = track->rows; row < rows; row++) {
        places[row] += (uint32_t)((int32_t)(speeds[row] * elapsed + (1U << (TIME_BITS - 1))) >> TIME_BITS);
    }
}

static uint32_t *scratch_for(Codec *codec, uint32_t rows) {
    codec->scratch = memory_reserve(codec->scratch, &codec->scratch_capacity, rows, sizeof(uint32_t));
    return codec->scratch;
}

static uint8_t *put(Codec *codec, size_t size) {
    codec->bytes = memory_reserve(codec->bytes, &codec->byte_capacity, codec->size + size, 1);
    codec->size += size;
    return codec->bytes + codec->size - size;
}

static void put_word(Codec *codec, uint32_t word) {
    memcpy(put(codec, sizeof word), &word, sizeof word);
}

// `bits` has every bit that is set in any word.
static void put_planes(Codec *codec, const uint32_t *restrict words, uint32_t rows, uint32_t bits) {
    uint8_t planes = bits > 0xFFFFFF ? 4 : bits > 0xFFFF ? 3 : bits > 0xFF ? 2 : bits > 0;
    *put(codec, 1) = planes;
    for (uint32_t plane = 0; plane < planes; plane++) {
        uint8_t *restrict bytes = put(codec, rows);
        for (uint32_t row = 0; row < rows; row++) {
            bytes[row] = (uint8_t)(words[row] >> 8 * plane);
        }
    }
}

// Turns `words` into their differences from `guesses`, with the sign in the lowest bit, and makes them the
// next guesses. Gives the bits that are set in any.
static uint32_t subtract_guesses(uint32_t *restrict words, uint32_t *restrict guesses, uint32_t rows) {
    uint32_t bits = 0;
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t difference = words[row] - guesses[row];
        guesses[row] = words[row];
        words[row] = difference << 1 ^ (0U - (difference >> 31));
        bits |= words[row];
    }
    return bits;
}

// Ids are stored only when they change, each as its rise over the one before.
static void encode_ids(Codec *codec, Track *track, const Table *table) {
    const uint32_t *ids = table_column(table, 0);
    uint32_t rows = table->count;
    if (rows == track->rows && memcmp(ids, track->words, rows * sizeof *ids) == 0) {
        *put(codec, 1) = 0;
        return;
    }
    uint32_t *rises = scratch_for(codec, rows);
    for (uint32_t row = 0; row < rows; row++) {
        rises[row] = ids[row] - (row > 0 ? ids[row - 1] : 0);
    }
    put_planes(codec, rises, rows, UINT32_MAX);
    track_align(codec, track, ids, rows, table->schema->column_count);
}

static void encode_table(Codec *codec, PublicTable which, const Table *table, uint32_t elapsed) {
    Track *track = &codec->tracks[which];
    uint32_t rows = table->count, first = has_ids(table->schema);
    put_word(codec, rows);
    if (rows == 0) {
        track->rows = 0;
        return;
    }
    if (first) {
        encode_ids(codec, track, table);
    } else if (rows != track->rows) {
        track_align(codec, track, NULL, rows, table->schema->column_count);
    }
    uint32_t *words = scratch_for(codec, rows);
    for (uint32_t column = table->schema->column_count; column-- > first;) {
        words_from_column(words, table, column, codec_steps(which, column));
        bool moves = which == PUBLIC_BODIES && (column == BODY_COLUMN_x || column == BODY_COLUMN_y);
        guess_motion(track, column, moves ? column + BODY_COLUMN_vx - BODY_COLUMN_x : 0, elapsed);
        uint32_t bits = subtract_guesses(words, track_column(track, column), rows);
        // A byte a row at least, so that a reader can bound the rows by the bytes.
        put_planes(codec, words, rows, bits | (column == 0));
    }
}

static void put_text(Codec *codec, const char *text, char after) {
    size_t size = strlen(text);
    uint8_t *bytes = memcpy(put(codec, size + 1), text, size + 1);
    bytes[size] = (uint8_t)after;
}

// A line for each table: its title and its columns, or nothing if it is never stored.
static void put_layout(Codec *codec) {
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        const Schema *schema = PUBLIC_SPECS[table].slot.schema();
        const char *word = "";
        for (uint32_t column = 0; STORED_PUBLIC_TABLES >> table & 1 && column < schema->column_count;
             column++) {
            put_text(codec, column == 0 ? public_table_title(table) : word, ' ');
            word = schema->columns[column].name;
        }
        put_text(codec, word, '\n');
    }
    put_text(codec, "", '\0');
    codec->has_layout = true;
}

void codec_encode(Codec *codec, const Frame *frame) {
    TableSet stored = frame->present & STORED_PUBLIC_TABLES;
    uint32_t elapsed =
        (uint32_t)(((uint64_t)(frame->tick - codec->last_tick) << TIME_BITS) / frame->tick_rate);
    codec->last_tick = frame->tick;
    codec->size = 0;
    put_word(codec, stored | (codec->has_layout ? 0 : HAS_LAYOUT));
    put_word(codec, elapsed);
    if (!codec->has_layout) {
        put_layout(codec);
    }
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        if (stored >> table & 1) {
            encode_table(codec, table, frame_table(frame, table), elapsed);
        }
    }
}

void codec_append(Codec *codec, const Table *table) {
    encode_table(codec, APPENDED_TABLE, table, 0);
}

// NULL if there is not as much.
static const uint8_t *take(Unread *source, size_t size) {
    source->unsound |= size > source->size;
    if (source->unsound) {
        return NULL;
    }
    source->bytes += size;
    source->size -= size;
    return source->bytes - size;
}

static uint32_t take_word(Unread *source) {
    uint32_t word = 0;
    const uint8_t *bytes = take(source, sizeof word);
    if (bytes) {
        memcpy(&word, bytes, sizeof word);
    }
    return word;
}

// Gives the count of planes.
static uint32_t take_planes(Unread *source, uint32_t *restrict words, uint32_t rows) {
    const uint8_t *count = take(source, 1);
    uint32_t planes = count ? *count : 0;
    source->unsound |= planes > WORD_BYTES;
    memset(words, 0, rows * sizeof *words);
    for (uint32_t plane = 0; plane < planes; plane++) {
        const uint8_t *restrict bytes = take(source, rows);
        if (!bytes) {
            return 0;
        }
        for (uint32_t row = 0; row < rows; row++) {
            words[row] |= (uint32_t)bytes[row] << 8 * plane;
        }
    }
    return planes;
}

static void add_differences(uint32_t *restrict guesses, const uint32_t *restrict differences, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++) {
        guesses[row] += differences[row] >> 1 ^ (0U - (differences[row] & 1));
    }
}

static void decode_ids(Codec *codec, Track *track, Unread *source, uint32_t rows, uint32_t columns) {
    uint32_t *ids = scratch_for(codec, rows);
    if (take_planes(source, ids, rows) == 0) {
        source->unsound |= rows != track->rows;
        return;
    }
    for (uint32_t row = 1; row < rows; row++) {
        ids[row] += ids[row - 1];
    }
    track_align(codec, track, ids, rows, columns);
}

// False if the line has too many columns.
static bool read_layout_line(char *line, StoredColumns *stored) {
    const char *title = strsep(&line, " ");
    *stored = (StoredColumns){0};
    while (stored->table < PUBLIC_COUNT && !(STORED_PUBLIC_TABLES >> stored->table & 1 &&
                                             strcmp(title, public_table_title(stored->table)) == 0)) {
        stored->table++;
    }
    while (line && stored->column_count < MAX_COLUMNS) {
        const char *name = strsep(&line, " ");
        stored->has_ids |= stored->column_count == 0 && strcmp(name, "id") == 0;
        stored->places[stored->column_count++] =
            stored->table < PUBLIC_COUNT
                ? (uint8_t)column_named(PUBLIC_SPECS[stored->table].slot.schema(), name)
                : MAX_COLUMNS;
    }
    return !line;
}

static void take_layout(Codec *codec, Unread *source, bool is_given) {
    const char *text =
        is_given ? (const char *)take(source, strnlen((const char *)source->bytes, source->size) + 1)
                 : FIRST_LAYOUT;
    char *copy = memory_text(text ? text : ""), *rest = copy, none[] = "";
    codec_restart(codec);
    for (size_t number = 0; number < MOST_FRAME_TABLES; number++) {
        source->unsound |= !read_layout_line(rest ? strsep(&rest, "\n") : none, &codec->layout[number]);
    }
    codec->has_layout = true;
    free(copy);
}

// The stored column that a body's x or y moves by, or else 0. Columns go from last to first, so it is known.
static uint32_t velocity_column(const StoredColumns *stored, uint32_t column) {
    uint32_t place = stored->places[column];
    if (stored->table != PUBLIC_BODIES || (place != BODY_COLUMN_x && place != BODY_COLUMN_y)) {
        return 0;
    }
    const uint8_t *found =
        memchr(&stored->places[column], place == BODY_COLUMN_x ? BODY_COLUMN_vx : BODY_COLUMN_vy,
               stored->column_count - column);
    return found ? (uint32_t)(found - stored->places) : 0;
}

// Brings the track up to this frame.
static void decode_track(Codec *codec, Track *track, const StoredColumns *stored, Unread *source,
                         uint32_t elapsed) {
    uint32_t rows = take_word(source), columns = stored->column_count;
    source->unsound |= columns == 0 || (rows != track->rows && rows > source->size);
    if (rows == 0 || source->unsound) {
        track->rows = 0;
        return;
    }
    if (stored->has_ids) {
        decode_ids(codec, track, source, rows, columns);
    } else if (rows != track->rows) {
        track_align(codec, track, NULL, rows, columns);
    }
    uint32_t *differences = scratch_for(codec, rows);
    for (uint32_t column = columns; !source->unsound && column-- > stored->has_ids;) {
        take_planes(source, differences, rows);
        guess_motion(track, column, velocity_column(stored, column), elapsed);
        add_differences(track_column(track, column), differences, rows);
    }
}

static void fill_table(Table *table, const Track *track, const StoredColumns *stored) {
    table_resize(table, track->rows);
    for (uint32_t column = 0; track->rows > 0 && column < stored->column_count; column++) {
        uint32_t place = stored->places[column];
        if (place < table->schema->column_count) {
            column_from_words(table, place, track_column(track, column), codec_steps(stored->table, place));
        }
    }
}

bool codec_decode(Codec *codec, const uint8_t *bytes, size_t size, Frame *frame) {
    Unread source = {.bytes = bytes, .size = size};
    uint32_t tables = take_word(&source), elapsed = take_word(&source);
    if (tables & HAS_LAYOUT || !codec->has_layout) {
        take_layout(codec, &source, tables & HAS_LAYOUT);
    }
    frame->present = 0;
    for (PublicTable table = 0; table < PUBLIC_COUNT; table++) {
        frame_table(frame, table)->count = 0;
    }
    for (uint32_t number = 0; number < MOST_FRAME_TABLES; number++) {
        const StoredColumns *stored = &codec->layout[number];
        if (!(tables >> number & 1)) {
            continue;
        }
        decode_track(codec, &codec->tracks[number], stored, &source, elapsed);
        if (!source.unsound && stored->table < PUBLIC_COUNT) {
            frame->present |= 1U << stored->table;
            fill_table(frame_table(frame, stored->table), &codec->tracks[number], stored);
        }
    }
    return !source.unsound && source.size == 0;
}

void codec_restart(Codec *codec) {
    codec->has_layout = false;
    for (size_t number = 0; number < MOST_FRAME_TABLES; number++) {
        codec->tracks[number].rows = 0;
    }
}

void codec_free(Codec *codec) {
    for (size_t number = 0; number < MOST_FRAME_TABLES; number++) {
        free(codec->tracks[number].words);
    }
    free(codec->spare.words);
    free(codec->scratch);
    free(codec->bytes);
    *codec = (Codec){0};
}
