#include "base/character.h"

#include "base/list.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

// The first range that holds a character names it.
static const struct disguise {
    uint32_t first, last;
    const char *name;
} disguises[] = {
    {'\t', '\t', "a tab"},
    {'\n', '\n', "a line break"},
    {'\r', '\r', "a line break"},
    {0x0000, 0x001F, "a control character"},
    {0x007F, 0x009F, "a control character"},
    {0x00A0, 0x00A0, "a no-break space"},
    {0x00AD, 0x00AD, "a soft hyphen"},
    {0x00D7, 0x00D7, "a multiplication sign"},
    {0x0300, 0x036F, "a combining mark"},
    {0x037E, 0x037E, "a Greek question mark"},
    {0x0391, 0x03C9, "a Greek letter"},
    {0x0400, 0x04FF, "a Cyrillic letter"},
    {0x061C, 0x061C, "a mark of direction"},
    {0x1680, 0x1680, "a typographic space"},
    {0x2000, 0x200A, "a typographic space"},
    {0x200B, 0x200B, "a zero-width space"},
    {0x200C, 0x200D, "a zero-width character"},
    {0x200E, 0x200F, "a mark of direction"},
    {0x2010, 0x2015, "a typographic dash"},
    {0x2018, 0x201F, "a curly quote"},
    {0x2028, 0x2029, "a separator of lines"},
    {0x202A, 0x202E, "a mark of direction"},
    {0x202F, 0x202F, "a narrow no-break space"},
    {0x205F, 0x205F, "a typographic space"},
    {0x2060, 0x2064, "a zero-width character"},
    {0x2066, 0x2069, "a mark of direction"},
    {0x2212, 0x2212, "a typographic minus sign"},
    {0x2215, 0x2217, "a typographic operator"},
    {0x3000, 0x3000, "an ideographic space"},
    {0xFE00, 0xFE0F, "a variation selector"},
    {0xFEFF, 0xFEFF, "a byte order mark"},
    {0xFF01, 0xFF5E, "a full-width character"},
    {0xE0000, 0xE007F, "an invisible tag"},
};

// NULL if the character is what it looks like.
static const char *find_disguise(uint32_t character) {
    for (size_t i = 0; i < COUNT_OF(disguises); i++) {
        if (character >= disguises[i].first && character <= disguises[i].last) {
            return disguises[i].name;
        }
    }
    return NULL;
}

struct character_name character_name(const char *at) {
    struct character_name name = {""};
    const char *end = at;
    uint32_t character = *at ? utf8_next(&end) : 0;
    const char *disguise = find_disguise(character);
    if (character == UTF8_REPLACEMENT && end == at + 1) {
        snprintf(name.text, sizeof name.text, "the byte 0x%02X, which is not UTF-8", *at & 0xFF);
    } else if (disguise) {
        snprintf(name.text, sizeof name.text, "%s (U+%04X)", disguise, character);
    } else if (character > '~') {
        snprintf(name.text, sizeof name.text, "'%.*s' (U+%04X)", (int)(end - at), at, character);
    }
    return name;
}

const char *character_find_disguised(const char *text, size_t length) {
    for (const char *next = text; next < text + length && *next;) {
        const char *at = next;
        if (find_disguise(utf8_next(&next)) && *at != '\n' && *at != '\r') {
            return at;
        }
    }
    return NULL;
}

bool character_blame(struct error *error, const char *text, size_t length) {
    const char *at = character_find_disguised(text, length);
    size_t used = strlen(error->message);
    if (at && !strstr(error->message, character_name(at).text)) {
        snprintf(error->message + used, sizeof error->message - used, "%s is %s here",
                 used && error->message[used - 1] == '?' ? " There" : "; there",
                 character_name(at).text);
    }
    return false;
}
