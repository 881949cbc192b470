#include "base/utf8.h"

#include <stdbool.h>

uint32_t utf8_next(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return UTF8_REPLACEMENT;
    }
    int more = bytes[0] < 0xe0 ? 1 : bytes[0] < 0xf0 ? 2 : 3;
    uint32_t character = bytes[0] & (0x3f >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return UTF8_REPLACEMENT;
        }
        character = character << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = character >= 0xd800 && character < 0xe000;
    if (character < smallest[more] || character > 0x10ffff || is_surrogate) {
        return UTF8_REPLACEMENT;
    }
    *text += more;
    return character;
}

void utf8_append(struct buffer *buffer, uint32_t character) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_byte(buffer, (uint8_t)(lead[more] | character >> 6 * more));
    while (more-- > 0) {
        buffer_byte(buffer, (uint8_t)(0x80 | (character >> 6 * more & 0x3f)));
    }
}

static bool reorders(uint32_t character) {
    return (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void utf8_append_visible(struct buffer *buffer, const char *text) {
    while (*text) {
        uint32_t character = utf8_next(&text);
        if (character < 0x20 || (character >= 0x7f && character < 0xa0)) {
            buffer_format(buffer, "\\x%02x", character);
        } else if (reorders(character)) {
            buffer_format(buffer, "\\u%04x", character);
        } else {
            utf8_append(buffer, character);
        }
    }
}
