/* Arrays that grow. */
#ifndef QINET_SUPPORT_ARRAY_H
#define QINET_SUPPORT_ARRAY_H

#include <stdint.h>
#include <stdlib.h>

/* Makes room for count > 0 items of this size, at least doubling the capacity if it must grow.
 * Returns the array, which may have moved; or NULL, and then the old one still stands. */
static inline void *qinet_array_reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (count <= *capacity)
        return items;
    size_t grown = count > 2 * *capacity ? count : 2 * *capacity;
    items = grown <= SIZE_MAX / size ? realloc(items, grown * size) : NULL;
    if (items)
        *capacity = grown;
    return items;
}

#endif
