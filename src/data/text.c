#include "src/data/text.h"

#include "src/file/system_error.h"
#include <string.h>

enum {
    MARK = 0xfeff,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10
};

/* Neither byte of the mark occurs in UTF-8, so the first one decides. */
void qinet_text_open(qinet_text *text, FILE *stream) {
    int first = ungetc(getc(stream), stream);
    bool big_endian = first == MARK >> 8;
    *text = (qinet_text){stream, big_endian || first == (MARK & 0xff), big_endian, false};
}

/* Negative at the end. Half a unit reads as zero, and so is refused. */
static long next_unit(qinet_text *text) {
    int first = getc(text->stream), second = getc(text->stream);
    if (second == EOF)
        return first == EOF ? -1 : 0;
    return text->big_endian ? first << 8 | second : second << 8 | first;
}

static long next_character(qinet_text *text) {
    long high = next_unit(text), mask = (1 << SURROGATE_BITS) - 1;
    if ((high & ~mask) != HIGH_SURROGATE)
        return high;
    long low = next_unit(text);
    if ((low & ~mask) != LOW_SURROGATE)
        return 0;
    return 0x10000 + ((high & mask) << SURROGATE_BITS | (low & mask));
}

/* Returns the number of bytes. */
static size_t encode(char *bytes, long character) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t k = more; k > 0; k--, character >>= 6)
        bytes[k] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(leads[more] | character);
    return more + 1;
}

qinet_status qinet_text_read(size_t *size, char *bytes, size_t room, qinet_text *text,
                             qinet_error *error) {
    *size = text->wide ? 0 : fread(bytes, 1, room, text->stream);
    text->ended = !text->wide && *size < room;
    while (text->wide && !text->ended && *size + QINET_LONGEST_CHARACTER <= room) {
        long character = next_character(text);
        text->ended = character < 0;
        *size += text->ended ? 0 : encode(bytes + *size, character);
    }
    if (ferror(text->stream))
        return qinet_system_error(error, "read", "the table");
    if (memchr(bytes, '\0', *size))
        return QINET_FAIL(error, QINET_ERROR_FORMAT,
                          "the table is not text in UTF-8, or in UTF-16 with a byte-order mark: "
                          "unpack an archive, and save a workbook as CSV");
    return QINET_OK;
}
