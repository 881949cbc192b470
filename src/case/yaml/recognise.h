// Telling a case file from the other JSON and YAML that may lie beside it, reports among them.
#pragma once

enum case_likeness {
    CASE_UNLIKE,
    CASE_LIKE,    // it has a case's keys but no `version`, or it cannot be read
    CASE_EVIDENT, // it is meant as a case, though it may not load
};

// Goes by the file's top-level keys, and by its text where it does not parse.
enum case_likeness case_recognise(const char *path);
