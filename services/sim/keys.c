// Shell sort: qsort allocates, and these lists are short or nearly in order.
#include "services/sim/keys.h"

static void sort_with_gap(uint64_t *keys, size_t count, size_t gap) {
    for (size_t next = gap; next < count; next++) {
        uint64_t key = keys[next];
        size_t place = next;
        for (; place >= gap && keys[place - gap] > key; place -= gap) {
            keys[place] = keys[place - gap];
        }
        keys[place] = key;
    }
}

void key_list_sort(KeyList *list) {
    size_t gap = 1, kept = 0;
    while (gap < list->count / 9) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        sort_with_gap(list->items, list->count, gap);
    }
    for (size_t index = 0; index < list->count; index++) {
        if (kept == 0 || list->items[index] != list->items[kept - 1]) {
            list->items[kept++] = list->items[index];
        }
    }
    list->count = kept;
}
